"""From matched pairs, and what people said of them, to works."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise, product

import numpy as np

from kldgui.engine.duplicates.matching import WINDOW, Match, Matches
from kldgui.engine.numeric.arrays import Ints
from kldgui.progress import SILENT, Progress

BY_HAND = "Joined by hand"
_WHOLE = 0.8
"""An abstract of this share of the longest copy's is not cut short."""


@dataclass(frozen=True)
class Rulings:
    """What people said, whatever the evidence."""

    separated: Mapping[int, range] = field(default_factory=dict)
    """Each of these is a copy of no record in its range."""
    joined: Sequence[tuple[int, int]] = ()
    distinct: Mapping[int, Sequence[int]] = field(default_factory=dict)
    preferred: Collection[int] = ()


@dataclass(frozen=True, eq=False)
class Works:
    kept: Ints
    """(records,) the copy that is kept: the preferred one, else the first with a whole abstract."""
    links: list[Match]
    """The matches that made the works."""
    possible: list[Match]
    """One match for each pair of works that nobody has ruled on, the weightiest first."""


def find_works(matches: Matches, rulings: Rulings, progress: Progress = SILENT) -> Works:
    sets, doubtful = _Sets(matches, rulings), []
    for match in progress.over(_between_records(matches, rulings.separated), 50):
        one, other = sets.of(match.first), sets.of(match.second)
        if one is other or one.is_apart_from(other):
            continue
        if match.sure and not sets.contradict(match):
            sets.unite(match)
        else:
            reason = f"{match.reason}; their other copies differ" if match.sure else match.reason
            doubtful.append(match._replace(sure=False, reason=reason))
    for first, second in rulings.joined:
        sets.unite(Match(first, second, True, 0, BY_HAND))
    kept = sets.kept()
    possible: dict[frozenset[int], Match] = {}
    for match in doubtful:
        one, other = sets.of(match.first), sets.of(match.second)
        if one is not other and not one.is_apart_from(other):
            possible.setdefault(frozenset((one.records[0], other.records[0])), match)
    # Works that each look like many others are a series.
    alike = Counter(work for pair in possible for work in pair)
    return Works(
        kept,
        sets.links,
        [match for pair, match in possible.items() if min(map(alike.__getitem__, pair)) < WINDOW],
    )


def _between_records(matches: Matches, separated: Collection[int]) -> list[Match]:
    """The matches with twins spelt out. Among equals, a record that nobody separated comes first."""
    among, between = [], []
    heads: dict[int, list[int]] = {}
    for first, twins in matches.twins.items():
        heads[first] = [row for row in twins if row not in separated][:1]
        heads[first] += [row for row in twins if row in separated][:WINDOW]
    for match in matches.found:
        if match.first == match.second:
            head, twins = heads[match.first][0], matches.twins[match.first]
            others = sorted((row for row in twins if row != head), key=separated.__contains__)
            among += [Match(head, row, *match[2:]) for row in others]
            among += [Match(a, b, *match[2:]) for a, b in pairwise(filter(separated.__contains__, twins))]
        else:
            ends = (heads.get(row, [row]) for row in match[:2])
            between += [Match(first, second, *match[2:]) for first, second in product(*ends)]
    return sorted(
        among + between,
        key=lambda one: (not one.sure, -one.weight, one.first in separated or one.second in separated),
    )


@dataclass(eq=False)
class _Set:
    records: list[int]
    spans: set[range]
    """No record in these may join it."""
    others: set[int]
    """Records that a person found to be other works."""
    unlike: list[int]
    """A few of its records that are not twins."""

    def is_apart_from(self, other: "_Set") -> bool:
        return any(
            any(record in span for span in a.spans for record in b.records)
            or (a.others and not a.others.isdisjoint(b.records))
            for a, b in ((self, other), (other, self))
        )


class _Sets:
    def __init__(self, matches: Matches, rulings: Rulings) -> None:
        self._matches, self._rulings = matches, rulings
        self._sets: dict[int, _Set] = {}
        self._sure = {match[:2] for match in matches.found if match.sure}
        self._twin = {row: first for first, twins in matches.twins.items() for row in twins}
        self.links: list[Match] = []

    def of(self, record: int) -> _Set:
        if record not in self._sets:
            separated, others = self._rulings.separated, set(self._rulings.distinct.get(record, ()))
            spans = {separated[record]} if record in separated else set()
            self._sets[record] = _Set([record], spans, others, [self._twin.get(record, record)])
        return self._sets[record]

    def contradict(self, match: Match) -> bool:
        """Whether the match would make one work of two records that are surely two."""
        return any(
            a != b and self._sure.isdisjoint([(a, b), (b, a)]) and self._matches.pair(a, b).is_contradictory
            for a, b in product(self.of(match.first).unlike, self.of(match.second).unlike)
        )

    def unite(self, match: Match) -> None:
        small, large = sorted(map(self.of, match[:2]), key=lambda one: len(one.records))
        if small is not large:
            self.links.append(match)
            self._sets.update(dict.fromkeys(small.records, large))
            large.records += small.records
            large.spans |= small.spans
            large.others |= small.others
            large.unlike = sorted({*large.unlike, *small.unlike}, key=self._matches.references.__getitem__)[
                :WINDOW
            ]

    def kept(self) -> Ints:
        references, preferred = self._matches.references, self._rulings.preferred
        kept = np.arange(len(references))
        for work in set(self._sets.values()):
            whole = _WHOLE * max(len(references[row].abstract) for row in work.records)
            kept[work.records] = min(
                (row not in preferred, len(references[row].abstract) < whole, row) for row in work.records
            )[-1]
        return kept
