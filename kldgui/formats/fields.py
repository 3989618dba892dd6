"""The fields that a record had in its file."""

from kldgui.formats.record import Record


def original_fields(record: Record) -> list[tuple[str, str]]:
    """Each field's name and value, in the file's order. A name may come more than once."""
    return list(zip(record.names, record.values, strict=True))
