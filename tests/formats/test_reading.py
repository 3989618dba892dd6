"""Every format in the forms in which people save it, bad input, folders and limits."""

import gzip
import io
import zipfile
from threading import Event

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kldgui.errors import Cancelled, KldError
from kldgui.formats import limits
from kldgui.formats.parsing import input_file
from kldgui.formats.reading import read_file
from kldgui.progress import Progress
from tests.formats.samples import FILES, HEADER, PAPERS, TEXTS, papers_of, read, xlsx, zipped

FORMS = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "cp1252": lambda text: text.encode("cp1252"),
    "empty lines": lambda text: ("\n\n" + text.replace("\n", "\n\n")).encode(),
    "no last line end": lambda text: text.rstrip("\n").encode(),
    "title above": lambda text: ("Search results, 3 found\n\n" + text).encode(),
    "gzip": lambda text: gzip.compress(text.encode()),
}


@pytest.mark.parametrize("format", FILES)
def test_format_is_recognised_by_content(tmp_path, format):
    imported = read(tmp_path, FILES[format])
    assert (imported.format, papers_of(imported), imported.problems) == (format, PAPERS, ())


@pytest.mark.parametrize("form", FORMS)
def test_another_form_gives_the_same_records(tmp_path, form):
    for format, text in TEXTS.items():
        imported = read(tmp_path, FORMS[form](text))
        assert (imported.format, papers_of(imported), imported.problems) == (format, PAPERS, ())


@pytest.mark.parametrize("format", TEXTS)
def test_files_joined_end_to_end_are_read_across_pieces(tmp_path, monkeypatch, format):
    monkeypatch.setattr(input_file, "PIECE", 1500)
    imported = read(tmp_path, TEXTS[format].encode("utf-8-sig") * 40)
    assert (papers_of(imported), imported.problems) == (PAPERS * 40, ())


@pytest.mark.parametrize(
    ("format", "good", "bad"),
    [
        ("csv", '"Snow cover', '"Snow" cover'),
        ("bibtex", "willows},", "willows,"),
        ("csl-json", 'willows",', 'willows"'),
        ("pubmed-xml", "willows</ArticleTitle>", "willows"),
        (
            "endnote-xml",
            "willows</style></title></titles><dates><year>2021</year></dates>\n</record>",
            "willows",
        ),
        ("oai-dc", "willows</dc:title>", "willows<"),
    ],
)
def test_a_broken_record_is_reported_and_the_others_load(tmp_path, format, good, bad):
    text = TEXTS[format].replace(good, bad)
    imported = read(tmp_path, text)
    assert papers_of(imported) == [PAPERS[0], PAPERS[2]]
    (problem,) = imported.problems
    assert 0 <= text[: text.index("Snow")].count("\n") + 1 - problem.line <= 2


@given(st.sampled_from(sorted(FILES)), st.floats(0, 1), st.integers(0, 200), st.binary(max_size=8))
def test_damage_gives_records_or_a_message(tmp_path, format, where, lost, inserted):
    at = int(where * len(FILES[format]))
    try:
        assert read(tmp_path, FILES[format][:at] + inserted + FILES[format][at + lost :]).records
    except KldError as error:
        assert "export.txt" in str(error)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", b"", "is empty"),
        ("a.ris", b"\xef\xbb\xbf \n\n", "is empty"),
        ("a.csv", bytes(range(256)) * 9, "not a text file"),
        ("a.pdf", b"%PDF-1.7\n1 0 obj\n", "not a text file"),
        ("a.csv", b"a,b\n1,2\n3,4\n", "no text column"),
        ("a.csv", b"1,2\n3,4\n", "no text column"),
        ("a.csv", b"title,abstract\n", "no record"),
        ("a.json", b"[]", "no record"),
        ("a.ris", b"Your session has expired.", "no records in a format"),
        ("a.txt", b'<?xml version="1.0"?><menu><dish>Soup</dish></menu>', "no records in a format"),
        ("a.csv.gz", gzip.compress(FILES["csv"])[:-20], "incomplete gzip"),
        ("a.xlsx", FILES["xlsx"][:2000], "damaged"),
        ("a.csv", "title,year\nGräser,1\n".encode("utf-16")[:-1], "not valid utf-16"),
    ],
    ids=range(13),
)
def test_bad_input_names_the_file_and_the_cause(tmp_path, name, content, cause):
    with pytest.raises(KldError, match=f"(?i){name}.*{cause}"):
        read(tmp_path, content, name)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(KldError, match=r"no file .*gone\.csv"):
        read_file(tmp_path / "gone.csv")


