"""The project file, its backups and its migrations."""
