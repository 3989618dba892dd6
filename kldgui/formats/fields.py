"""The fields that a record had in its file."""

from kldgui.formats.readers import medline, refer, ris, wos
from kldgui.formats.record import Record

_TAGGED = {ris.NAME: ris.fields} | {format.NAME: format.DIALECT.fields for format in (medline, refer, wos)}


def original_fields(record: Record) -> list[tuple[str, str]]:
    """Each field's name and value, in the file's order. A tag may come more than once.

    The kld_ columns of an earlier export have their own names, also in RIS.
    """
    if record.raw:
        return _TAGGED[record.format](record.raw)
    return list(zip(record.names, record.values, strict=True))
