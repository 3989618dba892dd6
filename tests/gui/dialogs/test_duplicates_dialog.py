"""Reviewing, parting and joining duplicates in the window."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu

from kldgui.errors import KldError
from kldgui.gui.dialogs.duplicates import DuplicatesDialog
from kldgui.project.deciding import decide
from tests.formats.samples import PAPERS, TEXTS
from tests.gui.dialogs.test_import_dialogs import dialog_of, shown, written

DOUBTFUL = """title,authors,journal
Barn owls hunt voles at night,"Quill, A",Owl Notes
Barn owls hunt voles at night,"Quill, A",Vole Letters
Eels cross wet meadows in autumn,"Darrow, B",Eel Notes
Eels cross wet meadows in autumn,"Darrow, B",Meadow Letters
Aale wandern im Herbst,,
"""


def counts(dialog):
    return [int(dialog.tabs.tabText(kind).partition("(")[2][:-1]) for kind in range(3)]


def test_duplicates_are_compared_separated_and_joined(app, tmp_path):
    app.open(*written(tmp_path, a_ris=TEXTS["ris"], b_csv=TEXTS["csv"].replace("left early", "left soon")))
    dialog = dialog_of(app, "duplicates")
    assert counts(dialog) == [0, 3, 0] and shown(dialog.table)[0][2].startswith("Same title")
    app.click_row(dialog.table, [row[0] for row in shown(dialog.table)].index(PAPERS[0].title))
    assert dialog.reason.text().startswith("Same DOI")
    assert dialog.first.facts.text().startswith("a.ris") and dialog.second.facts.text().startswith("b.csv")
    panes = dialog.first.text, dialog.second.text
    marked = [[mark.cursor.selectedText() for mark in pane.extraSelections()] for pane in panes]
    assert marked == [["early"], ["soon"]]

    app.keys(dialog.table, "k")
    assert list(app.session.state.preferred) == [3]
    app.window.run_command("undo")
    app.settle()
    app.click_row(dialog.table, [row[0] for row in shown(dialog.table)].index(PAPERS[0].title))
    app.click(dialog.separate)
    assert list(app.session.state.separated) == [3] and counts(dialog) == [0, 2, 1]
    dialog.tabs.setCurrentIndex(2)
    app.keys(dialog.table, "j")
    assert not (app.session.state.separated or app.session.state.joined or dialog.join.isEnabled())
    dialog.tabs.setCurrentIndex(1)
    dialog.table.selectAll()
    app.keys(dialog.table, "s")
    assert counts(dialog) == [0, 0, 3] and not dialog.first.isVisible()


def test_possible_duplicates_are_announced_and_ruled_on_one_after_another(app, tmp_path):
    app.open(*written(tmp_path, a_csv=DOUBTFUL))
    assert "2 possible duplicates" in app.banner()
    app.click(app.window.banner.offer)
    dialog = dialog_of(app)
    assert dialog.reason.text() == "Same title and authors, but another journal."
    app.keys(dialog.table, "j")
    assert dialog.first.text.record.title.startswith("Eels")
    app.keys(dialog.table, "s")
    assert counts(dialog) == [0, 1, 1]
    dialog.tabs.setCurrentIndex(2)
    app.keys(dialog.table, "j")
    assert counts(dialog) == [0, 2, 0] and not app.session.state.distinct


def test_any_two_records_are_joined_from_the_dialog_or_a_list(app, tmp_path):
    app.open(*written(tmp_path, a_csv=DOUBTFUL))
    app.session.apply(decide(app.session.state, [4], verdict="include"))
    dialog = dialog_of(app, "duplicates")
    app.click(dialog.join_any)
    for row in (4, 2):
        choice = dialog_of(app)
        app.click_row(choice.records.table, row)
        choice.accept()
    assert dialog_of(app) is dialog and counts(dialog) == [2, 1, 0]
    dialog.accept()
    app.window.run_command("undo")

    app.window.run_command("Corpus")
    app.settle()
    table, menu = app.window.workspace.panel.records.table, QMenu(app.window)
    table.selectAll()
    table.menu_opening.emit(menu, 0)
    next(action for action in menu.actions() if action.text() == "Join 5 records as one work").trigger()
    assert counts(dialog_of(app, "duplicates")) == [0, 4, 0]


def test_a_collection_without_duplicates_says_so(app, tmp_path):
    app.open(*written(tmp_path, a_ris=TEXTS["ris"]))
    dialog = dialog_of(app, "duplicates")
    assert counts(dialog) == [0, 0, 0]
    assert not (dialog.separate.isEnabled() or dialog.join.isEnabled() or dialog.first.isVisible())
    app.keys(dialog, Qt.Key.Key_Escape)


def test_merging_files_offers_their_duplicates_for_review(app, tmp_path):
    app.open(*written(tmp_path, a_ris=TEXTS["ris"], b_ris=TEXTS["ris"]))
    assert app.window.windowTitle().startswith("a and 1 more")
    assert "3 duplicates" in app.banner()
    app.click(app.window.banner.offer)
    assert isinstance(dialog_of(app), DuplicatesDialog)


def test_a_record_whose_verdict_was_only_copied_is_announced_on_opening(app, tmp_path):
    app.open(*written(tmp_path, a_csv=DOUBTFUL))
    app.session.apply(decide(app.session.state, [1], "copied", verdict="exclude"))
    path = app.session.project.path
    app.window.files.close()
    app.open(path)
    assert app.banner().startswith("1 record needs another look")
    app.click(app.window.banner.offer)
    assert app.session.selection.tolist() == [1]


def test_the_banner_keeps_no_message_that_the_user_has_dealt_with(app, tmp_path, monkeypatch):
    app.open(*written(tmp_path, a_csv=DOUBTFUL))
    assert "to check" in app.banner()
    dialog_of(app, "duplicates").accept()
    assert app.banner() == ""
    app.session.failed.emit(KldError("That file is broken."))
    monkeypatch.setattr("kldgui.gui.shell.banner._READING", 3600)
    app.session.apply(decide(app.session.state, [4], verdict="include"))
    assert app.banner() == "That file is broken."
    monkeypatch.setattr("kldgui.gui.shell.banner._READING", 0)
    app.session.apply(decide(app.session.state, [4], verdict="maybe"))
    assert app.banner() == ""
