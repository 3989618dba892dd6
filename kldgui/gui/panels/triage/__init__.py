"""The Triage panel and its parts."""
