"""Which records are copies of one another.

A false merge hides a record from a review, while a missed one costs a second reading, so
records stay apart whenever their evidence disagrees.
"""

from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from functools import lru_cache

import numpy as np

from kldgui.engine.duplicates.string_similarity import (
    Wording,
    digits,
    halves,
    is_misspelling,
    is_notice,
    one_edit_apart,
    related,
    telling_words,
    title_key,
)
from kldgui.engine.numeric.arrays import Ints
from kldgui.progress import SILENT, Progress

_WINDOW = 8
"""A record is compared with this many others that share a key, which keeps the time linear."""
_TITLES_OF_A_VOLUME = 4
"""So many different titles under one identifier make it that of a book or a supplement."""
_FULL_ABSTRACT = 200
"""The characters from which a text is evidence enough without a title."""
_TELLING_WORDS = 3
_UNMISTAKABLE_WORDS = 6


def find_duplicates(
    titles: Sequence[str],
    abstracts: Sequence[str],
    dois: Sequence[str],
    pmids: Sequence[str],
    years: Sequence[str],
    separated: Collection[int] = (),
    progress: Progress = SILENT,
) -> Ints:
    """For each record, the index of the copy kept: the first that has an abstract, or else the first.

    DOIs are bare and in lower case, and a missing value is "". The `separated` records stand alone.
    """
    alone = set(separated)
    rows = [row for row in range(len(titles)) if row not in alone]
    keys = [title_key(title) for title in progress.part(0, 0.3).over(titles, 1000)]
    copies = _Copies(titles, keys, abstracts, dois, pmids, years, progress)

    def sharing(values: Sequence[Hashable], start: float, end: float) -> Iterator[list[int]]:
        return _blocks(((values[row], row) for row in progress.part(start, end).over(rows, 2000)), progress)

    for block in sharing(dois, 0.3, 0.4):
        copies.join_by_identifier(block)
    for block in sharing(pmids, 0.4, 0.5):
        copies.join_by_identifier(block)
    for block in sharing(keys, 0.5, 0.6):
        copies.join_by_title(block)
    keyed = ((half, row) for row in progress.part(0.6, 0.9).over(rows, 1000) for half in halves(keys[row]))
    for block in _blocks(keyed, progress):
        copies.join_by_misspelt_title(block)
    untitled = (row for row in progress.part(0.9, 1).over(rows, 200) if not keys[row])
    texts = ((title_key(abstracts[row]), row) for row in untitled if len(abstracts[row]) >= _FULL_ABSTRACT)
    for block in _blocks(texts, progress):
        copies.join_by_title(block)
    return copies.kept()


def _blocks(keyed: Iterable[tuple[Hashable, int]], progress: Progress) -> Iterator[list[int]]:
    """Each set of two or more rows that share a key which is not empty."""
    first: dict[Hashable, int] = {}
    shared: dict[Hashable, list[int]] = {}
    for key, row in keyed:
        if key and (earlier := first.setdefault(key, row)) != row:
            shared.setdefault(key, [earlier]).append(row)
    for block in shared.values():
        progress.check()
        yield block


