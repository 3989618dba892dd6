"""Searching, tidying, exporting and reopening, by mouse and keys."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from kldgui.formats.reading import read_file
from kldgui.project.deciding import decide
from kldgui.resources import resource

ENTER = Qt.Key.Key_Return


def dialog_of(app, command):
    app.window.run_command(command)
    app.settle()
    return QApplication.activeModalWidget()


def highlighted(text):
    return [selection.cursor.selectedText() for selection in text.extraSelections()]


@pytest.fixture
def two(app, tmp_path):
    """The example, and a PubMed file that repeats its first record."""
    first = read_file(resource("example.csv")).records[0]
    (path := tmp_path / "pubmed.nbib").write_text(
        f"PMID- 11111\nOWN - NLM\nTI  - {first.title}\nAB  - {first.abstract}\nDP  - {first.year}\n\n"
        "PMID- 22222\nOWN - NLM\nTI  - Zebras 😀 in cafés\nAB  - Stripes.\nDP  - 1999\nAU  - Cafe A\n"
        "JT  - Equids\nPT  - Review\nMH  - Horses\n",
        "utf-8",
    )
    app.open(resource("example.csv"), path)
    return app


def test_the_card_and_its_highlights(two):
    records, text = two.panel("Corpus").records, two.reader.text
    two.keys(records.search, "cafe* stripes NOT bees journal:equids")
    two.click_row(records.table, 0)
    assert highlighted(text) == ["cafés", "Cafe", "Equids", "Stripes"]
    for fact in ("Equids · 1999 · Review", "Subjects: Horses", "PMID 22222 · Source: PubMed (pubmed.nbib)"):
        assert fact in text.toPlainText()
    two.panel("Vocabulary")
    assert "Equids" not in highlighted(text)


def test_a_malformed_query_leaves_nothing_to_decide(example):
    panel = example.panel("Triage")
    panel.tabs.setCurrentWidget(records := panel.records)
    example.keys(records.search, "varroa")
    assert records.all.isEnabled()
    example.keys(records.search, " NOT")
    assert not records.all.isEnabled() and not len(records.table.listing.items)
    assert any("character 8" in notice for notice in example.notices())


def test_records_are_removed_listed_and_restored(two):
    records = two.panel("Corpus").records
    two.choose(records.limits.source, 1)
    two.click_row(records.table, 1)
    two.keys(records.table, Qt.Key.Key_Delete)
    assert records.count.text() == "1 of 121 records · 1 removed"
    two.choose(records.status, "removed")
    two.click_row(records.table, 0)
    assert "This record is removed." in two.reader.text.toPlainText()
    two.menu_action(records.table.viewport(), two.row_point(records.table, 0), "Restore")
    assert not two.session.state.removed and "removed" not in two.reader.text.toPlainText()


def test_the_list_stays_where_it_is_when_a_record_is_removed(example):
    table = example.panel("Corpus").records.table
    table.verticalScrollBar().setValue(60)
    example.click_row(table, 65)
    example.keys(table, Qt.Key.Key_Delete)
    assert list(example.session.state.removed) == [65] and table.rowAt(0) == 60


def test_triage_moves_on_from_a_removed_record(two):
    panel = two.panel("Triage")
    two.session.read(0)
    two.menu_action(panel.reader.text.viewport(), panel.reader.text.rect().center(), "Remove this record")
    assert set(two.session.state.removed) == {0, 120} and two.session.current not in (-1, 0, 120)


def test_a_file_is_described_and_removed(two):
    dialog = dialog_of(two, "imports")
    assert dialog.form.database.text() == "PubMed"
    two.keys(dialog.form.searched, "3/4/26", ENTER)
    assert "can mean 4 March 2026 or 3 April 2026" in dialog.form.problem.text()
    dialog.form.searched.clear()
    two.keys(dialog.form.searched, "2026/3/4", ENTER)
    assert [source.searched for source in two.session.state.sources.values()] == ["", "2026-03-04"]
    two.click(dialog.form.remove)
    assert dialog.summary.text() == "120 records from 1 file"
    two.click(dialog.form.remove)
    assert not two.session.state.removed


def test_a_record_is_corrected_and_that_is_undone(two):
    two.panel("Corpus")
    two.session.read(121)
    dialog = dialog_of(two, "correct")
    dialog.year.setText("20")
    two.click(dialog.confirm)
    assert "no year" in dialog.message.text()
    dialog.year.setText("2001")
    dialog.confirm.click()
    two.settle()
    assert two.session.state.corrections == {121: {"year": "2001"}}
    assert "It was “1999”" in two.reader.text.toPlainText()
    two.window.run_command("undo")
    assert "Equids · 1999" in two.reader.text.toPlainText()


def test_categories_are_merged(example, monkeypatch):
    dialog = dialog_of(example, "categories")
    dialog.table.selectAll()
    monkeypatch.setattr("kldgui.gui.dialogs.categories.ask_for_text", lambda *_: "Bees")
    example.click(dialog.merge)
    assert list(dialog.table.listing.rows()) == [["Bees", 120]]
    example.click(dialog.undo)
    assert len(dialog.table.listing.items) == 6


def test_zotero_gets_neither_duplicates_nor_machine_tags(two, tmp_path):
    two.session.apply(decide(two.session.state, [120, 5], verdict="include"))
    shown = []

    def choose(dialog):
        two.settle()
        shown.append(dialog.confirm.text())
        dialog.decisions["undecided"].click()
        two.settle()
        shown.extend([dialog.confirm.text(), dialog.duplicates.text()])
        dialog.confirm.click()
        two.answer_path(tmp_path / "out.ris")

    two.answer(choose)
    two.window.run_command("export")
    two.settle()
    assert shown == ["Export 121 records…", "Export 2 records…", "Duplicates too (1 more)"]
    written = (tmp_path / "out.ris").read_text("utf-8")
    assert written.count("kld_decision: include") == written.count("ER  -") == 2
    assert "kld_keywords" not in written and "kld_cluster" not in written


def test_a_long_note_makes_its_row_grow(example):
    example.session.apply(decide(example.session.state, [1], note="Ask the second screener about this. " * 3))
    table = example.panel("Corpus").records.table
    table.scrollToTop()
    example.qtbot.waitUntil(lambda: table.rowHeight(1) > table.rowHeight(0))
    assert table.rowHeight(1) > 3 * table.verticalHeader().defaultSectionSize()


@pytest.mark.parametrize("title", ["Corpus", "Triage", "Clusters", "Keywords"])
def test_a_project_reopens_where_it_was_left_in_the_same_type(example, tmp_path, title):
    example.window.files.save_as(path := tmp_path / "a.kldgui")
    example.panel(title)
    example.session.read(57)
    example.window.run_command("larger")
    size = example.reader.text.document().find("e").charFormat().fontPointSize()
    example.window.run_command("close")
    example.open(path)
    assert (example.window.workspace.panel.title, example.session.current) == (title, 57)
    assert example.reader.text.document().find("e").charFormat().fontPointSize() == size
    example.window.run_command("usual_type")
    assert example.reader.text.document().find("e").charFormat().fontPointSize() < size


def test_after_a_removal_the_next_record_is_the_current_one(example):
    table = example.panel("Corpus").records.table
    table.setFocus()
    table.selectRow(40)
    example.qtbot.waitUntil(table.hasFocus)
    example.keys(table, Qt.Key.Key_Delete)
    assert (list(example.session.state.removed), table.current_item) == ([40], 41)
