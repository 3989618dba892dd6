"""The project file: opening it, its backups and migrations, and the folder for untitled ones."""
