"""Widgets and menus that several panels use, and that act on the open project."""
