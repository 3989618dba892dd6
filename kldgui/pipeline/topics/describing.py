"""What the figures of the topics show and say, in the window, in the report and in Python alike."""

from typing import Any, NamedTuple

import numpy as np

from kldgui.engine.clusters.branching import chained_share
from kldgui.engine.numeric.arrays import Ints
from kldgui.errors import KldError
from kldgui.pipeline.analysis import Analysis, stage
from kldgui.pipeline.collection import categories, collection, imported_categories
from kldgui.pipeline.topics.clusters import cluster_names, clusters, kept
from kldgui.wording import counted

MOST_YEARS = 50
MOST_ROWS = 60
_MOST_IN_LEGEND = 40
_GIANT = 0.8

_MEASURES = {
    "jeffreys": "Jeffreys distance",
    "jensen-shannon": "Jensen-Shannon distance",
    "max": "greater KL",
    "cosine": "cosine distance",
}


class ByYear(NamedTuple):
    """The first five are what `years_figure` takes."""

    names: list[str]
    clusters: list[int]
    years: list[str]
    counts: Ints
    """(clusters, years)"""
    note: str
    columns: Ints
    """(rows,) each row's place in `years`, or −1."""


def method_caption(analysis: Analysis) -> str:
    """The tree's preset, distance and link."""
    settings = analysis.settings
    link = "Ward" if settings.linkage == "ward" else settings.linkage
    measure = _MEASURES.get(settings.measure, settings.measure)
    return f"{settings.preset.capitalize()} preset, {measure}, {link} link"


def axis_title(analysis: Analysis) -> str:
    settings = analysis.settings
    if settings.preset != "paper":
        return "Merge height (no unit)"
    return "Merge height (1 − cosine)" if settings.measure == "cosine" else "Merge height (nats)"


def chain_note(analysis: Analysis) -> str:
    """Why the tree chains; empty unless it does."""
    found, settings = clusters(analysis), analysis.settings
    if not (tree := found.tree):
        return ""
    if share := chained_share(tree):
        how = f"{share:.0%} of the records join a large branch in ones and twos"
    elif len(found.sizes) > 3 and (share := found.sizes.max() / tree.leaves) > _GIANT and not kept(analysis):
        how = f"small branches join one that holds {share:.0%} of the records"
    else:
        return ""
    if settings.linkage == "single":
        why = "single link needs only one near pair, which a large branch nearly always has"
    elif settings.preset == "paper":
        why = "short texts share so few words that a plain distance mostly measures each text alone"
    else:
        why = "they are no nearer to each other than to that branch"
    return f"The tree chains: {how}, since {why}."


@stage()
def category_colours(analysis: Analysis) -> Ints:
    """Each category's place among the colours. They go by first use, so a new one changes no other's."""
    imported, names = imported_categories(analysis), categories(analysis).names
    used, first = np.unique(imported.classes, return_index=True)
    came = [imported.names[place] for place in used[np.argsort(first)] if place >= 0]
    order = dict.fromkeys(name.casefold() for name in (*came, *analysis.state.categories, *names))
    places = {name: place for place, name in enumerate(order)}
    return np.array([places[name.casefold()] for name in names], np.int64)


def _counts(analysis: Analysis) -> list[str]:
    found = clusters(analysis)
    sentences = [f"{counted(int(found.sizes.sum()), 'record')} in {counted(len(found.sizes), 'cluster')}."]
    if aside := np.count_nonzero(found.labels < 0):
        sentences.append(f"Not shown, since they are in no cluster: {aside:,}.")
    return sentences


def sizes_values(analysis: Analysis) -> dict[str, Any]:
    """What `sizes_figure` takes."""
    how = "They are kept by hand." if kept(analysis) else f"K-means, {analysis.settings.preset} preset."
    return {
        "names": cluster_names(analysis).shown,
        "sizes": clusters(analysis).sizes,
        "caption": " ".join([*_counts(analysis), how]),
    }


def tree_values(analysis: Analysis) -> dict[str, Any]:
    """What `tree_figure` takes."""
    found, known = clusters(analysis), categories(analysis)
    if not found.tree:
        raise KldError("K-means makes no tree. Choose the method “tree”.")
    sentences = [*_counts(analysis), f"{method_caption(analysis)}."]
    if kept(analysis):
        sentences.append("The topics are kept by hand, and the tree is fitted around them.")
    shown, colours = np.setdiff1d(known.classes[found.tree.rows], -1), category_colours(analysis)
    legend = {known.names[place]: int(colours[place]) for place in shown.tolist()}
    return {
        "tree": found.tree,
        "names": cluster_names(analysis).shown,
        "axis": axis_title(analysis),
        "caption": " ".join([*sentences, chain_note(analysis)]).strip(),
        "classes": np.where(np.isin(known.classes, shown), shown.searchsorted(known.classes), -1),
        "legend": legend if len(legend) <= _MOST_IN_LEGEND else {},
    }


@stage()
def years(analysis: Analysis) -> Ints:
    """(rows,) 0 where a row has none."""
    rows = collection(analysis)
    written = (rows.records[record].year for record in rows.record_of.tolist())
    return np.fromiter(
        (int(year) if year.isdecimal() and len(year) == 4 else 0 for year in written), np.int64
    )


def by_year(analysis: Analysis) -> ByYear:
    """The largest clusters' records in each of the latest years. The first year takes all before it."""
    found, names, year = clusters(analysis), cluster_names(analysis).shown, years(analysis)
    dated = (year > 0) & (found.labels >= 0)
    if not dated.any():
        raise KldError("These records have no years. Open a file with a “year” column.")
    # A mistyped year far ahead must not push the real ones into the first bar.
    last = int(year[dated & (year <= np.quantile(year[dated], 0.98, method="lower") + 10)].max())
    first = max(int(np.quantile(year[dated], 0.01, method="lower")), last - MOST_YEARS + 1)
    columns = np.where(dated, year.clip(first, last) - first, -1)
    texts = list(map(str, range(first, last + 1)))
    texts[0] = "≤" * bool(year[dated].min() < first) + texts[0]
    texts[-1] += "+" * bool(year[dated].max() > last)
    shown = np.sort(np.argsort(-found.sizes, kind="stable")[:MOST_ROWS])
    cells = found.labels[dated] * len(texts) + columns[dated]
    counts = np.bincount(cells, minlength=len(names) * len(texts)).reshape(len(names), -1)[shown]
    note = "Records by year. Each row is scaled to its tallest bar, whose count stands at the right."
    if undated := np.count_nonzero((year == 0) & (found.labels >= 0)):
        note += f" Without a year: {undated:,}."
    if len(shown) < len(names):
        note += f" Smaller clusters left out: {len(names) - len(shown):,}."
    return ByYear([names[cluster] for cluster in shown], shown.tolist(), texts, counts, note, columns)
