"""What the user has opened and decided, and the cached chain of results that follows from it. No Qt."""
