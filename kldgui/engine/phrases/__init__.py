"""Step 6: the runs of words that can serve as a keyword or a name are found."""
