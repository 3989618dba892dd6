"""How far the screening has come: the counts, the curve, the advice to stop, and the random sample."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from kldgui.engine.classify.forecast import INCLUDED, MAYBE, Forecast
from kldgui.engine.classify.stopping import RISK, may_miss, most_relevant, sample_size
from kldgui.engine.numeric.arrays import Bools, Ints
from kldgui.errors import KldError
from kldgui.pipeline.analysis import Analysis, stage
from kldgui.pipeline.collection import collection, decisions
from kldgui.pipeline.records import of_removed_file
from kldgui.pipeline.triage.forecast import (
    MARKS,
    estimate_line,
    first_read,
    forecast,
    recall_line,
    statement,
    was_read,
)
from kldgui.project.deciding import decide
from kldgui.project.edits import Change, Edit
from kldgui.project.judgements import CONFLICT
from kldgui.wording import counted

SCREENED = ("person", "imported")
"""The ways in which a verdict is given to one record at a time."""

_WORDS = {"include": "included", "maybe": "maybe", "exclude": "excluded"}


@dataclass(frozen=True)
class Tally:
    """The PRISMA counts. Duplicates count once in all but the first two."""

    imported: int
    duplicates: int
    made: Counter[tuple[str, str]]
    """The number of rows for each verdict and way of deciding."""
    removed: int = 0
    """The records that were removed one by one. They are among the imported; a removed file's are not."""

    def count(self, verdict: str = "", ways: Sequence[str] = SCREENED) -> int:
        """The rows with this verdict (by default any), decided in one of these ways."""
        return sum(
            number for (given, way), number in self.made.items() if verdict in ("", given) and way in ways
        )

    @property
    def conflicts(self) -> int:
        return sum(number for (verdict, _), number in self.made.items() if verdict == CONFLICT)

    @property
    def undecided(self) -> int:
        """A verdict that was only copied from a duplicate leaves its record undecided."""
        return (
            self.imported - self.removed - self.duplicates - self.made.total() + self.count(ways=["copied"])
        )

    @property
    def summary(self) -> str:
        parts = [f"{self.count(verdict):,} {words}" for verdict, words in _WORDS.items()]
        unread = {"in bulk": "bulk", "set aside": "accepted"}
        others = {
            words: sum(self.count(verdict, [way]) for verdict in _WORDS) for words, way in unread.items()
        }
        parts += [
            f"{count:,} {words}"
            for words, count in {"in conflict": self.conflicts, **others}.items()
            if count
        ]
        return " · ".join([*parts, f"{self.undecided:,} undecided"])


@dataclass(frozen=True, eq=False)
class Reading:
    """(rows,) what is known of each row from somebody's having read it."""

    unread: Bools
    included: Bools
    hopeful: Bools
    """Included, maybe or in conflict."""
    conflict: Bools


@dataclass(frozen=True, eq=False)
class Check:
    """A random sample of the rows that were unread when it was drawn."""

    drawn: int
    waiting: Ints
    """The rows of the sample that are still to be read."""
    missed: int | None
    """Once all are read: the most relevant rows that can be among the unread, with 95% confidence."""
    summary: str


@dataclass(frozen=True, eq=False)
class Outlook:
    """What bears on stopping."""

    curve: Ints
    """The number included after 0, 1, 2, ... rows were read in this project."""
    found: int
    """The rows known to be relevant, wherever they were read."""
    unread: int
    needed: int
    """The least sample that can show the wanted recall."""
    undecided: int
    check: Check | None
    forecast: Forecast

    @property
    def advised(self) -> bool:
        return bool(self.ground)

    @property
    def ground(self) -> str:
        """The strongest that there is for stopping: sample, test, estimate or none."""
        return _ground(self.forecast, self.check, self.found)

    @property
    def statement(self) -> str:
        """The estimate and the test as prose for a report, or nothing. The sample has its own summary."""
        return statement(self.forecast)

    @property
    def trend(self) -> str:
        if not self.found:
            return f"No record that was read is included yet, with {counted(self.unread, 'record')} unread."
        dry = int(np.count_nonzero(self.curve == self.curve[-1])) - 1
        lately = f" None of the last {dry:,} read was included." if dry > 1 else ""
        return f"{self.found:,} included so far, {self.unread:,} unread.{lately}"

    def promise(self, size: int) -> str:
        """What a sample of this size would show if nothing in it were relevant."""
        missed = most_relevant(self.unread, min(size, self.unread), 0)
        return f"If none of them is relevant: {_bound(missed, self.found)}"


def _ground(ahead: Forecast, sample: Check | None, found: int) -> str:
    shown = found and sample and sample.missed is not None and sample.missed <= may_miss(found, ahead.recall)
    return "sample" if shown else ahead.advice


def _bound(missed: int, found: int) -> str:
    sure = f"with {1 - RISK:.0%} confidence, "
    if not missed:
        return sure + "no relevant record is still unread."
    share = f", so at least {100 * found // (found + missed)}% have been found" if found else ""
    return (
        sure
        + f"at most {missed:,} relevant {'record is' if missed == 1 else 'records are'} still unread{share}."
    )


@stage()
def tally(analysis: Analysis) -> Tally:
    rows = collection(analysis)
    made = Counter((one.verdict, one.by) for one in decisions(analysis).values() if one.verdict)
    imported, present = int(np.count_nonzero(~of_removed_file(analysis))), len(rows.present)
    return Tally(imported, present - len(rows), made, imported - present)


