"""One self-contained HTML page: the PRISMA counts, the clusters, and how they were made."""

from collections import Counter
from pathlib import Path

import numpy as np

from kldgui import __version__
from kldgui.engine.numeric.arrays import Ints
from kldgui.errors import KldError
from kldgui.figures.palette import LIGHT
from kldgui.figures.plot import Axis, Series, plot_figure
from kldgui.figures.sheet import Sheet, file_bytes
from kldgui.figures.tree import tree_figure
from kldgui.formats.replacing import replacing
from kldgui.pipeline.analysis import Analysis
from kldgui.pipeline.clusters import cluster_names, clusters
from kldgui.pipeline.collection import categories, collection, decisions
from kldgui.pipeline.keywords import group_keywords
from kldgui.pipeline.records import kept_sources
from kldgui.pipeline.stages import language, vocabulary
from kldgui.pipeline.triage.screening import screened
from kldgui.pipeline.triage.status import outlook, tally
from kldgui.project.judgements import CONFLICT, VERDICTS
from kldgui.project.settings import OPTIONS
from kldgui.resources import resource

KEYWORDS = 8

_WAYS = {"person": "read one by one", "imported": "imported"}
_UNREAD = {"bulk": "in bulk", "accepted": "by accepting a suggestion"}


def write_report(analysis: Analysis, path: Path) -> None:
    """Write the page. A collection that cannot be clustered still gets its counts and methods."""
    if path.suffix.lower() not in (".html", ".htm") and path.is_file():
        raise KldError(f"{path.name} exists and is no web page. Give the report a name that ends in .html.")
    from jinja2 import Environment, StrictUndefined

    pages = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    pages.filters["number"] = "{:,}".format
    page = pages.from_string(resource("templates/report.html").read_text("utf-8")).render(
        _flow(analysis),
        colours=LIGHT,
        progress=_progress(analysis),
        clusters=_clusters(analysis),
        categories=_categories(analysis),
        methods=_methods(analysis),
    )
    with replacing(path) as temporary:
        temporary.write_text(page, encoding="utf-8", errors="replace")


def _flow(analysis: Analysis) -> dict[str, object]:
    counts = tally(analysis)
    ways = {
        verdict: ", ".join(
            f"{n:,} {words}" for by, words in _WAYS.items() if (n := counts.count(verdict, [by]))
        )
        for verdict in VERDICTS
    }
    files = [
        f"{source.name}: {source.size:,}" + (f" ({source.unread:,} more unreadable)" if source.unread else "")
        for source in kept_sources(analysis)
    ]
    unread = [
        f"{number:,} {words}"
        for number, words in (
            (counts.undecided, "undecided"),
            *(
                (counts.count(verdict, [way]), f"{done} {how}")
                for verdict, done in zip(VERDICTS, ("included", "excluded", "marked maybe"), strict=True)
                for way, how in _UNREAD.items()
            ),
        )
        if number
    ]
    conflicts = [f"and {counts.count(CONFLICT):,} in conflict"] * bool(counts.count(CONFLICT))
    return {"counts": counts, "ways": ways, "files": files, "unread": unread, "conflicts": conflicts}


def _inline(drawing: bytes) -> str:
    """An SVG file without its prologue."""
    return drawing[drawing.index(b"<svg") :].decode()


def _progress(analysis: Analysis) -> dict[str, str]:
    found = outlook(analysis)
    if len(found.curve) < 2:
        return {}
    summary = found.check.summary if found.check else "No random sample of the unread records was checked."
    if not found.unread:
        summary = "Every record was read."
    curve = Series(np.arange(len(found.curve), dtype=float), found.curve.astype(float))
    axes = Axis("Records decided", least=0, whole=True), Axis("Included", least=0, whole=True)
    figure = plot_figure([curve], *axes, sheet=Sheet(860, 250))
    return {"curve": _inline(file_bytes(figure, "svg")), "summary": summary}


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
    tree = found.tree and _inline(file_bytes(tree_figure(found.tree, names), "svg"))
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


def _methods(analysis: Analysis) -> list[str]:
    state, counts = analysis.state, tally(analysis)
    sentences = [
        f"Records were analysed with kldgui {__version__}.",
        "Duplicates were found by DOI, PMID and near-identical title, and count once"
        + (f" ({len(state.separated):,} separated again by hand)." if state.separated else "."),
        f"The titles and abstracts of {len(collection(analysis)):,} records, read as "
        f"{language(analysis).capitalize()}, gave a vocabulary of {len(vocabulary(analysis).kept):,} terms"
        + (f" from a predetermined list of {len(state.vocabulary):,} words." if state.vocabulary else "."),
    ]
    if state.ignored:
        sentences.append(f"Ignored words: {', '.join(state.ignored)}.")
    if state.merged:
        sentences.append(f"Merged words: {', '.join(f'{a} into {b}' for a, b in state.merged.items())}.")
    if counts.made:
        sentences.append(
            "Relevance was estimated from the inclusions and exclusions as they were made, by a linear "
            "support vector machine on words and word pairs whose scores are averaged with those of "
            "similar records. Accepted suggestions are counted apart, and were not learnt from."
        )
    settings = []
    for name, option in OPTIONS.items():
        value = getattr(analysis.settings, name)
        words = (
            "Suggested"
            if value is None
            else option.choices.get(value) or (not value and option.zero) or value
        )
        settings.append(f"{name.replace('_', ' ')} = {words}")
    return [*sentences, f"Settings: {'; '.join(settings)}."]
