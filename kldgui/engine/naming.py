"""Names for groups of records: the phrases that set each group apart."""

import numpy as np

from kldgui.engine.arrays import Ints
from kldgui.engine.phrases import Phrases
from kldgui.progress import SILENT, Progress


def name_groups(phrases: Phrases, labels: Ints, count: int, progress: Progress = SILENT) -> list[str]:
    """A name for each of `count` groups. Rows labelled -1 are in no group, and count as background."""
    owners = np.repeat(labels, np.diff(phrases.offsets))
    names = []
    for group in progress.over(range(count)):
        numbers, inside = np.unique(phrases.numbers[owners == group], return_counts=True)
        scores = inside * inside / phrases.frequencies[numbers] * np.minimum(phrases.lengths[numbers], 2)
        best = numbers[np.argsort(-scores, kind="stable")[:3]]
        names.append(", ".join(phrases.write(phrase, [phrases.examples[phrase]]) for phrase in best))
    return names
