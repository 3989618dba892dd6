"""Labelled horizontal bars, such as each term's part of a distance."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from kldgui.engine.numeric.arrays import Floats
from kldgui.figures.sheet import SHEET, Sheet

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def bars_figure(labels: Sequence[str], values: Floats, title: str = "", sheet: Sheet = SHEET) -> "Figure":
    """As tall as its bars need. Negative bars go left of the base line, and infinite ones to the edge."""
    unit, pitch, values = sheet.unit, sheet.unit * 1.4, np.asarray(values, float)
    top, rows = unit * (1.8 if title else 0.5), max(len(values), 1)
    sheet = replace(sheet, height=top + pitch * rows + unit / 2)
    figure, edge = sheet.figure(), 2 * np.abs(values[np.isfinite(values)]).max(initial=0) or 1
    lengths = np.nan_to_num(values, posinf=edge, neginf=-edge)
    left = min(max(map(sheet.measure, labels), default=0), sheet.width * 0.35) + 1.2 * unit
    axes = sheet.axes(figure, left, top, sheet.width - left - 5 * unit, pitch * rows)
    axes.barh(range(len(values)), lengths, 0.66, color=sheet.colours.accent)
    axes.set(ylim=(rows - 0.5, -0.5), xticks=[], yticks=[])
    axes.set_xlim(lengths.min(initial=0), lengths.max(initial=0) or edge / 100)
    sheet.write(figure, unit * 0.6, unit * 0.9, title, "text", sheet.width - unit)
    for place, (label, value, length) in enumerate(zip(labels, values, lengths, strict=True)):
        x, y = sheet.pixels(axes, (max(length, 0), place))
        sheet.write(figure, left - unit * 0.6, y, label, "text", left - 1.2 * unit, ha="right")
        sheet.write(figure, x + unit * 0.4, y, f"{value:.3g}", "faint")
    return figure
