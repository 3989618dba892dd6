"""The Keywords panel: suggestions, one threshold, and corrections."""
