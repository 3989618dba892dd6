"""The row above a panel: its title and purpose, the toolbar, and the panel's main action."""

from collections.abc import Mapping

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QFrame, QToolButton

from kldgui.gui.icons import SIZE, icon
from kldgui.gui.panels.panel import Panel
from kldgui.gui.theme import colours
from kldgui.gui.views.widgets import Line, button, label, no_mnemonic, row, tip

_GROUPS = (("open", "add", "save", "export"), ("undo", "redo"), ("reader",))
_WORDED = {"open": "Open", "add": "Add", "save": "Save", "export": "Export"}
_ROOM_FOR_WORDS = 150
"""In average characters. A narrower row shows the icons alone."""


class Header(QFrame):
    def __init__(self, commands: Mapping[str, QAction]) -> None:
        super().__init__()
        self.setProperty("role", "header")
        self._commands, self._command = commands, ""
        self.title, self.purpose = label(role="heading", scale=1.3), Line(role="faint")
        self.main = button("", lambda: commands[self._command].trigger(), role="primary")
        self.main.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        # One width for every panel, so that the toolbar stays where it is.
        self.main.setMinimumWidth(self.fontMetrics().horizontalAdvance("Export with keywords…") + 24)
        self.tools = {name: _Tool(name, commands[name]) for group in _GROUPS for name in group}
        layout = row(self.title, spacing=2)
        layout.addSpacing(10)
        layout.addWidget(self.purpose, 1)
        for group in _GROUPS:
            if group is not _GROUPS[0]:
                layout.addWidget(_rule())
            for name in group:
                layout.addWidget(self.tools[name])
        layout.addSpacing(8)
        layout.addWidget(self.main)
        layout.setContentsMargins(12, 0, 10, 0)
        self.setLayout(layout)
        self.setFixedHeight(max(42, self.fontMetrics().height() + 24))

    def show_panel(self, panel: Panel) -> None:
        self.title.setText(panel.title)
        self.purpose.setText(panel.help)
        text, self._command = panel.main_action
        self.main.setText(no_mnemonic(text))
        self.main.setVisible(bool(text))

    def minimumSizeHint(self) -> QSize:
        return QSize(0, self.height())

    def resizeEvent(self, event: QEvent) -> None:
        roomy = self.width() >= _ROOM_FOR_WORDS * self.fontMetrics().averageCharWidth()
        styles = Qt.ToolButtonStyle
        for name in _WORDED:
            self.tools[name].setToolButtonStyle(
                styles.ToolButtonTextBesideIcon if roomy else styles.ToolButtonIconOnly
            )


class _Tool(QToolButton):
    """Follows a command. Its tooltip is plain text, since Undo's quotes the user's words."""

    def __init__(self, name: str, action: QAction) -> None:
        super().__init__()
        self._name, self._action = name, action
        self.setText(f" {_WORDED[name]}" if name in _WORDED else "")
        self.setIconSize(QSize(SIZE, SIZE))
        self.setCheckable(action.isCheckable())
        # A click leaves the keys with the panel.
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.clicked.connect(action.trigger)
        action.changed.connect(self._follow)
        self._follow()
        self._tint()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange:
            self._tint()
        super().changeEvent(event)

    def _tint(self) -> None:
        self.setIcon(icon(self._name, colours().text))

    def _follow(self) -> None:
        action = self._action
        keys = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        self.setAccessibleName(action.iconText())
        self.setToolTip(tip(f"{action.iconText()} ({keys})"))
        self.setEnabled(action.isEnabled())
        self.setChecked(action.isChecked())


def _rule() -> QFrame:
    rule = QFrame()
    rule.setProperty("role", "rule")
    rule.setFixedSize(9, 20)
    return rule
