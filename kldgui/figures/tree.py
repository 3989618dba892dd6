"""A tree cut into named clusters, laid out as the window lays it out."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from kldgui.engine.clusters.tree import Tree
from kldgui.figures.sheet import POINTS, Sheet
from kldgui.figures.tree_shape import Frame, Shape, spread

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_WIDE = Sheet(860)
_MOST_NAMES = 200


def tree_figure(tree: Tree, names: Sequence[str], sheet: Sheet = _WIDE) -> "Figure":
    """`names` are the clusters', from top to bottom. The sheet grows to hold those of the 200 largest."""
    unit, used, branches = sheet.unit, sheet.colours, tree.branches(len(names))
    named = np.sort(np.argsort(-tree.sizes[branches], kind="stable")[: min(len(names), _MOST_NAMES)])
    sheet = replace(sheet, height=max(sheet.height, unit * (1.5 * len(named) + 1)))
    figure, highest = sheet.figure(), (float(tree.heights.max()) or 1) * 1.04
    frame = Frame(
        unit / 2, unit / 2, int(sheet.width * 0.35), sheet.height - unit / 2, 0, tree.leaves, highest
    )
    axes = sheet.axes(figure, 0, 0, sheet.width, sheet.height)
    axes.set(xlim=(0, sheet.width), ylim=(sheet.height, 0), xticks=[], yticks=[])
    shape = Shape(tree, frame)
    tones = shape.tones(branches, len(used.series))
    for tone in np.unique(tones).tolist():
        # One broken line a colour keeps an SVG small.
        x, y = np.insert(shape.ends[tones == tone].reshape(-1, 2, 2), 2, np.nan, 1).reshape(-1, 2).T
        axes.plot(x, y, color=used.of(tone) if tone >= 0 else used.faint, linewidth=POINTS)
    if len(names) > 1:
        cut = frame.x(tree.cut_height(len(names)))
        axes.plot([cut, cut], [frame.top, frame.bottom], "--", color=used.text, linewidth=POINTS)
    sizes, left = tree.sizes[branches[named]], frame.right + unit / 3
    tops, extents = frame.y(tree.first[branches[named]]), sizes * frame.pitch
    middles, numbers = tops + extents / 2, left + 2.2 * unit + sheet.measure(f"{sizes.max(initial=0):,}")
    ys = spread(middles, unit * 1.2, unit, sheet.height - unit)
    for cluster, size, middle, extent, y in zip(named.tolist(), sizes, middles, extents, ys, strict=True):
        axes.barh(middle, unit / 3, max(extent - 1, 1), left, color=used.of(cluster))
        axes.plot([left + unit / 3, left + 2 * unit], [middle, y], color=used.of(cluster), linewidth=POINTS)
        sheet.write(figure, numbers, y, f"{size:,}", "faint", ha="right")
        sheet.write(figure, numbers + unit / 2, y, names[cluster], "text", sheet.width - numbers - unit)
    return figure
