"""The Clusters panel: the views of the topics, and under them the selected branch."""

from types import MappingProxyType

import numpy as np
from PySide6.QtCore import QPointF, QSignalBlocker
from PySide6.QtWidgets import QMenu, QSpinBox, QStackedWidget, QTabBar

from kldgui.engine.clusters.kmeans import KMeans
from kldgui.engine.clusters.tree import Tree
from kldgui.engine.numeric.arrays import Bools, Ints
from kldgui.gui.panels.clusters.actions import add_topics_actions, move, shape
from kldgui.gui.panels.clusters.branch_list import RECORDS, WHY_HERE, BranchList
from kldgui.gui.panels.clusters.dragging import NEW_TOPIC, NOWHERE, Carrier
from kldgui.gui.panels.clusters.pages import GroupsPage, OutlinePage, YearsPage
from kldgui.gui.panels.clusters.tree_page import TreePage
from kldgui.gui.panels.panel import Panel
from kldgui.gui.parts.controls import labelled_setting, more_settings
from kldgui.gui.tasks.session import Session
from kldgui.gui.views.veil import Veil
from kldgui.gui.views.widgets import STRETCH, Line, box, button, column, label, menu_button, row, split, tip
from kldgui.pipeline.topics.shaping import parting
from kldgui.presenters.branches import Overview, cluster_marks, overview
from kldgui.presenters.tables import EMPTY
from kldgui.presenters.topics.reasons import reason_marks
from kldgui.wording import counted, written

_SCORES_HELP = (
    "How well the clusters match the categories, from 0 to 1. NMI is the normalised mutual information. "
    "The F-measure should beat that of putting everything in one cluster."
)


