"""Failures that are the user's to read."""


class KldError(Exception):
    """A failure whose message names the cause and the remedy. It is shown without a traceback."""


class Cancelled(Exception):
    """The user cancelled the work, or a newer request replaced it."""
