"""What each imported file held, and what of it could not be read."""

from dataclasses import dataclass

import numpy as np

from kldgui.engine.numeric.arrays import Ints
from kldgui.formats.record import Problem
from kldgui.pipeline.analysis import Analysis
from kldgui.pipeline.collection import collection
from kldgui.pipeline.records import source_of
from kldgui.presenters.tables import Column, Listing

_FORMAT_NAMES = {
    "bibtex": "BibTeX",
    "endnote-tagged": "EndNote",
    "endnote-xml": "EndNote XML",
    "marc21": "MARC 21",
    "oai-dc": "Dublin Core",
    "pubmed-xml": "PubMed XML",
    "wos-plain": "Web of Science",
    "wos-tab": "Web of Science",
    "xls": "Excel",
    "xlsx": "Excel",
    "folder": "Folder",
    "pasted": "Text",
    "text": "Text",
}
"""The other formats go by their own name in capitals."""


@dataclass(frozen=True, eq=False)
class ImportReport:
    files: Listing
    problems: Listing
    reasons: list[str]
    """Each problem's, whole."""
    records: int
    duplicates: int


def import_report(analysis: Analysis) -> ImportReport:
    sources, records = list(analysis.state.sources.values()), analysis.state.records
    is_copy, files = collection(analysis).is_duplicate, source_of(analysis)
    has_abstract = np.array([bool(record.abstract) for record in analysis.progress.over(records, 5000)], bool)
    problems = [
        (place, Problem(*problem)) for place, source in enumerate(sources) for problem in source.problems
    ]

    def count(places: Ints) -> Ints:
        return np.bincount(places, minlength=len(sources))

    formats = [_FORMAT_NAMES.get(source.format, source.format.upper()) for source in sources]
    file_columns = [
        Column("File", [source.name for source in sources], width=0),
        Column("Format", formats, width=14, help="Recognised by the content, whatever the file's ending"),
        Column("Records", count(files), width=8),
        Column("With abstract", count(files[has_abstract]), help="The others take part by their title"),
        Column("Duplicates", count(files[is_copy]), help="Copies of another record. They count once."),
        Column("Not read", np.array([source.unread for source in sources], np.int64), width=8),
    ]
    reasons = [problem.reason for _, problem in problems]
    problem_columns = [
        Column("File", [sources[place].name for place, _ in problems], width=22),
        Column(
            "Line", np.array([problem.line for _, problem in problems]), "d", 7, help="In a sheet, the row"
        ),
        Column("Problem", reasons, width=0),
    ]
    return ImportReport(
        Listing(file_columns, np.arange(len(sources))),
        Listing(problem_columns, np.arange(len(problems))),
        reasons,
        len(records),
        int(is_copy.sum()),
    )
