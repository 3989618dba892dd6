"""Failures that are the user's to read."""


class KldError(Exception):
    """A failure whose message names the cause and the remedy. It is shown without a traceback."""


class OutOfMemory(KldError):
    """What the user sees of a `MemoryError`."""

    def __init__(self) -> None:
        super().__init__(
            "There is not enough memory for this. Close other programs, or work on fewer records at a time."
        )


class Cancelled(Exception):
    """The user cancelled the work, or a newer request replaced it."""


class MissingData(KldError):
    """A setting needs one of nltk's data packages, which is fetched only when the user asks."""

    def __init__(self, package: str) -> None:
        super().__init__(
            f"The language data “{package}” is not on this computer. Download it from the window, "
            f"or with “python -m nltk.downloader {package}”."
        )
        self.package = package
