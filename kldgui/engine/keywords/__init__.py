"""Step 7: phrases are ranked as keywords and as names."""
