"""What a threshold does to a whole collection. Every answer is a search in sorted arrays."""

from dataclasses import dataclass

import numpy as np

from kldgui.engine.numeric.arrays import Bools, Floats, Ints
from kldgui.engine.numeric.ragged import run_owners

_ROUND = np.array([0, *(digits / 10**places for places in range(7, 1, -1) for digits in range(10, 100)), 1])
"""The thresholds that are proposed: those with two significant digits."""


def keeping(strengths: Floats, wanted: float) -> float:
    """The highest round threshold that keeps so many of the strengths, or all if they are fewer."""
    if not len(strengths):
        return 0.5
    place = len(strengths) - min(max(round(wanted), 1), len(strengths))
    return float(_ROUND[_ROUND.astype(np.float32) <= np.partition(strengths, place)[place]][-1])


@dataclass(frozen=True, eq=False)
class Effect:
    """The candidates of all records. The arrays rise."""

    strengths: Floats
    """Infinite for those that are kept at any threshold."""
    ranks: Ints
    """Within their records, from 0; −1 for those that are always kept."""
    strongest: Floats
    """Of each record that has a candidate."""
    records: int

    @staticmethod
    def of(offsets: Ints, strengths: Floats, pinned: Bools) -> "Effect":
        ranks = np.where(pinned, -1, np.arange(len(strengths)) - offsets[run_owners(offsets)])
        strengths = np.where(pinned, np.float32(np.inf), strengths)
        strongest = np.maximum.reduceat(strengths, offsets[:-1][np.diff(offsets) > 0])
        return Effect(np.sort(strengths), np.sort(ranks), np.sort(strongest), len(offsets) - 1)

    def per_record(self, thresholds: Floats) -> Floats:
        """The mean number that a record keeps at each threshold."""
        return reaching(self.strengths, thresholds) / max(self.records, 1)

    def at(self, threshold: float, top: int = 0) -> tuple[float, int]:
        """The mean number that a record keeps, and the records with none. A `top` overrules the threshold."""
        kept = np.searchsorted(self.ranks, top) if top else reaching(self.strengths, threshold)
        served = reaching(self.strongest, 0 if top else threshold)
        return float(kept) / max(self.records, 1), self.records - int(served)


@dataclass(frozen=True, eq=False)
class Agreement:
    """How the candidates match the records' own terms, pooled over those that have some. The arrays rise."""

    strengths: Floats
    ranks: Ints
    match_strengths: Floats
    match_ranks: Ints
    given: int
    """The records' own terms, those that are not in the text included."""
    records: int

    @staticmethod
    def of(offsets: Ints, strengths: Floats, keys: Ints, rows: Ints, given: Ints) -> "Agreement | None":
        """`rows` and `given` are the distinct pairs of a record and a key of its own. None without any."""
        if not len(given):
            return None
        has_some = np.bincount(rows, minlength=len(offsets) - 1) > 0
        owners = run_owners(offsets)
        places = np.flatnonzero(has_some[owners])
        owners, strengths = owners[places], strengths[places]
        ranks, right = (
            places - offsets[owners],
            np.isin(pair_keys(owners, keys[places]), pair_keys(rows, given)),
        )
        return Agreement(
            *(np.sort(strengths), np.sort(ranks), np.sort(strengths[right]), np.sort(ranks[right])),
            *(len(given), int(has_some.sum())),
        )

    @property
    def best(self) -> float:
        """The highest of the round thresholds with the best F1."""
        return float(_ROUND[::-1][self.at(_ROUND[::-1])[2].argmax()]) if len(self.match_ranks) else 0.0

    def at(self, thresholds: Floats | float, top: int = 0) -> tuple[Floats, Floats, Floats]:
        """Precision, recall and F1 at each threshold, or with each record's `top`."""
        kept, right = (
            np.asarray(np.searchsorted(ranks, top) if top else reaching(strengths, thresholds), float)
            for strengths, ranks in ((self.strengths, self.ranks), (self.match_strengths, self.match_ranks))
        )
        return right / np.maximum(kept, 1), right / self.given, 2 * right / (kept + self.given)


def reaching(rising: Floats, thresholds: Floats | float) -> Ints:
    """How many of the values reach each threshold."""
    # In any other precision numpy would convert the whole array for each search.
    return len(rising) - np.searchsorted(rising, np.asarray(thresholds, rising.dtype))


def pair_keys(first: Ints, second: Ints) -> Ints:
    """A hash of each pair of numbers, as int64."""
    mixed = first.astype(np.uint64) + np.uint64(1)
    for added in (second.astype(np.uint64), np.uint64(0)):
        mixed *= np.uint64(0x9E3779B97F4A7C15)
        mixed ^= mixed >> np.uint64(31)
        mixed += added
    return mixed.view(np.int64)
