"""Keywords by their gain against a background: Grow and Swap.

Both give every candidate a strength from 0 to 1, so that a threshold keeps the start of a sorted list and
the sets nest. The candidates are single terms, as in the paper, or phrases.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
from scipy.sparse import csr_array

from kldgui.engine.keywords.backgrounds import Background, Texts
from kldgui.engine.keywords.candidates import (
    Candidates,
    gather,
    phrase_features,
    stand_alone,
    weigh,
    without_fragments,
)
from kldgui.engine.keywords.chance import Model, shipped_model, unnested
from kldgui.engine.keywords.evidence import Evidence
from kldgui.engine.keywords.keys import stream_keys, term_keys, text_keys
from kldgui.engine.keywords.usage import Usage
from kldgui.engine.numeric.arrays import Bools, Floats, Ints, Sparse
from kldgui.engine.numeric.parallel import in_slices
from kldgui.engine.numeric.ragged import (
    argsort_runs,
    falling_keys,
    offsets_of,
    run_offsets,
    run_owners,
    run_sums,
)
from kldgui.engine.phrases.finding import Phrases
from kldgui.engine.text.terms import Terms
from kldgui.engine.text.tokenizer import OVERLAP
from kldgui.progress import SILENT, Progress

DRAWS = 20
"""How often Swap redraws a text."""

LEADING = 40
"""A phrase's share is of the total of this many best, so that one threshold suits texts of any length."""

_Columns: TypeAlias = tuple[Ints, Ints, Ints, Floats, Floats]
"""The number of candidates of each text, then the columns of a `Ranking`."""

_SHARED_FROM = 4
"""In a group of this many records or more, a keyword is a phrase that at least two of them hold."""

_TOKENS_AT_ONCE = 50_000

_LEAST_GAIN = 1e-3
"""Authors also list what the whole collection is about, which has no gain."""


@dataclass(frozen=True, eq=False)
class Extractor:
    """How keywords are chosen."""

    terms: Terms
    kept: Ints
    """(V,) the terms that the background's counts are of."""
    background: Background
    phrases: Phrases | None = None
    """Without them the candidates are single terms."""
    sample: int = 0
    """The size of Swap's sample, or 0 for Grow."""
    seed: int = 0
    usage: Usage | None = None
    """With it the phrases are chosen as authors choose them."""
    model: Model | None = None
    """In place of the shipped one."""


@dataclass(frozen=True, eq=False)
class Ranking:
    """The candidates of some texts, by text and strongest first. All but the first two are (C,)."""

    extractor: Extractor
    offsets: Ints
    """(texts + 1,)"""
    numbers: Ints
    """The phrase, or the term."""
    starts: Ints
    """A place of the phrase in the token stream."""
    strengths: Floats
    """Above 0 and at most 1. A threshold keeps those that reach it."""
    gains: Floats
    """What each adds to the distance from the empty document: its new terms' gains, in nats."""

    def of(self, text: int) -> Ints:
        """The places of one text's candidates."""
        return np.arange(self.offsets[text], self.offsets[text + 1])

    def keep(self, threshold: float, top: int = 0) -> Bools:
        """Which candidates are keywords: each text's `top`, or if that is 0, those that reach `threshold`."""
        if top:
            return np.arange(len(self.numbers)) < np.repeat(self.offsets[:-1] + top, np.diff(self.offsets))
        return self.strengths >= np.float32(threshold)

    def write(self, places: Ints) -> list[str]:
        """The candidates at these places, as text."""
        if self.extractor.phrases:
            keys = (self.starts[places].astype(np.int64) << 32) + self.numbers[places]
            _, first, which = np.unique(keys, return_index=True, return_inverse=True)
            written = self.extractor.phrases.write(self.numbers[places[first]], self.starts[places[first]])
            return list(map(written.__getitem__, which.tolist()))
        return [self.extractor.terms.labels[term] for term in self.numbers[places].tolist()]

    @property
    def keys(self) -> Ints:
        """(C,) the same for all forms of a keyword."""
        if phrases := self.extractor.phrases:
            return stream_keys(self.extractor.terms, self.starts, phrases.lengths[self.numbers])
        return term_keys(self.numbers)

    def find(self, texts: Sequence[str]) -> Ints:
        """The keys of any phrases. An acronym has that of its expansion."""
        keys = text_keys(self.extractor.terms, texts)
        return np.array([self.aliases.get(key, key) for key in keys.tolist()], np.int64)

    @cached_property
    def aliases(self) -> dict[int, int]:
        """The keys of the phrases that are written as others, with the keys of those."""
        if not (usage := self.extractor.usage):
            return {}
        moved = usage.acronyms.moved
        old, new = (
            stream_keys(self.extractor.terms, usage.whole.starts[some], usage.phrases.lengths[some]).tolist()
            for some in (moved, usage.acronyms.shown[moved])
        )
        return dict(zip(old, new, strict=True))

    def terms_of(self, places: Ints) -> tuple[Ints, Ints]:
        """Their terms laid end to end: which of `places` each is from, and the term."""
        if self.extractor.phrases:
            return self.extractor.phrases.terms_of(self.numbers[places], self.starts[places])
        return np.arange(len(places)), self.numbers[places]


