"""The log of a project of format 1, as format 2 writes it.

Format 1 kept one tuple a record (verdict, category, note, the verdict's way, time, the category's way) and
wrote it to every copy. Each of its edits is compared with the tuples before it to find what was entered.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from kldgui.formats.record import Record
from kldgui.project.deciding import adding
from kldgui.project.edits import Change, Edit, decode_change
from kldgui.project.judgements import TICK, Judged, Judgement, stamps, standing
from kldgui.project.marks import find_marks, marked_judgements
from kldgui.project.state import State

_TAKEN = "Start from "


class _Tuple(NamedTuple):
    verdict: str = ""
    category: str = ""
    note: str = ""
    by: str = "person"
    time: float = 0.0
    category_by: str = "person"

    def entry(self, field: str) -> tuple[str, str]:
        """A field's value and way."""
        way = {"verdict": self.by, "category": self.category_by}.get(field, "person")
        return (value := getattr(self, field)), way if value else "person"


def upgrade_edits(
    edits: list[Edit], done: int, records: Mapping[int, Sequence[Record]]
) -> tuple[list[Edit], int]:
    """The log and how many of its edits stand, from a log whose changes are still plain JSON values."""
    replay = _Replay(records)
    return [Edit(label, replay.upgrade(label, changes)) for label, changes in edits], done


class _Replay:
    def __init__(self, sources: Mapping[int, Sequence[Record]]) -> None:
        self._sources = sources
        self._records: list[Record] = []
        self._tuples: dict[int, _Tuple] = {}
        self._judgements: dict[int, Judged] = {}
        self._categories: dict[str, bool] = {}
        self._state = replace(State(), judgements=self._judgements, categories=self._categories)
        self._clock = 0.0
        self._options: dict[str, Any] = {}

    def upgrade(self, label: str, old: Sequence[Change]) -> list[Change]:
        changes = [decode_change(*change) for change in old if change[0] != "decisions"]
        changes += self._keyword_style(changes)
        self._follow(changes)
        added: dict[int, list[Judgement]] = {}
        for _, (number,), source in (change for change in changes if change.table == "sources"):
            # Format 1 left the decisions of an opened export in its columns, and then exported over them.
            records, first = self._sources.get(number, ()), len(self._records)
            marked = marked_judgements(records, find_marks(records), source.name, self._tick(0))
            added |= {first + place: made for place, made in marked.items()}
            self._records += records
        written: dict[int, Any] = {
            key: value for table, keys, value in old if table == "decisions" for key in keys
        }
        added |= self._entered(label, {key: _Tuple(*value or ()) for key, value in written.items()})
        self._follow(judged := adding(self._state, added))
        return changes + judged

    def _keyword_style(self, changes: Sequence[Change]) -> list[Change]:
        """Format 1 had no styles. A threshold that was set there holds for the style that it was tuned on."""
        made = {key: value for table, keys, value in changes if table == "options" for key in keys}
        self._options |= made
        style = None if self._options.get("threshold") is None else "specific"
        style = "words" if self._options.get("preset") == "paper" else style
        return [Change("options", ["keyword_style"], style)] if made.keys() & {"preset", "threshold"} else []

    def _follow(self, changes: Sequence[Change]) -> None:
        tables: dict[str, dict[Any, Any]] = {"judgements": self._judgements, "categories": self._categories}
        for table, keys, value in changes:
            tables.get(table, {}).update(dict.fromkeys(keys, value))

    def _tick(self, time: float) -> float:
        self._clock = max(time, self._clock + TICK)
        return self._clock

    def _entered(self, label: str, written: Mapping[int, _Tuple]) -> dict[int, list[Judgement]]:
        now = self._tick(max((after.time for after in written.values()), default=0))
        source = label.removeprefix(_TAKEN) if label.startswith(_TAKEN) else ""
        added: dict[int, list[Judgement]] = {}
        for field in ("verdict", "category", "note"):
            changed = [
                record
                for record, after in written.items()
                if after.entry(field) != self._tuples.get(record, _Tuple()).entry(field)
            ]
            if not changed:
                continue
            value, way = written[changed[0]].entry(field)
            if value and way == "person" and not source:
                # A person decides one work at a time, and Triage showed the copy kept.
                read = min(written, key=lambda record: (not self._records[record].abstract, record))
                added.setdefault(read, []).append(
                    self._judgement(read, list(written), field, value, way, now)
                )
                changed = [record for record in written if record != read]
            for record in changed:
                value, way = written[record].entry(field)
                if value and way == "person":
                    way = "imported" if source and field == "note" else "copied"
                made = self._judgement(record, [record], field, value, way, now)
                added.setdefault(record, []).append(made._replace(source=source * (way != "copied")))
        self._tuples |= written
        return added

    def _judgement(
        self, record: int, copies: Sequence[int], field: str, value: str, way: str, now: float
    ) -> Judgement:
        seen = [pair for at in copies for pair in standing({at: self._judgements.get(at, Judged())})]
        replaced = stamps((pair for pair in seen if pair[1].field == field), record)
        return Judgement(field, value, way, now, replaces=replaced)
