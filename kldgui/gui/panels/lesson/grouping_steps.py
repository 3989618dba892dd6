"""Steps 5 and 6: merging and k-means, one move at a time."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from PySide6.QtCore import Qt

from kldgui.engine.numeric.arrays import Floats
from kldgui.figures.heat_map import Grid
from kldgui.figures.plot import Axis, Series
from kldgui.gui.panels.lesson.step import Step
from kldgui.gui.tasks.session import Session
from kldgui.gui.views.charts import HeatMap, Plot
from kldgui.gui.views.formula import Math, Now, Over, Under, number
from kldgui.gui.views.tree.figure import TreeFigure
from kldgui.gui.views.widgets import button, choice
from kldgui.presenters.lesson.grouping import LINKS, Merging, Round, Rounds, kmeans_rounds, merging
from kldgui.presenters.lesson.texts import LETTERS

_OPERATORS = {"single": "min", "complete": "max", "average": "mean"}
_MOST_LISTED = 4


class _Stepped(Step):
    """A step whose answer is a sequence of frames."""

    def add_stepper(self, name: str) -> None:
        self.frame = self.add_slider(name, 0, self.redraw)
        self.back = button("Back", lambda: self.nudge(-1), "One move back (↓)")
        self.forward = button("Next", lambda: self.nudge(1), "One move on (↑)", "primary")
        for stepper in (self.back, self.forward):
            # Disabled at the end, it would hand the keyboard to a text, and the next key would edit that.
            stepper.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            self.controls.addWidget(stepper)

    def place_among(self, frames: int) -> int:
        self.frame.setMaximum(frames - 1)
        self.back.setEnabled(self.frame.value() > 0)
        self.forward.setEnabled(self.frame.value() < frames - 1)
        return self.frame.value()


def _nearness(matrix: Floats) -> Floats:
    """Shades that are darkest for the least distance."""
    return np.asarray(1 - matrix / (matrix.max() or 1))


class MergingStep(_Stepped):
    short = "Merging"
    title = "The closest two merge"
    sentences = (
        "Every text starts as its own cluster. The closest two merge, and the matrix shrinks. "
        "The link says how far apart two clusters are: change it, and the tree changes."
    )

    def __init__(self, session: Session) -> None:
        super().__init__(session, merging)
        self.linkage = self.add_setting_choice("Link", "linkage", LINKS)
        self.add_stepper("Merges")
        self.table, self.tree = (
            HeatMap("Distances between the clusters"),
            TreeFigure("Tree of the texts", 0.62),
        )
        self.tree.title_of = lambda row: f"{LETTERS[row]} · {self.lesson.texts[row].category}".strip(" ·")
        self.add_figures((self.table, 3), (self.tree, 2))

    def choices(self) -> tuple[Any, ...]:
        return (self.linkage.currentData(),)

    def show_answer(self, found: Merging) -> None:
        made = self.place_among(len(found.frames))
        frame, operator = found.frames[made], _OPERATORS[found.linkage]
        worked: Math = ("One cluster is left: ", Now(frame.names[0]))
        if frame.closest:
            first, second = (Now(frame.names[place]) for place in frame.closest)
            listed = ", ".join(map(number, frame.between[:_MOST_LISTED])) + ", …" * (
                len(frame.between) > _MOST_LISTED
            )
            worked = (
                "Next:  D(",
                first,
                ", ",
                second,
                f") = {operator}(",
                Now(listed),
                ") = ",
                Now(frame.matrix[frame.closest], "bad"),
            )
        self.formula.show_lines(("D(X, Y) = ", Under(operator, "x ∈ X, y ∈ Y"), "D(x, y)          ", worked))
        shades = _nearness(frame.matrix) * (1 - np.eye(len(frame.names)))
        chosen = [frame.closest, frame.closest[::-1]] if frame.closest else []
        self.table.show_grid(Grid(frame.names, frame.names, frame.matrix, shades, ".2f"), chosen)
        self.tree.show_tree(found.tree)
        self.tree.merges = made


class KMeansStep(_Stepped):
    short = "K-means"
    title = "Texts choose centres, and centres follow"
    sentences = (
        "Three centres start on three of the texts. "
        "Each text goes to its nearest centre, then each centre moves to the mean of its texts. "
        "That repeats until nothing moves, and the start decides where it ends."
    )

    def __init__(self, session: Session) -> None:
        super().__init__(session, kmeans_rounds)
        self.seeds = [self.add_text_choice("Start on", "F")]
        for name, letter in [("Second centre", "G"), ("Third centre", "H")]:
            self.seeds.append(choice(name, enumerate(LETTERS)))
            self.seeds[-1].setCurrentIndex(LETTERS.index(letter))
            self.seeds[-1].currentIndexChanged.connect(self.ask)
            self.controls.insertWidget(len(self.seeds) - 1, self.seeds[-1])
        self.measure = self.add_setting_choice(
            "Distance", "measure", ["jeffreys", "kl", "jensen-shannon", "max", "cosine"]
        )
        self.add_stepper("Moves")
        self.table = HeatMap("Distances to the centres")
        self.plot = Plot("Total distance", Axis("Move"), Axis("Total distance", least=0))
        self.add_figures((self.table, 1), (self.plot, 1))

    def choices(self) -> tuple[Any, ...]:
        return [seed.currentIndex() for seed in self.seeds], self.measure.currentData()

    def roles(self) -> Mapping[int, str]:
        return {seed.currentIndex(): "" for seed in self.seeds}

    def show_answer(self, found: Rounds) -> None:
        frame = found.frames[self.place_among(len(found.frames))]
        added = [(" + " * bool(place), Now(f"{own:.1f}")) for place, own in enumerate(frame.own)]
        self.formula.show_lines(
            (
                "c = ",
                Over("1", "n"),
                Under("∑", "d ∈ c"),
                "d          ",
                Now(_told(frame, found.settled), "text"),
            ),
            ("total = ", Under("∑", "d"), "D(d ‖ its c) = ", *added, " = ", Now(frame.own.sum())),
        )
        chosen = [] if frame.labels is None else list(enumerate(frame.labels.tolist()))
        grid = Grid(
            found.texts,
            frame.centres,
            frame.matrix,
            _nearness(frame.matrix),
            ".2f",
            "",
            "Centre: the mean of",
        )
        self.table.show_grid(grid, chosen)
        totals = found.frames[-1].totals
        moves = np.arange(1.0, len(totals) + 1)
        self.plot.show_series(
            [Series(moves[: len(frame.totals)], frame.totals, points=True)],
            axes=(
                Axis("Move", least=0, most=len(totals) + 0.2, whole=True),
                Axis("Total distance", least=0, most=1.08 * totals.max() or 1),
            ),
        )


def _told(frame: Round, settled: bool) -> str:
    if frame.labels is None:
        return "The centres start on texts."
    if frame.moved is None:
        return "Each centre moves to its texts’ mean."
    if len(frame.totals) == 1:
        return "Each text goes to its nearest centre."
    if frame.moved:
        return f"Moved to a nearer centre: {', '.join(frame.moved)}."
    return "Nothing moves: done." if settled else "Another round would raise the total: done."
