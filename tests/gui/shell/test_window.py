"""Opening, saving, failing and closing."""

import csv
import threading

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent, QGuiApplication
from PySide6.QtWidgets import QPushButton

from kldgui.errors import KldError
from kldgui.gui.dialogs.fault import FaultDialog
from kldgui.gui.dialogs.help import HelpDialog
from kldgui.gui.tasks.query import Query
from kldgui.gui.theme import DARK, LIGHT, colours
from kldgui.pipeline.topics import grouping
from kldgui.project import edits
from kldgui.project.deciding import decide
from kldgui.resources import resource


def press(app, text):
    buttons = app.window.findChildren(QPushButton)
    app.click(next(button for button in buttons if button.isVisible() and button.text().startswith(text)))


def drop(app, path):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(path))])
    action, modifier = Qt.DropAction.CopyAction, Qt.KeyboardModifier.NoModifier
    app.window.dropEvent(QDropEvent(QPointF(), action, data, Qt.MouseButton.LeftButton, modifier))
    app.settle()


@pytest.fixture
def slow_tree(monkeypatch):
    """Clustering that goes on until it is cancelled, or this event is set."""
    release, build = threading.Event(), grouping.recommended_tree

    def slow(*arguments, progress, **options):
        while not release.wait(0.005):
            progress(0.5)
        return build(*arguments, progress=progress, **options)

    monkeypatch.setattr(grouping, "recommended_tree", slow)
    return release


def test_a_dropped_folder_opens_and_a_dropped_file_joins_it_as_new(app, tmp_path):
    for name, text in {"bees/a.txt": "Honey bees dance.", "ants/b.txt": "Ants follow trails."}.items():
        (tmp_path / name).parent.mkdir()
        (tmp_path / name).write_text(text)
    drop(app, tmp_path)
    assert [record.category for record in app.session.state.records] == ["ants", "bees"]
    drop(app, resource("example.csv"))
    records = app.panel("Corpus").records
    app.choose(records.status, "new")
    assert records.count.text() == "120 of 122 records"


def test_a_pasted_text_becomes_a_record(example):
    example.answer(lambda dialog: (dialog.text.setPlainText("Varroa mites feed on brood."), dialog.accept()))
    example.window.run_command("paste")
    example.settle()
    assert example.reader.text.record.abstract == "Varroa mites feed on brood."


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("gone.csv", None, "no file"),
        ("a.csv", b"", "empty"),
        ("a.csv", bytes(range(256)) * 9, "not a text"),
        ("a.kldgui", b"x" * 999, "not a kldgui project"),
    ],
)
def test_bad_input_leaves_what_is_open(example, tmp_path, name, data, cause):
    session = example.session
    if data is not None:
        (tmp_path / name).write_bytes(data)
    example.open(tmp_path / name)
    assert cause in example.banner()
    assert example.session is session
    assert example.window.workspace.panel.dendrogram.count


def test_unsaved_work_is_offered_and_then_saved(example, tmp_path):
    example.session.apply(edits.ignore_word("colony"))
    example.window.run_command("close")
    press(example, "example")
    assert "colony" in example.session.state.ignored
    example.answer_path(tmp_path / "bees")
    example.window.run_command("save")
    example.settle()
    assert example.window.windowTitle() == "bees — kldgui"
    example.window.run_command("close")
    example.settle()
    assert not any(
        button.text() == "Discard" and button.isVisible()
        for button in example.window.findChildren(QPushButton)
    )
    press(example, "bees")
    assert example.window.commands["undo"].text() == "&Undo: Ignore “colony”"


def test_the_selection_is_exported_with_its_cluster(example, tmp_path):
    example.answer_export(lambda: example.answer_path(tmp_path / "branch.csv"))
    example.window.run_command("export_selection")
    example.settle()
    with (tmp_path / "branch.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    assert len(rows) == len(example.session.selection)
    assert {row["kld_cluster_name"] for row in rows} == {example.window.workspace.panel.branch.name.text()}


def test_cancel_stops_the_work_and_continue_finishes_it(app, slow_tree, qtbot):
    app.window.run_command("example")
    qtbot.waitUntil(lambda: app.window.activity.text() == "Clustering")
    app.click(app.window.cancel)
    assert app.notices() == ["Cancelled."]
    slow_tree.set()
    press(app, "Continue")
    assert app.notices() == []
    assert app.window.summary.text().endswith("clusters")


def test_a_query_never_computes_with_a_setting_that_changed_while_it_waited(example):
    go, used, answers = threading.Event(), [], []

    def late_reader(analysis):
        go.wait()
        used.append(analysis.settings.seed)
        return used[-1]

    Query(example.session, example.window, late_reader, answers.append).ask()
    example.session.set(seed=7)
    go.set()
    example.settle()
    assert used == answers == [7]


def test_closing_in_the_middle_of_work_leaves_nothing(app, slow_tree, qtbot, home):
    app.window.run_command("example")
    qtbot.waitUntil(lambda: app.window.activity.text() == "Clustering")
    app.window.close()
    assert not app.window.workers.busy
    assert not list(home.rglob("*.kldgui"))


def test_an_unexpected_error_is_shown_and_logged(example, home):
    dialog = FaultDialog(example.window)
    dialog.report(ValueError, ValueError("<odd>"), None)
    example.settle()
    press(example, "Copy details")
    assert "ValueError: <odd>" in QGuiApplication.clipboard().text()
    assert "ValueError: <odd>" in (home / "kldgui.log").read_text()


def test_running_out_of_memory_gets_a_message(app, qtbot):
    def work(progress):
        raise MemoryError

    with qtbot.waitSignal(app.window.workers.failed) as failed:
        app.window.workers.start(work, print)
    assert "not enough memory" in str(failed.args[0])
    dialog = FaultDialog(app.window)
    with qtbot.waitSignal(dialog.ran_out):
        dialog.report(MemoryError, MemoryError(), None)
    assert not dialog.details.toPlainText()


def test_help_lists_the_shortcuts(app):
    app.window.run_command("help")
    text = app.window.findChild(HelpDialog).text.toPlainText()
    assert all(part in text for part in ("Ctrl+E", "Export records", "F2"))


def test_the_theme_changes(app):
    app.window.run_command("dark")
    assert colours() is DARK
    app.window.run_command("light")
    assert colours() is LIGHT


def test_a_file_dialog_starts_where_the_last_one_ended(example, tmp_path):
    (folder := tmp_path / "review").mkdir()
    example.answer_path(folder / "bees")
    example.window.run_command("save")
    example.settle()
    example.answer_export(lambda: example.answer(lambda dialog: dialog.accept()), ".ris")
    example.window.run_command("export")
    example.settle()
    assert (folder / "bees export.ris").exists()


def test_long_values_widen_nothing(example):
    width, name = example.window.width(), "a & b\n" + "W" * 3000
    example.session.apply(decide(example.session.state, [0], category=name))
    example.session.apply(edits.ignore_word(name))
    example.window.show_failure(KldError(name))
    listed = example.panel("Corpus").records.category
    example.choose(example.panel("Triage").job, "category")
    keys = example.panel("Triage").keypad.numbered
    texts = [listed.itemText(1), example.window.commands["undo"].text(), *(key.text() for key in keys)]
    assert texts[0].startswith("a & b W")
    assert all(len(text) < 100 and "\n" not in text for text in texts)
    assert example.window.minimumSizeHint().width() <= width == example.window.width()
