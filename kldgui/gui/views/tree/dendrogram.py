"""The tree under the mouse and keys: drag the cut, zoom, scroll and choose a branch."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QWheelEvent

from kldgui.gui.theme import Colours, translucent
from kldgui.gui.views.figure import ARROWS
from kldgui.gui.views.tree.figure import TreeFigure
from kldgui.wording import counted

_GRIP = 7
_ZOOM_STEP = 1.5


class Dendrogram(TreeFigure):
    cut_dragged = Signal(int)
    cut_dropped = Signal(int)
    """Both give the number of clusters."""
    node_chosen = Signal(int)
    span_changed = Signal()
    rename_wanted = Signal()
    save_wanted = Signal()
    copy_wanted = Signal()
    """What is saved or copied is the figure for print, which the panel makes."""

    def __init__(self, name: str = "Tree of clusters") -> None:
        super().__init__(name)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.cutting = False
        self._pressed: tuple[QPointF, tuple[float, float]] | None = None
        self._panned = False

    def zoom(self, factor: float, around: float | None = None) -> None:
        """Enlarge around a leaf place: by default the selected branch if it is in view, else the middle."""
        if not self.tree:
            return
        start, end = self.span
        if around is None:
            middle = self.tree.middle[self.selected] if self.selected >= 0 else -1
            around = middle if start <= middle <= end else (start + end) / 2
        length = self._allowed((end - start) / factor)
        self.show_span(around - (around - start) * length / (end - start), length)

    def zoom_to(self, node: int) -> None:
        if self.tree:
            length = self._allowed(self.tree.sizes[node])
            self.show_span(self.tree.first[node] + (self.tree.sizes[node] - length) / 2, length)

    def fit(self) -> None:
        self.zoom(1e-9)

    def show_span(self, start: float, length: float) -> None:
        assert self.tree
        start = float(min(max(start, 0), self.tree.leaves - length))
        self.span = start, start + float(length)
        self.span_changed.emit()
        self.update()

    def node_at(self, point: QPointF) -> int:
        """A name's cluster, a title's leaf, the nearest branch, or else the cluster at this level."""
        if not (tree := self.tree) or not self.count:
            return -1
        frame = self.shape.frame
        place = int(min(max(frame.place(point.y()), 0), tree.leaves - 1))
        node = self.label_at(point)
        if node < 0 and point.x() <= self.area.right():
            node = self.shape.node_at(point.x(), point.y())
        elif node < 0 and self.shows_titles:
            node = tree.leaf_at(place)
        branches = tree.branches(self.count)
        return node if node >= 0 else int(branches[tree.first[branches].searchsorted(place, "right") - 1])

    def cluster_at(self, point: QPointF) -> int:
        """The cluster that holds the `node_at`, or −1."""
        if not (tree := self.tree) or (node := self.node_at(point)) < 0:
            return -1
        place = (
            tree.first[node] if node <= tree.branches(self.count).max() else self.shape.frame.place(point.y())
        )
        return int(tree.first[tree.branches(self.count)].searchsorted(place, "right") - 1)

    def handle_at(self, point: QPointF) -> int:
        """The node that a drag from here carries: a name's, a title's, or the selected one by its lines."""
        if self.merges is not None or (node := self.node_at(point)) < 0 or self._grips(point):
            return -1
        if point.x() > self.area.right():
            return node if self.shows_titles else self.label_at(point)
        on_line = self.shape.node_at(point.x(), point.y()) == self.selected
        return node if on_line or self.label_at(point) >= 0 else -1

    def show_target(self, cluster: int) -> None:
        branches = self.tree.branches(self.count).tolist() if self.tree and self.count else []
        if (target := int(branches[cluster]) if 0 <= cluster < len(branches) else -1) != self.target:
            self.target = target
            self.update()

    def ask_to_save(self) -> None:
        self.save_wanted.emit()

    def copy(self) -> None:
        self.copy_wanted.emit()

    def describe(self, point: QPointF) -> str:
        if not self.tree or (node := self.node_at(point)) < 0:
            return ""
        if self._grips(point):
            return "Drag to cut the tree into more or fewer clusters"
        rows = self.tree.members(node)
        lines = [
            self.title_of(int(rows[0])) if len(rows) == 1 else self.name_of(node) or "A branch",
            counted(len(rows), "record"),
        ]
        for strip in self.strips:
            counts = np.bincount(strip.classes[rows] + 1, minlength=len(strip.names) + 1)[1:]
            lines += [
                f"{counts[n] / len(rows):.0%} {strip.names[n]}" for n in np.argsort(-counts)[:4] if counts[n]
            ]
        return "\n".join(lines)

    def draw(self, painter: QPainter, used: Colours) -> None:
        super().draw(painter, used)
        if self.tree and (share := (self.span[1] - self.span[0]) / self.tree.leaves) < 0.999:
            area = self.area
            top = area.top() + area.height() * self.span[0] / self.tree.leaves
            painter.fillRect(
                QRectF(self.width() - 7, top, 4, max(area.height() * share, 8)), translucent(used.faint, 0.6)
            )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and self.tree:
            self.cutting = self._grips(event.position())
            self._pressed, self._panned = (event.position(), self.span), False

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point = event.position()
        if not self.tree:
            return
        if self.cutting:
            count = self.tree.count_at(self.shape.frame.height(point.x()))
            if count != self.count:
                self.count = count
                self.update()
                self.cut_dragged.emit(count)
        elif self._pressed and (self._panned or abs(point.y() - self._pressed[0].y()) > _GRIP):
            self._panned, (origin, (start, end)) = True, self._pressed
            self.show_span(
                start - (point.y() - origin.y()) / self.shape.frame.pitch, self._allowed(end - start)
            )
        else:
            self.setCursor(Qt.CursorShape.SplitHCursor if self._grips(point) else Qt.CursorShape.ArrowCursor)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        pressed, cutting = self._pressed, self.cutting
        self._pressed, self.cutting = None, False
        if cutting and self.count:
            self.cut_dropped.emit(self.count)
        elif pressed and not self._panned and (node := self.node_at(event.position())) >= 0:
            self.node_chosen.emit(node)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if (node := self.node_at(event.position())) >= 0:
            self.zoom_to(node)

    def wheelEvent(self, event: QWheelEvent) -> None:
        """The wheel zooms. With Shift, or over the titles, it scrolls."""
        if not self.tree:
            return
        notches, point = (event.angleDelta().y() or event.angleDelta().x()) / 120, event.position()
        over_titles = self.shows_titles and point.x() > self.area.right() and not event.modifiers()
        if over_titles or event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self._scroll(-notches / 6)
        else:
            self.zoom(_ZOOM_STEP**notches, self.shape.frame.place(point.y()))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, zooms = event.key(), {"+": _ZOOM_STEP, "=": _ZOOM_STEP, "-": 1 / _ZOOM_STEP, "0": 1e-9}
        if not self.tree or not self.count:
            super().keyPressEvent(event)
        elif event.text() in zooms:
            self.zoom(zooms[event.text()])
        elif event.text() in ("[", "]"):
            self.count = min(max(self.count + (1 if event.text() == "]" else -1), 1), self.tree.leaves)
            self.update()
            self.cut_dropped.emit(self.count)
        elif key in (Qt.Key.Key_PageUp, Qt.Key.Key_PageDown):
            self._scroll(0.9 if key == Qt.Key.Key_PageDown else -0.9)
        elif key == Qt.Key.Key_F2 and self.selected >= 0:
            self.rename_wanted.emit()
        elif key in ARROWS:
            self._walk(*ARROWS[key])
        else:
            super().keyPressEvent(event)

    def _walk(self, right: int, down: int) -> None:
        """Up and down go from cluster to cluster, left to the parent, and right to the larger child."""
        assert self.tree
        tree, node = self.tree, self.selected
        branches = tree.branches(self.count)
        if node < 0:
            node = int(branches[0])
        elif down:
            cluster = tree.first[branches].searchsorted(tree.first[node], "right") - 1
            node = int(branches[min(max(cluster + down, 0), len(branches) - 1)])
        elif right > 0:
            node = max(tree.children(node), key=lambda child: tree.sizes[child], default=node)
        else:
            node = max(int(tree.parents[node]), node)
        start, end = self.span
        if not start <= tree.middle[node] <= end:
            self.show_span(tree.middle[node] - (end - start) / 2, end - start)
        self.node_chosen.emit(node)

    def _scroll(self, pages: float) -> None:
        start, end = self.span
        self.show_span(start + pages * (end - start), end - start)

    def _allowed(self, length: float) -> float:
        assert self.tree
        return float(min(max(length, self.area.height() / (self.unit * 1.3)), self.tree.leaves))

    def _grips(self, point: QPointF) -> bool:
        if not self.count or self.merges is not None:
            return False
        return abs(point.x() - self.cut_x) <= (self.unit * 2.5 if point.y() < self.area.top() else _GRIP)
