"""Finds the texts of labels and controls that do not fit on screen."""

from PySide6.QtWidgets import (
    QAbstractButton,
    QComboBox,
    QLabel,
    QPushButton,
    QStyle,
    QStyleOptionComboBox,
    QTabBar,
    QWidget,
)

from kldgui.gui.views.widgets import Line


def clipped(top):
    return [text for widget in top.findChildren(QWidget) if widget.isVisible() and (text := _cut(widget))]


def _cut(widget):
    advance = widget.fontMetrics().horizontalAdvance
    if isinstance(widget, Line):
        return advance(widget.text()) > widget.contentsRect().width() and widget.text()
    if isinstance(widget, QLabel) and widget.wordWrap():
        return widget.heightForWidth(widget.width()) > widget.height() and widget.text()
    if isinstance(widget, QPushButton) and widget.text().endswith("…") and widget.isCheckable():
        return widget.text()
    if isinstance(widget, QLabel | QAbstractButton):
        # A few pixels come out of the padding.
        return (
            widget.sizeHint().width() > widget.width() + 4 * isinstance(widget, QPushButton) and widget.text()
        )
    if isinstance(widget, QComboBox):
        widget.initStyleOption(option := QStyleOptionComboBox())
        parts = QStyle.ComplexControl.CC_ComboBox, option, QStyle.SubControl.SC_ComboBoxEditField, widget
        return (
            advance(widget.currentText()) > widget.style().subControlRect(*parts).width()
            and widget.currentText()
        )
    if isinstance(widget, QTabBar):
        return widget.sizeHint().width() > widget.width() and " | ".join(
            map(widget.tabText, range(widget.count()))
        )
    return ""
