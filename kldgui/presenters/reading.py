"""What the reader shows beside a record's text: highlights, and its nearest records."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from kldgui.formats.record import Record
from kldgui.pipeline.analysis import Analysis
from kldgui.pipeline.collection import collection
from kldgui.pipeline.records import corrected_records
from kldgui.pipeline.stages import neighbours, terms
from kldgui.presenters.typesetting import typeset

SHOWN_LETTERS = 20_000
_NEAREST = 5


class Mark(NamedTuple):
    """A highlighted run of `reading_text`."""

    start: int
    end: int
    tone: int | str = "accent"
    """A place in the palette, or accent, good, bad or warn."""
    strength: float = 1.0


def reading_text(record: Record) -> str:
    """The title on one line, then as much of the abstract as the reader shows. Both are typeset."""
    return f"{_line(record.title[:SHOWN_LETTERS])}\n{typeset(record.abstract[:SHOWN_LETTERS])}"


def headline(record: Record) -> str:
    """The title, or else the start of the abstract."""
    return _line(record.title[:SHOWN_LETTERS] or record.abstract[:200]) or "(no text)"


def _line(text: str) -> str:
    return typeset(text).replace("\n", " ")


def mark_terms(analysis: Analysis, record: int, tones: Mapping[int, tuple[int | str, float]]) -> list[Mark]:
    """Highlight terms, given by their number in `terms`, each with a tone and a strength."""
    spans = terms(analysis).spans(reading_text(corrected_records(analysis)[record]))
    return [Mark(start, end, *tones[term]) for start, end, term in spans if term in tones]


def standing_marks(analysis: Analysis, record: int) -> list[Mark]:
    """The words that the user always wants highlighted, in all their forms."""
    words = analysis.state.highlights
    if not words:
        return []
    found = terms(analysis)
    single = {found.find(word): ("warn", 1.0) for word in words}
    return mark_terms(analysis, record, single) + _mark_words(corrected_records(analysis)[record], words)


def _mark_words(record: Record, words: Iterable[str]) -> list[Mark]:
    """Highlight these whole words in any case."""
    text = reading_text(record)
    matches = (re.finditer(rf"\b{re.escape(word)}\b", text, re.IGNORECASE) for word in words)
    return [Mark(*match.span(), "warn") for found in matches for match in found]


def nearest_records(analysis: Analysis, record: int) -> list[tuple[int, float]]:
    """The most similar records, each with its similarity from 0 to 1."""
    rows, near = collection(analysis), neighbours(analysis)
    row = rows.own_row(record)
    pairs = zip(near.indices[row, :_NEAREST], near.similarities[row, :_NEAREST], strict=True)
    return [(int(rows.record_of[other]), float(similarity)) for other, similarity in pairs if other >= 0]


def term_label(analysis: Analysis, word: str) -> str:
    """The commonest spelling of a word's term, or nothing if the word is no term."""
    found = terms(analysis)
    term = found.find(word)
    return found.labels[term] if term >= 0 else ""
