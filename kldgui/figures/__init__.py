"""matplotlib figures from plain values. matplotlib itself is imported when the first is drawn."""
