"""The tree with its tools: the names that zooming brings out, its growth, and its replay."""

from collections.abc import Mapping

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from kldgui.engine.clusters.branching import steps
from kldgui.engine.clusters.tree import Tree
from kldgui.gui.panels.clusters.figure_dialog import FigureDialog, copy_figure
from kldgui.gui.tasks.query import Query
from kldgui.gui.tasks.session import Session
from kldgui.gui.views.tree.dendrogram import Dendrogram
from kldgui.gui.views.tree.replay import Replay
from kldgui.gui.views.tree.strips import Strip
from kldgui.gui.views.widgets import box, button, column, open_dialog, row
from kldgui.presenters.branches import SHOWN_VERDICTS, Overview
from kldgui.presenters.reading import headline
from kldgui.presenters.topics.outline import NodeNames, forest_names, parts_in_view, replay_names
from kldgui.wording import counted, written

_REST = 80
"""Milliseconds for which a zoom rests before its subtopics are named."""


class TreePage(QWidget):
    """`tools` is for the panel to place."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.view = view = Dendrogram()
        view.setObjectName("dendrogram")
        self.replay = Replay("Merges made")
        zooming = [
            button("+", lambda: view.zoom(2), "Zoom in, to the subtopics and then the titles"),
            button("−", lambda: view.zoom(0.5), "Zoom out"),
            button("Fit", view.fit, "Show the whole tree"),
        ]
        self.tools = box(row(self.replay, *zooming))
        self.setLayout(column(view))
        self._steps = [0]
        self._replaying = False
        self._parts = Query(session, self, parts_in_view, self._show_parts)
        self._replayed = Query(session, self, replay_names, self._show_forest)
        self._growing = Query(session, self, forest_names, self._show_forest)
        self._resting = QTimer(self, singleShot=True, interval=_REST)
        self._resting.timeout.connect(self._ask_for_parts)
        view.span_changed.connect(self._resting.start)
        view.save_wanted.connect(lambda: open_dialog(FigureDialog(session, self)))
        view.copy_wanted.connect(lambda: copy_figure(session))
        self.replay.moved.connect(self._show_step)

    @property
    def remark(self) -> str:
        """What the replay has just done; empty outside one."""
        tree, made = self.view.tree, self.view.merges
        if not tree or made is None:
            return ""
        if not made:
            return "Every record starts as a cluster of its own."
        height = written(tree.linkage[made - 1, 2], ".4g")
        if self.view.latest > 1:
            return f"Merges {made - self.view.latest + 1:,} to {made:,}, up to {height}"
        upper, lower = tree.sizes[list(tree.children(tree.leaves + made - 1))]
        joined = (
            "two records"
            if upper == lower == 1
            else f"{counted(upper, 'record')} with {counted(lower, 'record')}"
        )
        return f"Merge {made:,} joins {joined} at {height}"

    def show_overview(self, found: Overview, tree: Tree) -> None:
        view, count = self.view, len(found.clusters.sizes)
        self._growing.forget()
        if tree is not view.tree or not view.count:
            # A tree that is only reshaped stays zoomed.
            span = (
                view.span
                if view.tree and view.count and view.tree.leaves == tree.leaves
                else (0, tree.leaves)
            )
            view.show_tree(tree)
            view.show_span(span[0], span[1] - span[0])
            self._steps = steps(tree)
            self.replay.reset(len(self._steps) - 1)
        names = dict(zip(tree.branches(count).tolist(), found.names.shown, strict=True))
        view.names = {**view.names, **names} if view.cutting else names
        view.given, view.axis, view.caption = found.given_nodes, found.axis, found.caption
        view.title_of = lambda row: headline(found.collection.record(row))
        view.strips = _strips(found)
        view.count = view.count if view.cutting else count
        self._ask_for_parts()

    def show_growth(self, tree: Tree) -> None:
        view = self.view
        names = _carried(view.tree, view.forest_names, tree) if view.tree and not view.count else {}
        view.count, view.strips, view.title_of, view.axis = 0, (), lambda _: "", ""
        self.replay.reset(0)
        view.show_tree(tree)
        view.forest_names = names
        if not self._growing.busy:
            self._growing.ask(tree)

    def _show_step(self, step: int) -> None:
        view = self.view
        view.merges = None if self.replay.at_end else self._steps[step]
        view.latest = self._steps[step] - self._steps[step - 1] if view.merges else 0
        if self._replaying != (view.merges is not None):
            self._replaying = view.merges is not None
            (self._replayed.ask if self._replaying else self._replayed.forget)()
        view.update()

    def _ask_for_parts(self) -> None:
        view = self.view
        if view.tree and view.count and view.span[1] - view.span[0] < view.tree.leaves:
            self._parts.ask(*view.span)
        else:
            self._parts.forget()
            view.subtopics = {}
            view.update()

    def _show_parts(self, found: NodeNames) -> None:
        if found.tree is self.view.tree:
            self.view.subtopics = found.names
            self.view.update()

    def _show_forest(self, found: NodeNames) -> None:
        view = self.view
        if found.tree and view.tree:
            view.forest_names = (
                found.names if found.tree is view.tree else _carried(found.tree, found.names, view.tree)
            )
            view.update()


def _carried(earlier: Tree, names: Mapping[int, str], later: Tree) -> dict[int, str]:
    """The names of the branches that a later stage of a tree's growth has too."""
    same = (node for node in names if node < len(later.sizes) and later.sizes[node] == earlier.sizes[node])
    return {
        node: names[node]
        for node in same
        if later.order[later.first[node]] == earlier.order[earlier.first[node]]
    }


def _strips(found: Overview) -> list[Strip]:
    known, strips = found.categories, []
    if known.names:
        strips.append(Strip("Categories", known.classes, known.names, found.category_tones, 2.6))
    if (found.verdicts >= 0).any():
        strips.append(
            Strip("Decisions", found.verdicts, SHOWN_VERDICTS, ("good", "bad", "warn", "accent"), 1.2)
        )
    return strips