@stage()
def reading(analysis: Analysis) -> Reading:
    made, count = decisions(analysis), len(collection(analysis))
    marks = np.zeros(count, np.int8)
    read = {row: MARKS[one.verdict] for row, one in made.items() if was_read(one)}
    marks[list(read)] = list(read.values())
    conflict = np.zeros(count, bool)
    conflict[[row for row, one in made.items() if one.verdict == CONFLICT]] = True
    return Reading(marks == 0, marks == INCLUDED, marks >= MAYBE, conflict)


def draw_sample(analysis: Analysis, size: int) -> tuple[Edit, str]:
    """Draw from the unread rows. The pool is stored with the sample, since the bound speaks of that pool."""
    pool = collection(analysis).record_of[reading(analysis).unread]
    if not len(pool):
        raise KldError("Every record has been read, so there is nothing to check.")
    number = analysis.state.triage.get("sample", {}).get("number", 0) + 1
    drawn = np.random.default_rng([analysis.settings.seed, number]).permutation(pool)[: max(1, size)]
    sample = {"number": number, "pool": pool.tolist(), "drawn": drawn.tolist()}
    edit = Edit("Draw a random sample", [Change("triage", ["sample"], sample)])
    return edit, "Decide every record of the sample, and the result appears."


@stage()
def _sample(analysis: Analysis) -> tuple[Ints, Ints, int] | None:
    sample, row_of = analysis.state.triage.get("sample"), collection(analysis).counts_for
    if not sample:
        return None
    pool, drawn = row_of[sample["pool"]], row_of[sample["drawn"]]
    return pool[pool >= 0], drawn[drawn >= 0], sample["number"]


@stage()
def check(analysis: Analysis) -> Check | None:
    """A maybe in the sample counts as relevant. An unread row outside the pool counts as missed."""
    if not (sample := _sample(analysis)):
        return None
    (pool, drawn, number), known = sample, reading(analysis)
    unread, included = known.unread, known.included
    waiting, found = drawn[unread[drawn]], int(known.hopeful[drawn].sum())
    if len(waiting):
        summary = (
            f"Read so far: {len(drawn) - len(waiting):,} of the "
            f"{counted(len(drawn), 'record')} in the random sample."
        )
        return Check(len(drawn), waiting, None, summary)
    outside = unread.copy()
    outside[pool] = False
    left = most_relevant(len(pool), len(drawn), found) - found
    since = int(included[pool].sum() - included[drawn].sum())
    # Finding more than the bound allows disproves it, and then only the unread limit what is missed.
    missed = min(int(unread.sum()), (left - since if since <= left else len(pool)) + int(outside.sum()))
    summary = (
        f"In a random sample of {len(drawn):,} of {counted(len(pool), 'unread record')}, {found or 'none'} "
        f"{'were' if found > 1 else 'was'} included or marked maybe: {_bound(missed, int(included.sum()))}"
    )
    if outside.any():
        summary += (
            f" That counts the {counted(int(outside.sum()), 'unread record')} that the sample did not cover."
        )
    if number > 1:
        summary += f" This was sample number {number}; each further try makes a lucky result likelier."
    return Check(len(drawn), waiting, missed, summary)


def outlook(analysis: Analysis) -> Outlook:
    known = reading(analysis)
    unread, found = int(known.unread.sum()), int(known.included.sum())
    first, made = first_read(analysis), decisions(analysis)
    read = sorted((first.get(row, one.time), row) for row, one in made.items() if one.read_here)
    curve = np.cumsum([0, *(known.included[row] for _, row in read)])
    needed = sample_size(unread, found, analysis.settings.recall)
    return Outlook(
        curve, found, unread, needed, tally(analysis).undecided, check(analysis), forecast(analysis)
    )


def stop_lines(analysis: Analysis) -> tuple[str, str, str]:
    """The estimate, the test, and the ground for stopping if there is one. It is quicker than `outlook`."""
    ahead = forecast(analysis)
    sample = check(analysis)
    found = int(reading(analysis).included.sum()) if sample else 0
    return estimate_line(ahead), recall_line(ahead), _ground(ahead, sample, found) * (ahead.unread > 0)


def set_aside(analysis: Analysis) -> tuple[Edit, str]:
    """Exclude the undecided rows as accepted suggestions, so that they still count as unread."""
    if not (found := outlook(analysis)).advised:
        raise KldError(
            "It is too early to set the rest aside. “When to stop” says when enough has been found."
        )
    rows, decided = collection(analysis), decisions(analysis)
    rest = [row for row in range(len(rows)) if row not in decided or decided[row].by in ("", "copied")]
    edit = decide(analysis.snapshot, rows.record_of[rest], "accepted", rows.duplicates, verdict="exclude")
    grounds = {"statement": found.statement, "unread": found.unread, "found": found.found}
    changes = [*edit.changes, Change("triage", ["set aside"], grounds)] * bool(rest)
    return Edit("Set the rest aside", changes), f"Set aside: {len(rest):,}. They count as unread."


def grounds_then(analysis: Analysis) -> str:
    """For a report: what was known when records were last set aside, if later reading has changed that."""
    then, now = analysis.state.triage.get("set aside"), outlook(analysis)
    if not (then and then["statement"]) or (then["unread"], then["found"]) == (now.unread, now.found):
        return ""
    return (
        f"Screening was stopped with {counted(then['found'], 'record')} included. {then['statement']} "
        f"Since then, the included have come to {now.found:,} and the unread to {now.unread:,}."
    )
