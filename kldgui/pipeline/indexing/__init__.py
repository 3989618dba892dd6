"""Ranked suggestions for each record, keywords or subjects, with their threshold and corrections."""
