"""The step in which keywords grow from the empty document."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from kldgui.engine.keywords.backgrounds import Background
from kldgui.engine.keywords.extraction import Extractor, Ranking, rank_group
from kldgui.engine.numeric.arrays import Floats
from kldgui.errors import KldError
from kldgui.presenters.lesson.counted import count_lesson
from kldgui.presenters.lesson.texts import LETTERS, Lesson


@dataclass(frozen=True, eq=False)
class Growing:
    """The terms that gain, greatest gain first."""

    subjects: Sequence[str]
    """What can be chosen: the categories, then the texts that have terms."""
    subject: int
    ranking: Ranking
    words: Sequence[str]
    p: Floats
    background: Floats
    built: Floats
    """The running sum of the gains. It starts with the empty document's 0."""

    def kept(self, threshold: float) -> int:
        """How many terms have a share of the total gain that reaches the threshold."""
        return int(self.ranking.keep(threshold).sum())


def growing(lesson: Lesson, subject: int) -> Growing:
    """A category's or a text's gains against the rest of the texts."""
    counted = count_lesson(lesson)
    texts = counted.usable(2)
    subjects = [*counted.categories, *(f"Text {LETTERS[place]}" for place in texts)]
    members = [np.flatnonzero(counted.classes == place) for place in range(len(counted.categories))]
    subject = min(subject, len(subjects) - 1)
    rows = [*members, *texts[:, None]][subject]
    background = Background("collection", counted.terms.counts, counted.classes, None)
    ranking = rank_group(Extractor(counted.terms, np.arange(counted.space.size), background), rows)
    if not len(ranking.numbers):
        raise KldError(
            f"No word is more frequent in {subjects[subject]} than elsewhere. Give it a word of its own."
        )
    text = background.of_group(rows)
    places = np.searchsorted(text.counts.indices, ranking.numbers)
    return Growing(
        subjects,
        subject,
        ranking,
        ranking.write(ranking.of(0)),
        text.counts.data[places] / text.counts.sum(),
        text.background[places],
        np.concatenate([[0], np.cumsum(ranking.gains)]),
    )
