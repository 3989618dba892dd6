"""Mapping columns, and the import report."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from kldgui.gui.dialogs.columns import ColumnsDialog
from kldgui.gui.dialogs.duplicates import DuplicatesDialog
from tests.formats.samples import TEXTS

STORY = "the meadow dried out before the herbs had set their seed"
UNNAMED = f"nr,line,story\n1,Herbs in <b>dry</b> years,{STORY}\n2,Roots under deep snow,{STORY} again\n"


def written(folder, **texts):
    for name, text in texts.items():
        (folder / name.replace("_", ".")).write_text(text, "utf-8")
    return [folder / name.replace("_", ".") for name in texts]


def dialog_of(app, command=""):
    if command:
        app.window.run_command(command)
    app.settle()
    return QApplication.activeModalWidget()


def shown(table):
    return [[column.text(item) for column in table.listing.columns] for item in table.listing.items]


def test_each_ambiguous_file_is_asked_about_with_a_preview(app, tmp_path):
    app.open(*written(tmp_path, a_csv=UNNAMED, b_ris=TEXTS["ris"], c_csv=UNNAMED.replace("story", "tale")))
    dialog = dialog_of(app)
    assert isinstance(dialog, ColumnsDialog) and app.session is None
    assert dialog.preview.toPlainText() == f"Herbs in dry years\n{STORY}"
    app.click_row(dialog.table, 1)
    assert dialog.preview.record.title == "Roots under deep snow"
    app.choose(dialog.choices["id"], "nr")
    app.click(dialog.read)

    dialog = dialog_of(app)
    assert dialog.columns["abstract"] == "tale"
    app.choose(dialog.choices["abstract"], "")
    app.choose(dialog.choices["title"], "")
    assert not dialog.read.isEnabled()
    app.keys(dialog.choices["title"], Qt.Key.Key_Down, Qt.Key.Key_Down)
    app.keys(dialog, Qt.Key.Key_Return)
    records = app.session.state.records
    assert [record[:3] for record in (records[0], records[-1])] == [
        ("1", "Herbs in <b>dry</b> years", STORY),
        ("", "Roots under deep snow", ""),
    ]
    assert len(records) == 7 and dialog_of(app) is None


def test_adding_asks_too_and_backing_out_changes_nothing(app, tmp_path):
    known, unnamed, empty = written(tmp_path, a_ris=TEXTS["ris"], b_csv=UNNAMED, c_csv="")
    app.open(known)
    for key, count in ((Qt.Key.Key_Escape, 3), (Qt.Key.Key_Return, 5)):
        app.window.files.add([unnamed])
        app.keys(dialog_of(app), key)
        assert (len(app.session.state.records), app.banner()) == (count, "")
    app.window.files.add([empty])
    assert dialog_of(app) is None and "c.csv is empty" in app.banner()


def test_the_report_counts_each_file_and_places_each_problem(app, tmp_path):
    app.open(
        *written(tmp_path, a_ris=TEXTS["ris"], b_csv=TEXTS["csv"].replace('"Snow cover', '"Snow" cover'))
    )
    assert "1 entry had a problem" in app.banner()
    dialog = dialog_of(app, "imports")
    assert dialog.summary.text() == "5 records from 2 files, 3 without duplicates"
    assert shown(dialog.files) == [
        ["a.ris", "", "", "RIS", "3", "2", "0", "0"],
        ["b.csv", "", "", "CSV", "2", "2", "2", "1"],
    ]
    ((name, line, reason),) = shown(dialog.problems)
    assert (name, line) == ("b.csv", "3") and "quotation mark" in reason and dialog.reason.text() == reason
    app.click(dialog.review)
    assert isinstance(dialog_of(app), DuplicatesDialog)
    app.window.files.close()
    assert dialog_of(app) is None
