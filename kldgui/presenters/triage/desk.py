"""Which record is in front of the screener, and when a key may decide it."""

from kldgui.presenters.triage.log import describe
from kldgui.presenters.triage.queue import Queue, is_open, lacks_second
from kldgui.project.deciding import decide
from kldgui.project.edits import Edit
from kldgui.project.judgements import CONFLICT, Judged, Work, resolve, work_of
from kldgui.project.state import State


class Desk:
    """A key decides only the record that has been drawn on screen. Keys typed between records do nothing."""

    def __init__(self, state: State) -> None:
        self.state = state
        self.job = "verdict"
        self.second = False
        """Whether second verdicts are being given, blind to the first."""
        self.queue: Queue | None = None
        self.moving_on = True
        """Whether the next record is still to be chosen."""
        self.drawn = -1
        self.skipped: dict[int, None] = {}
        self._made: list[tuple[int, Judged | None]] = []
        """The records changed here, latest last, each with what it had before: undo returns to them."""
        self._deciding = -1

    def knows(self, record: int) -> bool:
        """Whether the record's duplicates have been found."""
        return record >= 0 and bool(
            self.queue
            and len(self.queue.collection.records) == len(self.state.records)
            and record not in self.state.removed
        )

    def is_ready(self, record: int) -> bool:
        return not self.moving_on and self.drawn == record and self.knows(record)

    def is_blind(self, record: int) -> bool:
        """Until the queue has come, any record may be."""
        return self.second and (
            not self.queue or lacks_second(resolve(self._whole_work(record)), self.state.screener)
        )

    def work(self, record: int) -> Work:
        """The judgements that the screener may see."""
        work, screener = self._whole_work(record), self.state.screener
        if not self.is_blind(record):
            return work
        # A verdict of their own that was given unread is outranked, and is not the one that is wanted now.
        return {
            at: Judged(
                one for one in judged if one.screener == screener and one.field not in ("verdict", "reason")
            )
            for at, judged in work.items()
        }

    def _whole_work(self, record: int) -> Work:
        copies = self.queue.collection.duplicates.get(record, [record]) if self.queue else []
        return work_of(self.state.judgements, copies if self.knows(record) else [])

    def upcoming(self, stale: bool) -> int | None:
        """The next record, −1 if none is left, or None while a stale queue cannot tell."""
        if not self.queue:
            return None
        if not stale:
            return next(iter(self.queue.records), -1)
        waiting = (
            record
            for record in self.queue.records
            if record not in self.skipped and record not in self.state.removed
        )
        if self.second:
            return next(filter(self.is_blind, waiting), None)
        return next((record for record in waiting if is_open(resolve(self.work(record)), self.job)), None)

    def skip(self, record: int) -> None:
        self.skipped.pop(record, None)
        self.skipped[record] = None

    def decide(self, record: int, **values: str) -> Edit:
        """The edit to apply next, unless it has no changes."""
        assert self.queue
        edit = decide(self.state, [record], "person", self.queue.collection.duplicates, **values)
        self._deciding = record if edit.changes else -1
        return edit

    def follow(self, state: State) -> int | None:
        """The record that an undo leads back to, −1 after other records, or decisions made elsewhere."""
        before, now, record = self.state.judgements, state.judgements, self._deciding
        others = len(state.records) > len(self.state.records) or state.removed is not self.state.removed
        self.state, self._deciding = state, -1
        if before is now or others:
            return -1 if others else None
        if record >= 0:
            self._made.append((record, before.get(record)))
            return None
        return self._made.pop()[0] if self._made and now.get(self._made[-1][0]) == self._made[-1][1] else -1

    def caption(self, record: int) -> str:
        decision = resolve(self.work(record))
        if not self.queue:
            return "Preparing…"
        if decision.verdict == CONFLICT:
            return "The verdicts on this record differ. Yours settles it."
        if (made := describe(decision)) and self.queue.sampled and record in self.queue.records:
            return f"{self.queue.remark} This one is still unread."
        if made:
            return f"Decided: {made}. Backspace clears it."
        given = self.state.records[record].category if self.knows(record) else ""
        if self.job == "category" and (given := self.state.renamed.get(given, given)):
            return f"It came with the category {given}."
        if not self.queue.waiting and (first := self.state.triage.get("handed out by")):
            return f"No record is waiting. Send this project's file back to {first}."
        if not self.queue.waiting:
            return "No record is waiting. Go through them under Find and change, or write the report."
        return self.queue.remark or f"{self.queue.waiting:,} to go"