@pytest.mark.parametrize(
    "text",
    [
        "Bees, wasps, flies\nAnts, moths, beetles\n",
        "Title\nAlpine herbs\nAbstract\nThey flower early.\n",
        "PT is short for physical therapy.\nTo be sure, it helps.\nAt times it does not.\n",
        "\tThe jury met on Friday.\n\tIt found no fault.\n\tThe mayor was glad.\n",
    ],
)
def test_a_plain_text_is_one_record(tmp_path, text):
    (record,) = read(tmp_path, text).records
    assert (record.title, record.abstract) == ("", text.strip())


def test_a_folder_takes_its_categories_from_subfolders(tmp_path):
    files = {"birds/b.txt": "Owls\n\nThey hunt at night.", "fish/deep/a": "Eels glow.", "loose.txt": "Moss."}
    for name, text in {**files, "fish/empty.txt": "", ".hidden/c.txt": "Unseen."}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    imported = read_file(tmp_path)
    assert [(r.id, r.title, r.abstract, r.category) for r in imported.records] == [
        ("birds/b.txt", "Owls", "They hunt at night.", "birds"),
        ("fish/deep/a", "", "Eels glow.", "fish"),
        ("loose.txt", "", "Moss.", ""),
    ]
    assert ["fish/empty.txt" in problem.reason for problem in imported.problems] == [True]


def test_an_empty_folder_is_refused(tmp_path):
    with pytest.raises(KldError, match="no text files"):
        read_file(tmp_path)


def test_the_size_limit_holds_after_unpacking(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 50_000)
    monkeypatch.setattr(input_file, "_BLOCK", 1000)
    monkeypatch.setattr(input_file, "_UNPACKED_ON_TRUST", 5000)
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("content.xml", " " * 60_000)
    for content in (
        zipped({"a": FILES["ris"] * 70, "b": FILES["ris"] * 70}),
        FILES["ris"] * 200,
        gzip.compress(FILES["ris"] * 200),
        packed.getvalue(),
    ):
        with pytest.raises(KldError, match="limit for one file"):
            read(tmp_path, content)
    assert len(read(tmp_path, gzip.compress(FILES["ris"] * 30)).records) == 90


@pytest.mark.parametrize("format", FILES)
def test_too_many_records_are_refused(tmp_path, monkeypatch, format):
    monkeypatch.setattr(limits, "MAX_RECORDS", 2)
    with pytest.raises(KldError, match="more than 2 records"):
        read(tmp_path, FILES[format])


@pytest.mark.parametrize("format", TEXTS)
def test_an_overlong_record_is_refused(tmp_path, monkeypatch, format):
    monkeypatch.setattr(limits, "MAX_RECORD_CHARACTERS", 100_000)
    assert len(read(tmp_path, TEXTS[format].replace("Crusts", "word " * 19_000)).records) == 3
    with pytest.raises(KldError, match="limit for one record"):
        read(tmp_path, TEXTS[format].replace("Crusts", "word " * 21_000))


def test_a_vast_used_range_is_refused_before_loading(tmp_path):
    corner = [*[[]] * 20_000, [*[None] * 16_000, "x"]]
    with pytest.raises(KldError, match="limit for one sheet"):
        read(tmp_path, xlsx([HEADER, *PAPERS, *corner]))


@pytest.mark.parametrize("format", FILES)
def test_reading_can_be_cancelled(tmp_path, format):
    (tmp_path / "export").write_bytes(FILES[format])
    stop = Event()
    stop.set()
    with pytest.raises(Cancelled):
        read_file(tmp_path / "export", progress=Progress(stop=stop))
