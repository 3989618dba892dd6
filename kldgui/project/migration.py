"""The log of a project of format 1, as format 2 writes it."""

from collections.abc import Mapping, Sequence

from kldgui.formats.record import Record
from kldgui.project.edits import Edit, decode_change


def upgrade_edits(
    edits: list[Edit], done: int, records: Mapping[int, Sequence[Record]]
) -> tuple[list[Edit], int]:
    """The log and how many of its edits stand, from a log whose changes are still plain JSON values."""
    return [Edit(label, [decode_change(*change) for change in changes]) for label, changes in edits], done
