"""A copy of a project without its decisions, for a second screener."""

from contextlib import closing
from pathlib import Path

import numpy as np

from kldgui.errors import KldError
from kldgui.formats.reading import Imported
from kldgui.pipeline.analysis import Analysis
from kldgui.pipeline.collection import Collection, collection, record_ids
from kldgui.project.edits import Change, Edit
from kldgui.project.project import Project
from kldgui.project.review import Review, plain_name
from kldgui.project.state import State

_SHARED = ("options", "ignored", "merged", "vocabulary", "highlights", "categories", "renamed")
"""The tables that the copy gets. None of them tells what was decided."""


def share_size(works: int, share: float) -> int:
    return max(1, round(works * share))


def hand_out(analysis: Analysis, path: Path, screener: str, share: float = 1) -> int:
    """Write one copy of each work, or of a random share of them, and return their number.

    The copy has a history of its own, so that undo cannot bring a decision back either.
    """
    state, rows, ids = analysis.snapshot, collection(analysis), record_ids(analysis)
    if not (screener := plain_name(screener)) or screener.casefold() == state.screener.casefold():
        raise KldError("The second screener needs a name, and another than yours.")
    drawn = np.random.default_rng(state.settings.seed).permutation(rows.record_of)
    chosen = sorted(drawn[: share_size(len(rows), share)].tolist())
    records = [state.records[record]._replace(id=ids[record]) for record in chosen]
    review = Review.of(state)._replace(screener=screener)
    changes = [Change(name, [key], value) for name in _SHARED for key, value in getattr(state, name).items()]
    changes += [Change("review", [name], value) for name, value in review._asdict().items()]
    changes.append(
        Change("separated", [at for at, record in enumerate(chosen) if record in state.separated], True)
    )
    changes += [
        Change("corrections", [at], state.corrections[record])
        for at, record in enumerate(chosen)
        if record in state.corrections
    ]
    changes.append(Change("triage", ["handed out by"], state.screener))
    changes += _kept_apart(state, rows, chosen)
    with closing(Project()) as copy:
        added = copy.prepare([Imported(f"Records for {screener}", records[0].format, records, ())])
        copy.apply(Edit(added.label, [*added.changes, *changes]))
        copy.save_as(path, analysis.progress)
    return len(records)


def _kept_apart(state: State, rows: Collection, chosen: list[int]) -> list[Change]:
    """A ruling on any two copies holds for those that stand for their works."""
    places = {copy: at for at, record in enumerate(chosen) for copy in rows.duplicates.get(record, [record])}
    apart: dict[int, set[int]] = {}
    for record in places.keys() & state.distinct.keys():
        others = {places[other] for other in state.distinct[record] if other in places}
        apart.setdefault(places[record], set()).update(others - {places[record]})
    return [Change("distinct", [at], sorted(others)) for at, others in sorted(apart.items()) if others]
