"""Step 5: records are grouped, as a tree or by k-means."""
