"""Labelled horizontal bars, such as each term's part of a distance."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from kldgui.engine.numeric.arrays import Floats, Ints
from kldgui.figures.sheet import HINTED, SHEET, Sheet

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_MOST_CLUSTERS = 300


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


def sizes_figure(names: Sequence[str], sizes: Ints, sheet: Sheet = SHEET, *, caption: str = "") -> "Figure":
    """Clusters without a tree, each in its colour and with its whole name. The sheet grows to fit."""
    unit, shown = sheet.unit, sizes[:_MOST_CLUSTERS]
    if len(shown) < len(sizes):
        caption = f"{caption} The last {len(sizes) - len(shown):,} clusters are not shown."
    left = min(max(map(sheet.measure, names[: len(shown)])) * HINTED + 2 * unit, sheet.width * 0.6)
    labels = [sheet.wrap(name, (left - unit) / HINTED) for name in names[: len(shown)]]
    heights, notes = (
        unit * np.array([len(lines) + 0.4 for lines in labels]),
        sheet.wrap(caption, (sheet.width - unit) / HINTED),
    )
    foot = unit * (2 + len(notes))
    sheet = replace(sheet, height=max(sheet.height, heights.sum() + unit / 2 + foot))
    heights *= (sheet.height - foot - unit / 2) / heights.sum()
    figure, middles = sheet.figure(), unit / 2 + heights.cumsum() - heights / 2
    axes = sheet.axes(figure, 0, 0, sheet.width, sheet.height)
    axes.set(xlim=(0, sheet.width), ylim=(sheet.height, 0), xticks=[], yticks=[])
    lengths = shown / shown.max() * (sheet.width - left - sheet.measure(f"{shown.max():,}") - 1.5 * unit)
    colours = [sheet.colours.of(cluster) for cluster in range(len(shown))]
    axes.barh(middles, np.maximum(lengths, 1), min(heights.min() * 0.7, 2 * unit), left, color=colours)
    for lines, size, length, y in zip(labels, shown.tolist(), lengths, middles, strict=True):
        for place, line in enumerate(lines):
            sheet.write(
                figure, left - unit / 2, y + unit * (place - (len(lines) - 1) / 2), line, "text", ha="right"
            )
        sheet.write(figure, left + length + unit * 0.4, y, f"{size:,}", "faint")
    sheet.write(figure, left, sheet.height - foot + unit / 2, "Records", "faint")
    for place, note in enumerate(notes):
        sheet.write(figure, unit / 2, sheet.height - foot + unit * (2 + place), note, "text")
    return figure
