"""Text exports in which a record is a block of labelled lines."""
