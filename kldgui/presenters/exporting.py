"""What the user asks an export to hold, and how many records that makes."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from kldgui.formats.writing import check_ending
from kldgui.pipeline.analysis import Analysis
from kldgui.pipeline.export import earlier_columns, every_column, export_records
from kldgui.pipeline.searching import DECISIONS, choose_records, decided_as
from kldgui.pipeline.subjects.headings import own_headings, uses_subjects

_OPTIONAL = ("kld_cluster", "kld_subtopic", "kld_keywords", "kld_duplicate_of")
"""How the names of the columns begin that an export may be without."""


class Wanted(NamedTuple):
    """By default, everything."""

    among: Sequence[int] | None = None
    """The selected records."""
    decisions: Sequence[str] = DECISIONS
    duplicates: bool = True
    keywords: bool = True
    clusters: bool = True
    subjects: bool | None = None
    """By default, if the user has worked on them."""


class Counts(NamedTuple):
    records: int
    by_decision: dict[str, int]
    """What each decision adds."""
    duplicates: int
    """What the duplicates add."""
    has_subjects: bool
    """Whether any can be suggested."""
    uses_subjects: bool


def export_counts(analysis: Analysis, wanted: Wanted) -> Counts:
    def decided(duplicates: bool) -> dict[str, int]:
        chosen = choose_records(analysis, duplicates=duplicates, among=wanted.among)
        numbers = np.bincount(decided_as(analysis)[chosen], minlength=len(DECISIONS))
        return dict(zip(DECISIONS, numbers.tolist(), strict=True))

    counts = {duplicates: decided(duplicates) for duplicates in (False, True)}
    totals = {duplicates: sum(counts[duplicates][name] for name in wanted.decisions) for duplicates in counts}
    return Counts(
        totals[wanted.duplicates],
        counts[wanted.duplicates],
        totals[True] - totals[False],
        bool(analysis.state.thesaurus or own_headings(analysis)),
        uses_subjects(analysis),
    )


def write_export(analysis: Analysis, path: Path, wanted: Wanted) -> int:
    """Return the number of records written."""
    check_ending(path)
    chosen = choose_records(analysis, "", wanted.decisions, duplicates=wanted.duplicates, among=wanted.among)
    extra = every_column(
        analysis, clusters=wanted.clusters, keywords=wanted.keywords, subjects=wanted.subjects
    )
    if not wanted.duplicates:
        del extra["kld_duplicate_of"]
    # Records that came from an earlier export would otherwise bring its values along.
    earlier = earlier_columns(analysis)
    optional = (*_OPTIONAL, *["kld_subjects"] * uses_subjects(analysis))
    blank = {
        name: [""] * len(analysis.state.records) for name in sorted(earlier) if name.startswith(optional)
    }
    extra |= {name: values for name, values in blank.items() if name not in extra}
    return export_records(analysis, path, extra, chosen.tolist())
