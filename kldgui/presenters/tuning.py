"""What the Keywords panel shows. Nothing here depends on the threshold, so moving it computes nothing."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from kldgui.engine.keywords.extraction import DRAWS, Ranking
from kldgui.engine.keywords.locating import locate
from kldgui.engine.keywords.thresholds import Effect, reaching
from kldgui.engine.numeric.arrays import Floats, Ints
from kldgui.pipeline.analysis import Analysis, stage
from kldgui.pipeline.collection import collection
from kldgui.pipeline.keywords import effect, group_ranking, ranking
from kldgui.pipeline.records import corrected_records
from kldgui.presenters.reading import Mark, reading_text
from kldgui.presenters.scopes import Scope, scope_rows
from kldgui.presenters.tables import Column, Listing


@dataclass(frozen=True, eq=False)
class Tuning:
    """One scope's candidates, strongest first, and those of the whole collection."""

    strengths: Floats
    built: Floats
    """The distance from the empty document with 0, 1, 2 ... keywords, in nats."""
    columns: list[Column]
    effect: Effect
    swap: bool
    example: Callable[[int], int]
    """From a rank to one of the scope's records that holds that keyword."""

    def kept(self, threshold: float, top: int = 0) -> int:
        """The number of keywords."""
        rising = self.strengths[::-1]
        return min(top, len(rising)) if top else int(reaching(rising, threshold))

    def listing(self, kept: int) -> Listing:
        return Listing(self.columns, np.arange(kept))


@dataclass(frozen=True, eq=False)
class Occurrences:
    """Where a scope's candidates stand in one record."""

    spans: list[tuple[int, int, int]]
    """Start, end and rank."""

    def marks(self, kept: int) -> list[Mark]:
        """The keywords' highlights, deeper for the stronger ones. None lies over another."""
        marks, reached = [], 0
        for start, end, rank in sorted(self.spans, key=lambda span: (span[0], -span[1])):
            if rank < kept and end > reached:
                marks.append(Mark(max(start, reached), end, "accent", 1 - 0.6 * rank / kept))
                reached = end
        return marks


@stage("Choosing keywords", keep=2)
def _group(analysis: Analysis, rows: bytes) -> Ranking:
    """The rows come as bytes, which the cache can compare."""
    return group_ranking(analysis, np.frombuffer(rows, np.int64))


def _candidates(analysis: Analysis, scope: Scope) -> tuple[Ranking, Ints]:
    """A record's come from the ranking of all records, so that the panel shows what is exported."""
    rows = scope_rows(analysis, scope).astype(np.int64)
    ranked = ranking(analysis) if len(rows) == 1 else _group(analysis, rows.tobytes())
    return ranked, ranked.of(rows[0] if len(rows) == 1 else 0)


def tuning(analysis: Analysis, scope: Scope) -> Tuning:
    ranked, places = _candidates(analysis, scope)
    swap, strengths, gains = bool(ranked.extractor.sample), ranked.strengths[places], ranked.gains[places]
    built = np.append(0, np.cumsum(gains, dtype=float))
    strength = (
        Column("Survives", strengths, ".0%", 5, help=f"In how many of {DRAWS} redrawn texts it is chosen.")
        if swap
        else Column(
            "Share", strengths, ".1%", 5, help="Its share of the text's gain. A phrase's is weighted."
        )
    )
    columns = [
        Column("Keyword", lambda rank: ranked.write(places[[rank]])[0], width=0),
        strength,
        Column("Adds", gains, ".4f", 5, help="The gains (P − B)·ln(P/B) of its words that are new, in nats."),
        Column("Distance", built[1:], ".4f", 5, help="The running sum, from the empty document's 0."),
    ]
    rows, record_of = scope_rows(analysis, scope), collection(analysis).record_of

    def example(rank: int) -> int:
        return int(record_of[_example(ranked, places[rank], rows)])

    return Tuning(strengths, built, columns, effect(analysis), swap, example)


def occurrences(analysis: Analysis, scope: Scope, record: int) -> Occurrences:
    text = reading_text(corrected_records(analysis)[record])
    return Occurrences(locate(*_candidates(analysis, scope), text))


def _example(ranked: Ranking, place: int, rows: Ints) -> int:
    """One of the rows that holds this candidate."""
    terms = ranked.extractor.terms
    if ranked.extractor.phrases:
        return int(np.searchsorted(terms.tokens.offsets, ranked.starts[place], "right")) - 1
    return int(rows[terms.counts[:, [ranked.numbers[place]]].toarray()[rows].argmax()])


def records_without_keywords(analysis: Analysis, threshold: float, top: int) -> Ints:
    ranked = ranking(analysis)
    kept = np.searchsorted(np.flatnonzero(ranked.keep(threshold, top)), ranked.offsets)
    records: Ints = collection(analysis).record_of[np.diff(kept) == 0]
    return records
