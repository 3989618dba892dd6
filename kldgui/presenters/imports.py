"""What each imported file held, and what of it could not be read."""

from dataclasses import dataclass

import numpy as np

from kldgui.engine.numeric.arrays import Ints
from kldgui.formats.record import Problem
from kldgui.pipeline.analysis import Analysis
from kldgui.pipeline.collection import collection
from kldgui.pipeline.records import corrected_records, is_removed, of_removed_file, source_of
from kldgui.presenters.tables import Column, Listing

_FORMAT_NAMES = {
    "atom": "Atom",
    "bibtex": "BibTeX",
    "europepmc-json": "Europe PMC",
    "marc-text": "MARC 21",
    "noteexpress": "NoteExpress",
    "openalex-json": "OpenAlex",
    "ovid-text": "Ovid text",
    "proquest-text": "ProQuest text",
    "pubmed-text": "PubMed text",
    "refworks": "RefWorks",
    "scopus-text": "Scopus text",
    "zip": "Zip archive",
    "zotero-rdf": "Zotero RDF",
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
    gone: list[bool]
    """Whether each file is removed."""


def import_report(analysis: Analysis) -> ImportReport:
    sources, records = list(analysis.state.sources.values()), corrected_records(analysis)
    is_copy, files = collection(analysis).is_duplicate, source_of(analysis)
    has_abstract = np.array([bool(record.abstract) for record in analysis.progress.over(records, 5000)], bool)
    problems = [
        (place, Problem(*problem)) for place, source in enumerate(sources) for problem in source.problems
    ]

    def count(places: Ints) -> Ints:
        return np.bincount(places, minlength=len(sources))

    removed, gone = is_removed(analysis), (count(files[of_removed_file(analysis)]) > 0).tolist()
    formats = [_FORMAT_NAMES.get(source.format, source.format.upper()) for source in sources]
    file_columns = [
        Column(
            "File",
            [source.name + " (removed)" * out for source, out in zip(sources, gone, strict=True)],
            width=0,
            wraps=True,
        ),
        Column("Database", [source.database for source in sources], width=13),
        Column("Searched", [source.searched for source in sources], width=10),
        Column("Format", formats, width=12, help="Recognised by the content, whatever the file's ending"),
        Column("Records", count(files), width=6),
        Column("With abstract", count(files[has_abstract]), help="The others take part by their title"),
        Column("Duplicates", count(files[is_copy]), help="Copies of another record. They count once."),
        Column("Not read", np.array([source.unread for source in sources], np.int64), width=6),
    ]
    if removed.any():
        file_columns.append(Column("Removed", count(files[removed]), width=6))
    reasons = [problem.reason for _, problem in problems]
    problem_columns = [
        Column("File", [sources[place].name for place, _ in problems], width=22),
        Column(
            "Line", np.array([problem.line for _, problem in problems]), ".0f", 7, help="In a sheet, the row"
        ),
        Column("Problem", reasons, width=0),
    ]
    return ImportReport(
        Listing(file_columns, np.arange(len(sources))),
        Listing(problem_columns, np.arange(len(problems))),
        reasons,
        int(np.count_nonzero(~removed)),
        int(is_copy.sum()),
        gone,
    )
