"""Widgets that draw values and know nothing of the project."""
