"""How far the screening has come: the counts, the curve, and the check on a random sample."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from kldgui.engine.arrays import Bools, Ints
from kldgui.engine.stopping import RISK, most_relevant, sample_size
from kldgui.errors import KldError
from kldgui.project.analysis import Analysis, stage
from kldgui.project.collection import collection, decisions
from kldgui.project.edits import Change, Edit
from kldgui.project.triage.screening import screened

_WORDS = {"include": "included", "maybe": "maybe", "exclude": "excluded"}


@dataclass(frozen=True)
class Tally:
    """The PRISMA counts. Duplicates count once in all but the first two."""

    imported: int
    duplicates: int
    made: Counter[tuple[str, str]]
    """The number of rows for each verdict and way of deciding."""

    def count(self, verdict: str = "", by: str = "") -> int:
        """The rows with this verdict (by default any), decided in this way (by default any but accepted)."""
        return sum(
            number
            for (given, way), number in self.made.items()
            if verdict in ("", given) and (way == by if by else way != "accepted")
        )

    @property
    def undecided(self) -> int:
        return self.imported - self.duplicates - self.made.total()

    @property
    def summary(self) -> str:
        parts = [f"{self.count(verdict):,} {words}" for verdict, words in _WORDS.items()]
        if accepted := self.count(by="accepted"):
            parts.append(f"{accepted:,} accepted")
        return " · ".join([*parts, f"{self.undecided:,} undecided"])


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
    """The number included after 0, 1, 2, ... rows were included or excluded."""
    unread: int
    needed: int
    """The least sample that can show 95% of the relevant rows to have been found."""
    check: Check | None

    @property
    def trend(self) -> str:
        found = int(self.curve[-1])
        if not found:
            return "No record is included yet."
        dry = int(np.count_nonzero(self.curve == found)) - 1
        lately = f"None of the last {dry:,} was included." if dry > 1 else "They are still coming."
        return f"{found:,} included so far, {self.unread:,} unread. {lately}"

    def promise(self, size: int) -> str:
        """What a sample of this size would show if nothing in it were relevant."""
        missed = most_relevant(self.unread, min(size, self.unread), 0)
        return f"If none of them is relevant: {_bound(missed, int(self.curve[-1]))}"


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
    return Tally(len(rows.records), len(rows.records) - len(rows), made)


@stage()
def _verdicts(analysis: Analysis) -> tuple[Bools, Bools, Bools]:
    """Which rows are unread, included, and included or maybe. Nobody has read an accepted suggestion."""
    marks = np.zeros(len(collection(analysis)), np.int8)
    codes = {"": 0, "exclude": 1, "maybe": 2, "include": 3}
    made = {row: codes[one.verdict] for row, one in decisions(analysis).items() if one.by != "accepted"}
    marks[list(made)] = list(made.values())
    return marks == 0, marks == 3, marks >= 2


def draw_sample(analysis: Analysis, size: int) -> tuple[Edit, str]:
    """Draw from the unread rows. The pool is stored with the sample, since the bound speaks of that pool."""
    pool = collection(analysis).record_of[_verdicts(analysis)[0]]
    if not len(pool):
        raise KldError("Every record has been read, so there is nothing to check.")
    number = analysis.state.triage.get("sample", {}).get("number", 0) + 1
    drawn = np.random.default_rng([analysis.settings.seed, number]).permutation(pool)[: max(1, size)]
    sample = {"number": number, "pool": pool.tolist(), "drawn": drawn.tolist()}
    edit = Edit("Draw a random sample", [Change("triage", ["sample"], sample)])
    return edit, "Decide every record of the sample, and the result appears."


@stage()
def _sample(analysis: Analysis) -> tuple[Ints, Ints, int] | None:
    sample, row_of = analysis.state.triage.get("sample"), collection(analysis).row_of
    if not sample:
        return None
    return row_of[sample["pool"]], row_of[sample["drawn"]], sample["number"]


@stage()
def check(analysis: Analysis) -> Check | None:
    """A maybe in the sample counts as relevant. An unread row outside the pool counts as missed."""
    if not (sample := _sample(analysis)):
        return None
    (pool, drawn, number), (unread, included, hopeful) = sample, _verdicts(analysis)
    waiting, found = drawn[unread[drawn]], int(hopeful[drawn].sum())
    if len(waiting):
        summary = (
            f"{len(drawn) - len(waiting):,} of the {len(drawn):,} records in the random sample are read."
        )
        return Check(len(drawn), waiting, None, summary)
    outside = unread.copy()
    outside[pool] = False
    left = most_relevant(len(pool), len(drawn), found) - found
    since = int(included[pool].sum() - included[drawn].sum())
    # Finding more than the bound allows disproves it, and then only the unread limit what is missed.
    missed = min(int(unread.sum()), (left - since if since <= left else len(pool)) + int(outside.sum()))
    summary = (
        f"In a random sample of {len(drawn):,} of {len(pool):,} unread records, {found or 'none'} "
        f"{'were' if found > 1 else 'was'} included or marked maybe: {_bound(missed, int(included.sum()))}"
    )
    if outside.any():
        summary += f" That counts all {int(outside.sum()):,} unread records that the sample did not cover."
    if number > 1:
        summary += f" This was sample number {number}; each further try makes a lucky result likelier."
    return Check(len(drawn), waiting, missed, summary)


def outlook(analysis: Analysis) -> Outlook:
    unread = int(_verdicts(analysis)[0].sum())
    curve = np.concatenate([[0], np.cumsum(screened(analysis).relevant)])
    return Outlook(curve, unread, sample_size(unread, int(curve[-1])), check(analysis))