class ClustersPanel(Panel):
    title = "Clusters"
    help = "The clusters, as a tree that you can cut and shape"
    main_action = ("Export the figure…", "export_figure")
    shortcuts = MappingProxyType(
        {
            "Up, Down": "The previous or next cluster",
            "Left, Right": "The branch above, or the larger one below",
            "[ and ]": "One cluster fewer or more",
            "+, −, 0, wheel": "Zoom in, out, or to the whole tree",
            "Page Up, Page Down, drag": "Scroll",
            "Double-click": "Zoom to a branch",
            "Drag a name or a record": "Merge it with a topic, or move it there",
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
        self.suggest = button("Suggested", lambda: session.set(clusters=0), "Go back to this number")
        self.topics = menu_button("Topics", lambda menu: add_topics_actions(menu, session))
        self.tree, self.groups = TreePage(session), GroupsPage(session)
        self.outline, self.years = OutlinePage(session), YearsPage(session)
        self.dendrogram, self.replay = self.tree.view, self.tree.replay
        self.remark, self.chain = Line(role="faint"), label(role="faint", wrap=True)
        self.aside = button("", lambda: self._choose_cluster(-1), "List them", "link")
        self.branch = BranchList(session, lambda: self.shown)
        self._is_tree = True
        self._lay_out()
        self._overview = self.watch(overview, self._show)
        self._veil = Veil(self._overview, self._content)
        self._connect()
        self._allow_dragging()
        self._overview.ask()
        self.highlight_with(cluster_marks)

    @property
    def selection(self) -> Ints:
        return self.branch.selection

    def _lay_out(self) -> None:
        self.tabs, self._views = QTabBar(drawBase=False, usesScrollButtons=False), QStackedWidget()
        self.tabs.setAccessibleName("View of the clusters")
        for text in ("Tree", "Outline", "By year"):
            self.tabs.addTab(text)
        for page in (self.tree, self.outline, self.years, self.groups):
            self._views.addWidget(page)
        upper = box(column(self._views, self.chain, row(self.aside, self.remark, self.tree.tools)))
        self.aside.hide()
        self.chain.hide()
        self._halves = split((upper, 5), (self.branch, 2), vertical=True)
        self._content = box(column(self._halves))
        more = more_settings(self.session, ["preset", "measure"], linkage="tree", seed="kmeans")
        cutting = label("Clusters", "faint"), self.count, self.suggest, self.topics
        method = labelled_setting(self.session, "method")
        self.setLayout(column(row(*cutting, STRETCH, self.tabs, STRETCH, method, more), self._content))
        self.setFocusProxy(self.dendrogram)

    def _connect(self) -> None:
        view, bars = self.dendrogram, self.groups.bars
        self.count.valueChanged.connect(self._cut)
        self.tabs.currentChanged.connect(lambda: self._show_view(self._is_tree))
        view.cut_dragged.connect(self._preview_cut)
        view.cut_dropped.connect(self._cut)
        view.node_chosen.connect(lambda node: self.branch.choose(self._of_node(node)))
        view.rename_wanted.connect(self.branch.rename)
        view.menu_opening.connect(self._fill_tree_menu)
        bars.clicked.connect(self._choose_cluster)
        bars.menu_opening.connect(self._fill_group_menu)
        self.outline.chosen.connect(self.branch.choose)
        self.outline.table.menu_opening.connect(self._fill_outline_menu)
        self.years.query.status_changed.connect(self._show_remark)
        self.years.chart.clicked.connect(self._choose_year)
        self.branch.tabs.currentChanged.connect(self._explain)
        self.replay.moved.connect(self._show_remark)
        self.session.published.connect(self._show_growth)
        self.session.selection_changed.connect(self._show_selection)
        self.session.current_changed.connect(self._show_selection)

    def _allow_dragging(self) -> None:
        view, groups, outline = self.dendrogram, self.groups, self.outline
        self.carrier = carrier = Carrier(self, self._views, self._describe_drop)
        carrier.add(view, lambda point: self._of_node(view.handle_at(point)), view.cluster_at)
        carrier.add(groups.bars, lambda point: self._of_cluster(groups.cluster_at(point)), groups.cluster_at)
        carrier.add(
            outline.table.viewport(),
            lambda point: outline.records(outline.item_at(point)),
            outline.cluster_at,
        )
        carrier.add(self.branch.table.viewport(), self.branch.records_at)
        carrier.hovered.connect(view.show_target)
        carrier.dropped.connect(self._drop)

    def _show(self, found: Overview) -> None:
        earlier, self.shown = self.shown, found
        tree, count = found.clusters.tree, len(found.clusters.sizes)
        self._show_view(tree is not None)
        usual = "Kept" if found.is_kept else "Suggested"
        self.suggest.setText(f"{usual}: {found.suggested}" if found.suggested else usual)
        self.suggest.setEnabled(bool(self.session.state.settings.clusters))
        self.count.setEnabled(tree is not None or not found.is_kept)
        if tree:
            self.tree.show_overview(found, tree)
        else:
            self.groups.show_overview(found)
        if not self.dendrogram.cutting:
            self._show_count(count, int(found.clusters.sizes.sum()))
        aside = int(np.count_nonzero(found.clusters.labels < 0))
        self.aside.setText(f"{aside:,} in no topic" if found.is_kept else f"{aside:,} in no cluster")
        why = "fit none of the kept topics" if found.is_kept else "share no words with the rest"
        self.aside.setToolTip(tip(f"List the records that {why}"))
        self.aside.setVisible(aside > 0)
        self.chain.setText(found.chain)
        self.chain.setVisible(bool(found.chain))
        self._show_remark()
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
        reshaped = found.is_kept and earlier.clusters.tree is not found.clusters.tree
        was_topic = reshaped and earlier.clusters.cluster_of(earlier.collection.rows(records)) >= 0
        gone = earlier.is_branch(records) and not found.is_branch(records)
        if (gone or was_topic) and len(heir := found.heir(records)) and not np.array_equal(heir, records):
            self.session.select(heir)

    def _show_view(self, tree: bool) -> None:
        self._is_tree = tree
        self.tabs.setTabText(0, "Tree" if tree else "Sizes")
        self._views.setCurrentIndex(self.tabs.currentIndex() or (0 if tree else self._views.count() - 1))
        self.tree.tools.setVisible(self._views.currentWidget() is self.tree)
        self.offer_export("table" if self._views.currentWidget() is self.outline else "figure")
        self._show_remark()

    def _show_count(self, count: int, most: int) -> None:
        with QSignalBlocker(self.count):
            self.count.setSpecialValueText("")
            self.count.setRange(1, most)
            if count != self.count.value():
                self.count.setValue(count)

    def _show_growth(self, partial: object) -> None:
        if not self._overview.busy or not isinstance(partial, Tree | KMeans):
            return
        self._show_view(isinstance(partial, Tree))
        if isinstance(partial, Tree):
            self.tree.show_growth(partial)
            self.remark.setText(f"{len(partial.linkage):,} of {counted(partial.leaves - 1, 'merge')}")
        else:
            self.groups.show_totals(partial.totals)
        self._veil.lift()

    def _show_remark(self) -> None:
        page, scores = self._views.currentWidget(), self.shown and self.shown.scores
        if page is self.tree and self.tree.remark:
            self.remark.setText(self.tree.remark)
        elif page is self.years:
            self.remark.setText("Click a bar to list its records." * bool(self.years.query.answer))
        elif scores:
            text = f"NMI {written(scores.nmi, '.2f')} · F-measure {scores.f_measure:.2f}"
            text += f" (one cluster {scores.one_cluster:.2f})"
            self.remark.setText(text)
            self.remark.setToolTip(tip(f"{text}\n{_SCORES_HELP}"))
        else:
            hint = "Drag the dashed line to cut, or a name onto another to merge them."
            self.remark.setText(hint if page is self.tree else "Drag a name onto another to merge them.")

    def _show_selection(self) -> None:
        if not (found := self.shown):
            return
        view, bars = self.dendrogram, self.groups.bars
        rows = found.collection.rows(self.session.selection)
        view.current_row = found.collection.row(self.session.current)
        view.selected = view.tree.node_of(rows) if view.tree and view.tree is found.clusters.tree else -1
        bars.show_bars(bars.bars, found.clusters.cluster_of(rows))
        view.update()

    def _explain(self, page: int) -> None:
        """The reasons need more room than a list does."""
        self._halves.setSizes([5000, 2000 if page == RECORDS else 3700])
        self.highlight_with(reason_marks if page == WHY_HERE else cluster_marks)

    def _preview_cut(self, count: int) -> None:
        self._show_count(count, self.count.maximum())
        self.session.preview(clusters=count)

    def _cut(self, count: int) -> None:
        self.session.set(clusters=count)

    def _of_node(self, node: int) -> Ints:
        tree, found = self.dendrogram.tree, self.shown
        current = found and tree is found.clusters.tree and node >= 0
        return found.collection.copies(tree.members(node)) if current and found and tree else EMPTY.items

    def _of_cluster(self, cluster: int) -> Ints:
        found = self.shown
        return (
            found.collection.copies(found.clusters.members(cluster))
            if found and cluster >= 0
            else EMPTY.items
        )

    def _choose_cluster(self, cluster: int) -> None:
        """−1 chooses the records that are in none."""
        if found := self.shown:
            self.branch.choose(found.collection.copies(found.clusters.members(cluster)))

    def _choose_year(self, cluster: int, of_year: Bools) -> None:
        if (found := self.shown) and len(of_year) == len(found.collection):
            self.branch.choose(found.collection.copies(of_year & (found.clusters.labels == cluster)))

    def _describe_drop(self, records: Ints, target: int) -> str:
        if not (found := self.shown) or target >= len(found.names.shown):
            return ""
        rows = found.collection.rows(records)
        whole, these = found.clusters.cluster_of(rows) >= 0, counted(len(rows), "record")
        if target == NOWHERE:
            return f"{these}: drop on a topic"
        if target == NEW_TOPIC:
            return "" if whole else f"Make {these} a new topic"
        if (found.clusters.labels[rows] == target).all():
            return ""
        return f"{'Merge with' if whole else f'Move {these} to'} “{found.names.shown[target]}”"

    def _drop(self, records: Ints, target: int) -> None:
        if target == NEW_TOPIC:
            shape(self.session, parting, records)
        elif self.shown:
            move(self.session, self.shown, records, target)

    def _fill_tree_menu(self, menu: QMenu, point: QPointF) -> None:
        view = self.dendrogram
        if len(records := self._of_node(node := view.node_at(point))):
            menu.addAction("Zoom to this branch", lambda: view.zoom_to(node))
            self._fill_menu(menu, records, view.names.get(node) or view.subtopics.get(node, ""))

    def _fill_group_menu(self, menu: QMenu, point: QPointF) -> None:
        if (cluster := self.groups.cluster_at(point)) >= 0:
            self._fill_menu(menu, self._of_cluster(cluster), self.groups.bars.bars[cluster].label)

    def _fill_outline_menu(self, menu: QMenu, item: int) -> None:
        if len(records := self.outline.records(item)):
            self._fill_menu(menu, records, self.outline.table.listing.columns[1].text(item))

    def _fill_menu(self, menu: QMenu, records: Ints, name: str) -> None:
        self.branch.choose(records)
        self.branch.fill_menu(menu, name)
