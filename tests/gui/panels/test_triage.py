import csv
import threading

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from kldgui.formats.fields import original_fields
from kldgui.formats.reading import read_file
from kldgui.pipeline.triage import screening
from kldgui.pipeline.triage.simulation import simulate
from kldgui.project.deciding import decide
from kldgui.project.review import Review, set_review
from tests import reviews
from tests.reviews import decided

ENTER = Qt.Key.Key_Return


def write_csv(path, made, **columns):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(
            [["id", "title", "abstract", *columns]]
            + [[*one[:3], *(value(n) for value in columns.values())] for n, one in enumerate(made)]
        )
    return path


class Desk:
    """The panel, with keys that go wherever the focus is."""

    def __init__(self, app, *paths):
        self.app = app
        app.open(*paths)
        self.panel = app.panel("Triage")
        self.wait()

    @property
    def current(self):
        return self.app.session.current

    @property
    def decisions(self):
        return decided(self.app.session.state)

    def wait(self):
        self.app.settle()
        self.app.qtbot.waitUntil(lambda: self.panel.ready or self.current < 0)

    def press(self, *keys):
        for key in keys:
            self.app.window.activateWindow()
            self.app.qtbot.waitUntil(self.app.window.isActiveWindow)
            self.app.keys(QApplication.focusWidget(), key)
            self.wait()

    def screen(self, count):
        for _ in range(count):
            self.press("e" if self.current % 3 else "i")

    def tab(self, tab):
        self.panel.tabs.setCurrentWidget(tab)
        self.app.settle()
        return tab

    def start_from(self, words):
        next(action for action in self.panel.start.menu().actions() if words in action.text()).trigger()
        self.app.settle()
        return QApplication.activeModalWidget()


@pytest.fixture(autouse=True)
def patient(monkeypatch):
    """However busy the machine is, the next record is the new ranking's."""
    monkeypatch.setattr("kldgui.gui.panels.triage.panel._PATIENCE", 60_000)


@pytest.fixture
def desk(app, tmp_path):
    return Desk(
        app,
        write_csv(
            tmp_path / "a.csv", reviews.records(90), screen=lambda n: ["yes", "no", "no"][n % 3] * (n < 60)
        ),
    )


def test_keys_decide_in_the_order_that_simulate_gives_and_no_button_moves(desk):
    keypad = desk.panel.keypad
    places = [key.geometry().translated(keypad.pos()) for key in (*keypad.verdicts.values(), keypad.other)]
    desk.screen(6)
    assert (
        list(desk.decisions)
        == simulate(reviews.analysis_of(reviews.as_review(reviews.records(90))), ["r0"]).order[:6]
    )
    assert {decision.by for decision in desk.decisions.values()} == {"person"}
    assert places == [
        key.geometry().translated(keypad.pos()) for key in (*keypad.verdicts.values(), keypad.other)
    ]


def test_fast_typing_and_a_held_key_decide_only_what_was_shown(desk):
    QTest.keyClicks(desk.panel.reader.text, "ieeee")
    desk.wait()
    assert {record: one.verdict for record, one in desk.decisions.items()} == {0: "include"}
    QTest.simulateEvent(desk.panel.reader.text, True, Qt.Key.Key_E, Qt.KeyboardModifier.NoModifier, "e", True)
    assert list(desk.decisions) == [0]


def test_a_slow_ranking_does_not_hold_up_the_next_record(desk, monkeypatch):
    release, fit = threading.Event(), screening.fit_screener
    monkeypatch.setattr(screening, "fit_screener", lambda *given: release.wait(20) and fit(*given))
    desk.panel._patience.setInterval(0)
    try:
        with desk.app.qtbot.waitSignal(desk.panel.shown):
            QTest.keyClick(desk.panel.reader.text, "i")
        assert desk.current == 1
    finally:
        release.set()
    desk.wait()
    assert desk.current == 1


