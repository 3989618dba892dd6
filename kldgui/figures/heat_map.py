"""A grid of numbers, shaded by size."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from kldgui.engine.numeric.arrays import Floats
from kldgui.figures.sheet import POINTS, SHEET, Sheet
from kldgui.wording import written

if TYPE_CHECKING:
    from matplotlib.artist import Artist
    from matplotlib.figure import Figure

_DARKEST = 0.55
"""The share of colour behind which a number is still easy to read, in both themes."""


@dataclass(frozen=True, eq=False)
class Grid:
    rows: Sequence[str]
    columns: Sequence[str]
    values: Floats
    shades: Floats
    """From 0 (blank) to 1 (darkest), beside the values."""
    format: str = ",.0f"
    row_title: str = ""
    column_title: str = ""


def heat_map_figure(grid: Grid, sheet: Sheet = SHEET) -> "Figure":
    """Numbers and names appear where the cells are large enough. A cell lies at (column, row)."""
    figure, unit, used = sheet.figure(), sheet.unit, sheet.colours
    from matplotlib.colors import LinearSegmentedColormap

    if not grid.values.size:
        return figure
    rows, columns = grid.values.shape
    left = min(_widest([*grid.rows, grid.row_title], sheet), sheet.width * 0.3) + unit + 2
    width = min(max(sheet.width - left - unit / 2, 1) / columns, 8 * unit)
    longest = _widest(grid.columns, sheet)
    upright = width < min(longest, 4.5 * unit)
    names = min(longest, sheet.height * 0.22) if upright else unit
    top = names + unit * (2 if grid.column_title else 0.8)
    height = min(max(sheet.height - top - unit / 2, 1) / rows, 2.6 * unit)
    axes = sheet.axes(figure, left, top, width * columns, height * rows)
    axes.set_axis_off()
    shades = np.clip(np.nan_to_num(grid.shades), 0, 1)
    ramp = LinearSegmentedColormap.from_list("shades", [used.window, used.accent])
    if min(width, height) < unit * 0.9:
        axes.imshow(ramp(shades), aspect="auto", interpolation="nearest")
    else:
        edges = np.arange(columns + 1) - 0.5, np.arange(rows + 1) - 0.5
        axes.pcolormesh(*edges, ramp(_DARKEST * shades), edgecolor=used.paper, linewidth=POINTS)
        widths: dict[str, float] = {}
        for row, column in np.argwhere(~np.isnan(grid.values)):
            text = written(value := grid.values[row, column], grid.format)
            widths[text] = widths.get(text) or sheet.measure(text)
            x, y = left + (column + 0.5) * width, top + (row + 0.5) * height
            number = sheet.write(figure, x, y, text, "text" if value or shades[row, column] else "faint")
            # One that is too wide gets smaller type, since a part of a number would mislead.
            number.set(ha="center", size=int(sheet.type_size * min(0.95 * width / widths[text], 1)) * POINTS)
    axes.set(xlim=(-0.5, columns - 0.5), ylim=(rows - 0.5, -0.5))
    for row, name in enumerate(grid.rows if height >= unit * 0.8 else ()):
        sheet.write(
            figure, left - unit / 2, top + (row + 0.5) * height, name, "text", left - unit, ha="right"
        )
    for column, name in enumerate(grid.columns if width >= unit * 0.8 else ()):
        x = left + (column + 0.5) * width
        if upright:
            sheet.write(figure, x, top - unit / 4, name, "text", names, rotation=90, rotation_mode="anchor")
        else:
            sheet.write(figure, x, top - unit * 0.75, name, "text", width, ha="center")
    sheet.write(figure, left + width * columns / 2, unit * 0.9, grid.column_title, "faint", ha="center")
    sheet.write(figure, left - unit / 2, top - unit * 0.75, grid.row_title, "faint", left - unit, ha="right")
    return figure


def add_outlines(figure: "Figure", cells: Collection[tuple[int, int]], sheet: Sheet) -> list["Artist"]:
    """Mark cells, each given by its row and column."""
    from matplotlib.patches import Rectangle

    outlines = [Rectangle((column - 0.5, row - 0.5), 1, 1, fill=False) for row, column in cells]
    for outline in outlines:
        outline.set(edgecolor=sheet.colours.bad, linewidth=2.5 * POINTS, clip_on=False)
    return [axes.add_artist(outline) for axes in figure.axes for outline in outlines]


def _widest(names: Sequence[str], sheet: Sheet) -> float:
    return max((sheet.measure(name[:80]) for name in sorted(names, key=len)[-8:]), default=0)
