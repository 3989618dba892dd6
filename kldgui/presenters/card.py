"""What the reader says of a record beside its title and abstract."""

from kldgui.formats.record import Record
from kldgui.project.state import State

_KINDS = {
    "JOUR": "Journal article",
    "J": "Journal article",
    "CONF": "Conference paper",
    "CPAPER": "Conference paper",
    "CHAP": "Book chapter",
    "BOOK": "Book",
    "THES": "Thesis",
    "RPRT": "Report",
    "GEN": "",
}
"""The codes of RIS and Web of Science."""


def kind_in_words(record: Record) -> str:
    return "; ".join(filter(None, (_KINDS.get(kind, kind) for kind in record.kind.split("; "))))


def place_in_journal(record: Record) -> str:
    """Such as 12(3): 45-67."""
    volume = record.volume + (f"({record.issue})" if record.issue else "")
    return ": ".join(filter(None, [volume, record.pages]))


def provenance(state: State, place: int) -> list[str]:
    """Lines that say where a record came from, and what the user did to it."""
    imported, start, origin = state.records[place], 0, ""
    for source in state.sources.values():
        if start <= place < (start := start + source.size):
            origin = f"{source.database} ({source.name})" if source.database else source.name
    facts = [imported.pmid and f"PMID {imported.pmid}", origin and f"Source: {origin}"]
    lines = [" · ".join(filter(None, facts))]
    for field in state.corrections.get(place, ()):
        was = getattr(imported, field)
        shown = f"“{was[:200]}{'…' * (len(was) > 200)}”" if was else "empty"
        lines.append(f"The {field} is corrected. It was {shown}.")
    if place in state.removed:
        lines.append("This record is removed.")
    return list(filter(None, lines))
