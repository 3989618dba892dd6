"""Topics: the clusters as the user shapes, names and keeps them."""
