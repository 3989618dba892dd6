"""What the window says of the thesaurus, and the headings that complete what the user types."""

from typing import NamedTuple

import numpy as np

from kldgui.pipeline.analysis import Analysis
from kldgui.pipeline.collection import collection
from kldgui.pipeline.subjects.headings import given_labels, headings, own_headings, unknown_labels
from kldgui.presenters.tables import Column, Listing
from kldgui.wording import counted

_COMPLETIONS = 200


class Basis(NamedTuple):
    """What the suggestions are made from."""

    summary: str
    details: str


class Completions(NamedTuple):
    typed: str
    labels: list[str]
    listing: Listing
    total: int


def basis(analysis: Analysis) -> Basis:
    known, rows = headings(analysis, own_headings(analysis)), collection(analysis)
    given, unknown = analysis.progress.over(given_labels(analysis), 1000), unknown_labels(analysis)
    indexed = {row for row, labels in enumerate(given) if any(known.find(label) >= 0 for label in labels)}
    indexed |= set(map(rows.row, analysis.state.subjects)) - {-1}
    count = counted(len(known.labels), "subject")
    name = analysis.state.thesaurus.get("name", "")
    parts = [count if name else f"The records’ own {count}" if known.labels else "No thesaurus"]
    if indexed:
        parts.append(f"learning from {counted(len(indexed), 'record')}")
    elif known.labels:
        parts.append("by labels alone, so far")
    # The name may be long, so it comes last.
    parts += [f"it lacks {len(unknown):,} of the records’ subjects"] * bool(unknown) + [name] * bool(name)
    lacking = f"Not in the thesaurus, and so never suggested: {'; '.join(unknown[:8])}" * bool(unknown)
    return Basis(" · ".join(parts), lacking)


def completions(analysis: Analysis, typed: str) -> Completions:
    """The headings with a label that holds every word typed. Short ones that start that way come first."""
    known, wanted = headings(analysis, own_headings(analysis)), " ".join(typed.casefold().split())
    names = list(known.places)
    for word in wanted.split() or [""]:
        names = [name for name in analysis.progress.over(names, 10_000) if word in name]
    ranks: dict[int, tuple[bool, bool, bool, int, str]] = {}
    for name in analysis.progress.over(names if wanted else [], 5000):
        place = known.places[name]
        is_other = name.casefold() != known.labels[place][0].casefold()
        if name == wanted or name != known.uris[place].casefold():
            rank = name != wanted, is_other, not name.casefold().startswith(wanted), len(name), name
            ranks[place] = min(rank, ranks.get(place, rank))
    best = sorted(ranks, key=ranks.__getitem__)[:_COMPLETIONS]
    labels = [known.labels[place][0] for place in best]
    columns = [
        Column("Subject", labels, width=0),
        Column("Also called", [ranks[place][4] if ranks[place][1] else "" for place in best], width=0),
    ]
    return Completions(typed, labels, Listing(columns, np.arange(len(best))), len(ranks))
