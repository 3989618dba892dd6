"""Colours and the widgets' style, light and dark."""

from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QGuiApplication, QPalette
from PySide6.QtWidgets import QApplication

from kldgui.figures import palette as shared

Colours = shared.Palette[QColor]


def _colours(used: shared.Palette[str]) -> Colours:
    colours: dict[str, Any] = {
        name: QColor(value) if isinstance(value, str) else tuple(map(QColor, value))
        for name, value in vars(used).items()
    }
    return shared.Palette(**colours)


LIGHT, DARK = _colours(shared.LIGHT), _colours(shared.DARK)

THEMES = {"system": "Follow the system", "light": "Light", "dark": "Dark"}


def colours() -> Colours:
    """The colours of the theme in use."""
    return DARK if QGuiApplication.palette().window().color().lightness() < 128 else LIGHT


def translucent(colour: QColor, opacity: float) -> QColor:
    return QColor(colour.red(), colour.green(), colour.blue(), round(255 * opacity))


def blend(base: QColor, colour: QColor, share: float) -> QColor:
    pairs = [(base.red(), colour.red()), (base.green(), colour.green()), (base.blue(), colour.blue())]
    red, green, blue = (round(old + (new - old) * share) for old, new in pairs)
    return QColor(red, green, blue)


def apply_theme(name: str) -> None:
    """Restyle the application with one of `THEMES`."""
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    dark = name == "dark" or (name != "light" and app.styleHints().colorScheme() == Qt.ColorScheme.Dark)
    used = DARK if dark else LIGHT
    sheet = _style_sheet(used)
    if app.styleSheet() == sheet:
        return
    if not app.styleSheet():
        app.setStyle("Fusion")
    app.setPalette(_palette(used))
    app.setStyleSheet(sheet)


def _palette(used: Colours) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(used.paper, used.window)
    for roles, colour in [
        ((role.Window, role.AlternateBase), used.window),
        ((role.Base, role.Button, role.ToolTipBase, role.HighlightedText), used.paper),
        ((role.Text, role.WindowText, role.ButtonText, role.ToolTipText), used.text),
        ((role.Highlight, role.Link, role.Accent), used.accent),
        ((role.PlaceholderText,), used.faint),
    ]:
        for one in roles:
            palette.setColor(one, colour)
    for one in (role.Text, role.WindowText, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, one, blend(used.window, used.faint, 0.6))
    return palette


def _style_sheet(used: Colours) -> str:
    window, paper, text, faint, line, accent = (
        colour.name() for colour in (used.window, used.paper, used.text, used.faint, used.line, used.accent)
    )
    chosen, hover = blend(used.paper, used.accent, 0.16).name(), blend(used.paper, used.accent, 0.07).name()
    edge = blend(used.line, used.faint, 0.25).name()
    return f"""
        QLabel[role="faint"] {{ color: {faint}; }}
        QLabel[role="heading"] {{ font-weight: 600; }}
        QFrame[role="card"] {{ background: {paper}; border: 1px solid {line}; border-radius: 6px; }}
        QFrame[role="problem"] {{ background: {blend(used.paper, used.bad, 0.15).name()}; }}
        QFrame[role="news"] {{ background: {chosen}; }}
        QFrame[role="drop"] {{ background: {paper}; border: 2px dashed {line}; border-radius: 12px; }}
        QPushButton {{ background: {paper}; border: 1px solid {line}; border-radius: 5px;
            padding: 4px 10px; }}
        QPushButton:hover {{ background: {hover}; }}
        QPushButton:focus {{ border-color: {accent}; }}
        QPushButton:pressed, QPushButton:checked {{ background: {chosen}; border-color: {accent}; }}
        QPushButton[role="primary"] {{ background: {accent}; color: {paper}; border-color: {accent}; }}
        QPushButton[role="primary"]:focus {{ border-color: {text}; }}
        QPushButton[role="link"] {{ background: none; border-color: transparent; color: {accent};
            text-align: left; padding: 3px 4px; }}
        QPushButton[role="link"]:hover, QPushButton[role="link"]:focus {{ background: {chosen}; }}
        QPushButton:disabled {{ background: {window}; border-color: {line}; color: {faint}; }}
        QLineEdit, QPlainTextEdit {{ background: {paper}; border: 1px solid {edge}; border-radius: 3px; }}
        QLineEdit {{ padding: 2px 3px; }}
        QLineEdit:focus, QPlainTextEdit:focus {{ border-color: {accent}; }}
        QLineEdit:disabled {{ background: {window}; border-color: {line}; }}
        QTableView, QTextBrowser {{ border: 1px solid {line}; background: {paper}; }}
        QHeaderView {{ background: {paper}; }}
        QHeaderView::section {{ background: {paper}; color: {faint}; border: none;
            border-bottom: 1px solid {line}; padding: 4px 6px; }}
        QListWidget#navigation {{ background: {window}; border: none; outline: none; }}
        QListWidget#navigation::item {{ padding: 8px 10px; margin: 1px 6px; border-radius: 5px;
            color: {text}; }}
        QListWidget#navigation::item:hover {{ background: {hover}; }}
        QListWidget#navigation::item:selected {{ background: {accent}; color: {paper}; }}
        QTabWidget::pane {{ border: none; }}
        QTabBar::tab {{ padding: 6px 12px; margin-bottom: 6px; color: {faint};
            border-bottom: 2px solid {line}; }}
        QTabBar::tab:selected {{ color: {text}; border-bottom-color: {accent}; }}
        QScrollBar {{ background: transparent; border: none; }}
        QScrollBar:vertical {{ width: 12px; }}
        QScrollBar:horizontal {{ height: 12px; }}
        QScrollBar::handle {{ background: {edge}; border-radius: 4px;
            margin: 2px; }}
        QScrollBar::handle:vertical {{ min-height: 24px; }}
        QScrollBar::handle:horizontal {{ min-width: 24px; }}
        QScrollBar::handle:hover {{ background: {faint}; }}
        QScrollBar::add-line, QScrollBar::sub-line {{ width: 0; height: 0; }}
        QScrollBar::add-page, QScrollBar::sub-page {{ background: none; }}
        QSplitter::handle {{ background: none; }}
        QStatusBar {{ border-top: 1px solid {line}; }}
        QStatusBar::item {{ border: none; }}
        QProgressBar {{ background: {line}; border: none; border-radius: 3px; max-height: 6px; }}
        QProgressBar::chunk {{ background: {accent}; border-radius: 3px; }}
        QToolTip {{ background: {paper}; color: {text}; border: 1px solid {line}; padding: 4px; }}
    """
