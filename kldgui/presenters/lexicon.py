"""The vocabulary as a table."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from kldgui.engine.measures.vectors import document_frequency
from kldgui.engine.numeric.arrays import Floats, Ints
from kldgui.engine.vocabulary.term_scores import transition_points
from kldgui.errors import KldError
from kldgui.pipeline.analysis import Analysis
from kldgui.pipeline.collection import collection
from kldgui.pipeline.stages import default_similarity, least_records, terms, vocabulary
from kldgui.presenters.reading import Mark, mark_terms
from kldgui.presenters.tables import Column, Listing
from kldgui.wording import counted


@dataclass(frozen=True, eq=False)
class Lexicon:
    listing: Listing
    """The items are terms, best first."""
    labels: Sequence[str]
    scores: Floats
    """Of the terms that can be kept, best first."""
    kept: int
    language: str
    left_out: str
    """Why even “all” does not keep every term, if it does not."""
    similarity: float | None
    """Term strength's default threshold, while that is in use."""
    _needed: Ints

    def bare_at(self, kept: int) -> int:
        """The records that keeping this many terms would leave without any."""
        return len(self._needed) - int(np.searchsorted(self._needed, kept, side="right"))


def lexicon(analysis: Analysis, letters: str = "") -> Lexicon:
    """`letters` keeps the table to the terms that hold them, or of which they are a spelling."""
    found, chosen = terms(analysis), vocabulary(analysis)
    rank = np.empty(len(chosen.ranked))
    rank[chosen.ranked] = np.arange(1, len(rank) + 1)
    items = chosen.ranked
    if wanted := letters.strip().casefold():
        named = found.find(wanted)
        listed = analysis.progress.over(items.tolist(), 5000)
        items = np.array(
            [term for term in listed if term == named or wanted in found.labels[term].casefold()], int
        )
    columns = [
        Column("Rank", rank, width=6),
        Column("Term", found.labels, width=18),
        Column("Records", document_frequency(found.counts), width=7, help="Document frequency."),
        Column("Times", np.ones(found.counts.shape[0]) @ found.counts, width=7, help="Occurrences in all."),
        Column("Score", chosen.scores, ",.5g", 8),
        Column("Kept", lambda term: "yes" if rank[term] <= len(chosen.kept) else "no", width=4),
        Column("Spellings", lambda term: ", ".join(word for word, _ in found.spellings(term)[:12]), width=0),
    ]
    by_strength = not analysis.state.vocabulary and analysis.settings.term_score == "strength"
    return Lexicon(
        Listing(columns, items),
        found.labels,
        chosen.scores[chosen.ranked[: chosen.eligible]],
        len(chosen.kept),
        found.language,
        _left_out(analysis, len(rank) - chosen.eligible),
        default_similarity(analysis) if by_strength and not analysis.settings.similarity else None,
        np.sort(chosen.needed),
    )


def _left_out(analysis: Analysis, count: int) -> str:
    if not count or analysis.state.vocabulary:
        return ""
    least = least_records(analysis)
    where = "only one record" if least == 2 else f"fewer than {least:,} records"
    return f"Even “all” leaves out the {counted(count, 'term')} found in {where}. Change that under More."


@dataclass(frozen=True, eq=False)
class Transition:
    """One record's terms, commonest first."""

    times: Floats
    once: int
    """I₁."""
    point: float


def transition(analysis: Analysis, record: int) -> Transition:
    rows = collection(analysis)
    if not 0 <= record < len(rows.records):
        raise KldError("Each record has a transition point of its own. Click a term to read a record.")
    times = np.sort(terms(analysis).counts[[rows.own_row(record)]].data)[::-1].astype(float)
    if not len(times):
        raise KldError("This record has no terms, and so no transition point.")
    once = int(np.count_nonzero(times == 1))
    return Transition(times, once, float(transition_points(np.array(once))))


def records_with(analysis: Analysis, word: str) -> Ints:
    """The records that hold a word's term, those that use it most first."""
    found = terms(analysis)
    term = found.find(word)
    if term < 0:
        return np.empty(0, np.int64)
    times = found.counts[:, [term]].toarray().ravel()
    return collection(analysis).record_of[np.argsort(-times, kind="stable")[: np.count_nonzero(times)]]


def vocabulary_marks(analysis: Analysis, record: int, word: str) -> list[Mark]:
    """A record's kept terms faintly, and one word's term strongly."""
    chosen, row = vocabulary(analysis), collection(analysis).own_row(record)
    tones: dict[int, tuple[str, float]] = dict.fromkeys(
        chosen.kept[chosen.counts[[row]].indices].tolist(), ("accent", 0.1)
    )
    return mark_terms(analysis, record, tones | {terms(analysis).find(word): ("warn", 1.0)})
