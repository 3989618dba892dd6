"""The Compare panel: the ways to cluster and to categorise, scored against known categories."""
