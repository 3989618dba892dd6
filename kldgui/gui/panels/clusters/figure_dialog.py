"""The tree, or k-means' clusters, as a figure for print: its size and form, with a preview."""

from functools import partial
from typing import Any

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QGuiApplication, QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QCheckBox, QDialog, QDoubleSpinBox, QFormLayout, QSizePolicy, QWidget

from kldgui.figures.bars import sizes_figure
from kldgui.figures.sheet import DRAWING, Sheet, file_bytes
from kldgui.figures.tree import tree_figure
from kldgui.gui.file_dialogs import ask_where_to_save
from kldgui.gui.tasks.query import Query
from kldgui.gui.tasks.session import Session
from kldgui.gui.theme import colours
from kldgui.gui.views.figure import KINDS, write_figure
from kldgui.gui.views.veil import Veil
from kldgui.gui.views.widgets import STRETCH, box, button, column, label, row
from kldgui.pipeline.analysis import Analysis
from kldgui.pipeline.collection import categories
from kldgui.pipeline.topics.clusters import clusters
from kldgui.pipeline.topics.describing import sizes_values, tree_values

_TITLE = "Clusters"
_WIDTH, _HEIGHT, _POINTS = 17, 11, 8
_USUAL = Sheet.for_print(_WIDTH, _HEIGHT, _POINTS)
_PRINT_DPI, _PREVIEW_DPI = 300, 144


class FigureDialog(QDialog):
    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Save the figure")
        self._session = session
        self.across = _number(_WIDTH, 8, 60, " cm")
        self.down = _number(_HEIGHT, 4, 60, " cm")
        self.type_size = _number(_POINTS, 5, 16, " pt")
        self.collapsed, self.categories = (
            QCheckBox("Collapse to the clusters"),
            QCheckBox("Show the categories"),
        )
        self.caption = QCheckBox("Add the caption")
        self.preview, self.note = _Preview(), label(role="faint", wrap=True)
        form = QFormLayout()
        for text, number in [("Width", self.across), ("Height", self.down), ("Type", self.type_size)]:
            form.addRow(text, number)
            number.valueChanged.connect(self._ask)
        for check in (self.collapsed, self.categories, self.caption):
            check.setChecked(check is not self.collapsed)
            form.addRow(check)
            check.toggled.connect(self._ask)
        self.save = button("Save…", self._save, "As PNG at 300 dpi, SVG or PDF", "primary")
        self.save.setDefault(True)
        copy = button("Copy", lambda: copy_figure(session, *self._choices()))
        side = box(column(form, self.note, STRETCH))
        side.setFixedWidth(self.fontMetrics().height() * 12)
        buttons = row(STRETCH, copy, button("Close", self.reject), self.save)
        self.setLayout(column(row(side, self.preview), buttons, margin=12))
        self.resize(980, 600)
        self._drawn = Query(session, self, _image, self._show)
        Veil(self._drawn, self.preview)
        self._offered = Query(session, self, _offered, self._offer)
        self._offered.ask()
        self._ask()

    def done(self, result: int) -> None:
        self._drawn.forget()
        self._offered.forget()
        super().done(result)

    def _offer(self, offered: tuple[bool, bool]) -> None:
        for check, is_offered in zip((self.collapsed, self.categories), offered, strict=True):
            check.setVisible(is_offered)

    def _choices(self) -> tuple[Sheet, dict[str, Any]]:
        sheet = Sheet.for_print(self.across.value(), self.down.value(), self.type_size.value())
        dropped = {"legend": self.categories, "caption": self.caption}
        changes: dict[str, Any] = {name: "" for name, check in dropped.items() if not check.isChecked()}
        return sheet, changes | {"collapsed": self.collapsed.isChecked()}

    def _ask(self) -> None:
        self._drawn.ask(*self._choices(), _PREVIEW_DPI)

    def _show(self, image: QImage) -> None:
        self.preview.image, height = image, image.height() / _PREVIEW_DPI * 2.54
        grown = height > self.down.value() + 0.05
        self.note.setText(f"It is {height:.1f} cm high, so that every label has room." * grown)
        self.preview.update()

    def _save(self) -> None:
        session, choices = self._session, self._choices()
        if path := ask_where_to_save(self, "Save the figure", _TITLE, KINDS):
            session.run(
                lambda analysis: write_figure(
                    path, lambda kind: _bytes(analysis, *choices, kind, _PRINT_DPI)
                ),
                lambda _: session.told.emit(f"Saved {path.name}."),
            )
            self.accept()


class _Preview(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.image = QImage()
        self.setAccessibleName("Preview")
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), colours().line)
            if not self.image.isNull():
                room, ratio = self.rect().adjusted(10, 10, -10, -10), self.devicePixelRatioF()
                smooth = Qt.TransformationMode.SmoothTransformation
                image = self.image.scaled(room.size() * ratio, Qt.AspectRatioMode.KeepAspectRatio, smooth)
                page = QRectF(0, 0, image.width() / ratio, image.height() / ratio)
                page.moveCenter(QRectF(room).center())
                painter.drawImage(page.toRect(), image)


def copy_figure(session: Session, sheet: Sheet = _USUAL, changes: dict[str, Any] | None = None) -> None:
    session.run(
        lambda analysis: _image(analysis, sheet, changes or {}, _PRINT_DPI),
        QGuiApplication.clipboard().setImage,
    )


def _number(value: float, least: float, most: float, unit: str) -> QDoubleSpinBox:
    number = QDoubleSpinBox(decimals=1, minimum=least, maximum=most, value=value, suffix=unit)
    number.setKeyboardTracking(False)
    return number


def _bytes(analysis: Analysis, sheet: Sheet, changes: dict[str, Any], kind: str, dpi: int) -> bytes:
    if clusters(analysis).tree:
        draw = partial(tree_figure, **tree_values(analysis) | changes)
    else:
        draw = partial(
            sizes_figure, **{name: changes.get(name, value) for name, value in sizes_values(analysis).items()}
        )
    with DRAWING:
        return file_bytes(draw(sheet=sheet), kind, _TITLE, dpi)


def _offered(analysis: Analysis) -> tuple[bool, bool]:
    """Whether there is a tree to collapse, and whether it has categories to show."""
    has_tree = clusters(analysis).tree is not None
    return has_tree, has_tree and bool(categories(analysis).names)


def _image(analysis: Analysis, sheet: Sheet, changes: dict[str, Any], dpi: int) -> QImage:
    return QImage.fromData(_bytes(analysis, sheet, changes, "png", dpi))
