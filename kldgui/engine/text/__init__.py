"""Step 1: texts are cleaned, cut into tokens, and counted as terms."""
