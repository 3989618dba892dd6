"""Small widgets and layouts in the app's manner. Any text given to them is shown as text."""

import html
from collections.abc import Callable, Iterable

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QFont, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QDialog,
    QFrame,
    QHBoxLayout,
    QInputDialog,
    QLabel,
    QLayout,
    QMenu,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QSplitter,
    QVBoxLayout,
    QWidget,
)

from kldgui.gui.file_dialogs import run_dialog

STRETCH = None
Part = QWidget | QLayout | None
_LONGEST = 90


def tip(text: str) -> str:
    """A tooltip that wraps, and that Qt cannot mistake for markup."""
    return f"<qt>{html.escape(text[:600]).replace(chr(10), '<br>')}</qt>" if text else ""


def shortened(text: str) -> str:
    """One line for a control that would grow with its text. A long one loses its middle."""
    line = " ".join(text.split())
    return line if len(line) <= _LONGEST else f"{line[: _LONGEST - 21]}…{line[-20:]}"


def no_mnemonic(text: str) -> str:
    """Shortened text for a button, menu or tab, in which & would mark a shortcut."""
    return shortened(text).replace("&", "&&")


def scaled(font: QFont, factor: float, *, bold: bool = False) -> QFont:
    result = QFont(font)
    result.setPointSizeF(font.pointSizeF() * factor)
    if bold:
        result.setWeight(QFont.Weight.DemiBold)
    return result


def label(text: str = "", role: str = "", *, wrap: bool = False, scale: float = 1) -> QLabel:
    """`role` is faint, heading or nothing."""
    widget = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    widget.setProperty("role", role)
    if wrap:
        # Otherwise its longest word sets the window's least width.
        widget.setMinimumWidth(20)
    if scale != 1:
        widget.setFont(scaled(widget.font(), scale))
    return widget


def centred(text: str, role: str = "", scale: float = 1) -> QLabel:
    widget = label(text, role, scale=scale, wrap=True)
    widget.setAlignment(Qt.AlignmentFlag.AlignCenter)
    return widget


class Line(QLabel):
    """One line of text that ends in … where there is no room, and never widens its window."""

    def __init__(self, text: str = "", role: str = "") -> None:
        super().__init__(text, textFormat=Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    def setText(self, text: str) -> None:
        super().setText(" ".join(text[:400].split()))
        self.setToolTip(tip(text))

    def minimumSizeHint(self) -> QSize:
        return QSize(20, super().minimumSizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            area = self.contentsRect()
            text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, area.width())
            painter.drawText(area, self.alignment(), text)


def button(text: str, on_click: Callable[[], object], help: str = "", role: str = "") -> QPushButton:
    """`role` is primary, link or nothing."""
    widget = QPushButton(no_mnemonic(text), autoDefault=False)
    widget.setProperty("role", role)
    widget.setToolTip(tip(help))
    widget.clicked.connect(lambda: on_click())
    return widget


def choice(name: str, items: Iterable[tuple[object, str]] = (), characters: int = 0) -> QComboBox:
    """A drop-down list of (value, text). Give `characters` where its texts may be long."""
    widget = QComboBox(maxVisibleItems=20)
    widget.setAccessibleName(name)
    if characters:
        widget.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        widget.setMinimumContentsLength(characters)
    set_choices(widget, items)
    return widget


def set_choices(widget: QComboBox, items: Iterable[tuple[object, str]]) -> None:
    """Replace the list without a signal. The chosen value stays chosen if it is still there."""
    wanted = [(value, shortened(text)) for value, text in items]
    if wanted != [(widget.itemData(place), widget.itemText(place)) for place in range(widget.count())]:
        chosen, blocked = widget.currentData(), widget.blockSignals(True)
        widget.clear()
        for value, text in wanted:
            widget.addItem(text, value)
        widget.setCurrentIndex(max(widget.findData(chosen), 0))
        widget.blockSignals(blocked)


def row(*parts: Part, margin: int = 0, spacing: int = 6) -> QBoxLayout:
    return _fill(QHBoxLayout(), parts, margin, spacing)


def column(*parts: Part, margin: int = 0, spacing: int = 6) -> QBoxLayout:
    return _fill(QVBoxLayout(), parts, margin, spacing)


def _fill(layout: QBoxLayout, parts: Iterable[Part], margin: int, spacing: int) -> QBoxLayout:
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(spacing)
    for part in parts:
        if part is STRETCH:
            layout.addStretch()
        elif isinstance(part, QLayout):
            layout.addLayout(part)
        else:
            layout.addWidget(part)
    return layout


def box(layout: QLayout, role: str = "") -> QFrame:
    """A widget around a layout. `role` is card or nothing."""
    frame = QFrame()
    frame.setProperty("role", role)
    frame.setLayout(layout)
    return frame


def split(*parts: tuple[QWidget, int], vertical: bool = False) -> QSplitter:
    """Widgets with their shares of the room."""
    splitter = QSplitter(Qt.Orientation.Vertical if vertical else Qt.Orientation.Horizontal)
    splitter.setChildrenCollapsible(False)
    splitter.setHandleWidth(8)
    splitter.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
    for place, (widget, share) in enumerate(parts):
        splitter.addWidget(widget)
        splitter.setStretchFactor(place, share)
    splitter.setSizes([share * 1000 for _, share in parts])
    return splitter


def scrolling(widget: QWidget) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setFrameShape(QFrame.Shape.NoFrame)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setWidget(widget)
    return area


def menu_button(text: str, fill: Callable[[QMenu], None]) -> QPushButton:
    """A button whose menu is filled anew each time that it opens."""
    widget = QPushButton(text)
    menu = QMenu(widget)
    widget.setMenu(menu)
    menu.aboutToShow.connect(menu.clear)
    menu.aboutToShow.connect(lambda: fill(menu))
    return widget


def popup_menu(parent: QWidget) -> QMenu:
    menu = QMenu(parent)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return menu


def open_dialog(dialog: QDialog) -> None:
    """Show a dialog over its window without waiting for it, and delete it once it closes."""
    dialog.finished.connect(dialog.deleteLater)
    dialog.open()


def ask_for_text(parent: QWidget | None, title: str, question: str, text: str = "") -> str | None:
    """A line of text, or None if the user backs out."""
    dialog = QInputDialog(parent)
    dialog.setWindowTitle(title)
    dialog.setLabelText(tip(no_mnemonic(question)))
    dialog.setTextValue(text)
    dialog.resize(420, dialog.height())
    return " ".join(dialog.textValue().split()) if run_dialog(dialog) else None