def test_note_category_skip_undo_and_clear(desk):
    desk.press("n", "is it mice?", ENTER)
    desk.app.answer(lambda dialog: (QTest.keyClicks(dialog.box, "R&D"), QTest.keyClick(dialog.box, ENTER)))
    desk.press("c", "m")
    assert desk.decisions[0][:3] == ("maybe", "R&D", "is it mice?")
    assert (desk.current, desk.panel.keypad.note.text()) == (1, "")
    desk.press("s", "2")
    assert desk.decisions[2][:4] == ("exclude", "", "", "Wrong population")
    desk.press("u")
    assert (desk.current, list(desk.decisions)) == (2, [0])
    desk.press("1")
    desk.app.session.read(2)
    desk.wait()
    desk.press(Qt.Key.Key_Backspace)
    assert list(desk.decisions) == [0]


def test_a_note_stays_with_its_record_when_another_is_opened(desk):
    desk.press("n", "mine")
    desk.app.session.read(7)
    assert {record: one.note for record, one in desk.decisions.items()} == {0: "mine"}


def test_reasons_are_highlighted_and_a_word_can_be_ignored_there(desk):
    desk.press("i")
    desk.app.session.read(1)
    desk.wait()
    desk.press("e")
    parts = desk.panel.reasons.parts
    word = parts.bars[1].word
    assert word.lower() in reviews.TOPICS["bees"]
    assert "good" in {mark.tone for mark in desk.panel.reader.text.marks}
    desk.app.menu_action(parts, parts.bar_rect(1).center(), "Always highlight")
    assert "warn" in {mark.tone for mark in desk.panel.reader.text.marks}
    desk.app.menu_action(parts, parts.bar_rect(1).center(), "Ignore")
    assert word not in [bar.word for bar in parts.bars]


def test_search_hits_are_decided_in_turn_then_found_and_changed(desk):
    desk.start_from("search")
    desk.press("id:r3*", ENTER, "i", "m")
    assert {record: one.verdict for record, one in desk.decisions.items()} == {3: "include", 30: "maybe"}
    records = desk.panel.records
    records.search.clear()
    desk.app.choose(records.kind, "maybe")
    desk.app.click_row(records.table, 0)
    desk.wait()
    assert desk.panel.keypad.verdicts["maybe"].isChecked()
    desk.app.click(desk.panel.keypad.verdicts["exclude"])
    assert desk.decisions[30].verdict == "exclude"


def test_known_records_start_the_ranking(desk):
    dialog = desk.start_from("known")
    QTest.keyClicks(dialog.lines, "r1")
    desk.app.click(dialog.confirm)
    assert desk.decisions[1].verdict == "include"
    assert desk.current % 3 == 1


def test_a_column_then_a_random_sample_then_the_rest_set_aside(desk):
    desk.app.click(desk.start_from("column").confirm)
    assert [desk.decisions[n].verdict for n in (0, 1)] == ["include", "exclude"]
    assert desk.app.banner() == "New decisions from the column “screen”: 60."
    assert not desk.panel.tabs.isTabVisible(desk.panel.tabs.indexOf(desk.panel.accepting))
    for record in (*range(60, 90, 3), *range(1, 60, 3), *range(2, 60, 3)):
        desk.app.session.apply(
            decide(desk.app.session.state, [record], verdict="exclude" if record % 3 else "include")
        )
    stopping = desk.tab(desk.panel.stopping)
    assert not stopping.aside.isVisible()
    size = stopping.amount.value()
    desk.app.click(stopping.draw)
    desk.wait()
    desk.screen(size)
    assert f"In a random sample of {size} of 20 unread" in stopping.result.text()
    assert desk.panel.order.currentData() == "likely" and desk.app.banner().startswith("In a random sample")
    desk.app.click(stopping.aside)
    assert [one.by for one in desk.decisions.values()].count("accepted") == 20 - size > 0
    assert desk.current == -1


