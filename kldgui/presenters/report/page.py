"""One self-contained HTML page: the review's flow of records, its screeners, methods and included records."""

from collections import Counter
from datetime import date
from pathlib import Path

import numpy as np

from kldgui.engine.numeric.arrays import Ints
from kldgui.errors import KldError
from kldgui.figures.flow import flow_figure
from kldgui.figures.palette import LIGHT
from kldgui.figures.plot import Axis, Series, plot_figure
from kldgui.figures.sheet import Sheet, file_bytes
from kldgui.figures.tree import tree_figure
from kldgui.formats.record import Record
from kldgui.formats.replacing import replacing
from kldgui.pipeline.analysis import Analysis
from kldgui.pipeline.collection import categories, collection, decisions, record_ids
from kldgui.pipeline.indexing.keywords import group_keywords
from kldgui.pipeline.records import kept_sources
from kldgui.pipeline.topics.clusters import cluster_names, clusters
from kldgui.pipeline.topics.describing import tree_values
from kldgui.pipeline.triage.agreement import agreements, own_verdicts
from kldgui.pipeline.triage.screening import screened
from kldgui.pipeline.triage.status import outlook
from kldgui.presenters.report.flow import flow
from kldgui.presenters.report.methods import methods, settings
from kldgui.project.review import Review
from kldgui.resources import resource

KEYWORDS = 8


def write_report(analysis: Analysis, path: Path, with_clusters: bool = False) -> None:
    """Write the page. A collection that cannot be clustered still gets the rest."""
    if path.suffix.lower() not in (".html", ".htm") and path.is_file():
        raise KldError(f"{path.name} exists and is no web page. Give the report a name that ends in .html.")
    from jinja2 import Environment, StrictUndefined

    pages = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    pages.filters["number"] = "{:,}".format
    page = pages.from_string(resource("templates/report.html").read_text("utf-8")).render(
        review=Review.of(analysis.state),
        today=f"{(today := date.today()).day} {today:%B %Y}",
        colours=LIGHT,
        flow=_inline(file_bytes(flow_figure(flow(analysis)), "svg")),
        sources=kept_sources(analysis),
        screeners={name: Counter(said.values()) for name, said in own_verdicts(analysis).items()},
        agreements=agreements(analysis),
        methods=methods(analysis),
        curve=_curve(analysis),
        sought=_sought(analysis),
        clusters=_clusters(analysis) if with_clusters else None,
        categories=_categories(analysis),
        settings=settings(analysis),
    )
    with replacing(path) as temporary:
        temporary.write_text(page, encoding="utf-8", errors="replace")


def _sought(analysis: Analysis) -> dict[str, list[tuple[str, Record]]]:
    """The works that are included or marked maybe, each with its id, by author."""
    rows, ids, decided = collection(analysis), record_ids(analysis), decisions(analysis)
    order = sorted(decided, key=lambda row: (rows.record(row).authors.casefold(), rows.record(row).title))
    return {
        verdict: [
            (ids[rows.record_of[row]], rows.record(row))
            for row in order
            if decided[row].verdict == verdict and decided[row].by != "copied"
        ]
        for verdict in ("include", "maybe")
    }


def _inline(drawing: bytes) -> str:
    """An SVG file without its prologue."""
    return drawing[drawing.index(b"<svg") :].decode()


def _curve(analysis: Analysis) -> str:
    found = outlook(analysis)
    if len(found.curve) < 2:
        return ""
    curve = Series(np.arange(len(found.curve), dtype=float), found.curve.astype(float))
    axes = Axis("Records read in this project", least=0, whole=True), Axis("Included", least=0, whole=True)
    figure = plot_figure([curve], *axes, sheet=Sheet(860, 250))
    return _inline(file_bytes(figure, "svg"))


def _clusters(analysis: Analysis) -> dict[str, object]:
    try:
        found, names = clusters(analysis), cluster_names(analysis).shown
    except KldError as error:
        return {"problem": str(error)}
    known = screened(analysis)
    included = Counter(found.labels[known.rows[known.relevant]].tolist())
    rows = [
        (names[cluster], found.sizes[cluster], included[cluster], _keywords(analysis, found.members(cluster)))
        for cluster in analysis.progress.part(0, 1, "Writing the report").over(range(len(names)))
    ]
    tree = found.tree and _inline(file_bytes(tree_figure(**tree_values(analysis)), "svg"))
    return {"rows": rows, "tree": tree, "aside": np.count_nonzero(found.labels < 0)}


def _keywords(analysis: Analysis, rows: Ints) -> list[str]:
    try:
        return group_keywords(analysis, rows, KEYWORDS)
    except KldError:
        # The chosen background may not exist for this group, as when it has no category.
        return []


def _categories(analysis: Analysis) -> list[tuple[str, int, int]]:
    known = categories(analysis)
    if not known.names:
        return []
    sizes = np.bincount(known.classes[known.classes >= 0]).tolist()
    accepted = Counter(one.category for one in decisions(analysis).values() if one.category_by == "accepted")
    return [(name, size, accepted[name]) for name, size in zip(known.names, sizes, strict=True)]
