"""Topics by year: one row of bars for each topic, on a scale of its own."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from kldgui.engine.numeric.arrays import Ints
from kldgui.figures.sheet import HINTED, POINTS, SHEET, Sheet

if TYPE_CHECKING:
    from matplotlib.figure import Figure

ROW, MARGIN = 1.15, 3.6
"""The least lines of text that a topic takes, and those beside the topics."""


def years_figure(
    names: Sequence[str],
    tones: Sequence[int],
    years: Sequence[str],
    counts: Ints,
    note: str,
    sheet: Sheet = SHEET,
) -> "Figure":
    """`counts` is (topics, years). A bar's cell has its middle at (year's place, topic's place)."""
    unit, used, (rows, columns) = sheet.unit, sheet.colours, counts.shape
    sheet = replace(sheet, height=max(sheet.height, unit * (ROW * rows + MARGIN)))
    figure = sheet.figure()
    from matplotlib.collections import PolyCollection

    sheet.write(figure, unit * 0.6, unit * 0.9, note, "faint", sheet.width - unit)
    if not counts.size:
        return figure
    left = min(max(map(sheet.measure, names)) * HINTED, sheet.width * 0.45) + 1.2 * unit
    width = min(max(sheet.width - left - 3 * unit, 1) / columns, 5 * unit)
    pitch, top = min((sheet.height - MARGIN * unit) / rows, 5 * unit), 3 * unit
    axes = sheet.axes(figure, left, top, width * columns, pitch * rows)
    axes.set(xlim=(-0.5, columns - 0.5), ylim=(rows - 0.5, -0.5), xticks=[], yticks=[])
    axes.hlines(np.arange(rows) + 0.5, -0.5, columns - 0.5, used.line, linewidth=POINTS, clip_on=False)
    (topic, year), tallest = np.nonzero(counts), counts.max(axis=1)
    base, tall = topic + 0.5, np.maximum(0.88 * counts[topic, year] / tallest[topic], 1.5 / pitch)
    corners = [
        (year - 0.42, base),
        (year - 0.42, base - tall),
        (year + 0.42, base - tall),
        (year + 0.42, base),
    ]
    colours = [used.of(tones[place]) for place in topic.tolist()]
    axes.add_collection(
        PolyCollection(list(np.transpose(corners, (2, 0, 1))), facecolors=colours, linewidth=0)
    )
    for place, name in enumerate(names):
        y = top + pitch * (place + 1) - unit / 2
        sheet.write(figure, left - unit * 0.6, y, name, "text", (left - 1.2 * unit) / HINTED, ha="right")
        sheet.write(figure, left + width * columns + unit / 2, y, f"{tallest[place]:,}", "faint")
    every = int((max(map(sheet.measure, years)) + unit / 2) / width) + 1
    for place in range(0, columns, every):
        x, y = left + (place + 0.5) * width, top - unit * 0.6
        sheet.write(figure, x, y, years[place], "text", ha="center")
    return figure