def test_the_estimate_and_the_test_follow_the_keys_and_the_recall(desk):
    line, wait = desk.panel.stop_line, desk.app.qtbot.waitUntil
    assert line.estimate.text().startswith("No estimate until")
    desk.screen(72)
    wait(lambda: line.advice.text() == "By the estimate, you can stop.")
    assert line.estimate.text().startswith("Estimate: ")
    assert line.test.text().startswith("Test for 95% recall: not met")
    stopping = desk.tab(desk.panel.stopping)
    stopping.recall.setCurrentText("80%")
    wait(lambda: line.test.text().startswith("Test for 80% recall: met"))
    assert desk.app.session.state.options["recall"] == 0.8
    wait(stopping.aside.isVisible)


def test_categories_are_accepted_in_bulk(app, tmp_path):
    desk = Desk(
        app, write_csv(tmp_path / "a.csv", reviews.records(), label=lambda n: reviews.topic(n) * (n < 30))
    )
    accepting = desk.tab(desk.panel.accepting)
    app.keys(accepting.slider, Qt.Key.Key_Home)
    assert "takes 30 of 30" in accepting.outcome.text()
    app.click(accepting.accept)
    assert [one.category_by for one in desk.decisions.values()] == ["accepted"] * 30


def test_a_file_that_opposes_a_verdict_brings_a_conflict_which_a_key_settles(desk, tmp_path):
    desk.press("n", "mine", ENTER, "i")
    columns = {"kld_decision": lambda n: "exclude", "kld_note": lambda n: "theirs"}
    desk.app.window.files.add([write_csv(tmp_path / "kim.csv", reviews.records(1), **columns)])
    desk.wait()
    assert "The verdicts differ on 1 record" in desk.app.banner()
    desk.app.session.read(0)
    desk.wait()
    assert desk.panel.voices.text() == "You: include · “mine”\nkim.csv: exclude · “theirs”"
    assert desk.panel.keypad.note.text() == "mine"
    desk.press("i")
    assert desk.decisions[0][:3] == ("include", "", "mine | kim.csv: theirs")
    assert desk.app.banner() == ""


def test_the_selection_that_is_exported_is_the_one_in_view(desk, tmp_path):
    app = desk.app
    desk.screen(8)
    included = {f"r{record}" for record, one in desk.decisions.items() if one.verdict == "include"}
    assert len(app.session.selection) > len(included) > 1
    app.window.run_command("export_selection")
    assert "No records are selected on this panel" in app.banner()
    records = desk.tab(desk.panel.records)
    app.choose(records.kind, "include")
    records.table.selectAll()
    app.window.menuBar().actions()[0].menu().aboutToShow.emit()
    assert (
        app.window.commands["export_selection"]
        .iconText()
        .startswith(f"Export {len(included)} selected records")
    )
    app.answer_export(lambda: app.answer_path(tmp_path / "out.csv"))
    app.window.run_command("export_selection")
    app.settle()
    assert {one.id for one in read_file(tmp_path / "out.csv").records} == included


def test_sorting_takes_the_suggested_category_from_the_keyboard(app, tmp_path):
    desk = Desk(
        app, write_csv(tmp_path / "a.csv", reviews.records(), label=lambda n: reviews.topic(n) * (n < 12))
    )
    record = desk.current
    assert desk.panel.reasons.heading.text().startswith(f"Suggestion: {reviews.topic(record)}")
    app.answer(lambda dialog: QTest.keyClick(dialog.box, ENTER))
    desk.press("c")
    assert desk.decisions[record].category == reviews.topic(record)
    assert desk.current != record


