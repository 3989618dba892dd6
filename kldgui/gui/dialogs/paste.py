"""Paste or type a text."""

from PySide6.QtWidgets import QDialog, QLineEdit, QPlainTextEdit, QWidget

from kldgui.gui.views.widgets import STRETCH, button, column, row


class PasteDialog(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Paste a text")
        self.heading = QLineEdit(placeholderText="Title (optional)")
        self.heading.setAccessibleName("Title")
        self.text = QPlainTextEdit(placeholderText="Paste or type the text. It becomes one more record.")
        self.text.setAccessibleName("Text")
        self.text.setTabChangesFocus(True)
        buttons = row(STRETCH, button("Cancel", self.reject), button("Add", self.accept, role="primary"))
        self.setLayout(column(self.heading, self.text, buttons, margin=10))
        self.resize(560, 360)
        self.text.setFocus()
