"""Files of any encoding, and of two."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kldgui.formats.parsing import encoding
from tests.formats.samples import read


def test_an_accent_far_into_the_file_is_read(tmp_path):
    text = "title,year\n" + "Plain words about plants,2001\n" * 20_000 + "Gräser in Zürich,2002\n"
    assert read(tmp_path, text.encode("cp1252")).records[-1].title == "Gräser in Zürich"


GREEK = "β-carotene in Łódź – a survey"
WESTERN = "Gräser in Zürich’s café gardens"
RUSSIAN = "Рост мха на крышах в северных областях"


def lines(title, codec, count=1):
    return f"TY  - JOUR\r\nTI  - {title}\r\nER  - \r\n".encode(codec) * count


@pytest.mark.parametrize("block", [40, 1 << 16])
@pytest.mark.parametrize("mark", [b"", b"\xef\xbb\xbf"])
@pytest.mark.parametrize(("before", "others", "after"), [(30, 1, 0), (0, 30, 1), (5, 5, 5)])
def test_joined_encodings_are_both_read(tmp_path, monkeypatch, block, mark, before, others, after):
    monkeypatch.setattr(encoding, "_BLOCK", block)
    content = lines(GREEK, "utf-8", before) + lines(WESTERN, "cp1252", others) + lines(GREEK, "utf-8", after)
    imported = read(tmp_path, mark + content)
    assert [r.title for r in imported.records] == [GREEK] * before + [WESTERN] * others + [GREEK] * after
    (problem,) = imported.problems
    assert (problem.line, problem.was_read) == (3 * before + 2, True)
    assert "mixes encodings" in problem.reason
    assert ("and 20 more" in problem.reason) == (others == 30)


def test_one_short_line_of_utf8_among_many_others(tmp_path):
    imported = read(tmp_path, lines(WESTERN, "cp1252", 30) + lines("Señor", "utf-8"))
    assert (imported.records[-1].title, len(imported.problems)) == ("Señor", 1)


@given(st.integers(0x80, 0xFF))
def test_a_stray_byte_harms_no_other_word_of_its_line(tmp_path, byte):
    imported = read(tmp_path, f"title,authors\n{GREEK},Garc".encode() + bytes([byte]) + b"n\n")
    assert (imported.records[0].title, [problem.line for problem in imported.problems]) == (GREEK, [2])


@pytest.mark.parametrize(
    ("title", "codec"),
    [
        ("Why Ã© stands for é in old databases", "utf-8"),
        (WESTERN, "cp1252"),
        (RUSSIAN, "koi8-r"),
        (RUSSIAN, "cp866"),
        (RUSSIAN, "utf-16-be"),
        ("屋根の苔の成長についての研究", "iso2022_jp"),
    ],
)
def test_a_file_of_one_encoding_is_not_mended(tmp_path, title, codec):
    imported = read(tmp_path, lines(title, codec, 5))
    assert (imported.records[0].title, imported.problems) == (title, ())


def test_a_line_that_is_utf8_by_chance_is_not_taken_for_it(tmp_path):
    imported = read(tmp_path, lines("屋顶苔藓在冬季的生长情况研究", "gbk", 20) + lines("毛茅", "gbk"))
    assert (imported.records[-1].title, imported.problems) == ("毛茅", ())


@pytest.mark.parametrize("row", ["Owls,1\0", "Owls,\0\0", "Owls,1\n\0"])
def test_a_stray_nul_does_not_make_utf16(tmp_path, row):
    assert read(tmp_path, f"title,year\n{row}\n", "a.csv").records[0].title == "Owls"


def test_text_from_a_pdf_with_control_characters_is_no_binary_file(tmp_path):
    (record,) = read(tmp_path, "title,year\nThe \x02rst \x03ow and its e\x0bect,2020\n", "a.csv").records
    assert record.title.startswith("The") and record.year == "2020"
