"""Records from any mix of files, laid out as one table."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import compress, count, repeat
from operator import attrgetter

from kldgui.formats.columns import FIELDS, fields_named, match_names, name_key
from kldgui.formats.fields import original_fields
from kldgui.formats.parsing.tables import MISSING, VERBATIM, record_builder
from kldgui.formats.record import Record
from kldgui.progress import Progress

_LEADING = ("id", "title", "abstract")
_COMMON = {field: field for field in FIELDS if field not in _LEADING} | {"category": "label"}
"""The column that gathers each further field where the files name it differently."""
_READ = ("title", "abstract", *_COMMON)
_read_fields = attrgetter(*_READ)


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
        wrong, gathered = self._misread(progress), set[str]()
        # A new column can change what another means: beside a volume, Source is the journal.
        while fields := set().union(*wrong.values()) - gathered:
            self._gather(fields)
            wrong, gathered = self._misread(progress), gathered | fields
        self._mark_verbatim(wrong)
        self._keys = sorted(self._names, key=lambda key: key.startswith("kld_"))
        self.header = [*_LEADING, *(self._names[key] for key in self._keys), *extra]

    def rows(self) -> Iterator[list[str]]:
        for row, (record, cells) in enumerate(zip(self._records, self._cells, strict=True)):
            others = map(cells.get, self._keys, repeat(""))
            added = [column[row] for column in self._extra.values()]
            yield [self._ids[row], record.title, record.abstract, *others, *added]

    def _own_cells(self, record: Record, id: str) -> dict[str, str]:
        """The original fields that the leading columns do not already show, by their column's key."""
        cells: dict[str, str] = {}
        shown = {"id": id, "title": record.title, "abstract": record.abstract}
        for name, value in original_fields(record):
            key, role = self._roles.get(name) or self._roles.setdefault(name, _key_and_role(name))
            if (
                key in self._extra
                or key == VERBATIM
                or (role and _repeats(value.strip(), shown[role], in_parts=bool(record.raw)))
            ):
                continue
            if key not in self._names:
                self._names[key] = f"original_{name}" if name.casefold() in _LEADING else name
            cells[key] = f"{cells[key]}; {value}" if cells.get(key) else value
        if record.id and record.id != id and record.id not in map(str.strip, cells.values()):
            cells[self._column("original_id")] = record.id
        return cells

    def _misread(self, progress: Progress) -> dict[int, list[str]]:
        """By row, the fields that reading the table would not give as they are."""
        every, wrong = (*_LEADING, *self._names), {}
        columns = match_names(every)
        # Files may have thousands of other columns between them.
        used = sorted({0, 1, 2}.union(*columns.values()))
        names = tuple(every[column] for column in used)
        build = record_builder("", {field: [*map(used.index, own)] for field, own in columns.items()})
        for row in progress.over(range(len(self._records)), 200):
            record, cells = self._records[row], self._cells[row]
            values = ("", record.title, record.abstract, *map(cells.get, names[3:], repeat("")))
            read, held = _read_fields(build(names, values)), _read_fields(record)
            if read != held:
                wrong[row] = [
                    field for field, one, other in zip(_READ, read, held, strict=True) if one != other
                ]
        return wrong

    def _mark_verbatim(self, wrong: dict[int, list[str]]) -> None:
        """Name the cells that reading would take for empty or tidy up, though they are meant."""
        columns = {"id": self._ids, **self._extra}
        for key in (key for key in self._names if key.startswith("kld_")):
            columns[key] = [cells.get(key, "") for cells in self._cells]
        for name, column in columns.items():
            for row in compress(count(), map(MISSING.__contains__, column)):
                wrong.setdefault(row, []).append(name)
        for row, fields in wrong.items():
            self._cells[row][self._column(VERBATIM)] = "; ".join(fields)

    def _gather(self, wrong: set[str]) -> None:
        """Give each of these fields the column that reading prefers to all others."""
        keys = [*_LEADING, *self._names]
        columns = match_names(keys)
        for field in filter(wrong.__contains__, _READ):
            if field in _LEADING:
                for column in columns[field][1:]:
                    self._set_aside(keys[column], self._cells)
                continue
            key, wanted = _COMMON[field], [getattr(record, field) for record in self._records]
            for rival in [other for other in self._names if name_key(other) == key and other != key]:
                self._set_aside(rival, self._cells)
            pairs = zip(self._cells, wanted, strict=True)
            self._set_aside(key, [cells for cells, value in pairs if cells.get(key, "") not in ("", value)])
            self._column(key)
            for cells, value in zip(self._cells, wanted, strict=True):
                cells[key] = value

    def _set_aside(self, key: str, rows: Sequence[dict[str, str]]) -> None:
        """Move these rows' cells to a column that reading passes over."""
        aside = f"original_{key}"
        for cells in rows:
            if value := cells.pop(key, ""):
                self._names.setdefault(aside, f"original_{self._names[key]}")
                cells[aside] = f"{cells[aside]}; {value}" if cells.get(aside) else value
        if rows is self._cells:
            del self._names[key]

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
