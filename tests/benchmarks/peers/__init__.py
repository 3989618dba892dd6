"""The peers, as their own users would run them. A file with a `main` is timed as a whole process."""
