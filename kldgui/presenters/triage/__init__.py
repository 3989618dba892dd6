"""Triage: which record comes next, why, how far the screening has come, and its replay."""
