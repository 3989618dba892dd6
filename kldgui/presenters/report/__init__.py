"""The report of a review, as one HTML page."""
