"""The window keeps the work, and says so, whatever happens to the project's file."""

import os
import shutil
import sys
import threading

import pytest
from PySide6.QtWidgets import QMessageBox

from kldgui.gui.preferences import preferences
from kldgui.gui.shell import safekeeping
from kldgui.gui.shell.window import Window
from kldgui.project import edits
from kldgui.project.file import keeper
from kldgui.project.file.backups import backups_of
from kldgui.project.file.home import unsaved_projects
from kldgui.project.project import Project
from kldgui.resources import resource

posix = pytest.mark.skipif(sys.platform == "win32", reason="Windows lets nobody delete an open file")
YES, NO = QMessageBox.StandardButton.Yes, QMessageBox.StandardButton.No


def stored(path):
    return Project.open(path, write=False).state


def news(app):
    banner = app.window.file_banner
    return banner.message.text() if banner.isVisible() else ""


@pytest.fixture
def path(tmp_path):
    return tmp_path / "review.kldgui"


@pytest.fixture
def source(tmp_path):
    return shutil.copyfile(resource("example.csv"), tmp_path / "bees.csv")


@pytest.fixture
def working(app, source):
    app.window.files.open([source], "Corpus")
    app.settle()
    app.session.apply(edits.ignore_word("early"))
    return app


@pytest.fixture
def saved(working, path):
    working.window.files.save_as(path)
    working.settle()
    return working


@pytest.fixture
def slow_save(working, path, monkeypatch):
    """A Save As that is under way until this event is set."""
    began, release, write = threading.Event(), threading.Event(), keeper._write_records

    def slow(copy, contents, progress):
        began.set()
        while not release.wait(0.005):
            progress(0)
        write(copy, contents, progress)

    monkeypatch.setattr(keeper, "_write_records", slow)
    working.window.files.save_as(path)
    assert began.wait(60)
    yield release
    release.set()


def test_a_file_is_added_while_the_project_is_saved(working, slow_save, source, path, qtbot):
    working.window.files.add([source])
    qtbot.waitUntil(lambda: len(working.session.state.records) == 240)
    slow_save.set()
    working.settle()
    working.window.run_command("close")
    assert (len(stored(path).records), unsaved_projects()) == (240, [])


@pytest.mark.parametrize("command", ["close", "example", "quit"])
def test_a_save_runs_to_its_end_when_the_user_moves_on(working, slow_save, path, command):
    (timer := threading.Timer(0.3, slow_save.set)).start()
    working.window.run_command(command)
    working.settle()
    timer.join()
    assert ("early" in stored(path).ignored, unsaved_projects()) == (True, [])


def test_a_save_can_be_cancelled(working, slow_save, path):
    working.window.workers.cancel_all()
    working.settle()
    assert not path.exists()
    assert "untitled" in working.window.windowTitle()


@posix
@pytest.mark.parametrize("step", ["edit", "save", "close", "quit", "example", "wait"])
def test_the_user_is_told_that_the_file_has_gone_and_where_the_work_is(saved, path, step, qtbot, monkeypatch):
    project, threads, write = saved.session.project, set(), keeper._write_records
    monkeypatch.setattr(
        keeper, "_write_records", lambda *given: (threads.add(threading.current_thread()), write(*given))
    )
    path.unlink()
    if step == "edit":
        saved.session.apply(edits.ignore_word("later"))
    elif step == "wait":
        monkeypatch.setattr(safekeeping, "CHECK_EVERY", 200)
        saved.window.files.safekeeping.follow(saved.session)
        qtbot.waitUntil(lambda: bool(news(saved)))
    else:
        if step == "save":
            saved.answer(lambda dialog: dialog.reject())
        saved.window.run_command(step)
    saved.settle()
    assert "review.kldgui was deleted" in news(saved) and "review (recovered)" in news(saved)
    assert threading.main_thread() not in threads
    assert "Every change" not in saved.window.statusBar().currentMessage()
    saved.window.run_command("close")
    assert stored(*unsaved_projects()).ignored == project.state.ignored


@posix
def test_recovered_work_is_saved_from_the_banner(saved, path):
    path.unlink()
    saved.session.apply(edits.ignore_word("later"))
    saved.settle()
    saved.answer_path(path)
    saved.click(saved.window.file_banner.offer)
    assert (news(saved), saved.window.windowTitle()) == ("", "review — kldgui")
    saved.window.run_command("close")
    assert (list(stored(path).ignored), unsaved_projects()) == (["early", "later"], [])


