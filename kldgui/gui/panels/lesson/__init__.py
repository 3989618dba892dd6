"""The Lesson panel: the method in eight steps, on tiny texts, for a projector."""
