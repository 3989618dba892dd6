"""Ways to cluster and to categorise, scored against the records' categories."""
