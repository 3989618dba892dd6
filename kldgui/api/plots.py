"""The figures of a corpus."""

from typing import TYPE_CHECKING, Any

import numpy as np

from kldgui.api.arguments import Records
from kldgui.engine.clusters.tree import Tree
from kldgui.figures.bars import bars_figure
from kldgui.figures.heat_map import Grid, heat_map_figure
from kldgui.figures.sheet import Sheet, file_bytes
from kldgui.figures.tree import tree_figure
from kldgui.figures.years import years_figure
from kldgui.pipeline.topics.describing import by_year, tree_values

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from kldgui.api.corpus import Corpus

Size = tuple[float, float]
"""Width and height in centimetres. The type is then 8 points."""

_MOST_CELLS = 600
_MOST_NAMES = 40
"""Along one side of a heat map."""


class Plots:
    """Each method returns a matplotlib `Figure`, which a notebook shows and `savefig` writes."""

    def __init__(self, corpus: "Corpus") -> None:
        self._corpus = corpus

    def tree(
        self,
        clusters: int | None = None,
        *,
        collapsed: bool = False,
        size: Size | None = None,
        **settings: Any,
    ) -> "Figure":
        """The tree, cut into named clusters or `collapsed` to them. Many labels make it outgrow `size`."""
        values = tree_values(self._corpus._analysis({**settings, "clusters": clusters}))
        return _shown(tree_figure(sheet=_sheet(size), collapsed=collapsed, **values))

    def years(self, clusters: int | None = None, *, size: Size | None = None, **settings: Any) -> "Figure":
        """Each cluster's records by year."""
        found = by_year(self._corpus._analysis({**settings, "clusters": clusters}))
        return _shown(years_figure(*found[:5], _sheet(size)))

    def distances(self, **settings: Any) -> "Figure":
        """`tree_distances` in the tree's order, darker where nearer. Of over 600 records, an even sample."""
        corpus = self._corpus.with_settings(**settings)
        # One-way KL makes no tree of its own.
        tree = Tree.of(*corpus.linkage(measure="jeffreys" if corpus.settings["measure"] == "kl" else None))
        order = tree.order[np.linspace(0, tree.leaves - 1, min(tree.leaves, _MOST_CELLS), dtype=int)]
        values, ids = corpus.tree_distances()[np.ix_(order, order)], corpus.ids
        near, far = np.quantile(values[~np.eye(len(order), dtype=bool)], [0.01, 0.99])
        names = [ids[record] if len(order) <= _MOST_NAMES else "" for record in order]
        title = "Records in the tree's order. Darker is nearer."
        grid = Grid(names, names, values, (far - values) / (far - near or 1), ".2f", column_title=title)
        return _shown(heat_map_figure(grid, Sheet(640, 600)))

    def explain(self, p: Records, q: Records, count: int = 15, **settings: Any) -> "Figure":
        """The `count` greatest parts of D(p‖q)."""
        found = self._corpus.explain(p, q, **settings)
        title = f"The greatest parts of the distance {found.distance:.3g}"
        return _shown(bars_figure(found.terms[:count], found.parts[:count], title))

    def keywords(self, records: Records, count: int = 15, **settings: Any) -> "Figure":
        """The `count` strongest candidates of a record, or of several as one text."""
        found = self._corpus.keyword_strengths(records, **settings)
        return _shown(bars_figure([*found][:count], np.array([*found.values()][:count]), "Keyword strength"))


def _sheet(size: Size | None) -> Sheet:
    return Sheet.for_print(*size) if size else Sheet(860)


def _shown(figure: "Figure") -> "Figure":
    """A notebook draws a figure by itself only once pyplot has been used."""
    vars(figure)["_repr_png_"] = lambda: (file_bytes(figure, "png"), {"width": round(figure.bbox.width)})
    return figure
