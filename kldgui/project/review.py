"""The review that a project serves: its title, criteria and reasons for exclusion, and who screens."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from kldgui.project.edits import Change, Edit
from kldgui.project.judgements import Judged, Judgement
from kldgui.project.state import State

USUAL_REASONS = (
    "Off topic",
    "Wrong population",
    "Wrong intervention",
    "Wrong outcome",
    "Wrong study design",
    "Wrong publication type",
    "Wrong language",
)


class Review(NamedTuple):
    title: str = ""
    criteria: str = ""
    reasons: Sequence[str] = USUAL_REASONS
    screener: str = ""

    @classmethod
    def of(cls, state: State) -> "Review":
        return cls(**{name: state.review[name] for name in cls._fields if name in state.review})


def plain_name(name: str) -> str:
    """One line without semicolons, which part the names and reasons in an export."""
    return " ".join(name.replace(";", ",").split())


def set_review(state: State, review: Review, claim: bool = False) -> Edit:
    """With `claim`, what was decided here under the earlier name gets the new one: the person is the same."""
    reasons = list(dict.fromkeys(filter(None, map(plain_name, review.reasons))))
    review = Review(
        " ".join(review.title.split()), review.criteria.strip(), reasons, plain_name(review.screener)
    )
    before = Review.of(state)
    before = before._replace(reasons=list(before.reasons))
    changes = [
        Change("review", [name], new)
        for name, old, new in zip(Review._fields, before, review, strict=True)
        if new != old
    ]
    if claim and review.screener != state.screener:
        times = {
            one.time for judged in state.judgements.values() for one in judged if _is_made_here(one, state)
        }
        alike = defaultdict(list)
        for record, judged in state.judgements.items():
            alike[judged].append(record)
        for judged, records in alike.items():
            if (
                named := Judged(renamed(one, state.screener, review.screener, times) for one in judged)
            ) != judged:
                changes.append(Change("judgements", records, named))
    return Edit("Describe the review", changes)


def count_own(state: State) -> int:
    """The records that were judged here under the present name."""
    return sum(any(_is_made_here(one, state) for one in judged) for judged in state.judgements.values())


def _is_made_here(one: Judgement, state: State) -> bool:
    return one.screener == state.screener and not one.source


def renamed(one: Judgement, old: str, new: str, times: set[float]) -> Judgement:
    """The judgement, where those of one screener that were made at these times get another name."""

    def name(screener: str, time: float) -> str:
        return new if screener == old and time in times else screener

    replaces = tuple((record, name(screener, time), time) for record, screener, time in one.replaces)
    return one._replace(screener=name(one.screener, one.time), replaces=replaces)
