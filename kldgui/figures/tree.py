"""A tree cut into named clusters, for print: whole as the window lays it out, or collapsed to its topics."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from kldgui.engine.clusters.tree import Tree
from kldgui.engine.numeric.arrays import Floats, Ints
from kldgui.figures.palette import CATEGORY
from kldgui.figures.sheet import HINTED, POINTS, Sheet
from kldgui.figures.tree_shape import WASH, Frame, Shape, height_range, spread
from kldgui.wording import counted

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_WIDE = Sheet(860)
_MOST_NAMES = 300
_RUNS = 120
"""The strip of categories shows the mix in this many runs of leaves."""


def tree_figure(
    tree: Tree,
    names: Sequence[str],
    sheet: Sheet = _WIDE,
    *,
    axis: str = "",
    caption: str = "",
    classes: Ints | None = None,
    legend: Mapping[str, int] | None = None,
    collapsed: bool = False,
) -> "Figure":
    """`names` are the clusters', from top to bottom. The sheet grows taller where they need it.

    `legend` has each category's place among the colours, and `classes` each row's place in the legend, or −1.
    """
    unit, used, branches = sheet.unit, sheet.colours, tree.branches(len(names))
    named = np.sort(np.argsort(-tree.sizes[branches], kind="stable")[: min(len(names), _MOST_NAMES)])
    if unnamed := len(names) - len(named):
        caption = f"{caption} Too small for a label: {counted(unnamed, 'cluster')}."
    sizes, right = tree.sizes[branches], int(sheet.width * (0.24 if collapsed else 0.32))
    strip = 2.4 * unit if legend else 0
    left = right + unit / 3 + strip + unit / 3 * bool(legend)
    numbers = left + (0 if collapsed else 2.2 * unit) + sheet.measure(f"{sizes.max():,}")
    labels = [
        sheet.wrap(names[cluster], (sheet.width - numbers - unit) / HINTED) for cluster in named.tolist()
    ]
    heights = unit * (np.array([len(lines) for lines in labels]) + 0.25)
    keys = _flow(legend or {}, sheet)
    notes = sheet.wrap(caption, (sheet.width - unit) / HINTED)
    key_lines = keys[-1][1] + 1.4 if keys else 0
    foot = unit * (3.2 + key_lines + len(notes))
    sheet = replace(sheet, height=max(sheet.height, max(heights.sum(), 4 * unit) + unit / 2 + foot))
    figure, top, bottom = sheet.figure(), unit / 2, sheet.height - foot
    axes = sheet.axes(figure, 0, 0, sheet.width, sheet.height)
    axes.set(xlim=(0, sheet.width), ylim=(sheet.height, 0), xticks=[], yticks=[])
    frame = Frame(unit, top, right, bottom, 0, tree.leaves, *height_range(tree.linkage[:, 2]))
    bounds = np.append(tree.first[branches], tree.leaves)
    if collapsed:
        shares = np.full(len(branches), unit / 8)
        shares[named] = heights
        edges = top + np.append(0, shares.cumsum()) * (bottom - top) / shares.sum()
        middles = (edges[:-1] + edges[1:]) / 2
        ys, half = middles[named], min(np.diff(edges)[named].min(initial=3 * unit) * 0.42, unit)
        _draw_collapsed(axes, tree, branches, frame, middles, half, sheet)
        runs = middles - half * 0.8, middles + half * 0.8
    else:
        edges = frame.y(bounds)
        middles = (edges[:-1] + edges[1:]) / 2
        ys = spread(middles[named], heights, top, bottom)
        _draw_whole(axes, tree, branches, frame, sheet)
        for cluster, y in zip(named.tolist(), ys, strict=True):
            extent, colour = max(edges[cluster + 1] - edges[cluster] - 1, 0.5), used.of(cluster)
            axes.barh(middles[cluster], unit / 3, extent, left, color=colour)
            axes.plot(
                [left + unit / 3, left + 2 * unit], [middles[cluster], y], color=colour, linewidth=POINTS
            )
        bounds = np.union1d(np.linspace(0, tree.leaves, _RUNS + 1).astype(int), bounds[: _MOST_NAMES + 1])
        runs = frame.y(bounds[:-1]), frame.y(bounds[1:])
    if legend and classes is not None:
        tones = np.array([*legend.values(), -1])[classes[tree.order]]
        _draw_mixture(axes, tones, bounds, runs, (right + unit / 3, strip), sheet)
    for cluster, lines, y in zip(named.tolist(), labels, ys, strict=True):
        first = y - unit * (len(lines) - 1) / 2
        sheet.write(figure, numbers, first, f"{sizes[cluster]:,}", "faint", ha="right")
        for place, line in enumerate(lines):
            sheet.write(figure, numbers + unit / 2, first + place * unit, line, "text")
    _draw_axis(figure, frame, axis, sheet)
    for x, down, name, place in keys:
        y = bottom + unit * (3.5 + down)
        axes.barh(y, unit * 0.7, unit * 0.7, x, color=used.of(CATEGORY + place))
        sheet.write(figure, x + unit, y, name, "text", sheet.width - 2 * unit)
    for place, note in enumerate(notes):
        sheet.write(figure, unit / 2, bottom + unit * (3.4 + key_lines + place), note, "text")
    return figure


def _flow(legend: Mapping[str, int], sheet: Sheet) -> list[tuple[float, int, str, int]]:
    """The x and the line of each of the legend's entries."""
    x, line, keys = sheet.unit / 2, 0, list[tuple[float, int, str, int]]()
    for name, place in legend.items():
        width = sheet.measure(name) + 1.8 * sheet.unit
        if keys and x + width > sheet.width:
            x, line = sheet.unit / 2, line + 1
        keys.append((x, line, name, place))
        x += width
    return keys


