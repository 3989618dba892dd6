"""Subjects from a thesaurus: the headings, the stages that suggest them, and the reasons."""
