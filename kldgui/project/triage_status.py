"""How far the screening has come: the counts, the curve, and the check on a random sample."""

import math
from collections import Counter
from dataclasses import dataclass

import numpy as np

from kldgui.engine.arrays import Bools, Ints
from kldgui.engine.stopping import RISK, most_relevant, sample_size
from kldgui.errors import KldError
from kldgui.project.analysis import Analysis, stage
from kldgui.project.collection import collection, decisions
from kldgui.project.edits import Change, Edit
from kldgui.project.screening import screened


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


@dataclass(frozen=True, eq=False)
class Check:
    """A random sample of the rows that were unread when it was drawn."""

    drawn: int
    waiting: Ints
    """The rows of the sample that are still to be read."""
    missed: int | None
    """Once all are read: the most relevant rows that can be among the unread, with 95% confidence."""
    summary: str


@stage()
def tally(analysis: Analysis) -> Tally:
    rows = collection(analysis)
    made = Counter((one.verdict, one.by) for one in decisions(analysis).values() if one.verdict)
    return Tally(len(rows.records), len(rows.records) - len(rows), made)


def found_curve(analysis: Analysis) -> Ints:
    """The number included after 0, 1, 2, ... records were included or excluded."""
    return np.concatenate([[0], np.cumsum(screened(analysis).relevant)])


@stage()
def _verdicts(analysis: Analysis) -> tuple[Bools, Bools, Bools]:
    """Which rows are unread, included, and included or maybe. Nobody has read an accepted suggestion."""
    marks = np.zeros(len(collection(analysis)), np.int8)
    codes = {"": 0, "exclude": 1, "maybe": 2, "include": 3}
    made = {row: codes[one.verdict] for row, one in decisions(analysis).items() if one.by != "accepted"}
    marks[list(made)] = list(made.values())
    return marks == 0, marks == 3, marks >= 2


def suggested_sample(analysis: Analysis) -> tuple[int, int]:
    """The number of unread rows, and how many of them must all prove irrelevant to show 95% recall."""
    unread, included, _ = _verdicts(analysis)
    return int(unread.sum()), sample_size(int(unread.sum()), int(included.sum()))


def draw_sample(analysis: Analysis, size: int) -> Edit:
    """Draw from the unread rows. The pool is stored with the sample, since the bound speaks of that pool."""
    pool = collection(analysis).record_of[_verdicts(analysis)[0]]
    if not len(pool):
        raise KldError("Every record has been read, so there is nothing to check.")
    number = analysis.state.triage.get("sample", {}).get("number", 0) + 1
    drawn = np.random.default_rng([analysis.settings.seed, number]).permutation(pool)[: max(1, size)]
    sample = {"number": number, "pool": pool.tolist(), "drawn": drawn.tolist()}
    return Edit("Draw a random sample", [Change("triage", ["sample"], sample)])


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
        f"A random sample of {len(drawn):,} of {len(pool):,} unread records held {found:,} that "
        f"{'was' if found == 1 else 'were'} or might be relevant. With {1 - RISK:.0%} confidence, "
    )
    summary += (
        f"at most {missed:,} relevant {'record is' if missed == 1 else 'records are'} still unread"
        if missed
        else "no relevant record is still unread"
    )
    if missed and (kept := int(included.sum())):
        summary += f": at least {math.floor(100 * kept / (kept + missed))}% have been found"
    summary += "."
    if outside.any():
        summary += f" That counts all {int(outside.sum()):,} unread records that the sample did not cover."
    if number > 1:
        summary += f" This was sample number {number}; each further try makes a lucky result likelier."
    return Check(len(drawn), waiting, missed, summary)