def test_from_two_exports_to_a_reopened_project_its_ris_file_and_its_report(app, tmp_path):
    made = reviews.records(30)
    ris = tmp_path / "b.ris"
    ris.write_text(
        "".join(
            f"TY  - JOUR\nTI  - {one.title}\nAB  - {one.abstract}\nER  - \n\n"
            for one in [*made[18:], made[0]]
        )
    )
    desk = Desk(app, write_csv(tmp_path / "a.csv", made[:18]), ris)
    desk.press("n", "seed paper", ENTER)
    desk.screen(12)
    included = sum(record % 3 == 0 for record in desk.decisions if record < 30)
    app.answer_path(tmp_path / "review.kldgui")
    app.window.run_command("save")
    app.settle()
    desk.press("m", "n", "unfinished")
    upcoming = desk.current
    app.window.run_command("close")

    desk = Desk(app, tmp_path / "review.kldgui")
    assert (desk.current, desk.panel.keypad.note.text()) == (upcoming, "unfinished")
    app.window.files.export(tmp_path / "out.ris")
    app.answer_path(tmp_path / "report.html")
    app.window.run_command("report")
    app.settle()
    exported = [dict(original_fields(one)) for one in read_file(tmp_path / "out.ris").records]
    assert [one.get("kld_decision", "") for one in exported] == [
        desk.decisions[n].verdict if n in desk.decisions else "" for n in range(31)
    ]
    assert (exported[30]["kld_decision"], exported[0]["kld_note"]) == ("include", "seed paper")
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    for name, count in [
        ("identified", 31),
        ("Duplicate records", 1),
        ("screened", 13),
        ("Included", included),
    ]:
        assert f"{name} (n\xa0=\xa0{count})" in page


def test_deciding_goes_on_after_added_records_were_undone_and_redone(desk):
    desk.app.window.files.add_text("Queen", "hive pollen")
    desk.app.settle()
    desk.app.panel("Triage")
    desk.app.session.undo()
    desk.app.session.redo()
    desk.app.settle()
    desk.app.session.read(90)
    desk.wait()
    desk.press("i")
    assert desk.decisions[90].verdict == "include"


def test_the_status_bar_says_what_each_key_did(desk):
    said, title = desk.app.window.statusBar().currentMessage, desk.panel.reader.text.record.title
    desk.press("m")
    assert said() == f"Last decision: maybe · {title}"
    desk.press("u")
    assert said() == "Undone: Decide a record"
    QTest.keyClicks(desk.panel.reader.text, "ie")
    assert "did nothing" in said()


def test_after_adding_a_file_the_top_ranked_record_is_shown(desk, tmp_path):
    desk.press("i")
    desk.app.window.files.add([write_csv(tmp_path / "b.csv", reviews.records(6, seed=1)[1:])])
    desk.wait()
    assert desk.current == desk.panel.ranking.answer.records[0] != 90


def test_while_sorting_the_categories_are_the_large_keys_and_a_typed_one_needs_one_enter(app, tmp_path):
    desk = Desk(
        app, write_csv(tmp_path / "a.csv", reviews.records(), label=lambda n: reviews.topic(n) * (n < 12))
    )
    keypad, first = desk.panel.keypad, desk.current
    assert keypad.numbered[0].height() > keypad.verdicts["include"].height()
    desk.press("2")
    second = desk.current

    def type_a_name(dialog):
        QTest.keyClicks(dialog.box, "bees")
        popup = dialog.box.completer().popup()
        assert popup.isVisible()
        QTest.keyClick(popup, ENTER)

    app.answer(type_a_name)
    desk.press("c")
    assert [desk.decisions[record].category for record in (first, second)] == ["ships", "bees"]


