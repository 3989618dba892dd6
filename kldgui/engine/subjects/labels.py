"""A thesaurus's labels as runs of words, in the terms of one collection."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from kldgui.engine.numeric.arrays import Bools, Ints
from kldgui.engine.text.tokens import Tokens, tokenize
from kldgui.progress import SILENT, Progress

_QUALIFIED = re.compile(r"(.+?) +[(<]([^()<>]+)[)>]")
_LONGEST_ACRONYM = 6


@dataclass(frozen=True, eq=False)
class Labels:
    """The L labels of S subjects, subject by subject."""

    tokens: Tokens
    subjects: Ints
    """(L,) rising."""
    preferred: Bools
    """(L,) whether it is the subject's preferred label, and whole."""
    acronyms: Bools
    """(L,) whether it counts only in capitals, as AIDS does."""
    size: int
    """S."""

    @classmethod
    def of(cls, names: Sequence[Sequence[str]], progress: Progress = SILENT) -> "Labels":
        """`names` has each subject's labels, the preferred one first.

        "Mercury (planet)" is also looked for as "Mercury", and "Virtual reality (VR)" as "VR" too.
        """
        texts: list[str] = []
        sizes = []
        for own in progress.part(0, 0.3).over(names, 2000):
            before = len(texts)
            texts += own
            for name in own:
                if name[-1] in ")>" and (parts := _QUALIFIED.fullmatch(name)):
                    texts += parts.groups() if parts[2].isupper() else [parts[1]]
            sizes.append(len(texts) - before)
        subjects = np.repeat(np.arange(len(names)), np.array(sizes, np.int64))
        tokens = tokenize(texts, progress.part(0.3, 1))
        capitals = np.fromiter(map(str.isupper, texts), bool, len(texts))
        short = np.fromiter(map(len, texts), np.int64, len(texts)) <= _LONGEST_ACRONYM
        # Some thesauri are in capitals throughout.
        telling = not (capitals & ~short).sum() > (~short).sum() / 2
        acronyms = capitals & short & (np.diff(tokens.offsets) == 1) & telling
        return cls(tokens, subjects, np.diff(subjects, prepend=-1) > 0, acronyms, len(names))
