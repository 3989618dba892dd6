import pymarc
import pytest

import kldgui
from kldgui.errors import KldError
from kldgui.formats.correcting import rewritten
from kldgui.formats.reading import read_file
from kldgui.formats.record import Record
from kldgui.formats.writers.marc import Term
from kldgui.formats.writing import write_records

FIELDS = [
    ("001", "b1"),
    ("008", "200101s2020    xx            000 0 eng d"),
    ("010", "  ", [("a", "   00282214 ")]),
    ("245", "14", [("a", "The bees :"), ("b", "for $5 <&>; ## $a /"), ("c", "by Zoë.")]),
    ("650", " 0", [("a", "Bees"), ("x", "Diseases.")]),
    ("500", "  ", [("8", "1\\c"), ("a", "Out of order.")]),
    ("650", " 7", [("a", "Imkerei"), ("2", "gnd")]),
    ("999", "1 ", [("z", "local")]),
]
MESH = "http://id.nlm.nih.gov/mesh/D1"
TERMS = {
    "kld_subjects": [Term("Honey", MESH, chance=0.5), Term("Wax", "urn:x", accepted=True), Term("Bees")],
    "kld_keywords": [Term("comb")],
}
COLUMNS = {"kld_subjects": ["Honey; Wax; Bees"], "kld_keywords": ["comb"], "kld_decision": ["include"]}
both = pytest.mark.parametrize("name", ["out.mrc", "out.xml"])


def fields_in(path):
    with path.open("rb") as file:
        (record,) = pymarc.parse_xml_to_array(file) if path.suffix == ".xml" else pymarc.MARCReader(file)
    return [
        (one.tag, one.data) if one.control_field else (one.tag, "".join(one.indicators), [*map(tuple, one)])
        for one in record.fields
    ]


@pytest.fixture
def record(tmp_path):
    made = pymarc.Record(force_utf8=True)
    for tag, first, *rest in FIELDS:
        subfields = [pymarc.Subfield(*part) for parts in rest for part in parts]
        made.add_field(pymarc.Field(tag, list(first), subfields) if rest else pymarc.Field(tag, data=first))
    (tmp_path / "in.mrc").write_bytes(made.as_marc())
    return read_file(tmp_path / "in.mrc").records[0]


@both
def test_a_marc_record_keeps_its_fields_and_gains_the_terms(tmp_path, record, name):
    write_records(tmp_path / name, [record], ["b1"], COLUMNS, terms=[TERMS])
    written = fields_in(tmp_path / name)
    assert [field for field in written if field in FIELDS] == FIELDS
    assert [field for field in written if field not in FIELDS] == [
        ("599", "  ", [("a", "kld_decision"), ("b", "include")]),
        ("599", "  ", [("a", "kld_added_subject"), ("b", "Wax")]),
        ("650", " 7", [("8", "2\\p"), ("a", "Honey"), ("0", MESH), ("2", "mesh")]),
        ("650", " 7", [("a", "Wax"), ("0", "urn:x"), ("2", "local")]),
        ("653", "  ", [("8", "3\\p"), ("a", "comb")]),
        ("883", "0 ", [("8", "2\\p"), ("a", "kldgui"), ("c", "0.50")]),
        ("883", "0 ", [("8", "3\\p"), ("a", "kldgui")]),
    ]


@both
def test_an_export_opens_again_without_its_guesses_counting_as_subjects(tmp_path, record, name):
    path = tmp_path / name
    write_records(path, [record], ["b1"], COLUMNS, terms=[TERMS])
    first, again = fields_in(path), read_file(path).records[0]
    assert again.subjects == "Bees; Imkerei"
    assert kldgui.read(path).decisions()[0].verdict == "include"
    write_records(path, [again], ["b1"], COLUMNS, terms=[TERMS])
    assert sorted(fields_in(path)) == sorted(first)


@both
def test_a_long_note_comes_back_whole(tmp_path, record, name):
    write_records(tmp_path / name, [record], ["b1"], {"kld_note": [note := "Ask again. " * 400 + "Now."]})
    assert kldgui.read(tmp_path / name).decisions()[0].note == note


def test_corrections_go_into_the_fields(tmp_path, record):
    values = {"title": "Wasps", "abstract": "On wasps.", "year": "1999"}
    write_records(tmp_path / "out.xml", [rewritten(record, values)], ["b1"], {})
    again = read_file(tmp_path / "out.xml").records[0]
    assert {name: getattr(again, name) for name in values} == values


def test_a_record_stored_without_its_fields_order_still_has_them(tmp_path, record):
    write_records(tmp_path / "out.xml", [record._replace(marc="")], ["b1"], {})
    assert all(field in fields_in(tmp_path / "out.xml") for field in FIELDS if field[0] not in ("010", "245"))


@both
def test_a_record_of_another_format(tmp_path, name):
    given = Record(
        *("7", "Bees\x1e", "Long, 蜂. " * 1500, "Ng, A; Li, B", "2001", "10.1000/a"),
        journal="Apis",
        volume="3",
        pages="1-9",
        subjects="Bees",
        keywords="hive",
    )
    write_records(tmp_path / name, [given], ["7"], {})
    again = read_file(tmp_path / name).records[0]
    assert (again.title, again.abstract.split()) == ("Bees", given.abstract.split())
    for field in ("id", "authors", "year", "doi", "journal", "volume", "pages", "subjects"):
        assert getattr(again, field) == getattr(given, field)
    assert len(fields_in(tmp_path / name)[1][1]) == 40


def test_what_binary_marc_cannot_hold_is_refused(tmp_path):
    with pytest.raises(KldError, match="MARCXML"):
        write_records(tmp_path / "out.mrc", [Record("1", "Bees", "word " * 30_000)], ["1"], {})
    assert not list(tmp_path.iterdir())


@both
@pytest.mark.parametrize(
    "text",
    [
        "=LDR  00000nam a2200000 a 4500\n=010  \\\\$an  79021164 \n=245  00$aThe  bees \n\n",
        '<record><datafield tag="010"><subfield code="a">n  79021164 </subfield></datafield>'
        '<datafield tag="245"><subfield code="a">\n  The\n  bees\n</subfield></datafield></record>',
    ],
    ids=["mrk", "xml"],
)
def test_the_blanks_in_a_control_number_are_kept(tmp_path, text, name):
    (tmp_path / "in.txt").write_text(text)
    corpus = kldgui.read(tmp_path / "in.txt")
    corpus.write(tmp_path / name, [])
    assert corpus.titles == ["The bees"]
    assert fields_in(tmp_path / name)[0] == ("010", "  ", [("a", "n  79021164 ")])


def test_a_brief_record_keeps_its_kind_and_a_value_that_equals_another_by_chance(tmp_path):
    (tmp_path / "in.csv").write_text("Title,Volume,Cited by,Document Type\nOwls,7,7,Retracted\n")
    kldgui.read(tmp_path / "in.csv").write(tmp_path / "out.mrc", [])
    assert [field[2] for field in fields_in(tmp_path / "out.mrc") if field[0] == "599"] == [
        [("a", "Cited by"), ("b", "7")],
        [("a", "Document Type"), ("b", "Retracted")],
    ]
