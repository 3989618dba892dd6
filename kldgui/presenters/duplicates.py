"""The duplicates as the user reviews them: each copy beside the record that is kept."""

from dataclasses import dataclass

import numpy as np

from kldgui.engine.duplicates.string_similarity import title_key
from kldgui.engine.numeric.arrays import Bools, Ints
from kldgui.engine.text.tokens import read_words
from kldgui.formats.record import Record
from kldgui.pipeline.analysis import Analysis, stage
from kldgui.pipeline.collection import collection, record_ids
from kldgui.pipeline.duplicates import copies_found
from kldgui.pipeline.records import corrected_records, source_of
from kldgui.presenters.reading import Mark, headline, reading_text
from kldgui.presenters.tables import Column, Listing
from kldgui.project import edits
from kldgui.project.state import State

_MATCHES = ("Similar title", "Title", "Text", "PubMed id", "DOI")
"""From the least sure to the surest."""


@dataclass(frozen=True, eq=False)
class Review:
    listing: Listing
    """Its items are the copies, the least sure first, whether the user has separated them or not."""
    original: Ints
    """(records,) the record that each is a copy of; itself if of none."""
    apart: Bools
    """(records,) the copies that the user has separated from their original."""

    def separate(self, copies: Ints) -> edits.Edit:
        return edits.separate(copies[~self.apart[copies]])

    def join(self, copies: Ints, state: State) -> edits.Edit:
        """A copy that was not itself separated is apart because another of its group was."""
        alone = np.isin(np.arange(len(self.original)), list(state.separated))
        cut_off = self.original[copies[self.apart[copies] & ~alone[copies]]]
        wanted = np.isin(self.original, cut_off)
        wanted[copies] = wanted[self.original[copies]] = True
        return edits.separate(np.flatnonzero(wanted & alone), False)


@dataclass(frozen=True, eq=False)
class Side:
    """One of the two records on show."""

    record: Record
    facts: str
    """Its file and its identifiers."""
    differences: list[Mark]
    """The words that the other record lacks."""


@stage("Finding duplicates")
def _matches(analysis: Analysis) -> tuple[Ints, Ints]:
    """For each record, its original if nothing were separated, and its place in `_MATCHES`."""
    records = corrected_records(analysis)
    original = copies_found(analysis, ())
    matches = np.zeros(len(records), np.int64)
    for copy in analysis.progress.part(1, 1).over(
        np.flatnonzero(original != np.arange(len(records))).tolist(), 500
    ):
        matches[copy] = _MATCHES.index(_match(records[copy], records[original[copy]]))
    return original, matches


def _match(copy: Record, original: Record) -> str:
    if copy.doi and copy.doi == original.doi:
        return "DOI"
    if copy.pmid and copy.pmid == original.pmid:
        return "PubMed id"
    if not copy.title:
        return "Text"
    return "Title" if title_key(copy.title) == title_key(original.title) else "Similar title"


def review(analysis: Analysis) -> Review:
    records, row_of, files = corrected_records(analysis), collection(analysis).row_of, source_of(analysis)
    names = [source.name for source in analysis.state.sources.values()]
    original, matches = _matches(analysis)
    copies = np.flatnonzero(original != np.arange(len(records)))
    apart = row_of != row_of[original]
    columns = [
        Column("Title", lambda copy: headline(records[copy]), width=0),
        Column("File", lambda copy: names[files[copy]], width=24),
        Column("Matched by", lambda copy: _MATCHES[matches[copy]], width=12),
        Column(
            "Status",
            lambda copy: "Separated" if apart[copy] else "Duplicate",
            width=11,
            colours=apart.astype(np.int64),
        ),
    ]
    return Review(Listing(columns, copies[np.lexsort((original[copies], matches[copies]))]), original, apart)


def sides(analysis: Analysis, original: int, copy: int) -> tuple[Side, Side]:
    records, ids, files = corrected_records(analysis), record_ids(analysis), source_of(analysis)
    names = [source.name for source in analysis.state.sources.values()]

    def side(own: int, other: int) -> Side:
        record = records[own]
        known = set(read_words(reading_text(records[other]))[1])
        # Beside a record that has no abstract, the whole of an abstract would be a difference.
        text = reading_text(record if records[other].abstract else record._replace(abstract=""))
        found, words = read_words(text)
        spans = zip(found.starts.tolist(), found.ends.tolist(), words, strict=True)
        marks = [Mark(start, end, "warn") for start, end, word in spans if word not in known]
        facts = [
            names[files[own]],
            f"id {ids[own]}",
            record.doi and f"DOI {record.doi}",
            record.pmid and f"PMID {record.pmid}",
        ]
        return Side(record, " · ".join(filter(None, facts)), marks)

    return side(original, copy), side(copy, original)