@posix
def test_work_that_is_in_no_file_is_not_closed_unasked(saved, path, home):
    path.unlink()
    shutil.rmtree(home / "untitled")
    (home / "untitled").touch()
    for answer in (NO, YES):
        assert saved.session
        saved.answer(lambda dialog, answer=answer: dialog.button(answer).click())
        saved.window.run_command("close")
        saved.settle()
    assert saved.session is None


def test_a_read_only_project_is_opened_as_a_copy_and_can_be_saved(saved, path):
    saved.window.run_command("close")
    saved.settle()
    path.chmod(0o444)
    saved.open(path)
    assert "read-only" in news(saved) and saved.window.windowTitle().startswith("review (copy) (untitled)")
    saved.session.apply(edits.ignore_word("later"))
    saved.answer_path(mine := path.with_name("mine.kldgui"))
    saved.click(saved.window.file_banner.offer)
    saved.window.run_command("close")
    assert [list(stored(file).ignored) for file in (path, mine)] == [["early"], ["early", "later"]]


def test_backups_are_made_during_a_sitting(saved, path, qtbot, monkeypatch):
    monkeypatch.setattr(safekeeping, "FIRST_BACKUP", 10)
    monkeypatch.setattr(safekeeping, "BACKUP_EVERY", 100)
    saved.window.files.safekeeping.back_up_soon()
    qtbot.waitUntil(lambda: bool(backups_of(path)))
    saved.session.apply(edits.ignore_word("later"))
    qtbot.waitUntil(lambda: "later" in stored(backups_of(path)[0]).ignored)


def test_quitting_makes_a_backup(saved, path):
    saved.window.close()
    assert "early" in stored(*backups_of(path)).ignored


def test_a_damaged_project_offers_its_backup(saved, path):
    saved.window.run_command("close")
    saved.settle()
    os.truncate(path, 20_000)
    saved.open(path)
    assert "review.kldgui is damaged" in saved.banner()
    saved.click(saved.window.banner.offer)
    assert saved.window.windowTitle().startswith("review (from backup)")
    assert ("early" in saved.session.state.ignored, path.stat().st_size) == (True, 20_000)


def export_over(app, command, path, answer=None):
    """Choose an existing file, agree to the dialog's own question, and answer the window's."""
    asked = []

    def question(dialog):
        asked.append(dialog.text())
        dialog.button(answer).click()

    def choose(dialog):
        dialog.setOption(dialog.Option.DontConfirmOverwrite)
        dialog.selectFile(str(path))
        dialog.accept()
        if answer:
            app.answer(question)

    if command == "export":
        app.answer_export(lambda: app.answer(choose))
    else:
        app.answer(choose)
    app.window.run_command(command)
    app.settle()
    return asked


@pytest.mark.parametrize("command", ["export", "export_table", "export_figure", "report"])
def test_an_export_asks_before_it_replaces_an_input_and_never_replaces_the_project(
    saved, path, source, command
):
    saved.window.run_command("close")
    saved.open(path)
    saved.panel("Vocabulary" if command == "export_figure" else "Corpus")
    before = source.read_bytes(), path.read_bytes()
    assert "bees.csv is one of the files" in export_over(saved, command, source, NO)[0]
    export_over(saved, command, path)
    assert "review.kldgui is a project" in saved.banner()
    assert (source.read_bytes(), path.read_bytes()) == before


def test_the_user_may_insist_on_replacing_an_input(working, source):
    export_over(working, "export", source, YES)
    assert "kld_cluster" in source.read_text("utf-8")


def test_the_next_start_sweeps_up_after_a_killed_export(qtbot, tmp_path, home):
    (home / "backups/one").mkdir(parents=True)
    (own := home / "backups/one/.kldgui-0123456789ab.kldgui").touch()
    (left := tmp_path / ".kldgui-0123456789ab.csv").touch()
    preferences().setValue("folder", str(tmp_path))
    window = Window()
    qtbot.waitUntil(lambda: not window.workers.busy)
    window.close()
    window.deleteLater()
    assert not left.exists() and not own.exists()
