"""Which categories a categoriser takes for which, on labelled records that it was not shown."""

from dataclasses import dataclass

import numpy as np

from kldgui.engine.numeric.arrays import Bools, Floats, Ints
from kldgui.pipeline.analysis import Analysis
from kldgui.pipeline.collection import Collection, categories, collection
from kldgui.pipeline.suggestions import cross_validated
from kldgui.presenters.reading import headline
from kldgui.presenters.tables import Column, Listing

MOST_DRAWN = 25
"""The most rows of the matrix. The categories past that, the smallest, share its last row and column."""
NO_ANSWER = "(no answer)"


@dataclass(frozen=True, eq=False)
class Cell:
    """Records that have one category and were given one. Duplicates count once."""

    title: str
    listing: Listing
    """The items are records."""
    place: tuple[int, int]
    """Its row and column in the matrix."""


@dataclass(frozen=True, eq=False)
class Confusion:
    """A pair is a category and what it was taken for. A record without terms is taken for `NO_ANSWER`."""

    collection: Collection
    rows: Ints
    """The collection's labelled rows."""
    pair_of: Ints
    """Beside `rows`, each one's pair."""
    pairs: Ints
    """(pairs, 2) every pair that occurs, as places in `names`."""
    names: tuple[str, ...]
    places: Ints
    """Each name's row and column in the matrix."""
    matrix: Ints
    """Records by their category (row) and by what they were taken for (column)."""
    headings: list[str]
    """Of the matrix's columns. The rows have the first of them."""
    listing: Listing
    """The items are the pairs: mistakes first, commonest first."""

    @property
    def shades(self) -> Floats:
        """The root of each cell's share of its row, under which a few mistakes still show."""
        shades: Floats = np.sqrt(self.matrix / self.matrix.sum(axis=1, keepdims=True))
        return shades

    def cell(self, row: int, column: int) -> Cell:
        wanted = self._pairs_in(row, column)[self.pair_of]
        return self._cell(wanted, self.headings[row], self.headings[column], (row, column))

    def pair(self, item: int) -> Cell:
        given, taken = self.pairs[item]
        place = int(self.places[given]), int(self.places[taken])
        return self._cell(self.pair_of == item, self.names[given], self.names[taken], place)

    def pair_at(self, row: int, column: int) -> int:
        """The one pair in a cell of the matrix, or −1 if there are none or several."""
        found = np.flatnonzero(self._pairs_in(row, column))
        return int(found[0]) if len(found) == 1 else -1

    def _pairs_in(self, row: int, column: int) -> Bools:
        inside: Bools = (self.places[self.pairs[:, 0]] == row) & (self.places[self.pairs[:, 1]] == column)
        return inside

    def _cell(self, wanted: Bools, given: str, taken: str, place: tuple[int, int]) -> Cell:
        records = self.collection.records
        columns = [Column("Title", lambda record: headline(records[record]), width=0)]
        listing = Listing(columns, self.collection.record_of[self.rows[wanted]])
        return Cell(f"{given} taken for {taken}", listing, place)


def accuracy(analysis: Analysis, method: str) -> float:
    """The share of the labelled rows that get their own category. No answer counts as wrong."""
    predicted, classes = cross_validated(analysis, method), categories(analysis).classes
    return float((predicted == classes)[classes >= 0].mean())


def confusion(analysis: Analysis, method: str) -> Confusion:
    predicted, known = cross_validated(analysis, method), categories(analysis)
    rows, names = np.flatnonzero(known.classes >= 0), (*known.names, NO_ANSWER)
    given, taken = known.classes[rows], np.where(predicted[rows] < 0, len(known.names), predicted[rows])
    codes, pair_of, sizes = np.unique(given * len(names) + taken, return_inverse=True, return_counts=True)
    pairs, totals = np.column_stack(np.divmod(codes, len(names))), np.bincount(given)
    places, headings = _drawn(known.names, totals)
    height = len(headings)
    if (predicted[rows] < 0).any():
        headings.append(NO_ANSWER)
    matrix = np.zeros((height, len(headings)), np.int64)
    np.add.at(matrix, tuple(places[pairs].T), sizes)
    columns = [
        Column("Category", lambda pair: names[pairs[pair, 0]], width=0),
        Column("Taken for", lambda pair: names[pairs[pair, 1]], width=0),
        Column("Records", sizes, width=5),
    ]
    listing = Listing(columns, np.lexsort((-sizes, pairs[:, 0] == pairs[:, 1])))
    return Confusion(collection(analysis), rows, pair_of, pairs, names, places, matrix, headings, listing)


def _drawn(names: tuple[str, ...], totals: Ints) -> tuple[Ints, list[str]]:
    """Each category's place in the matrix, followed by that of `NO_ANSWER`, and the rows' headings."""
    if len(names) <= MOST_DRAWN:
        return np.arange(len(names) + 1), list(names)
    largest = np.sort(np.argsort(-totals, kind="stable")[: MOST_DRAWN - 1])
    places = np.append(np.full(len(names), len(largest)), MOST_DRAWN)
    places[largest] = np.arange(len(largest))
    return places, [*(names[place] for place in largest), f"{len(names) - len(largest):,} others"]
