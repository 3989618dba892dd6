"""Step 2: counts become vectors with back-off, and vectors have distances."""
