"""Step 3: terms are scored, and the best are kept."""
