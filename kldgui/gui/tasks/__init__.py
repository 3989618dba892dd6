"""The open project as panels share it, and the work done for them on other threads."""
