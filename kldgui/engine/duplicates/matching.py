"""The pairs of records that are, or may be, one work. Their order in the collection changes nothing."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from operator import attrgetter
from typing import NamedTuple

from kldgui.engine.duplicates.citations import first_authors, number, page_range
from kldgui.engine.duplicates.evidence import FULL_ABSTRACT, Pair, Reference
from kldgui.engine.duplicates.string_similarity import main_title_key, title_key
from kldgui.progress import SILENT, Progress

WINDOW = 8
"""A record is compared with this many others that share a key, which keeps the time linear."""
_TITLES_OF_A_VOLUME = 3
"""So many titles that start differently make an identifier, citation or abstract a book's or a series'."""
_END = 20
"""The letters at either end of a title that make a key."""
_NEAR = 75
"""The per cent of their letters that titles with a like start or end share, if they are worth comparing."""


class Match(NamedTuple):
    first: int
    second: int
    sure: bool
    weight: int
    reason: str


@dataclass(frozen=True, eq=False)
class Matches:
    references: Sequence[Reference]
    keys: Sequence[str]
    """Each record's title key."""
    crowded: frozenset[Hashable]
    twins: dict[int, list[int]]
    """The records that are equal in every field, under the first of them. It stands for all in `found`."""
    found: list[Match]
    """The weightiest first. A record with twins is matched with itself."""

    def pair(self, first: int, second: int) -> Pair:
        one, other = self.references[first], self.references[second]
        return Pair(one, other, (self.keys[first], self.keys[second]), self.crowded)


def find_matches(references: Sequence[Reference], progress: Progress = SILENT) -> Matches:
    keys = [title_key(one.title) for one in progress.part(0, 0.2).over(references, 1000)]
    everyone = progress.part(0.2, 0.3).over(range(len(keys)), 2000)
    twins = {block[0]: block for block in _blocks((references[row], row) for row in everyone)}
    later = {row for block in twins.values() for row in block[1:]}
    rows = [row for row in range(len(keys)) if row not in later]
    crowded = frozenset(
        identifier(references[block[0]])
        for identifier in map(attrgetter, ("doi", "pmid", "citation", "abstract"))
        for block in _blocks((identifier(references[row]), row) for row in rows)
        if len({keys[row][:_END] for row in block}) >= _TITLES_OF_A_VOLUME
    )
    matches = Matches(references, keys, crowded, twins, [])
    pairs = [*((row, row) for row in twins), *_candidates(matches, rows, progress.part(0.3, 0.7))]
    found = []
    for first, second in progress.part(0.7, 0.95).over(pairs, 20):
        pair = matches.pair(first, second)
        if pair.is_sure or pair.is_possible:
            found.append(Match(first, second, pair.is_sure, pair.weight, pair.reason))
    found.sort(key=lambda match: (-match.weight, references[match.first], references[match.second]))
    matches.found.extend(_without_ties(matches, found, progress.part(0.95, 1)))
    return matches


def _blocks(keyed: Iterable[tuple[Hashable, int]]) -> list[list[int]]:
    """Each set of two or more rows that share a key which is not empty."""
    first: dict[Hashable, int] = {}
    shared: dict[Hashable, list[int]] = {}
    for key, row in keyed:
        if key and (earlier := first.setdefault(key, row)) != row:
            shared.setdefault(key, [earlier]).append(row)
    return list(shared.values())


def _candidates(matches: Matches, rows: list[int], progress: Progress) -> Iterable[tuple[int, int]]:
    """The pairs that share an identifier, a page of a volume, or the start or end of a title or abstract.

    A record's pairs come together, so that its words are still cached.
    """
    from rapidfuzz.fuzz import ratio

    references, keys, steps = matches.references, matches.keys, iter(progress.steps(7))

    def each() -> Iterator[tuple[int, Reference]]:
        return ((row, references[row]) for row in next(steps).over(rows, 2000))

    def neighbours(keyed: Iterable[tuple[Hashable, int]], step: int = 1) -> Iterator[tuple[int, int]]:
        for block in _blocks(keyed):
            block.sort(
                key=lambda row: (
                    keys[row][::step],
                    references[row].authors[:3].lower(),
                    references[row].year,
                    references[row],
                )
            )
            for place, row in enumerate(block, 1):
                progress.check()
                for other in block[place : place + WINDOW]:
                    yield (row, other) if references[row] < references[other] else (other, row)

    def are_near(first: int, second: int) -> bool:
        one, other = keys[first], keys[second]
        return one in other or other in one or ratio(one, other, score_cutoff=_NEAR) > 0

    places = {row: _place(one) for row, one in each() if one.pages and one.citation not in matches.crowded}
    # Every paper of a conference may start on page 1.
    for block in _blocks((place, row) for row, place in places.items()):
        if len(block) > WINDOW:
            places |= {row: (places[row], first_authors(references[row].authors)) for row in block}
    pairs = [
        *neighbours((one.doi, row) for row, one in each()),
        *neighbours((one.pmid, row) for row, one in each()),
        *neighbours((place, row) for row, place in places.items()),
        *neighbours((_opening(one.abstract, keys[row]), row) for row, one in each()),
    ]
    for near in (
        neighbours((keys[row][:_END], row) for row, _ in each()),
        neighbours(((keys[row][-_END:], row) for row, _ in each()), -1),
        neighbours(((main_title_key(one.title, 2 * _END) or keys[row]), row) for row, one in each()),
    ):
        pairs += (pair for pair in near if are_near(*pair))
    return dict.fromkeys(pairs)


def _place(reference: Reference) -> Hashable:
    pages = page_range(reference.pages)
    return pages and (number(reference.volume) or reference.year, pages[0])


def _opening(abstract: str, key: str) -> str:
    """Only a record without a title is worth the time that a key of its text takes."""
    if len(abstract) < FULL_ABSTRACT:
        return ""
    return abstract[: FULL_ABSTRACT // 2] if key else title_key(abstract[:FULL_ABSTRACT])[: 3 * _END]


def _without_ties(matches: Matches, found: list[Match], progress: Progress) -> list[Match]:
    """A record that fits two different works equally well is surely neither."""
    best: defaultdict[int, list[tuple[Match, int]]] = defaultdict(list)
    for match in found:
        if match.sure and match.first != match.second:
            for own, other in (match[:2], match[1::-1]):
                if not best[own] or best[own][0][0].weight == match.weight:
                    best[own].append((match, other))
    torn = {
        row
        for row, rivals in progress.over(list(best.items()), 20)
        if any(matches.pair(a, b).is_contradictory for (_, a), (_, b) in combinations(rivals[:WINDOW], 2))
    }
    return [
        match._replace(sure=False, reason=f"{match.reason}; another work fits too")
        if match.sure and match.first != match.second and torn.intersection(match[:2])
        else match
        for match in found
    ]
