"""What is stored: the state, its edits and judgements, the settings, and the file."""
