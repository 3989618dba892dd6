"""Step 6: phrases are ranked as keywords and as names."""
