"""Names for groups of records: the phrases that set each group apart.

With p the share of a group's records that hold a phrase and q the share of the other records, the phrase
has the gain (p − q)·ln(p/q), which is weighted by its form. A name is the best phrases that share no word.
"""

import re

import numpy as np

from kldgui.engine.keywords.candidates import Candidates, form_features, gather, stand_alone, weigh
from kldgui.engine.measures.gains import gains
from kldgui.engine.numeric.arrays import Floats, Ints
from kldgui.engine.numeric.ragged import argsort_runs, offsets_of, run_offsets
from kldgui.engine.phrases.finding import Phrases
from kldgui.progress import SILENT, Progress

UNNAMED = "Group"

_PARTS = 3
_LONGEST = 64
"""A name takes no third phrase past this many characters."""

_WEIGHED = 80
"""Only this many of a group's phrases, those with the greatest gains, are weighed."""

_FEWEST_HOLDERS = 2
"""One record's phrase says nothing about a group."""

_GROUPS_AT_ONCE = 500


def name_groups(
    phrases: Phrases, labels: Ints, count: int, progress: Progress = SILENT, wholes: Ints | None = None
) -> list[str]:
    """A different name for each of `count` groups, such as "dark matter, halo mass, WIMP".

    `labels` is (N,); rows labelled −1 are in no group, and count among the other records. Where the groups
    are parts of `wholes`, also (N,), a phrase must set a part apart from the rest of its whole too. A group
    whose records share no phrase is named by its number.
    """
    rows = np.lexsort((phrases.terms.tokens.turns, labels))
    bounds = run_offsets(labels[rows], count)
    names: dict[str, None] = {}
    for first in progress.over(range(0, count, _GROUPS_AT_ONCE)):
        some = bounds[first : first + _GROUPS_AT_ONCE + 1]
        chosen = _choose(phrases, rows[some[0] : some[-1]], np.diff(some), wholes, progress)
        for number, parts in enumerate(chosen, first + 1):
            name = _join(parts) or f"{UNNAMED} {number}"
            names[f"{name} ({number})" if name in names else name] = None
    return list(names)


def is_unnamed(name: str) -> bool:
    """Whether this is the name of a group whose records share no phrase."""
    return bool(re.fullmatch(rf"{UNNAMED} \d+[a-z]?", name))


def _choose(
    phrases: Phrases, rows: Ints, sizes: Ints, wholes: Ints | None, progress: Progress
) -> list[list[str]]:
    """Each group's best phrases."""
    found, scores = _score(phrases, rows, sizes, wholes, progress)
    owners, terms = phrases.terms_of(found.numbers, found.starts)
    _, words = np.unique(
        found.groups[owners] * np.int64(len(phrases.terms.labels)) + terms, return_inverse=True
    )
    used = np.zeros(len(words), bool)
    chosen = [list[str]() for _ in sizes]
    # One spare, for an acronym that `_join` may drop.
    for _ in range(_PARTS + 1):
        free = np.flatnonzero(np.bincount(owners, used[words], len(scores)) == 0)
        best = free[np.unique(found.groups[free], return_index=True)[1]]
        used[words[np.isin(owners, best)]] = True
        texts = phrases.write(found.numbers[best], found.starts[best])
        for group, text in zip(found.groups[best].tolist(), texts, strict=True):
            chosen[group].append(text)
    return chosen


def _score(
    phrases: Phrases, rows: Ints, sizes: Ints, wholes: Ints | None, progress: Progress
) -> tuple[Candidates, Floats]:
    """The groups' candidates with their scores, by group and best first."""
    found = gather(phrases, rows, offsets_of(sizes), _FEWEST_HOLDERS, progress)
    size = sizes[found.groups]
    others = len(phrases.offsets) - 1 - size
    # The priors keep a phrase of two or three records from looking wholly distinctive.
    elsewhere = (phrases.records[found.numbers] - found.records) / (others + 1) + 0.5 / (others + 100) + 0.004
    if wholes is not None and len(size):
        own = wholes[rows[offsets_of(sizes)[found.groups]]]
        holders, total = _in_wholes(phrases, wholes, own, found.numbers, progress)
        elsewhere = np.maximum(elsewhere, (holders - found.records) / (total - size + 1))
    found, scores = _best(found, gains((found.records - 0.5) / size, elsewhere), len(sizes))
    owners, terms = phrases.terms_of(found.numbers, found.starts)
    has_subject = np.bincount(owners, ~phrases.statistics.fillers[terms], len(scores)) > 0
    scores *= has_subject * stand_alone(phrases, found) * weigh(form_features(phrases, found)) ** 0.5
    # A phrase belongs to the group that it sets apart best, so that related groups do not begin alike.
    distinct, places = np.unique(found.numbers, return_inverse=True)
    claims = np.full(len(distinct), np.finfo(float).tiny)
    np.maximum.at(claims, places, scores)
    return _best(found, scores * scores / claims[places], len(sizes))


def _in_wholes(
    phrases: Phrases, wholes: Ints, own: Ints, numbers: Ints, progress: Progress
) -> tuple[Ints, Ints]:
    """For pairs of a whole and a phrase: the whole's records that hold the phrase, and all its records."""
    rows = np.flatnonzero(np.isin(wholes, own))
    rows = rows[np.argsort(wholes[rows], kind="stable")]
    bounds = run_offsets(wholes[rows], int(own.max()) + 1)
    found, width = gather(phrases, rows, bounds, _FEWEST_HOLDERS, progress), np.int64(len(phrases.lengths))
    keys = found.groups * width + found.numbers
    order = np.argsort(keys)
    return found.records[order[keys[order].searchsorted(own * width + numbers)]], np.diff(bounds)[own]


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
