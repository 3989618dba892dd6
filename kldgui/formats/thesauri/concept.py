"""One entry of a thesaurus."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from kldgui.errors import KldError


class Concept(NamedTuple):
    uri: str
    """Empty in a plain list of headings."""
    labels: Mapping[str, Sequence[str]]
    """By the language's code ("" where none is named): the preferred label, then the others."""
    broader: Sequence[str] = ()
    """URIs."""


def broken(name: str, line: int, cause: str) -> KldError:
    cause = " ".join(cause[:200].split()).rstrip(".")
    return KldError(f"{name}, line {line}: {cause}. Mend the thesaurus, or download it again.")
