"""Names for groups of records: the phrases that set each group apart.

With p the share of a group's records that hold a phrase and q the share of the other records, the phrase
has the gain (p − q)·ln(p/q), which is weighted by its form. A name is the best phrases that share no word.
"""

import re

import numpy as np

from kldgui.engine.keywords.candidates import Candidates, form_features, gather, stand_alone, weigh
from kldgui.engine.keywords.phrases import Phrases
from kldgui.engine.measures.gains import gains
from kldgui.engine.numeric.arrays import Floats, Ints
from kldgui.engine.numeric.ragged import argsort_runs, offsets_of, run_offsets
from kldgui.progress import SILENT, Progress

_PARTS = 3
_LONGEST = 64
"""A name takes no third phrase past this many characters."""

_WEIGHED = 80
"""Only this many of a group's phrases, those with the greatest gains, are weighed."""

_SMALL = 20
"""Up to this size, a group whose records share hardly a phrase is named after single records too."""

_GROUPS_AT_ONCE = 500


def name_groups(phrases: Phrases, labels: Ints, count: int, progress: Progress = SILENT) -> list[str]:
    """A different name for each of `count` groups, such as "dark matter, halo mass, WIMP".

    `labels` is (N,); rows labelled −1 are in no group, and count among the other records. A group without
    any phrase is named by its number.
    """
    rows = np.argsort(labels, kind="stable")
    bounds = run_offsets(labels[rows], count)
    names: dict[str, None] = {}
    for first in progress.over(range(0, count, _GROUPS_AT_ONCE)):
        some = bounds[first : first + _GROUPS_AT_ONCE + 1]
        members, sizes = rows[some[0] : some[-1]], np.diff(some)
        chosen = _choose(phrases, members, sizes, 2, [[] for _ in sizes], progress)
        lacking = np.array([len(parts) for parts in chosen]) < np.where(sizes <= _SMALL, 2, 1)
        if lacking.any():
            chosen = _choose(
                phrases, members[np.repeat(lacking, sizes)], sizes * lacking, 1, chosen, progress
            )
        for number, parts in enumerate(chosen, first + 1):
            name = _join(parts) or f"Group {number}"
            names[f"{name} ({number})" if name in names else name] = None
    return list(names)


def _choose(
    phrases: Phrases, rows: Ints, sizes: Ints, least: int, earlier: list[list[str]], progress: Progress
) -> list[list[str]]:
    """Each group's earlier phrases, then its best among those that `least` of its records hold."""
    found, scores = _score(phrases, rows, sizes, least, progress)
    owners, terms = phrases.terms_of(found.numbers, found.starts)
    _, words = np.unique(
        found.groups[owners] * np.int64(len(phrases.terms.labels)) + terms, return_inverse=True
    )
    used = np.zeros(len(words), bool)
    chosen = [list(parts) for parts in earlier]
    # One spare, for an acronym that `_join` may drop.
    for _ in range(_PARTS + 1):
        free = np.flatnonzero(np.bincount(owners, used[words], len(scores)) == 0)
        best = free[np.unique(found.groups[free], return_index=True)[1]]
        used[words[np.isin(owners, best)]] = True
        texts = phrases.write(found.numbers[best], found.starts[best])
        for group, text in zip(found.groups[best].tolist(), texts, strict=True):
            # A longer phrase from one record stands in for the shared one inside it.
            chosen[group] = [part for part in chosen[group] if part not in text] + [text]
    return chosen


def _score(
    phrases: Phrases, rows: Ints, sizes: Ints, least: int, progress: Progress
) -> tuple[Candidates, Floats]:
    """The groups' candidates with their scores, by group and best first."""
    found = gather(phrases, rows, offsets_of(sizes), least, progress)
    size = sizes[found.groups]
    others = len(phrases.offsets) - 1 - size
    # The priors keep a phrase of two or three records from looking wholly distinctive.
    elsewhere = (phrases.records[found.numbers] - found.records) / (others + 1) + 0.5 / (others + 100) + 0.004
    found, scores = _best(found, gains((found.records - 0.5 * (least - 1)) / size, elsewhere), len(sizes))
    owners, terms = phrases.terms_of(found.numbers, found.starts)
    has_subject = np.bincount(owners, ~phrases.statistics.fillers[terms], len(scores)) > 0
    scores *= has_subject * stand_alone(phrases, found) * weigh(form_features(phrases, found)) ** 0.5
    # A phrase belongs to the group that it sets apart best, so that related groups do not begin alike.
    distinct, places = np.unique(found.numbers, return_inverse=True)
    claims = np.full(len(distinct), np.finfo(float).tiny)
    np.maximum.at(claims, places, scores)
    return _best(found, scores * scores / claims[places], len(sizes))


def _best(found: Candidates, scores: Floats, count: int) -> tuple[Candidates, Floats]:
    """Each group's best candidates with a score above 0, best first."""
    order = np.flatnonzero(scores > 0)
    groups = found.groups[order]
    order = order[argsort_runs(groups, scores[order])]
    order = order[np.arange(len(order)) - run_offsets(groups, count)[groups] < _WEIGHED]
    return found[order], scores[order]


def _join(parts: list[str]) -> str:
    """Up to three phrases, without an acronym of one of the others."""
    initials = {"".join(word[:1] for word in re.split("[ -]", part)).upper() for part in parts}
    parts = [part for part in parts if len(part) < 2 or part.removesuffix("s") not in initials][:_PARTS]
    name = ", ".join(parts)
    return name if len(name) <= _LONGEST else ", ".join(parts[:2])
