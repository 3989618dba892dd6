"""The counts of the PRISMA 2020 flow diagram, down to the reports sought."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from kldgui.errors import KldError
from kldgui.figures.flow import Box, Step, flow_figure
from kldgui.figures.sheet import file_bytes
from kldgui.formats.replacing import replacing
from kldgui.pipeline.analysis import Analysis
from kldgui.pipeline.collection import decisions
from kldgui.pipeline.records import kept_sources
from kldgui.pipeline.triage.status import SCREENED, tally
from kldgui.project.judgements import CONFLICT
from kldgui.project.state import Source

ENDINGS = {".svg": "SVG drawing", ".png": "PNG image", ".pdf": "PDF"}
_LISTED = 12
_UNREAD = ("bulk", "accepted")


def flow(analysis: Analysis) -> list[Step]:
    """A work counts once, under its first reason. A verdict that was only copied to it counts as none."""
    counts = tally(analysis)
    automated, together = (counts.count("exclude", [way]) for way in ("accepted", "bulk"))
    included, maybe = (counts.count(verdict, SCREENED + _UNREAD) for verdict in ("include", "maybe"))
    unread = sum(counts.count(verdict, _UNREAD) for verdict in ("include", "maybe"))
    excluded, conflicts = counts.count("exclude"), counts.count(CONFLICT, SCREENED + _UNREAD)
    reasons = Counter(
        one.reason.partition("; ")[0] or "No reason given"
        for one in decisions(analysis).values()
        if one.verdict == "exclude" and one.by in SCREENED
    )
    screened = included + maybe + excluded + conflicts
    works, removed = screened + automated + together + counts.undecided, counts.removed
    found: Counter[str] = Counter()
    for source in kept_sources(analysis):
        found[origin(source)] += source.size

    def present(*boxes: Box) -> list[Box]:
        return [box for box in boxes if box.number]

    before = _lines([("Duplicate records", counts.duplicates), ("For other reasons", removed)])
    return [
        Step(
            "Identification",
            Box("Records identified", found.total(), _largest(found, "Other sources")),
            [Box("Records removed before screening", counts.duplicates + removed, before)],
        ),
        Step(
            "Screening",
            Box("Records to screen", works),
            present(
                Box("Records set aside by automation, unread", automated),
                Box("Records excluded in bulk, unread", together),
                Box("Records not screened yet", counts.undecided),
            ),
        ),
        Step(
            "Screening",
            Box("Records screened", screened, _lines([("Kept in bulk, unread", unread)])),
            [
                Box(
                    "Records excluded",
                    excluded,
                    _largest(reasons, "Other reasons") * (set(reasons) != {"No reason given"}),
                ),
                *present(Box("Conflicts not settled yet", conflicts)),
            ],
        ),
        Step(
            "Screening",
            Box(
                "Reports sought for retrieval",
                included + maybe,
                _lines([("Included", included), ("Maybe", maybe)]),
            ),
        ),
    ]


def origin(source: Source) -> str:
    return (source.database or source.name) + (f", searched {source.searched}" if source.searched else "")


def _lines(counts: Iterable[tuple[str, int]]) -> list[str]:
    return [f"{name[:100]} (n\xa0=\xa0{count:,})" for name, count in counts if count]


def _largest(counts: Counter[str], others: str) -> list[str]:
    listed = counts.most_common(_LISTED - (len(counts) > _LISTED))
    return _lines([*listed, (others, counts.total() - sum(count for _, count in listed))])


def write_flow(analysis: Analysis, path: Path) -> None:
    if (ending := path.suffix.lower()) not in ENDINGS:
        raise KldError(
            f"Cannot tell which format to write {path.name} in. End its name in {', '.join(ENDINGS)}."
        )
    drawing = file_bytes(flow_figure(flow(analysis)), ending[1:], "PRISMA 2020 flow diagram")
    with replacing(path) as temporary:
        temporary.write_bytes(drawing)
