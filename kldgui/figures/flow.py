"""A flow diagram in PRISMA's manner: a column of boxes, and beside each what leaves the flow there."""

import textwrap
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from kldgui.figures.sheet import SHEET, Sheet

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_WIDTH, _BAND, _GAP, _PADDING = 780, 30, 34, 9


class Box(NamedTuple):
    label: str
    number: int
    details: Sequence[str] = ()


class Step(NamedTuple):
    phase: str
    main: Box
    aside: Sequence[Box] = ()


def flow_figure(steps: Sequence[Step], sheet: Sheet = SHEET) -> "Figure":
    """The sheet gives the type and colours. The figure is as high as its boxes need."""
    from matplotlib.patches import FancyArrowPatch, Rectangle

    width, left = (_WIDTH - _BAND - 3 * _GAP / 2 - 16) / 2, _BAND + _GAP / 2 + 8

    def lines(box: Box) -> list[tuple[str, bool]]:
        def wrapped(text: str, indent: str, room: float) -> list[str]:
            letters = max(8, int(len(text) * room / max(sheet.measure(text), 1)))
            return textwrap.wrap(text, letters, subsequent_indent=indent, max_lines=3, placeholder="…")

        room = width - 2 * _PADDING
        head = wrapped(f"{box.label} (n\xa0=\xa0{box.number:,})", "", 0.86 * room)
        rest = [line for detail in box.details for line in wrapped(detail, "", 0.94 * room)]
        return [(line, True) for line in head] + [(line, False) for line in rest]

    def height(box: Box) -> float:
        return len(lines(box)) * sheet.unit * 1.1 + 2 * _PADDING

    tops = [8.0]
    for step in steps:
        beside = sum(height(box) + _PADDING for box in step.aside) - _PADDING
        alone = [other.phase for other in steps].count(step.phase) == 1
        least = (sheet.measure(step.phase) + 2 * _PADDING) * alone
        tops.append(tops[-1] + max(height(step.main), beside, least) + _GAP)
    page = replace(sheet, width=_WIDTH, height=tops[-1] - _GAP + 8)
    figure, ink = page.figure(), page.colours.text
    axes = page.axes(figure, 0, 0, page.width, page.height)
    axes.set(xlim=(0, page.width), ylim=(page.height, 0), xticks=[], yticks=[])

    def draw(box: Box, x: float, y: float) -> None:
        axes.add_patch(Rectangle((x, y), width, height(box), fill=False, edgecolor=ink, linewidth=0.9))
        for number, (line, heads) in enumerate(lines(box)):
            middle = y + _PADDING + (number + 0.5) * sheet.unit * 1.1
            page.write(figure, x + _PADDING, middle, line, "text", weight="bold" if heads else "normal")

    def arrow(start: tuple[float, float], end: tuple[float, float]) -> None:
        look = {"arrowstyle": "-|>", "mutation_scale": 11, "shrinkA": 0, "shrinkB": 0, "linewidth": 0.9}
        axes.add_patch(FancyArrowPatch(start, end, color=ink, **look))  # type: ignore[arg-type]

    for step, top, below in zip(steps, tops, [*tops[1:-1], None], strict=False):
        draw(step.main, left, top)
        if below:
            arrow((left + width / 2, top + height(step.main)), (left + width / 2, below))
        y = top
        for box in step.aside:
            draw(box, left + width + _GAP, y)
            level = y + _PADDING + sheet.unit / 2
            arrow(
                (left + width / (1 if level < top + height(step.main) else 2), level),
                (left + width + _GAP, level),
            )
            y += height(box) + _PADDING
    for phase in dict.fromkeys(step.phase for step in steps):
        places = [place for place, step in enumerate(steps) if step.phase == phase]
        top, bottom = tops[places[0]], tops[places[-1] + 1] - _GAP
        axes.add_patch(
            Rectangle((8, top), _BAND, bottom - top, color=page.colours.accent, alpha=0.18, linewidth=0)
        )
        page.write(
            figure, 8 + _BAND / 2, (top + bottom) / 2, phase, "text", rotation=90, ha="center", va="center"
        )
    return figure
