"""Files that ship with the package: the example, word lists and the icon."""

from pathlib import Path


def resource(name: str) -> Path:
    """The path of a shipped file, the same in a checkout, a wheel and the stand-alone app."""
    return Path(__file__).parent / name
