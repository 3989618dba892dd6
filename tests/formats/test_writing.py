"""Exports keep every field, read back, and run nothing."""

import errno
import re
import zipfile
from unittest.mock import Mock

import pytest
from hypothesis import given
from hypothesis import strategies as st
from python_calamine import load_workbook

from kldgui.errors import Cancelled, KldError
from kldgui.formats.fields import original_fields
from kldgui.formats.parsing.values import one_line, plain_abstract
from kldgui.formats.record import Record
from kldgui.formats.writing import TABLE_ENDINGS, write_records, write_table
from tests.formats.exporting import export, marks_of, rows_of
from tests.formats.samples import FILES, PAPERS, papers_of, read

AWKWARD = [
    "=1+1",
    "'=1",
    "-2",
    "@a",
    "+ b",
    '"',
    ",",
    ";",
    "\t",
    "\r",
    "\n",
    "\nER  - \n",
    "_x0041_",
    "<r>",
    "</r>",
]
TEXT = st.lists(
    st.sampled_from(AWKWARD)
    | st.text(
        st.characters(codec="utf-8", exclude_categories=["Cc", "Cn"], exclude_characters="\ufeff"), max_size=6
    ),
    max_size=5,
).map("".join)
MARKS = {
    "kld_cluster": "3",
    "kld_cluster_name": "dry years, herbs",
    "kld_keywords": "drought; late species",
    "kld_suggested": "include",
    "kld_confidence": "0.75",
    "kld_decision": "maybe",
    "kld_category": "Plants",
    "kld_note": "Ask Ida; then\nread again",
    "kld_decided_by": "person",
    "kld_duplicate_of": "2",
}


@pytest.mark.parametrize("ending", [*TABLE_ENDINGS, ".ris"])
def test_a_mix_of_every_format_reads_back(tmp_path, ending):
    records = [record for content in FILES.values() for record in read(tmp_path, content).records]
    back = export(tmp_path / f"out{ending}", records, **MARKS)
    assert (papers_of(back), back.problems) == (PAPERS * len(FILES), ())
    assert [record.id for record in back.records] == [str(number + 1) for number in range(len(records))]
    for before, after in zip(records, back.records, strict=True):
        assert dict(marks_of(after)) == MARKS
        assert (after.pmid, after.keywords) == (before.pmid, before.keywords)
        kept = "\n".join([after.title, after.abstract, *(value for _, value in original_fields(after))])
        # RIS rewrites names and pages, so only their words are the same.
        parts = (part for _, value in original_fields(before) for part in value.split("; "))
        words = (word for part in parts for word in re.findall(r"\w+", part) if word != "and")
        assert (
            all(part.lower() in kept.lower() for part in words)
            if ending == ".ris"
            else all(part in kept for part in parts)
        )
    names = [name.lower() for name in back.records[0].names]
    assert len(set(names)) == len(names)


@pytest.mark.parametrize("ending", [*TABLE_ENDINGS, ".ris"])
@given(rows=st.lists(st.tuples(TEXT, TEXT, TEXT), min_size=1, max_size=4))
def test_write_then_read(tmp_path, ending, rows):
    records = [
        Record("", f"{title}x".strip(), plain_abstract(abstract), names=("remark",), values=(remark,))
        for title, abstract, remark in rows
    ]
    same = one_line if ending == ".ris" else str
    back = export(tmp_path / f"out{ending}", records).records
    for before, after in zip(records, back, strict=True):
        assert (same(after.title), same(after.abstract)) == (same(before.title), same(before.abstract))
        if ending != ".ris":
            assert after.values[-1] == before.values[0]
        elif before.values[0].strip() and len(before.values[0]) <= 12:
            assert same(f"Other fields: remark: {before.values[0]}") == same(
                dict(original_fields(after))["N1"]
            )


@pytest.mark.parametrize("ending", [".csv", ".ris"])
def test_exporting_an_export_changes_nothing_but_the_marks(tmp_path, ending):
    records = [record._replace(category="alps") for record in read(tmp_path, FILES["bibtex"]).records]
    first, second = tmp_path / f"1{ending}", tmp_path / f"2{ending}"
    back = export(first, records, **MARKS).records
    again = export(second, back, **MARKS).records
    assert first.read_bytes() == second.read_bytes()
    assert again[0].category == "alps"
    changed = export(second, back, kld_decision="exclude", kld_note="").records[0]
    assert sorted(filter(all, marks_of(changed))) == sorted(
        filter(all, (MARKS | {"kld_decision": "exclude", "kld_note": ""}).items())
    )


def test_text_is_no_formula_and_numbers_stay_numbers(tmp_path):
    header, rows = ["=name", "n"], [["=SUM(A1)", -1.5], ["@x", 2], ["-3", float("nan")]]
    write_table(tmp_path / "t.csv", header, rows)
    assert rows_of(tmp_path / "t.csv") == [
        ["'=name", "n"],
        ["'=SUM(A1)", "-1.5"],
        ["'@x", "2"],
        ["-3", ""],
    ]
    write_table(tmp_path / "t.xlsx", header, rows)
    with load_workbook(tmp_path / "t.xlsx") as workbook, zipfile.ZipFile(tmp_path / "t.xlsx") as archive:
        assert workbook.get_sheet_by_index(0, load_merged_cells=False).to_python() == [
            header,
            *rows[:2],
            ["-3", ""],
        ]
        assert b"<f>" not in archive.read("xl/worksheets/sheet1.xml")


@pytest.mark.parametrize("name", ["t.csv", "t.xlsx"])
def test_a_failed_export_leaves_the_older_file(tmp_path, name):
    def rows():
        yield ["one"]
        raise Cancelled

    (tmp_path / name).write_text("older")
    with pytest.raises(Cancelled):
        write_table(tmp_path / name, ["text"], rows())
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [(name, "older")]


@pytest.mark.parametrize(
    ("name", "cause"),
    [("gone/t.csv", "Could not write"), ("t.pdf", "End its name in"), ("d.csv", "is a folder")],
)
def test_a_wrong_place_gets_a_message(tmp_path, name, cause):
    (tmp_path / "d.csv").mkdir()
    with pytest.raises(KldError, match=cause):
        write_table(tmp_path / name, ["text"], [])


def test_without_a_path_csv_goes_to_standard_output(capsys):
    write_records(None, [Record(title="Grüße")], ["1"], {"kld_cluster": ["2"]})
    assert capsys.readouterr().out == "id,title,abstract,kld_cluster\r\n1,Grüße,,2\r\n"


@pytest.mark.parametrize(("error", "raised"), [(errno.ENOSPC, KldError), (errno.EPIPE, BrokenPipeError)])
def test_a_full_standard_output_is_explained_and_a_closed_pipe_is_not(monkeypatch, error, raised):
    monkeypatch.setattr("sys.stdout", Mock(write=Mock(side_effect=OSError(error, "Refused"))))
    with pytest.raises(raised, match="Refused"):
        write_table(None, ["id"], [["a"]])
