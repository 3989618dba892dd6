"""The fields that a record had in its file."""

from collections.abc import Callable

from kldgui.formats.parsing import tables
from kldgui.formats.readers import bibtex, marc, medline, refer, ris, wos
from kldgui.formats.readers.xml import dublin_core, endnote, pubmed
from kldgui.formats.record import Record

_TAGGED = {ris.NAME: ris.fields} | {format.NAME: format.DIALECT.fields for format in (medline, refer, wos)}
_FROM_LINES = {format.NAME: format.record for format in (ris, medline, refer, wos)}
_FROM_VALUES: dict[str, Callable[[Record], Record]] = {
    "bibtex": bibtex.with_details,
    "endnote-xml": endnote.with_details,
    "marc21": marc.with_details,
    "marcxml": marc.with_details,
    "oai-dc": dublin_core.with_details,
    "pubmed-xml": pubmed.with_details,
}


def original_fields(record: Record) -> list[tuple[str, str]]:
    """Each field's name and value, in the file's order. A tag may come more than once.

    The kld_ columns of an earlier export have their own names, also in RIS.
    """
    if record.raw:
        return _TAGGED[record.format](record.raw)
    return list(zip(record.names, record.values, strict=True))


def with_details(record: Record) -> Record:
    """A record that was stored without a journal and the later fields, with those from its original ones."""
    if record.raw:
        return record.with_details_of(_FROM_LINES[record.format](record.raw))
    return _FROM_VALUES.get(record.format, tables.with_details)(record)
