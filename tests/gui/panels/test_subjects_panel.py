import numpy as np
import pymarc
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from kldgui.gui.panels.keywords.subjects import ThesaurusControls
from kldgui.presenters.reading import reading_text

THESAURUS = "uri\tlabel\talt_labels\nurn:1\tVarroa\nurn:2\tMites\nurn:3\tHoney\nurn:4\tApiculture\tKeeping\n"


@pytest.fixture
def panel(example):
    titles = [record.title for record in example.session.state.records]
    example.session.read(next(place for place, title in enumerate(titles) if "Varroa" in title))
    panel = example.panel("Keywords")
    example.click(panel.modes.button(1))
    return panel


def load(app, panel, path, text=THESAURUS):
    path.write_text(text, encoding="utf-8")
    app.answer_path(path)
    app.click(panel.findChild(ThesaurusControls).load)


def test_loading_a_thesaurus_a_broken_one_and_dropping_it(example, panel, tmp_path):
    app, controls = example, panel.findChild(ThesaurusControls)
    assert "Load a thesaurus" in app.notices()[0]
    load(app, panel, tmp_path / "bees.tsv")
    assert controls.summary.text().startswith("4 subjects")
    assert panel.tuner.one.kept[0] == "Varroa"
    assert panel.tuner.one.reasons.bars[1].label == "In the title and the text"
    text = reading_text(app.session.state.records[app.session.current])
    assert "Varroa" in {text[mark.start : mark.end] for mark in app.reader.text.marks}

    state = app.session.state
    load(app, panel, tmp_path / "broken.tsv", THESAURUS + "urn:5\t\n")
    assert "line 6" in app.banner()
    assert app.session.state is state

    app.click(controls.drop)
    assert "Load a thesaurus" in app.notices()[0]
    app.session.undo()
    app.settle()
    assert panel.tuner.one.kept[0] == "Varroa"


def test_adding_by_another_name_rejecting_and_exporting(example, panel, tmp_path):
    app, page = example, panel.tuner.one
    load(app, panel, tmp_path / "bees.tsv")
    app.click(page.reject)

    def choose(dialog):
        QTest.keyClicks(dialog.search, "keep")
        QTest.keyClick(dialog.search, Qt.Key.Key_Return)

    app.answer(choose)
    app.click(page.add)
    panel.tuner.bar.drop(1)
    app.settle()
    assert page.kept == ["Apiculture"]
    assert app.session.state.settings.threshold is None

    app.answer_export(lambda: app.answer_path(tmp_path / "out.mrc"), ".mrc")
    app.session.export_wanted.emit(np.array([app.session.current]))
    app.settle()
    (record,) = pymarc.MARCReader((tmp_path / "out.mrc").read_bytes())
    assert [str(field) for field in record.get_fields("650")] == ["=650  \\7$aApiculture$0urn:4$2local"]


def test_the_keys_work_straight_after_loading_and_reopening_returns_to_subjects(example, panel, tmp_path):
    app, load_button = example, panel.findChild(ThesaurusControls).load
    load(app, panel, tmp_path / "bees.tsv")
    app.window.activateWindow()
    load_button.setFocus()
    app.settle()
    record = app.session.current
    app.keys(load_button, "a")
    app.keys(load_button, "n")
    assert app.session.state.subjects == {record: {"Varroa": True}}
    assert not app.session.state.keywords
    assert app.session.current != record

    for step in (lambda: app.window.files.save_as(tmp_path / "bees.kldgui"), app.window.files.close):
        step()
        app.settle()
    app.window.files.open([tmp_path / "bees.kldgui"])
    app.settle()
    assert app.panel("Keywords").modes.checkedButton().text() == "Subjects"


def test_accept_all_spares_what_was_rejected_and_is_one_step(example, panel, tmp_path):
    app, page = example, panel.tuner.one
    load(app, panel, tmp_path / "bees.tsv")
    panel.tuner.bar.drop(0.01)
    app.settle()
    record = app.session.current
    assert page.place.text() == f"{record + 1} of 120"
    assert page.table.isColumnHidden(2)
    assert page.table.horizontalHeader().length() == page.table.viewport().width()
    app.click(page.reject)
    kept = page.kept
    app.click(page.accept_all)
    assert kept
    assert app.session.state.subjects == {record: {"Varroa": False} | dict.fromkeys(kept, True)}
    app.session.undo()
    assert app.session.state.subjects == {record: {"Varroa": False}}
