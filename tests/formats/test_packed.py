"""Zip archives, and small files that would fill the memory."""

import gzip
import io
import tracemalloc
import zipfile

import pytest

from kldgui.errors import KldError
from kldgui.formats import limits
from kldgui.formats.columns import AmbiguousColumns
from tests.formats.samples import FILES, HEADER, PAPERS, ods, papers_of, read, xlsx, zipped


def test_an_archive_gives_its_exports_and_reports_the_rest(tmp_path):
    members = {"a.ris.gz": gzip.compress(FILES["ris"]), "b.xlsx": FILES["xlsx"], "c.zip": FILES["zip"]}
    members |= {"readme.txt": "Thank you for searching.", ".DS_Store": "x"}
    content = zipped({f"search/{name}": data for name, data in members.items()} | {"__MACOSX/a": "x"})
    imported = read(tmp_path, content, "all.zip")
    assert (papers_of(imported), {record.category for record in imported.records}) == (PAPERS * 2, {""})
    assert [reason.split()[-1] for _, reason in imported.problems] == ["(c.zip)", "(readme.txt)"]
    assert [path.name for path in tmp_path.iterdir()] == ["all.zip"]


def test_an_archive_of_texts_is_read_as_its_folder(tmp_path):
    records = read(tmp_path, zipped({"birds/a.txt": "Owls hunt.", "fish/b.txt": "Eels glow."})).records
    assert [(r.id, r.category) for r in records] == [("birds/a.txt", "birds"), ("fish/b.txt", "fish")]


def test_a_table_in_an_archive_can_ask_for_its_columns(tmp_path):
    content = zipped({"a.csv": "Q,A\nDo owls hunt mice,They do at night\n"})
    with pytest.raises(AmbiguousColumns) as asked:
        read(tmp_path, content, "a.zip")
    assert asked.value.path == tmp_path / "a.zip"
    assert read(tmp_path, content, columns={"title": "Q", "abstract": "A"}).records[0].abstract[:4] == "They"


def edited(workbook, *pairs):
    with zipfile.ZipFile(io.BytesIO(workbook)) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    for old, new in pairs:
        members = {name: data.replace(old, new) for name, data in members.items()}
    return zipped(members)


def repeated(rows, text):
    row = b"<table:table-row"
    return edited(ods([[text]]), (row, row + b' table:number-rows-repeated="%d"' % rows))


BOMBS = {
    "one record": lambda: gzip.compress(b"a" * 200_000_000, 1),
    "a packed file": lambda: gzip.compress(b"\n" * 100_000_000),
    "CU900000.* one sheet": lambda: edited(xlsx([HEADER, PAPERS[0]]), (b'r="E2"', b'r="CU900000"')),
    "row 9,000,000.* one sheet": lambda: repeated(9_000_000, "x"),
    "repeated cells": lambda: repeated(900_000, "wax " * 500),
    "repeated cells and": lambda: xlsx([["wax " * 8000]] * 5000),
    "limit for repeated": lambda: b"title,abstract" + b",x" * 20_000 + b"\n" + b"Owls,At night\n" * 2000,
    "index of words": lambda: (
        b'[{"title":"a","abstract_inverted_index":{"%s":%r}}]' % (b"w" * 30_000, [*range(9000)])
    ),
    "repeats its text": lambda: (
        "<rdf:RDF><Memo rdf:about='#n'>"
        + "wax" * 100_000
        + "</Memo>"
        + "<Article><title>a</title><relation rdf:resource='#n'/></Article>" * 900
        + "</rdf:RDF>"
    ).encode(),
}


@pytest.mark.parametrize("limit", BOMBS)
def test_a_small_file_that_would_fill_the_memory_is_refused(tmp_path, limit):
    content = BOMBS[limit]()
    for packed in (content, zipped({"a.ris": FILES["ris"], "b": content})):
        tracemalloc.start()
        with pytest.raises(KldError, match=limit):
            read(tmp_path, packed)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert peak < 100_000_000


@pytest.mark.parametrize("line", [b"\n", b"\r", b" \r\n", b",,,,\n", b'"";""\n'])
@pytest.mark.parametrize("format", ["csv", "bibtex"])
def test_millions_of_empty_lines_are_refused(tmp_path, format, line):
    with pytest.raises(KldError, match="nearly all of them empty"):
        read(tmp_path, gzip.compress(FILES[format] + line * 3_000_000, 1))


def test_unreadable_records_count_towards_the_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_RECORDS", 10)
    with pytest.raises(KldError, match="more than 10 records"):
        read(tmp_path, FILES["ris"] + b"TY  - JOUR\nER  - \n" * 11)


def test_the_empty_rows_of_a_whole_sheet_are_passed_over(tmp_path):
    assert papers_of(read(tmp_path, FILES["csv"] + b"\r\n" * 2**20)) == PAPERS


def test_cells_that_have_only_a_format_do_not_count(tmp_path):
    far = b'<row r="900000"><c r="CU900000" s="0"/></row></sheetData>'
    content = edited(FILES["xlsx"], (b"</sheetData>", far), (b"A1:E4", b"A1:CU900000"))
    assert papers_of(read(tmp_path, content)) == PAPERS