def _draw_lines(axes: "Axes", ends: Floats, colour: str) -> None:
    """As one broken line, which keeps an SVG small."""
    x, y = np.insert(ends.reshape(-1, 2, 2), 2, np.nan, 1).reshape(-1, 2).T
    axes.plot(x, y, color=colour, linewidth=POINTS * 0.8)


def _draw_whole(axes: "Axes", tree: Tree, branches: Ints, frame: Frame, sheet: Sheet) -> None:
    shape, used = Shape(tree, frame), sheet.colours
    tones = shape.tones(branches, len(used.series))
    for cluster, node in enumerate(branches[:_MOST_NAMES].tolist() if shape.hangs else []):
        left, height = frame.x(tree.heights[node]), tree.sizes[node] * frame.pitch
        y = frame.y(tree.first[node]) + height / 2
        axes.barh(y, frame.right - left, height, left, color=used.of(cluster), alpha=WASH, linewidth=0)
    for tone in np.unique(tones).tolist():
        _draw_lines(axes, shape.ends[tones == tone], used.of(tone) if tone >= 0 else used.faint)
    if len(branches) > 1:
        cut = frame.x(tree.cut_height(len(branches)))
        axes.plot([cut, cut], [frame.top, frame.bottom], ":", color=used.faint, linewidth=POINTS)


def _draw_collapsed(
    axes: "Axes", tree: Tree, branches: Ints, frame: Frame, middles: Floats, half: float, sheet: Sheet
) -> None:
    """Each cluster is a wedge from its highest merge, thicker for more records."""
    from matplotlib.collections import PolyCollection

    xs, ys, lines = frame.x(tree.heights), dict(zip(branches.tolist(), middles, strict=True)), []
    for node in range(len(tree.sizes) - len(branches) + 1, len(tree.sizes)):
        upper, lower = tree.children(node)
        ys[node] = (ys[upper] + ys[lower]) / 2
        lines += [(xs[node], ys[child], xs[child], ys[child]) for child in (upper, lower)]
        lines.append((xs[node], ys[upper], xs[node], ys[lower]))
    _draw_lines(axes, np.array(lines), sheet.colours.faint)
    halves = half * np.sqrt(tree.sizes[branches] / tree.sizes[branches].max())
    wedges = [
        [(xs[node], y), (frame.right, y - own), (frame.right, y + own)]
        for node, y, own in zip(branches, middles, halves, strict=True)
    ]
    colours = [sheet.colours.of(cluster) for cluster in range(len(branches))]
    axes.add_collection(PolyCollection(wedges, color=colours, linewidth=POINTS * 0.8))


def _draw_mixture(
    axes: "Axes",
    tones: Ints,
    bounds: Ints,
    runs: tuple[Floats, Floats],
    across: tuple[float, float],
    sheet: Sheet,
) -> None:
    """Each run of leaves is shared out among the categories' colours. What has none stays blank."""
    from matplotlib.patches import PathPatch
    from matplotlib.path import Path

    x, (top, bottom) = np.full(len(bounds) - 1, across[0]), runs
    slots = np.where(tones < 0, -1, tones % len(sheet.colours.categories))
    for slot in np.unique(slots[slots >= 0]).tolist():
        ends = x + across[1] * np.add.reduceat(slots == slot, bounds[:-1], dtype=int) / np.diff(bounds)
        # One path shows no seams between its boxes. A box without width would print as a hairline.
        boxes = np.column_stack([x, top, ends, top, ends, bottom, x, bottom])[ends > x].reshape(-1, 4, 2)
        colour = sheet.colours.of(CATEGORY + slot)
        axes.add_artist(PathPatch(Path.make_compound_path_from_polys(boxes), color=colour, linewidth=0))
        x = ends


def _draw_axis(figure: "Figure", frame: Frame, title: str, sheet: Sheet) -> None:
    unit, ticks = sheet.unit, frame.ticks(2.4 * sheet.unit)
    y = frame.bottom + unit / 3
    lines = [(frame.left, y, frame.right, y), *((x, y, x, y + unit / 4) for x, _ in ticks)]
    _draw_lines(figure.axes[0], np.array(lines), sheet.colours.faint)
    for x, text in ticks:
        sheet.write(figure, x, y + unit * 0.8, text, "faint", ha="center")
    x = max((frame.left + frame.right - sheet.measure(title)) / 2, unit / 2)
    sheet.write(figure, x, y + unit * 1.8, title, "faint")
