"""Subjects from a thesaurus: its labels in the text, and what indexers gave to similar records."""
