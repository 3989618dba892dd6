"""Cluster, categorise and extract keywords from short texts by Kullback-Leibler distance.

Start from `Corpus(texts)`, `read(file)` or `example()`.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.2.0"
__all__ = ["Corpus", "KldError", "ReadWarning", "example", "read"]

if TYPE_CHECKING:
    from kldgui.api import Corpus, KldError, ReadWarning, example, read
else:

    def __getattr__(name: str) -> object:
        """NumPy and SciPy load on first use."""
        if name not in __all__:
            raise AttributeError(f"module 'kldgui' has no attribute '{name}'")
        return getattr(import_module("kldgui.api"), name)

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
