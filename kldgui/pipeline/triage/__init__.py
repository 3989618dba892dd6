"""The stages and edits of screening."""