@dataclass(frozen=True, eq=False)
class _Choices:
    """The C candidates of some texts, by text."""

    owners: Ints
    numbers: Ints
    starts: Ints
    portions: Sparse
    """(C, entries of the counts) the share of each term's occurrences that are inside the candidate."""
    weights: Floats | float
    floor: float = 0
    """It is added to each gain."""

    def scores(self, term_gains: Floats) -> Floats:
        weighted: Floats = (self.portions @ term_gains + self.floor) * self.weights
        return weighted


def rank_records(extractor: Extractor, progress: Progress = SILENT) -> Ranking:
    """Rank the candidates of every record."""
    texts = extractor.background.of_records()
    batches = list(extractor.terms.tokens.batches(size=_TOKENS_AT_ONCE))

    def work(batch: int, _: int) -> _Columns:
        first, last = batches[batch]
        rows = np.arange(first, last)
        return _rank(extractor, texts(first, last), rows, np.arange(len(rows) + 1), progress)

    return _join(extractor, in_slices(len(batches), 1, work, progress))


def rank_group(extractor: Extractor, rows: Ints, progress: Progress = SILENT) -> Ranking:
    """Rank the candidates of the one text that these records make together."""
    texts = extractor.background.of_group(rows)
    return _join(extractor, [_rank(extractor, texts, rows, np.array([0, len(rows)]), progress)])


def _join(extractor: Extractor, batches: Sequence[_Columns]) -> Ranking:
    columns: list[Any] = [
        np.concatenate([np.empty(0, dtype), *(batch[column] for batch in batches)])
        for column, dtype in enumerate((np.int64, np.int32, np.int32, np.float32, np.float32))
    ]
    if extractor.usage:
        columns[2] = extractor.usage.alike(columns[1], columns[2])
    return Ranking(extractor, offsets_of(columns[0]), *columns[1:])


def _rank(extractor: Extractor, texts: Texts, rows: Ints, bounds: Ints, progress: Progress) -> _Columns:
    counts, count = texts.counts, len(bounds) - 1
    term_gains = texts.gains(counts.data)
    progress.check()
    grouped = len(rows) > count
    if extractor.usage and not grouped:
        choices = _as_authors(extractor, extractor.usage, weigh_evidence(extractor, texts, rows))
    elif extractor.phrases:
        choices = _phrases(extractor.phrases, extractor.kept, counts, rows, bounds, progress)
        if extractor.usage:
            choices = _tidied(
                extractor.usage, choices, np.full(len(choices.owners), -1), choices.scores(term_gains)
            )
    else:
        choices = _single_terms(extractor.kept, counts)
    progress.check()
    scores = choices.scores(term_gains)
    order = argsort_runs(choices.owners, scores)
    if extractor.sample:
        survived = np.zeros(len(order))
        for redrawn in redraw(counts, extractor.seed, rows):
            progress.check()
            scores = choices.scores(texts.gains(redrawn))
            survived[order] += in_sample(choices.owners, scores[order], extractor.sample, count)
        strengths: Floats = survived / DRAWS
        order = order[argsort_runs(choices.owners, strengths[order])]
    elif extractor.usage:
        strengths = scores / scores.max(initial=1e-30) if grouped else scores
    else:
        ranks = np.arange(len(order)) - run_offsets(choices.owners, count)[choices.owners]
        counted = order[ranks < LEADING] if extractor.phrases else order
        totals = run_sums(choices.owners[counted], scores[counted], count)[choices.owners]
        strengths = np.divide(scores, totals, out=np.zeros(len(scores)), where=totals > 0)
    strengths = strengths.astype(np.float32)
    order = order[strengths[order] > 0]
    return (
        np.bincount(choices.owners[order], minlength=count),
        choices.numbers[order].astype(np.int32),
        choices.starts[order].astype(np.int32),
        strengths[order],
        _added(choices.portions[order], term_gains).astype(np.float32),
    )


def _single_terms(kept: Ints, counts: Sparse) -> _Choices:
    size = counts.nnz
    identity = csr_array((np.ones(size), np.arange(size), np.arange(size + 1)), shape=(size, size))
    return _Choices(run_owners(counts.indptr), kept[counts.indices], np.zeros(size, np.int32), identity, 1.0)


