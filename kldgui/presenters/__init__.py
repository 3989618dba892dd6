"""What is shown, without Qt: rows, captions, the screening queue, the lesson and the report."""
