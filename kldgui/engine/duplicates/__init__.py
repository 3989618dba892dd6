"""Which records are copies of one work."""
