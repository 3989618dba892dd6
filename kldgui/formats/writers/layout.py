"""Records from any mix of files, laid out as one table."""

from collections.abc import Iterator, Mapping, Sequence

from kldgui.formats.columns import fields_named, match_names
from kldgui.formats.fields import original_fields
from kldgui.formats.record import Record
from kldgui.progress import Progress

_LEADING = ("id", "title", "abstract")
_COMMON = {field: field for field in ("authors", "year", "doi", "pmid", "keywords")} | {"category": "label"}
"""The column that gathers each further field where the files name it differently."""


class Layout:
    """The columns id, title and abstract, the records' other fields, then the kld_ columns.

    Names that differ only in case share a column. A column of `extra` replaces the file's own of that name.
    """

    def __init__(
        self,
        records: Sequence[Record],
        ids: Sequence[str],
        extra: Mapping[str, Sequence[str]],
        progress: Progress,
    ) -> None:
        self._records, self._ids, self._extra = records, ids, extra
        self._names: dict[str, str] = {}
        self._roles: dict[str, tuple[str, str]] = {}
        self._cells = [
            self._own_cells(records[row], ids[row]) for row in progress.over(range(len(records)), 100)
        ]
        for field in _COMMON:
            self._gather(field, progress)
        self._keys = sorted(self._names, key=lambda key: key.startswith("kld_"))
        self.header = [*_LEADING, *(self._names[key] for key in self._keys), *extra]

    def rows(self) -> Iterator[list[str]]:
        for row, (record, cells) in enumerate(zip(self._records, self._cells, strict=True)):
            others = [cells.get(key, "") for key in self._keys]
            added = [column[row] for column in self._extra.values()]
            yield [self._ids[row], record.title, record.abstract, *others, *added]

    def _own_cells(self, record: Record, id: str) -> dict[str, str]:
        """The original fields that the leading columns do not already show, by their column's key."""
        cells: dict[str, str] = {}
        shown = {"id": id, "title": record.title, "abstract": record.abstract}
        for name, value in original_fields(record):
            key, role = self._roles.get(name) or self._roles.setdefault(name, _key_and_role(name))
            if key in self._extra or (
                role and _repeats(value.strip(), shown[role], in_parts=bool(record.raw))
            ):
                continue
            if key not in self._names:
                self._names[key] = f"original_{name}" if name.casefold() in _LEADING else name
            cells[key] = f"{cells[key]}; {value}" if cells.get(key) else value
        if record.id and record.id != id and record.id not in map(str.strip, cells.values()):
            cells[self._column("original_id")] = record.id
        return cells

    def _gather(self, field: str, progress: Progress) -> None:
        """See to it that one column, the one that reading picks, has this field of every record."""
        keys = list(self._names)
        picked = next((keys[column] for column in match_names(keys).get(field, [])), "")
        rows = range(len(self._records))
        if any(
            getattr(self._records[row], field) and not self._cells[row].get(picked)
            for row in progress.over(rows, 5000)
        ):
            key = self._column(_COMMON[field])
            for row in progress.over(rows, 5000):
                if not self._cells[row].get(key):
                    self._cells[row][key] = getattr(self._records[row], field)

    def _column(self, name: str) -> str:
        self._names.setdefault(name, name)
        return name


def _key_and_role(name: str) -> tuple[str, str]:
    """The key of the field's column, and the leading column that it may repeat."""
    key = name.casefold()
    if key in _LEADING:
        return f"original_{key}", key
    return key, next((role for role in ("title", "abstract") if role in fields_named(name)), "")


def _repeats(value: str, shown: str, *, in_parts: bool) -> bool:
    return not value or value == shown or (in_parts and value in shown.split("\n"))