def _phrases(
    phrases: Phrases, kept: Ints, counts: Sparse, rows: Ints, bounds: Ints, progress: Progress
) -> _Choices:
    shared = np.diff(bounds).max() >= _SHARED_FROM
    found = gather(phrases, rows, bounds, 2 if shared else 1, progress)
    if shared and not len(found.numbers):
        found = gather(phrases, rows, bounds, 1, progress)
    found, portions = eligible(phrases, found, kept, counts)
    weights = weigh(phrase_features(phrases, found))
    if shared:
        # A group's counts say more than a record's, and many records say more than one that repeats itself.
        weights = weights**0.45 * found.records**1.25 / found.counts
    return _Choices(found.groups, found.numbers, found.starts, portions, weights)


def weigh_evidence(extractor: Extractor, texts: Texts, rows: Ints) -> Evidence:
    """For every phrase of these records that could be a keyword."""
    assert extractor.usage
    phrases, counts = extractor.usage.phrases, texts.counts
    found = gather(phrases, rows, np.arange(len(rows) + 1))
    if phrases.terms.tokens.gaps[found.starts].min(initial=1) == OVERLAP:
        found = found[without_fragments(phrases, found)]
    found, portions = _within(phrases, found, extractor.kept, counts)
    return Evidence.of(extractor.usage, found, rows, portions, counts, texts.gains(counts.data))


def _as_authors(extractor: Extractor, usage: Usage, evidence: Evidence) -> _Choices:
    """The score is the chance. In one of Swap's draws it rises and falls with the gain."""
    found, chances = evidence.found, (extractor.model or shipped_model()).chances(evidence)
    weights = chances / (evidence.gains + _LEAST_GAIN)
    choices = _Choices(found.groups, found.numbers, found.starts, evidence.portions, weights, _LEAST_GAIN)
    return _tidied(usage, choices, evidence.rows, chances)


def _tidied(usage: Usage, choices: _Choices, rows: Ints, scores: Floats) -> _Choices:
    """Without the nested ones, and spelt as in the whole collection."""
    chosen = unnested(usage, choices.owners, rows, choices.numbers, choices.starts, scores)
    spelt = usage.spell(choices.numbers[chosen], choices.starts[chosen])
    weights = np.asarray(choices.weights)[chosen]
    return _Choices(choices.owners[chosen], *spelt, choices.portions[chosen], weights, choices.floor)


def eligible(phrases: Phrases, found: Candidates, kept: Ints, counts: Sparse) -> tuple[Candidates, Sparse]:
    """The candidates that stand alone and have only `kept` terms, and their portions of the `counts`."""
    return _within(phrases, found[np.flatnonzero(stand_alone(phrases, found))], kept, counts)


def _within(phrases: Phrases, found: Candidates, kept: Ints, counts: Sparse) -> tuple[Candidates, Sparse]:
    owners, terms = phrases.terms_of(found.numbers, found.starts)
    width = np.int64(len(phrases.terms.labels))
    keys = np.append(run_owners(counts.indptr) * width + kept[counts.indices], np.iinfo(np.int64).max)
    wanted = found.groups[owners] * width + terms
    entries = np.searchsorted(keys, wanted)
    within = np.bincount(owners, keys[entries] != wanted, len(found.numbers)) == 0
    owners, entries = owners[within[owners]], entries[within[owners]]
    inside = np.minimum(found.counts[owners] / counts.data[entries], 1)
    portions = csr_array((inside, entries, run_offsets(owners, len(within))), (len(within), counts.nnz))
    chosen = np.flatnonzero(within)
    return found[chosen], portions[chosen]


def redraw(counts: Sparse, seed: int, rows: Ints) -> Ints:
    """(DRAWS, entries) each text's counts with its tokens drawn anew, with replacement."""
    random = np.random.default_rng([seed, *rows[:1]])
    drawn = np.empty((DRAWS, counts.nnz), np.int32)
    for start, stop in zip(counts.indptr[:-1].tolist(), counts.indptr[1:].tolist(), strict=True):
        if stop > start:
            own = counts.data[start:stop].astype(float)
            drawn[:, start:stop] = random.multinomial(round(own.sum()), own / own.sum(), DRAWS)
    return drawn


def in_sample(owners: Ints, scores: Floats, size: int, count: int) -> Bools:
    """Which candidates end in their text's sample.

    Swapping the weakest for a better one until none is left ends with the `size` best, from any start.
    The sample starts as the first `size`, which ties therefore favour.
    """
    keys, offsets = falling_keys(owners, scores), run_offsets(owners, count)
    weakest = np.sort(keys)[np.minimum(offsets[owners] + size, offsets[owners + 1]) - 1]
    better, tied = keys < weakest, keys == weakest
    room = size - np.bincount(owners, better, count)
    ties = offsets_of(tied)
    chosen: Bools = better | (tied & (ties[:-1] - ties[offsets[owners]] < room[owners]))
    return chosen


def _added(portions: Sparse, term_gains: Floats) -> Floats:
    """Each term's gain goes to the first candidate that holds it."""
    size = portions.shape[0]
    first = np.full(len(term_gains), size)
    np.minimum.at(first, portions.indices, run_owners(portions.indptr))
    return run_sums(first, term_gains, size + 1)[:size]
