"""The steps that choose keywords: Grow and Swap."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from kldgui.engine.keywords.backgrounds import Background, Texts
from kldgui.engine.keywords.extraction import Extractor, Ranking, in_sample, rank_group, redraw
from kldgui.engine.numeric.arrays import Bools, Floats, Ints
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
    here: Floats
    """Each one's count in the subject."""
    elsewhere: Floats
    background: Floats
    tokens: tuple[int, int]
    """The total counts of the subject and of the rest."""
    size: int
    """Of the vocabulary."""
    rows: Ints
    text: Texts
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
    here, everywhere = text.counts.data[places], counted.terms.counts.sum(axis=0)
    return Growing(
        subjects,
        subject,
        ranking,
        ranking.write(ranking.of(0)),
        here,
        everywhere[ranking.numbers] - here,
        text.background[places],
        (int(text.counts.sum()), int(everywhere.sum() - text.counts.sum())),
        counted.space.size,
        rows,
        text,
        np.concatenate([[0], np.cumsum(ranking.gains)]),
    )


@dataclass(frozen=True, eq=False)
class Swapping:
    """All T terms of the subject, greatest gain first. The first few are the sample that a draw starts on."""

    grown: Growing
    size: int
    words: Sequence[str]
    background: Floats
    counts: Ints
    """(draws, T)"""
    gains: Floats
    sampled: Bools
    """(draws, T) whether the term ends in the draw's sample."""
    strengths: Floats
    """(T,) the share of the draws in which it does."""

    def swaps(self, draw: int) -> list[tuple[int, int]]:
        """The terms that leave the sample, weakest first, each with the one that takes its place."""
        rising = np.argsort(self.gains[draw], kind="stable").tolist()
        leaving = [term for term in rising if term < self.size and not self.sampled[draw, term]]
        coming = [term for term in rising[::-1] if term >= self.size and self.sampled[draw, term]]
        return list(zip(leaving, coming, strict=True))


def swapping(lesson: Lesson, subject: int, size: int) -> Swapping:
    """The draws behind the strengths that Swap gives, with a sample of `size` terms."""
    grown = growing(lesson, subject)
    text, extractor = grown.text, grown.ranking.extractor
    order = np.argsort(-text.gains(text.counts.data), kind="stable")
    counts = redraw(text.counts, extractor.seed, grown.rows)
    gains = np.array([text.gains(drawn) for drawn in counts])[:, order]
    sampled = np.array([in_sample(np.zeros(len(order), np.int64), drawn, size, 1) for drawn in gains])
    words = [extractor.terms.labels[term] for term in text.counts.indices[order]]
    return Swapping(
        grown, size, words, text.background[order], counts[:, order], gains, sampled, sampled.mean(axis=0)
    )
