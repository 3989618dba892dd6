"""Colours and the widgets' style, light and dark."""

from string import Template
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QGuiApplication, QPalette
from PySide6.QtWidgets import QApplication

from kldgui.figures import palette as shared
from kldgui.resources import resource

Colours = shared.Palette[QColor]


def _colours(used: shared.Palette[str]) -> Colours:
    colours: dict[str, Any] = {
        name: QColor(value) if isinstance(value, str) else tuple(map(QColor, value))
        for name, value in vars(used).items()
    }
    return shared.Palette(**colours)


LIGHT, DARK = _colours(shared.LIGHT), _colours(shared.DARK)

SIDEBAR_TEXT = QColor("#c9d3e3")
"""The sidebar is dark in both themes."""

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
    shades = {name: colour for name, colour in vars(used).items() if isinstance(colour, QColor)} | {
        "chosen": blend(used.paper, used.accent, 0.16),
        "hover": blend(used.paper, used.accent, 0.07),
        "pressed": blend(used.accent, used.text, 0.2),
        "edge": blend(used.line, used.faint, 0.25),
        "disabled": blend(used.window, used.faint, 0.6),
        **{f"{tone}_tint": blend(used.paper, used.of(tone), 0.14) for tone in ("good", "warn", "bad")},
        "tick_box": LIGHT.accent if used is LIGHT else blend(LIGHT.accent, used.accent, 0.4),
        "sidebar": QColor("#1b2a44" if used is LIGHT else "#12151b"),
        "sidebar_text": SIDEBAR_TEXT,
        "sidebar_chosen": LIGHT.accent,
    }
    sheet = Template(resource("templates/window.qss").read_text("utf-8"))
    icons = resource("icons").as_posix().replace('"', r"\"")
    return sheet.substitute({name: colour.name() for name, colour in shades.items()}, icons=icons)