class _Copies:
    """Disjoint sets of records. Each set's root holds the identifiers, year and abstract known of the set."""

    def __init__(
        self,
        titles: Sequence[str],
        keys: Sequence[str],
        abstracts: Sequence[str],
        dois: Sequence[str],
        pmids: Sequence[str],
        years: Sequence[str],
        progress: Progress,
    ) -> None:
        self._titles, self._keys, self._abstracts, self._progress = titles, keys, abstracts, progress
        self._dois, self._pmids, self._years = list(dois), list(pmids), list(years)
        self._parents: dict[int, int] = {}
        self._wording = lru_cache(4 * _WINDOW)(Wording.of)

    def kept(self) -> Ints:
        kept = np.arange(len(self._titles))
        for row in self._progress.part(1, 1).over(list(self._parents), 5000):
            kept[row] = self._root(row)
        return kept

    def join_by_identifier(self, block: list[int]) -> None:
        if len({self._keys[row] for row in block}) < _TITLES_OF_A_VOLUME:
            self._join(block, self._same_by_identifier)

    def join_by_title(self, block: list[int]) -> None:
        if len(block) > _WINDOW:
            for same_text in _blocks(((self._abstracts[row], row) for row in block), self._progress):
                self._join(same_text, self._same_by_title)
        self._join([row for row in block if self._abstracts[self._root(row)]], self._same_by_title)
        # A title that several different works share cannot say which of them a bare record is.
        roots = {self._root(row) for row in block}
        if sum(1 for root in roots if self._abstracts[root]) <= 1:
            self._join(block, self._same_by_title)

    def join_by_misspelt_title(self, block: list[int]) -> None:
        # A long series differs in its numbers, which no misspelling does.
        for same_numbers in _blocks(((digits(self._keys[row]), row) for row in block), self._progress):
            self._join(same_numbers, self._same_by_misspelt_title)

    def _join(self, block: list[int], same: Callable[[int, int], bool]) -> None:
        distinct: list[int] = []
        for row in block:
            self._progress.check()
            for other in distinct[-_WINDOW:]:
                if self._root(other) == self._root(row) or same(other, row):
                    self._unite(self._root(other), self._root(row))
                    break
            else:
                distinct.append(row)

    def _root(self, row: int) -> int:
        while row in self._parents:
            parent = self._parents[row]
            self._parents[row] = self._parents.get(parent, parent)
            row = parent
        return row

    def _unite(self, first: int, second: int) -> None:
        if first != second:
            kept, copy = sorted((first, second), key=lambda row: (not self._abstracts[row], row))
            self._parents[copy] = kept
            for known in (self._dois, self._pmids, self._years):
                known[kept] = known[kept] or known[copy]

    def _identifiers_differ(self, first: int, second: int) -> bool:
        return any(
            ids[first] and ids[second] and ids[first] != ids[second] for ids in (self._dois, self._pmids)
        )

    def _same_by_identifier(self, first: int, second: int) -> bool:
        if self._keys[first] and self._keys[first] == self._keys[second]:
            return True
        one, other = self._root(first), self._root(second)
        if self._identifiers_differ(one, other):
            return False
        if is_notice(self._titles[first]) != is_notice(self._titles[second]):
            return False
        texts = self._abstracts[one], self._abstracts[other]
        return (
            min(map(len, texts)) < _FULL_ABSTRACT
            or related(self._titles[first], self._titles[second])
            or related(*texts)
        )

    def _same_by_title(self, first: int, second: int, *, misspelt: bool = False) -> bool:
        one, other = self._root(first), self._root(second)
        years = self._years[one], self._years[other]
        gap = abs(int(years[0]) - int(years[1])) if all(map(str.isdecimal, years)) else 0
        if gap > 1 or self._identifiers_differ(one, other):
            return False
        texts = self._abstracts[one], self._abstracts[other]
        if (
            all(texts)
            and texts[0] != texts[1]
            and not self._wording(texts[0]).agrees(self._wording(texts[1]))
        ):
            return False
        telling, shared = telling_words(self._titles[first]), min(map(len, texts))
        # Publishers give every "Editorial" and "Call for papers" the same few sentences.
        if shared >= _FULL_ABSTRACT * (0.5 if telling else 2 if self._keys[first] else 1):
            return True
        # A paper is often dated a year later in print than online; so is next year's annual report.
        needed = _UNMISTAKABLE_WORDS if (gap or misspelt) and not all(texts) else _TELLING_WORDS
        return telling >= needed

    def _same_by_misspelt_title(self, first: int, second: int) -> bool:
        return (
            one_edit_apart(self._keys[first], self._keys[second])
            and is_misspelling(self._titles[first], self._titles[second])
            and self._same_by_title(first, second, misspelt=True)
        )
