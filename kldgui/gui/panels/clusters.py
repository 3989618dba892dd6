"""The Clusters panel: the tree or k-means' groups, and the records of the selected branch."""

from types import MappingProxyType

import numpy as np
from PySide6.QtCore import QPointF, QSignalBlocker, Qt
from PySide6.QtWidgets import QMenu, QSpinBox, QStackedWidget

from kldgui.engine.clusters.kmeans import KMeans
from kldgui.engine.clusters.tree import Tree
from kldgui.engine.numeric.arrays import Floats, Ints
from kldgui.figures.plot import Axis, Series
from kldgui.gui.panels.branch_list import BranchList
from kldgui.gui.panels.panel import Panel
from kldgui.gui.parts.controls import labelled_setting, more_settings
from kldgui.gui.tasks.session import Session
from kldgui.gui.views.bars import Bar, Bars
from kldgui.gui.views.charts import Plot
from kldgui.gui.views.dendrogram import Dendrogram
from kldgui.gui.views.replay import Replay
from kldgui.gui.views.tree_figure import Strip
from kldgui.gui.views.veil import Veil
from kldgui.gui.views.widgets import (
    STRETCH,
    Line,
    box,
    button,
    column,
    counted,
    label,
    row,
    scrolling,
    split,
    tip,
)
from kldgui.presenters.branches import SHOWN_VERDICTS, Overview, cluster_marks, overview
from kldgui.presenters.reading import headline

_MOST_BARS = 200


