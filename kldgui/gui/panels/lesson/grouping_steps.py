"""Steps 6 and 7: merging and k-means, one move at a time."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from kldgui.engine.numeric.arrays import Floats
from kldgui.figures.heat_map import Grid
from kldgui.gui.panels.lesson.merge_tree import MergeTree
from kldgui.gui.panels.lesson.step import GAP, Stepped, with_epsilon
from kldgui.gui.panels.lesson.working import Working
from kldgui.gui.tasks.session import Session
from kldgui.gui.views.charts import HeatMap
from kldgui.gui.views.formula import Math, Now, Under
from kldgui.gui.views.widgets import choice
from kldgui.presenters.lesson.grouping import LINKS, Merging, Round, Rounds, kmeans_rounds, merging
from kldgui.presenters.lesson.texts import LETTERS

_OPERATORS = {"single": "min", "complete": "max", "average": "mean"}
_ON_A_LINE = 6


def _nearness(matrix: Floats) -> Floats:
    """Shades that are darkest for the least distance."""
    return np.asarray(1 - matrix / (matrix.max() or 1))


class MergingStep(Stepped):
    short = "Merging"
    title = "The closest two merge"
    sentences = (
        "Every text starts as its own cluster. The closest two merge, and the matrix shrinks. "
        "The link says how far apart two clusters X and Y are: change it, and the tree changes."
    )

    def __init__(self, session: Session) -> None:
        super().__init__(session, merging)
        self.linkage = self.add_setting_choice("Link", "linkage", LINKS)
        self.add_stepper("Merges")
        self.table, self.tree = (
            HeatMap("Distances between the clusters"),
            MergeTree("Tree of the texts"),
        )
        self.add_figures((self.table, 3), (self.tree, 2))

    def choices(self) -> tuple[Any, ...]:
        return (self.linkage.currentData(),)

    def show_answer(self, found: Merging) -> None:
        made = self.place_among(len(found.frames))
        frame, operator = found.frames[made], _OPERATORS[found.linkage]
        worked: list[Math] = [("One cluster is left: ", Now(frame.names[0]))]
        if frame.closest:
            first, second = (Now(frame.names[place]) for place in frame.closest)
            worked = [("Next:  dist(", first, ", ", second, ") = ")]
            if len(frame.between) > 1:
                listed = [(Now(f"{one:z.2f}"), ", ") for one in frame.between]
                listed[-1] = listed[-1][0], ") = "
                worked = [(worked[0], f"{operator}(", *listed[:_ON_A_LINE])]
                worked += [(GAP, *listed[_ON_A_LINE:])] * (len(listed) > _ON_A_LINE)
            worked[-1] = worked[-1], Now(f"{frame.matrix[frame.closest]:z.2f}", "bad")
        self.formula.show_lines(
            ("dist(X, Y) = ", Under(operator, "P in X, Q in Y"), "dist(P, Q)", with_epsilon(found.epsilon)),
            # Always three lines, so that the tree keeps its size.
            *[*worked, " "][:2],
        )
        shades = _nearness(frame.matrix) * (1 - np.eye(len(frame.names)))
        chosen = [frame.closest, frame.closest[::-1]] if frame.closest else []
        self.table.show_grid(Grid(frame.names, frame.names, frame.matrix, shades, "z.2f"), chosen)
        self.tree.show_tree(found.tree, made)


class KMeansStep(Stepped):
    short = "K-means"
    title = "Texts choose centres, and centres follow"
    sentences = (
        "Three centres start on three of the texts. "
        "Each text goes to its nearest centre, then each centre moves to the mean of its texts. "
        "That repeats until nothing moves, and the start decides where it ends. Click a distance."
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
            "Distance", "measure", ["jeffreys", "kl", "jensen-shannon", "max"]
        )
        self.add_stepper("Moves")
        self.table = HeatMap("Distances to the centres")
        self.working = Working("Working of a distance")
        self.add_figures((self.table, 1), (self.working, 1))
        self._cell = 0, 0
        self.table.clicked.connect(self._choose)

    def choices(self) -> tuple[Any, ...]:
        return [seed.currentIndex() for seed in self.seeds], self.measure.currentData()

    def roles(self) -> Mapping[int, str]:
        return {seed.currentIndex(): "" for seed in self.seeds}

    def show_answer(self, found: Rounds) -> None:
        frame = found.frames[self.place_among(len(found.frames))]
        added = [(" + " * bool(place), Now(f"{own:z.2f}")) for place, own in enumerate(frame.own)]
        earlier = " → ".join(f"{total:z.2f}" for total in frame.totals[:-1][-4:])
        self.formula.show_lines(
            (Now(_told(frame, found.settled), "text"), with_epsilon(found.epsilon)),
            ("total = ", *added, " = ", Now(f"{frame.own.sum():z.2f}")),
            (
                "Each centre Q is the mean of its texts’ P.",
                (GAP, f"Totals before: {earlier}") if earlier else "",
            ),
        )
        chosen = [] if frame.labels is None else list(enumerate(frame.labels.tolist()))
        shades = _nearness(frame.matrix)
        grid = Grid(
            found.texts, frame.centres, frame.matrix, shades, "z.2f", "Text", "Distance to the centre of"
        )
        self.table.show_grid(grid, chosen)
        text, centre = min(self._cell[0], len(found.texts) - 1), min(self._cell[1], len(frame.centres) - 1)
        p, q = found.probabilities[text], frame.means[centre]
        columns = {
            f"P = {found.texts[text]}": p,
            f"Q = {frame.centres[centre]}": q,
            "Part": found.parts(frame, text, centre),
        }
        self.working.show_terms(found.words, np.maximum(p, q) > found.epsilon, columns)

    def _choose(self, text: int, centre: int) -> None:
        self._cell = text, centre
        self.redraw()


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
