"""Choose one of any number of categories by typing, or name a new one."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QCompleter, QDialog, QWidget

from kldgui.gui.views.widgets import STRETCH, button, column, label, row


class CategoryDialog(QDialog):
    """It opens on the first name, selected so that typing replaces it."""

    def __init__(self, names: Sequence[str], parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Category")
        self._names = {name.casefold(): name for name in names}
        self.box = QComboBox(
            editable=True, insertPolicy=QComboBox.InsertPolicy.NoInsert, minimumContentsLength=32
        )
        self.box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.box.setAccessibleName("Category")
        self.box.addItems(list(self._names.values()))
        if (completer := self.box.completer()) and (line := self.box.lineEdit()):
            completer.setCompletionMode(QCompleter.CompletionMode.PopupCompletion)
            completer.setFilterMode(Qt.MatchFlag.MatchContains)
            line.selectAll()
            # The open list of completions would keep the first Enter for itself.
            line.returnPressed.connect(self._accept_once)
        confirm = button("File it", self.accept, role="primary")
        confirm.setDefault(True)
        buttons = row(STRETCH, button("Cancel", self.reject), confirm)
        self.setLayout(column(label("Choose a category, or type a new name:"), self.box, buttons, margin=10))

    def _accept_once(self) -> None:
        if (completer := self.box.completer()) and (popup := completer.popup()) and popup.isVisible():
            popup.hide()
            self.accept()

    @property
    def name(self) -> str:
        typed = " ".join(self.box.currentText().split())
        return self._names.get(typed.casefold(), typed)