def test_two_screeners_from_handing_out_to_settling(desk, tmp_path):
    app, copy = desk.app, tmp_path / "bob.kldgui"

    def ask(words):
        next(action for action in desk.panel.screeners.menu().actions() if words in action.text()).trigger()
        app.settle()
        return QApplication.activeModalWidget()

    dialog = ask("The review")
    dialog.title.setText("Bees")
    dialog.criteria.setPlainText("On bees only")
    dialog.reasons.setPlainText("Ships\nStars")
    app.click(dialog.confirm)
    desk.press("n", "seed", ENTER)
    desk.screen(4)
    dialog = ask("Hand out")
    dialog.own.setText("Ann")
    dialog.other.setText("Bob")
    app.answer_path(copy)
    app.click(dialog.confirm)
    app.window.files.save_as(tmp_path / "ann.kldgui")
    app.settle()

    app.window.files.open([copy])
    app.settle()
    assert app.window.workspace.panel.title == "Triage"
    desk = Desk(app, copy)
    assert (desk.decisions, desk.panel.criteria.text.toPlainText()) == ({}, "On bees only")
    desk.press("2")
    assert "Ann" not in desk.panel.standing.text()
    app.session.apply(decide(app.session.state, range(1, 90), "bulk", verdict="maybe"))
    desk.wait()
    assert desk.panel.standing.text().endswith("Send this project's file back to Ann.")
    app.session.undo()
    desk = Desk(app, tmp_path / "ann.kldgui")
    app.answer_path(copy)
    dialog = ask("Bring back")
    assert "In conflict with a verdict here, for you to settle in Triage: 1" in dialog.told.text()
    assert dialog.summary.text().startswith("Ann and Bob agreed on 0 of the 1 record")
    app.click(dialog.settle)
    desk.wait()
    assert desk.panel.voices.text() == "Ann: include · “seed”\nBob: exclude · reason: Stars"
    desk.press("i")
    assert desk.decisions[0].verdicts[0][2::2][:2] == ("settled", "Ann")
    assert (
        app.window.statusBar().currentMessage()
        == "No conflict is left. The order is “Most likely first” again."
    )
    assert desk.panel.order.currentData() == "likely" and desk.current not in (-1, *desk.decisions)
    desk.press("u")
    assert (desk.panel.order.currentData(), desk.current) == ("conflicts", 0)


def test_the_panel_asks_for_a_name_and_then_shows_it(desk):
    link = desk.panel.criteria.screener
    assert link.text() == "Give your name…"
    desk.app.click(link)
    dialog = QApplication.activeModalWidget()
    assert dialog.focusWidget() is dialog.screener
    dialog.screener.setText("Ann")
    desk.app.click(dialog.confirm)
    assert (link.text(), desk.app.session.state.screener) == ("Ann", "Ann")


def test_screening_leaves_its_height_to_the_abstract_and_the_words(desk):
    desk.screen(2)
    keypad = desk.panel.keypad
    assert (
        keypad.note.geometry().top() < keypad.undo.geometry().center().y() < keypad.note.geometry().bottom()
    )
    assert desk.panel.reasons.parts.isVisible()
    assert not desk.panel.reasons.best.isVisible()


@pytest.mark.parametrize("patience", [0, 60_000])
def test_a_second_verdict_is_given_blind_to_what_only_a_colleague_judged(desk, patience):
    session, panel = desk.app.session, desk.panel
    session.apply(set_review(session.state, Review(screener="Ann")))
    session.apply(decide(session.state, [4], "accepted", verdict="exclude"))
    for name, records in (("Bob", [4, 7, 8]), ("Ann", [8, 9])):
        session.apply(set_review(session.state, Review(screener=name)))
        session.apply(decide(session.state, records, verdict="exclude", reason="Off topic", note=name))
    panel._patience.setInterval(patience)
    panel.order.setCurrentIndex(panel.order.findData("second"))
    panel.reader.text.setFocus()
    desk.wait()
    assert (desk.current, panel.standing.text(), panel.voices.text()) == (4, "2 to go", "")
    assert not any(key.isChecked() for key in (*panel.keypad.verdicts.values(), *panel.keypad.numbered))
    assert (panel.keypad.note.text(), list(panel.reasons.parts.bars)) == ("", [])
    desk.press("i")
    assert desk.current == 7
    desk.press("e")
    agreement = QApplication.activeModalWidget()
    assert (panel.order.currentData(), agreement.settle.text()) == ("likely", "Settle 1 conflict")
    agreement.reject()
    assert [(desk.decisions[at].verdict, len(desk.decisions[at].verdicts)) for at in (4, 7)] == [
        ("conflict", 2),
        ("exclude", 2),
    ]
    desk.press("u")
    assert (desk.current, panel.voices.text(), panel.keypad.verdicts["exclude"].isChecked()) == (7, "", False)