class ClustersPanel(Panel):
    title = "Clusters"
    help = "The topics, as a tree that you can cut"
    shortcuts = MappingProxyType(
        {
            "Up, Down": "The previous or next cluster",
            "Left, Right": "The branch above, or the larger one below",
            "[ and ]": "One cluster fewer or more",
            "+, −, 0, wheel": "Zoom in, out, or to the whole tree",
            "Page Up, Page Down, drag": "Scroll",
            "Double-click": "Zoom to a branch",
            "F2": "Rename the selected branch",
        }
    )

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.shown: Overview | None = None
        self.count = QSpinBox(maximum=9999)
        self.count.setSpecialValueText("…")
        self.count.setKeyboardTracking(False)
        self.count.setAccessibleName("Number of clusters")
        self.suggest = button("Suggested", lambda: session.set(clusters=0), "Go back to the suggested number")
        self.dendrogram = Dendrogram()
        self.dendrogram.setObjectName("dendrogram")
        self.replay, self.remark = Replay("Merges made"), Line(role="faint")
        self.groups = Bars("Clusters by k-means", 0.6)
        self.groups.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.totals = Plot("K-means converging", Axis("Step", whole=True), Axis("Total distance"))
        self.branch = BranchList(session)
        self._lay_out()
        self._overview = self.watch(overview, self._show)
        self._veil = Veil(self._overview, self._content)
        self.count.valueChanged.connect(self._cut)
        self.dendrogram.cut_dragged.connect(self._preview_cut)
        self.dendrogram.cut_dropped.connect(self._cut)
        self.dendrogram.node_chosen.connect(self._choose_node)
        self.dendrogram.rename_wanted.connect(self.branch.rename)
        self.dendrogram.menu_opening.connect(self._fill_tree_menu)
        self.groups.clicked.connect(self._choose_cluster)
        self.groups.menu_opening.connect(self._fill_group_menu)
        self.replay.moved.connect(self._show_merges)
        session.published.connect(self._show_growth)
        session.selection_changed.connect(self._show_selection)
        session.current_changed.connect(self._show_selection)
        self._overview.ask()
        self.highlight_with(cluster_marks)

    @property
    def selection(self) -> Ints:
        return self.branch.selection

    def _lay_out(self) -> None:
        tree = self.dendrogram
        zooming = [
            button("+", lambda: tree.zoom(2), "Zoom in, down to the titles"),
            button("−", lambda: tree.zoom(0.5), "Zoom out"),
            button("Fit", tree.fit, "Show the whole tree"),
        ]
        self._tree_tools = box(row(self.replay, *zooming))
        self._views = QStackedWidget()
        self._views.addWidget(tree)
        self._views.addWidget(split((scrolling(self.groups), 2), (self.totals, 1)))
        upper = box(column(self._views, row(self.remark, self._tree_tools)))
        self._content = box(column(split((upper, 5), (self.branch, 2), vertical=True)))
        more = more_settings(self.session, ["preset", "measure", "linkage", "seed"])
        method = labelled_setting(self.session, "method")
        self.setLayout(
            column(
                row(label("Clusters", "faint"), self.count, self.suggest, STRETCH, method, more),
                self._content,
            )
        )
        self.setFocusProxy(tree)

    def _show(self, found: Overview) -> None:
        earlier, self.shown = self.shown, found
        tree, count, view = found.clusters.tree, len(found.clusters.sizes), self.dendrogram
        self._show_view(tree is not None)
        self.suggest.setText(f"Suggested: {found.suggested}" if found.suggested else "Suggested")
        self.suggest.setEnabled(bool(self.session.state.settings.clusters))
        if tree:
            if tree is not view.tree or not view.count:
                view.show_tree(tree)
                self.replay.reset(len(tree.linkage))
            view.names = {
                **view.names,
                **dict(zip(tree.branches(count).tolist(), found.names.shown, strict=True)),
            }
            view.title_of = lambda row: headline(found.collection.record(row))
            view.strips = _strips(found)
            view.count = view.count if view.cutting else count
        elif found.clusters.totals is not None:
            sizes, names = found.clusters.sizes[:_MOST_BARS].tolist(), found.names.shown
            self.groups.show_bars([Bar(names[n], size, f"{size:,}", n) for n, size in enumerate(sizes)])
            self._show_totals(found.clusters.totals)
        if not view.cutting:
            self._show_count(count, int(found.clusters.sizes.sum()))
        self._show_merges()
        if earlier:
            self._carry_selection(earlier, found)
        self._show_selection()
        if not earlier and not len(self.session.selection):
            # The reader keeps its record, as when a project is opened again.
            if len(beside := found.heir(np.array([self.session.current] * (self.session.current >= 0), int))):
                self.session.select(beside)
            else:
                self._choose_cluster(int(found.clusters.sizes.argmax()))

    def _carry_selection(self, earlier: Overview, found: Overview) -> None:
        """A selected branch that is gone gives way to the cluster that holds most of its records."""
        records = self.session.selection
        if earlier.is_branch(records) and not found.is_branch(records) and len(heir := found.heir(records)):
            self.session.select(heir)

    def _show_view(self, tree: bool) -> None:
        self._views.setCurrentIndex(0 if tree else 1)
        self._tree_tools.setVisible(tree)

    def _show_count(self, count: int, most: int) -> None:
        with QSignalBlocker(self.count):
            self.count.setSpecialValueText("")
            self.count.setRange(1, most)
            if count != self.count.value():
                self.count.setValue(count)

    def _show_totals(self, totals: Floats) -> None:
        self.totals.show_series([Series(np.arange(len(totals), dtype=float), totals, points=True)])

    def _show_growth(self, partial: object) -> None:
        if not self._overview.busy:
            return
        if isinstance(partial, Tree):
            view = self.dendrogram
            view.count, view.strips, view.title_of = 0, (), lambda _: ""
            view.show_tree(partial)
            self.replay.reset(0)
            self.remark.setText(f"{len(partial.linkage):,} of {partial.leaves - 1:,} merges")
        elif isinstance(partial, KMeans):
            self._show_totals(partial.totals)
        else:
            return
        self._show_view(isinstance(partial, Tree))
        self._veil.lift()

    def _show_merges(self) -> None:
        view, made = self.dendrogram, self.replay.slider.value()
        view.merges = None if self.replay.at_end or not self.shown or not self.shown.clusters.tree else made
        view.update()
        if view.tree and view.merges:
            height, sizes = (
                view.tree.linkage[made - 1, 2],
                view.tree.sizes[list(view.tree.children(view.tree.leaves + made - 1))],
            )
            self.remark.setText(
                f"Merge {made:,} joins {sizes[0]:,} and {counted(sizes[1], 'record')} at {height:.4g}"
            )
        elif self.shown:
            self.remark.setText(_remark(self.shown))
            self.remark.setToolTip(
                tip(f"{self.remark.text()}\n{_SCORES_HELP if self.shown.scores else ''}".strip())
            )

    def _show_selection(self) -> None:
        if not (found := self.shown):
            return
        view = self.dendrogram
        rows = found.collection.rows(self.session.selection)
        view.current_row = found.collection.row(self.session.current)
        view.selected = view.tree.node_of(rows) if view.tree and view.tree is found.clusters.tree else -1
        self.groups.show_bars(self.groups.bars, found.clusters.cluster_of(rows))
        view.update()

    def _preview_cut(self, count: int) -> None:
        self._show_count(count, self.count.maximum())
        self.session.preview(clusters=count)

    def _cut(self, count: int) -> None:
        self.session.set(clusters=count)

    def _choose_node(self, node: int) -> None:
        if self.dendrogram.tree:
            self._choose(self.dendrogram.tree.members(node))

    def _choose_cluster(self, cluster: int) -> None:
        if self.shown and cluster >= 0:
            self._choose(self.shown.clusters.members(cluster))

    def _choose(self, rows: Ints) -> None:
        if self.shown:
            self.branch.choose(self.shown.collection.copies(rows))

    def _fill_tree_menu(self, menu: QMenu, point: QPointF) -> None:
        view = self.dendrogram
        if (node := view.node_at(point)) >= 0:
            self._choose_node(node)
            menu.addAction("Zoom to this branch", lambda: view.zoom_to(node))
            self.branch.fill_menu(menu, view.names.get(node, ""))

    def _fill_group_menu(self, menu: QMenu, point: QPointF) -> None:
        if (cluster := self.groups.bar_at(point)) >= 0:
            self._choose_cluster(cluster)
            self.branch.fill_menu(menu, self.groups.bars[cluster].label)


_SCORES_HELP = (
    "How well the clusters match the categories, from 0 to 1. NMI is the normalised mutual information. "
    "The F-measure should beat that of putting everything in one cluster."
)


def _strips(found: Overview) -> list[Strip]:
    known, strips = found.categories, []
    if known.names:
        strips.append(Strip("Categories", known.classes, known.names, found.category_tones, 2.6))
    if (found.verdicts >= 0).any():
        strips.append(
            Strip("Decisions", found.verdicts, SHOWN_VERDICTS, ("good", "bad", "warn", "accent"), 1.2)
        )
    return strips


def _remark(found: Overview) -> str:
    aside, parts = len(found.collection) - int(found.clusters.sizes.sum()), []
    if scores := found.scores:
        parts.append(
            f"NMI {scores.nmi:.2f} · F-measure {scores.f_measure:.2f} (one cluster {scores.one_cluster:.2f})"
        )
    if aside:
        parts.append(f"{counted(aside, 'record')} set aside: no words shared with the rest")
    return " · ".join(parts) or "Drag the dashed line to cut. Scroll to zoom."
