"""Help: what each panel is for, and every shortcut."""

import html
from collections.abc import Mapping

from PySide6.QtWidgets import QDialog, QTextBrowser, QWidget

from kldgui import __version__
from kldgui.gui.views.widgets import STRETCH, button, column, label, row

_INTRODUCTION = (
    "Open or drop your files, and the topics appear by themselves. Every change is stored as you make it, "
    "and can be undone. Right-click a word to ignore or merge it, and a table or a figure to export it."
)


class HelpDialog(QDialog):
    def __init__(self, parent: QWidget, sections: Mapping[str, Mapping[str, str]]) -> None:
        """`sections` gives, under each heading, what each key does."""
        super().__init__(parent)
        self.setWindowTitle("kldgui help")
        lines = []
        for heading, keys in sections.items():
            lines.append(f"<tr><td colspan=2><br><b>{html.escape(heading)}</b></td></tr>")
            lines += [
                f"<tr><td width=190>{html.escape(key)}</td><td>{html.escape(does)}</td></tr>"
                for key, does in keys.items()
            ]
        self.text = QTextBrowser()
        self.text.setAccessibleName("Help")
        self.text.document().setDocumentMargin(14)
        self.text.setHtml(f"<p>{_INTRODUCTION}</p><table cellpadding=2>{''.join(lines)}</table>")
        about = label(f"kldgui {__version__} · MIT licence", "faint")
        self.setLayout(
            column(self.text, row(about, STRETCH, button("Close", self.accept, role="primary")), margin=10)
        )
        self.resize(660, 600)