def test_sorting_offers_only_the_orders_that_it_has(desk):
    job, order = desk.panel.job, desk.panel.order
    desk.app.choose(order, "uncertain")
    desk.app.choose(order, "conflicts")
    assert order.currentData() == "uncertain"
    order.setCurrentIndex(order.findData("conflicts"))
    job.setCurrentIndex(job.findData("category"))
    assert (order.currentData(), order.findData("conflicts")) == ("likely", -1)
    job.setCurrentIndex(job.findData("verdict"))
    assert order.findData("conflicts") > 0


def test_a_column_that_would_include_nearly_all_is_not_the_one_proposed(app, tmp_path):
    columns = {"viewed": lambda n: int(n > 1), "response": lambda n: 1 + n % 2}
    desk = Desk(app, write_csv(tmp_path / "a.csv", reviews.records(), **columns))
    assert desk.start_from("column").column.currentData() == "response"


def test_screeners_who_agree_are_listed_under_one_verdict(desk):
    session = desk.app.session
    for name, verdict in (("Bob", "exclude"), ("Ann", "exclude"), ("Cy", "include")):
        session.apply(set_review(session.state, Review(screener=name)))
        session.apply(decide(session.state, [4], verdict=verdict))
    listing = desk.tab(desk.panel.records).table.listing
    assert listing.columns[1].text(4) == "conflict: exclude (Ann; Bob) against include (Cy)"


def reopened(desk, path):
    desk.app.window.files.save_as(path)
    desk.app.settle()
    desk.app.window.run_command("close")
    return Desk(desk.app, path)


def test_a_second_verdict_is_still_blind_after_reopening(desk, tmp_path):
    session = desk.app.session
    for name, records in (("Bob", [4, 7]), ("Ann", [9])):
        session.apply(set_review(session.state, Review(screener=name)))
        session.apply(decide(session.state, records, verdict="exclude", note=name))
    desk.app.choose(desk.panel.order, "second")
    desk = reopened(desk, tmp_path / "a.kldgui")
    assert (desk.current, desk.panel.standing.text(), desk.panel.voices.text()) == (4, "2 to go", "")


def test_the_number_keys_are_still_categories_after_reopening(desk, tmp_path):
    desk.screen(1)
    desk.app.session.apply(decide(desk.app.session.state, [5], category="Stars"))
    desk.app.choose(desk.panel.job, "category")
    desk = reopened(desk, tmp_path / "a.kldgui")
    record = desk.current
    desk.press("1")
    assert desk.decisions[record].category == "Stars" and desk.decisions[record].verdict != "exclude"


def test_undo_takes_back_a_note_that_is_being_typed_and_not_the_decision_before(desk):
    desk.press("i", "n", "half")
    record = desk.current
    desk.app.window.run_command("undo")
    desk.wait()
    assert (list(desk.decisions), desk.panel.keypad.note.text()) == ([0], "")
    desk.app.window.run_command("redo")
    assert desk.decisions[record].note == "half"


def test_a_sampled_record_that_was_decided_in_bulk_is_shown_as_unread(desk):
    desk.app.session.apply(decide(desk.app.session.state, range(90), "bulk", verdict="exclude"))
    desk.app.click(desk.tab(desk.panel.stopping).draw)
    desk.wait()
    assert desk.panel.standing.text().endswith("in the random sample. This one is still unread.")
