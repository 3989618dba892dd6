"""The window. Panels show what the project layer computes on worker threads."""
