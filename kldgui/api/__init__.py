"""kldgui from Python. docs/python.md teaches it."""

from kldgui.api.corpus import Corpus
from kldgui.api.reading import ReadWarning, example, read
from kldgui.api.results import (
    Clusters,
    Comparison,
    Decision,
    DuplicatePair,
    Explanation,
    Linkage,
    Suggestions,
    Trial,
)
from kldgui.api.subjects import Subject
from kldgui.errors import KldError

__all__ = [
    "Clusters",
    "Comparison",
    "Corpus",
    "Decision",
    "DuplicatePair",
    "Explanation",
    "KldError",
    "Linkage",
    "ReadWarning",
    "Subject",
    "Suggestions",
    "Trial",
    "example",
    "read",
]
