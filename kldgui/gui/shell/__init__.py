"""The application, its window, and the opening and saving of files."""
