"""Writing xlsx."""

from python_calamine import load_workbook

from kldgui.formats.record import Record
from tests.formats.exporting import export


def test_a_text_longer_than_a_cell_survives_xlsx(tmp_path):
    records = [Record("", "Book", "word\x01 🦉" * 12_000 + "."), Record("", "1984", "Short", year="1949")]
    back = export(tmp_path / "out.xlsx", records)
    assert [record[1:5] for record in back.records] == [record[1:5] for record in records]
    with load_workbook(tmp_path / "out.xlsx") as workbook:
        row = workbook.get_sheet_by_index(0, load_merged_cells=False).to_python()[2]
    assert (row[1], row[-1]) == ("1984", 1949)
