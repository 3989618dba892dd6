"""The sidebar, the header, the folding reader and the style."""

import re

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QApplication, QDialog

from kldgui.gui.icons import drawing
from kldgui.gui.shell.workspace import PANELS
from kldgui.gui.theme import DARK, LIGHT
from kldgui.gui.views.tiles import Tile
from kldgui.project import edits
from kldgui.resources import resource


def test_arrow_keys_pass_over_the_sidebars_headings(example):
    workspace = example.window.workspace
    example.keys(workspace.sidebar.list, Qt.Key.Key_Up)
    assert workspace.panel.title == workspace.header.title.text() == "Vectors"


def test_every_panel_has_its_header_and_fits_a_small_screen(example):
    header = example.window.workspace.header
    for kind in PANELS:
        text, command = example.panel(kind.title).main_action
        assert (header.title.text(), header.purpose.text()) == (kind.title, kind.help)
        assert header.main.isVisible() == bool(text) == (command in example.window.commands)
        least = example.window.minimumSizeHint()
        assert least.width() <= 1366
        assert least.height() <= 700


def test_the_toolbar_undoes_and_names_what(example):
    undo = example.window.workspace.header.tools["undo"]
    example.session.apply(edits.ignore_word("<b>colony"))
    assert "&lt;b&gt;colony" in undo.toolTip()
    assert undo.accessibleName().startswith("Undo: Ignore")
    example.click(undo)
    assert not example.session.state.ignored
    assert example.window.workspace.header.tools["redo"].isEnabled()


def test_the_main_action_follows_the_view(example):
    example.panel("Clusters").tabs.setCurrentIndex(1)
    assert example.window.workspace.header.main.text() == "Export the table…"


def test_a_table_behind_a_notice_is_not_exported(app, tmp_path):
    (tmp_path / "a.csv").write_text("title\nHoney bees dance\nHoney bees sting\nBees dance and sting\n")
    app.open(tmp_path / "a.csv")
    app.panel("Compare")
    app.click(app.window.workspace.header.main)
    assert app.window.statusBar().currentMessage() == "This panel shows no table."


def test_the_export_from_keywords_has_them_in_any_format(example):
    example.panel("Keywords")
    wanted = []

    def respond(dialog):
        example.choose(dialog.format, ".ris")
        wanted.append(dialog.keywords.isChecked())
        dialog.reject()

    example.answer(respond)
    example.click(example.window.workspace.header.main)
    assert wanted == [True]


def test_in_compare_the_reader_waits_for_a_record(example):
    panel = example.panel("Compare")
    panel.tabs.setCurrentIndex(1)
    example.settle()
    assert not example.reader.isVisible()
    example.click_row(panel.categorisers.records, 0)
    assert example.reader.isVisible()


def test_a_reader_that_the_user_folded_stays_folded_in_that_panel(example):
    table, fold = example.panel("Corpus").records.table, example.window.workspace.header.tools["reader"]
    example.click(fold)
    example.session.read(3)
    assert table.isVisible()
    assert not example.reader.isVisible()
    example.panel("Clusters")
    assert example.reader.isVisible()
    assert fold.isChecked()
    example.panel("Corpus")
    assert not example.reader.isVisible()
    example.window.run_command("reader")
    assert example.reader.text.record == example.session.state.record(3)
    assert example.reader.isVisible()
    example.panel("Triage")
    assert not fold.isEnabled()


def test_triage_invites_a_start_until_the_first_decision(example):
    panel = example.panel("Triage")
    example.choose(panel.job, "verdict")
    assert panel.reasons.invitation.isVisible()
    assert example.notices() == []
    example.click(panel.reasons.invitation.findChild(Tile))
    assert panel.findChild(QDialog).windowTitle() == "The review"
    panel.findChild(QDialog).reject()
    example.click(panel.keypad.verdicts["include"])
    example.qtbot.waitUntil(lambda: bool(panel.reasons.parts.bars))
    assert not panel.reasons.invitation.isVisible()


def test_every_icon_is_drawn_in_its_colour_at_the_screens_scale(app):
    names = {*(kind.title.lower() for kind in PANELS), *(path.stem for path in resource("icons").iterdir())}
    for name in names:
        image = drawing(name, QColor("red"), 18, 2).toImage()
        assert image.width() == 36
        assert QColor("red") in (image.pixelColor(x, y) for x in range(36) for y in range(36)), name


def test_the_style_finds_its_images(app):
    paths = re.findall(r'url\("(.+?)"\)', QApplication.instance().styleSheet())
    assert paths
    assert all(resource(path).is_file() for path in paths)


@pytest.mark.parametrize(("used", "least"), [(LIGHT, 2), (DARK, 3)])
def test_grey_curves_and_slider_tracks_stand_out(used, least):
    def luminance(colour):
        linear = [((part + 0.055) / 1.055) ** 2.4 for part in colour.getRgbF()[:3]]
        return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2] + 0.05

    low, high = sorted(map(luminance, (used.of(-1), used.paper)))
    assert high / low >= least
