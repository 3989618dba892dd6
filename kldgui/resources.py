"""Files that ship with the package: the example, word lists, fitted weights, icons and templates."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
_FOLDER = _PACKAGE / "shipped" if (_PACKAGE / "shipped").is_dir() else _PACKAGE.parent / "resources"
"""A wheel and the stand-alone app have them inside the package, and a checkout beside it."""


def resource(name: str) -> Path:
    return _FOLDER / name
