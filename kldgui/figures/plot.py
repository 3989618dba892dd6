"""Lines and points on two axes."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from kldgui.engine.numeric.arrays import Floats
from kldgui.figures.sheet import POINTS, SHEET, Sheet
from kldgui.wording import written

if TYPE_CHECKING:
    from matplotlib.artist import Artist
    from matplotlib.figure import Figure


@dataclass(frozen=True, eq=False)
class Series:
    x: Floats
    y: Floats
    """Points that are not finite, or not positive on a logarithmic axis, are left out."""
    name: str = ""
    """For the legend."""
    tone: int | str = "accent"
    line: bool = True
    points: bool = False
    dashed: bool = False


@dataclass(frozen=True)
class Axis:
    title: str = ""
    log: bool = False
    format: str = ",.6g"
    least: float | None = None
    most: float | None = None
    """The ends follow the data unless they are given."""
    whole: bool = False
    """Whether only whole numbers get a tick."""


@dataclass(frozen=True)
class Rule:
    """A line across the plot, at a value of the axis "x" or "y"."""

    axis: str
    value: float
    text: str = ""
    tone: int | str = "faint"


def plot_figure(
    series: Sequence[Series], across: Axis, up: Axis, rules: Sequence[Rule] = (), sheet: Sheet = SHEET
) -> "Figure":
    figure, unit, used = sheet.figure(), sheet.unit, sheet.colours
    sheet.write(figure, unit * 0.6, unit * 0.9, up.title, "text", sheet.width - unit)
    sheet.write(figure, sheet.width / 2, sheet.height - unit * 0.8, across.title, "faint", ha="center")
    left, top = sheet.measure(up.title) + 2 * unit, unit * 0.9
    for one in (one for one in series if one.name):
        width = min(sheet.measure(one.name) + 2 * unit, sheet.width - unit)
        if left + width > sheet.width:
            left, top = unit * 0.6, top + unit * 1.1
        sheet.write(figure, left, top, "▪▪" if one.dashed else "▬", one.tone)
        sheet.write(figure, left + unit * 1.2, top, one.name, "text", width - 1.5 * unit)
        left += width
    shown = []
    for one in series:
        x, y = np.asarray(one.x, float), np.asarray(one.y, float)
        usable = np.isfinite(x + y) & ((x > 0) | (not across.log)) & ((y > 0) | (not up.log))
        shown.append((x[usable], y[usable]))
    xs, ys = (
        np.concatenate([[rule.value for rule in rules if rule.axis == name], *(pair[side] for pair in shown)])
        for side, name in enumerate("xy")
    )
    x_ends, y_ends = _ends(across, xs), _ends(up, ys)
    height = max(sheet.height - top - 3.9 * unit, 1)
    y_ticks = _ticks(up, *y_ends, height / (2 * unit))
    left = max(map(sheet.measure, y_ticks.values()), default=0) + unit
    width = max(sheet.width - left - 1.8 * unit, 1)
    x_ticks = _ticks(across, *x_ends, width / (4.5 * unit))
    axes = sheet.axes(figure, left, top + 1.2 * unit, width, height)
    axes.set(xscale="log" if across.log else "linear", yscale="log" if up.log else "linear", axisbelow=True)
    axes.minorticks_off()
    for side, ticks in ((axes.xaxis, x_ticks), (axes.yaxis, y_ticks)):
        side.set_ticks(list(ticks), list(ticks.values()), font=sheet.font(), color=used.faint)
    axes.set(xlim=x_ends, ylim=y_ends)
    axes.tick_params(color=used.line, left=False)
    axes.grid(axis="y", color=used.line, alpha=0.6, linewidth=POINTS)
    axes.axhline(y_ends[0], color=used.line, linewidth=POINTS, clip_on=False)
    for one, (x, y) in zip(series, shown, strict=True):
        add_series(figure, replace(one, x=x.clip(*x_ends), y=y.clip(*y_ends)), sheet)
    for place, rule in enumerate(rules, 1):
        add_rule(figure, rule, sheet, place)
    return figure


def add_series(figure: "Figure", series: Series, sheet: Sheet) -> list["Artist"]:
    look = ("o" if series.points or len(series.x) == 1 else "") + (
        "--" if series.dashed else "-"
    ) * series.line
    (line,) = figure.axes[0].plot(series.x, series.y, look, label=series.name, clip_on=False)
    line.set(color=sheet.colours.of(series.tone), linewidth=sheet.unit / 12, markersize=sheet.unit / 4)
    return [line]


def add_rule(figure: "Figure", rule: Rule, sheet: Sheet, place: int = 0) -> list["Artist"]:
    """Place 0 is a handle to drag. The texts of upright rules stand one below the other."""
    axes, unit, colour = figure.axes[0], sheet.unit, sheet.colours.of(rule.tone)
    ends = np.array([axes.get_xlim(), axes.get_ylim()])
    side = "xy".index(rule.axis)
    ends[side] = np.clip(rule.value, *ends[side])
    drawn: list[Artist] = [
        *axes.plot(*ends, "--" if place else "o-" if sheet.live else "-", color=colour, clip_on=False)
    ]
    drawn[0].set(linewidth=POINTS * (1 if place else 2), markevery=[1], markersize=unit / 2)
    drawn[0].set(markerfacecolor=sheet.colours.paper, markeredgewidth=2 * POINTS)
    if rule.text:
        (start, _), (x, y) = sheet.pixels(axes, ends.T)
        if side:
            # At the left end, a text would hide where a falling curve crosses the rule.
            x, y, align = (
                (start + x) / 2 if place else x - unit,
                y - unit * 0.7,
                "center" if place else "right",
            )
        else:
            fits = x + sheet.measure(rule.text) + unit * 1.2 < sheet.width
            x, y = x + unit * (0.8 if fits else -0.8), y + unit * (0.5 + 1.15 * place)
            align = "left" if fits else "right"
        box = {"facecolor": sheet.colours.paper, "alpha": 0.85, "linewidth": 0, "pad": 1.5}
        drawn.append(sheet.write(figure, x, y, rule.text, rule.tone if place else "text", ha=align, bbox=box))
    return drawn


def _ends(axis: Axis, values: Floats) -> tuple[float, float]:
    values = values[np.isfinite(values) & ((values > 0) | (not axis.log))]
    low = axis.least if axis.least is not None else values.min() if len(values) else float(axis.log)
    high = axis.most if axis.most is not None else values.max() if len(values) else 1
    low, high = (math.log10(max(value, 1e-300)) if axis.log else float(value) for value in (low, high))
    high = high if high - low > 1e-9 * abs(low) else low + 1
    high += 0.04 * (high - low) * (axis.most is None)
    return (10**low, 10**high) if axis.log else (low, high)


def _ticks(axis: Axis, low: float, high: float, room: float) -> dict[float, str]:
    from matplotlib.ticker import LogLocator, MaxNLocator

    wanted = max(2, round(room))
    if axis.log:
        steps = (1, 2, 5) if 3 * math.log10(high / low) <= wanted + 1 else (1,)
        ticks = LogLocator(subs=steps, numticks=wanted + 2).tick_values(low, high)
    else:
        ticks = MaxNLocator(wanted, steps=[1, 2, 5, 10], integer=axis.whole).tick_values(low, high)
    slack = 1e-9 * (low if axis.log else high - low)
    return {tick: written(tick, axis.format) for tick in ticks if low - slack <= tick <= high + slack}
