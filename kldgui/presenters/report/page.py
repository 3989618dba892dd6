"""One self-contained HTML page: the PRISMA counts, the clusters, and how they were made."""

from collections import Counter
from collections.abc import Iterable, Sequence
from html import escape
from pathlib import Path

import numpy as np

from kldgui import __version__
from kldgui.engine.numeric.arrays import Ints
from kldgui.errors import KldError
from kldgui.formats.replacing import replacing
from kldgui.pipeline.analysis import Analysis
from kldgui.pipeline.clusters import cluster_names, clusters
from kldgui.pipeline.collection import categories, collection, decisions
from kldgui.pipeline.keywords import group_keywords
from kldgui.pipeline.stages import language, vocabulary
from kldgui.pipeline.triage.screening import screened
from kldgui.pipeline.triage.status import outlook, tally
from kldgui.presenters.report.figures import colour, curve_figure, tree_figure
from kldgui.project.judgements import CONFLICT, VERDICTS
from kldgui.project.settings import OPTIONS

KEYWORDS = 8

_HEAD = """<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Screening report</title>
<style>
body { font: 15px/1.5 system-ui, sans-serif; color: #1d2430; background: #fff; max-width: 860px;
  margin: 2em auto; padding: 0 1em; overflow-wrap: break-word }
h1 { margin-bottom: 0 } h2 { margin-top: 1.8em; break-after: avoid }
table { border-collapse: collapse; width: 100% } tr, svg { break-inside: avoid }
th, td { text-align: left; vertical-align: top; padding: .35em .6em; border-bottom: 1px solid #dde1e7 }
.number { text-align: right; white-space: nowrap; font-variant-numeric: tabular-nums }
.quiet { color: #5c6675; fill: #5c6675 } .line { fill: none; stroke: #7c8695; stroke-width: 1.3 }
svg { width: 100%; font-size: 14px; fill: #1d2430 }
.flow { display: grid; grid-template-columns: 1fr 2.5em 1fr; align-items: center; text-align: center }
.box { border: 1.5px solid #0072b2; border-radius: 6px; padding: .6em 1em; background: #f1f7fb }
.box.aside { border-color: #a9b1bd; background: #f7f8fa } .box small { display: block; color: #5c6675 }
.down { grid-column: 1 / -1; width: calc(50% - 1.25em) }
</style></head><body>
<h1>Screening report</h1>"""

_WAYS = {"person": "read one by one", "imported": "imported"}
_UNREAD = {"bulk": "in bulk", "accepted": "by accepting a suggestion"}


def write_report(analysis: Analysis, path: Path) -> None:
    """Write the page. A collection that cannot be clustered still gets its counts and methods."""
    if path.suffix.lower() not in (".html", ".htm") and path.is_file():
        raise KldError(f"{path.name} exists and is no web page. Give the report a name that ends in .html.")
    sections = [_flow(analysis), _progress(analysis), _clusters(analysis), _categories(analysis)]
    page = "\n".join([_HEAD, *sections, _methods(analysis), "</body></html>\n"])
    with replacing(path) as temporary:
        temporary.write_text(page, encoding="utf-8", errors="replace")


