"""The lesson: tiny texts that a teacher edits, and what the engine makes of them at each step."""
