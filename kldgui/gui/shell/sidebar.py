"""The list of panels down the left of the window, in groups."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QColor, QIcon, QKeySequence
from PySide6.QtWidgets import QFrame, QLabel, QListWidget, QListWidgetItem

from kldgui.gui.icons import SIZE, icon
from kldgui.gui.panels.panel import Panel
from kldgui.gui.theme import SIDEBAR_TEXT
from kldgui.gui.views.widgets import STRETCH, column, label, row, scaled
from kldgui.resources import resource


class Sidebar(QFrame):
    chosen = Signal(str)

    def __init__(self, groups: Mapping[str, Sequence[type[Panel]]]) -> None:
        super().__init__()
        self.setObjectName("sidebar")
        self.list = QListWidget()
        self.list.setAccessibleName("Panels")
        self.list.setIconSize(QSize(SIZE, SIZE))
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._items: dict[str, QListWidgetItem] = {}
        for name, kinds in groups.items():
            self._add_heading(name)
            for kind in kinds:
                self._add_panel(kind)
        brand = row(logo(22), label("kldgui", "heading", scale=1.15), STRETCH, spacing=8)
        brand.setContentsMargins(14, 10, 0, 0)
        self.setLayout(column(brand, self.list, spacing=2))
        self.setFixedWidth(max(map(self.fontMetrics().horizontalAdvance, self._items)) + SIZE + 50)
        self.list.currentTextChanged.connect(self.chosen)

    @property
    def current(self) -> str:
        return self.list.currentItem().text()

    def choose(self, title: str) -> None:
        self.list.setCurrentItem(self._items[title])

    def _add_heading(self, name: str) -> None:
        item = QListWidgetItem(name.upper(), self.list)
        item.setFlags(Qt.ItemFlag.NoItemFlags)
        item.setFont(scaled(self.font(), 0.78, bold=True))
        item.setTextAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignBottom)
        item.setSizeHint(QSize(0, self.fontMetrics().height() + 20))

    def _add_panel(self, kind: type[Panel]) -> None:
        drawn = icon(kind.title.lower(), SIDEBAR_TEXT, QColor("white"))
        item = self._items[kind.title] = QListWidgetItem(drawn, kind.title, self.list)
        keys = QKeySequence(f"Ctrl+{len(self._items)}").toString(QKeySequence.SequenceFormat.NativeText)
        item.setToolTip(f"{kind.help} ({keys})")
        item.setSizeHint(QSize(0, self.fontMetrics().height() + 19))


def logo(size: int) -> QLabel:
    widget = QLabel()
    widget.setPixmap(QIcon(str(resource("icons/icon.svg"))).pixmap(QSize(size, size)))
    return widget