def _flow(analysis: Analysis) -> str:
    counts = tally(analysis)

    def box(label: str, number: int, details: Iterable[str] = (), kind: str = "") -> str:
        small = "".join(f"<small>{escape(detail)}</small>" for detail in details)
        return f'<div class="box {kind}">{label}: <b>{number:,}</b>{small}</div>'

    def ways(verdict: str) -> list[str]:
        made = [f"{count:,} {words}" for by, words in _WAYS.items() if (count := counts.count(verdict, [by]))]
        return [", ".join(made)]

    files = [
        f"{source.name}: {source.size:,}" + (f" ({source.unread:,} more unreadable)" if source.unread else "")
        for source in analysis.state.sources.values()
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
    remaining = counts.imported - counts.duplicates
    steps = [
        (
            box("Records imported", counts.imported, files),
            box("Duplicates removed", counts.duplicates, kind="aside"),
        ),
        (
            box("Records to screen", remaining),
            box("Not screened", remaining - counts.count(), unread, "aside"),
        ),
        (
            box("Records screened", counts.count()),
            box("Records excluded", counts.count("exclude"), ways("exclude"), "aside"),
        ),
        (
            box("Records included", counts.count("include"), ways("include")),
            box("Records marked maybe", counts.count("maybe"), conflicts, "aside"),
        ),
    ]
    arrows = ["→", "→", "→", "+"]
    rows = [f"{main}<div>{arrow}</div>{aside}" for (main, aside), arrow in zip(steps, arrows, strict=True)]
    flow = '\n<div class="down">↓</div>\n'.join(rows)
    return f'<h2>Flow of records (PRISMA)</h2>\n<div class="flow">{flow}</div>'


def _progress(analysis: Analysis) -> str:
    found = outlook(analysis)
    if len(found.curve) < 2:
        return ""
    summary = found.check.summary if found.check else "No random sample of the unread records was checked."
    if not found.unread:
        summary = "Every record was read."
    return f"<h2>Relevant records found</h2>\n{curve_figure(found.curve)}\n<p>{escape(summary)}</p>"


def _clusters(analysis: Analysis) -> str:
    try:
        found, names = clusters(analysis), cluster_names(analysis).shown
    except KldError as error:
        return f"<h2>Clusters</h2>\n<p>{escape(str(error))}</p>"
    known = screened(analysis)
    included = Counter(found.labels[known.rows[known.relevant]].tolist())
    rows = [
        [
            f'<span style="color: {colour(cluster)}">■</span>&nbsp;{cluster + 1}',
            escape(names[cluster]),
            int(found.sizes[cluster]),
            included[cluster],
            escape("; ".join(_keywords(analysis, found.members(cluster)))),
        ]
        for cluster in analysis.progress.part(0, 1, "Writing the report").over(range(len(names)))
    ]
    parts = ["<h2>Clusters</h2>", tree_figure(found.tree, names) if found.tree else ""]
    parts.append(_table(["Cluster", "Name", "Records", "Included", "Keywords"], rows))
    if aside := int(np.count_nonzero(found.labels < 0)):
        parts.append(f"<p>Records in no cluster, since they share no words with others: {aside:,}.</p>")
    return "\n".join(parts)


def _keywords(analysis: Analysis, rows: Ints) -> list[str]:
    try:
        return group_keywords(analysis, rows, KEYWORDS)
    except KldError:
        # The chosen background may not exist for this group, as when it has no category.
        return []


def _categories(analysis: Analysis) -> str:
    known = categories(analysis)
    if not known.names:
        return ""
    sizes = np.bincount(known.classes[known.classes >= 0]).tolist()
    accepted = Counter(one.category for one in decisions(analysis).values() if one.category_by == "accepted")
    rows = [[escape(name), size, accepted[name]] for name, size in zip(known.names, sizes, strict=True)]
    return "<h2>Categories</h2>\n" + _table(["Category", "Records", "Accepted suggestions"], rows)


def _methods(analysis: Analysis) -> str:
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
    sentences.append(f"Settings: {'; '.join(settings)}.")
    return f"<h2>Methods</h2>\n<p>{escape(' '.join(sentences))}</p>"


def _table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> str:
    """Cells are whole numbers, or HTML."""
    kinds = [' class="number"' if isinstance(cell, int) else "" for cell in rows[0]]

    def line(tag: str, cells: Sequence[object]) -> str:
        shown = (f"{cell:,}" if isinstance(cell, int) else cell for cell in cells)
        tagged = (f"<{tag}{kind}>{cell}</{tag}>" for kind, cell in zip(kinds, shown, strict=True))
        return f"<tr>{''.join(tagged)}</tr>"

    return "\n".join(["<table>", line("th", header), *(line("td", row) for row in rows), "</table>"])
