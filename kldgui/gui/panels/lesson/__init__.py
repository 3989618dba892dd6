"""The Lesson panel: the method in ten steps, on tiny texts, for a projector."""
