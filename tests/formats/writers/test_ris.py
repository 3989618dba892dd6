"""Writing RIS."""

import pytest
import rispy

from kldgui.formats.fields import original_fields
from kldgui.formats.reading import read_file
from kldgui.formats.writers.people import people
from kldgui.formats.writing import write_records
from tests.formats.exporting import export, marks_of
from tests.formats.samples import FILES, PAPERS, read


def test_ris_keeps_every_line_and_adds_tags_to_filter_on(tmp_path):
    lines = [
        "TY  - JOUR",
        "ID  - 1",
        "T1  - Owls",
        "N2  - Wrapped",
        "  text",
        "ZZ  - a",
        "ZZ  - a",
        "KW  - night",
        "prey",
    ]
    records = read(tmp_path, "\n".join([*lines, "ER  -"])).records
    export(tmp_path / "out.ris", records, kld_suggested="include", kld_decision="", kld_confidence="0.9")
    assert (tmp_path / "out.ris").read_text().splitlines() == [
        *lines,
        "TI  - Owls",
        "AB  - Wrapped text",
        "KW  - kld_suggested: include",
        "N1  - kld_confidence: 0.9",
        "ER  - ",
        "",
    ]


def test_marks_survive_a_reference_manager(tmp_path):
    text = "TY  - JOUR\nTI  - Owls\nKW  - kld_decision: include\nnight\n"
    text += "kld_cluster: 2\nN1  - <p>kld_note: Good</p>\nER  -"
    records = read(tmp_path, text).records
    assert dict(marks_of(records[0])) == {"kld_decision": "include", "kld_cluster": "2", "kld_note": "Good"}
    (back,) = export(tmp_path / "out.ris", records, kld_decision="exclude").records
    assert (back.title, back.keywords, dict(marks_of(back))["kld_decision"]) == ("Owls", "night", "exclude")


def test_other_formats_get_the_usual_ris_tags(tmp_path):
    content = "Title,Authors,Source title,Volume,Document Type,Shelf\n"
    content += 'Owls,"Ng A., Li B.",Birds,4,Conference Paper,C3\n'
    (back,) = export(tmp_path / "out.ris", read(tmp_path, content).records).records
    wanted = {
        ("TY", "CONF"),
        ("AU", "Ng, A."),
        ("AU", "Li, B."),
        ("T2", "Birds"),
        ("VL", "4"),
        ("N1", "Other fields: Document Type: Conference Paper | Shelf: C3"),
    }
    assert wanted <= set(original_fields(back))


def test_ris_does_not_grow_on_its_way_through_a_table(tmp_path):
    records = read(tmp_path, "TY  - BOOK\nTI  - Owls\nID  - a\nN1  - Signed copy\nER  - \n").records
    write_records(tmp_path / "table.csv", records, ["a"], {})
    write_records(tmp_path / "again.ris", read_file(tmp_path / "table.csv").records, ["a"], {})
    assert original_fields(read_file(tmp_path / "again.ris").records[0]) == original_fields(records[0])


def written(tmp_path, content, **marks):
    return original_fields(export(tmp_path / "out.ris", read(tmp_path, content).records, **marks).records[0])


def test_a_note_that_zotero_has_edited_comes_back(tmp_path):
    note = '<div data-schema-version="8"><p>kld_note: Ida &amp; Bo:&nbsp;ask</p>\n</div>'
    (record,) = read(tmp_path, f"TY  - JOUR\nTI  - Owls\nN1  - {note}\nER  -").records
    assert marks_of(record) == [("kld_note", "Ida & Bo: ask")]


def test_a_join_names_an_id_that_outlives_the_id_tag(tmp_path):
    export(
        path := tmp_path / "out.ris", read(tmp_path, FILES["csv"]).records, ["a", "b", "c"], kld_joined_to="a"
    )
    kept = [line for line in path.read_text("utf-8").splitlines() if not line.startswith("ID  -")]
    assert [record.id for record in read(tmp_path, "\n".join(kept)).records] == ["a", "b", "c"]


def test_every_format_gives_titles_and_abstracts_to_asreviews_reader(tmp_path):
    records = [record for content in FILES.values() for record in read(tmp_path, content).records]
    export(tmp_path / "out.ris", records)
    found = rispy.loads((tmp_path / "out.ris").read_text("utf-8"), skip_unknown_tags=True)
    assert [one["title"] for one in found] == [paper.title for paper in PAPERS] * len(FILES)
    assert ["abstract" in one for one in found] == [bool(record.abstract) for record in records]
    assert all(len(one.get("notes", [])) <= 1 for one in found)


def test_loose_tags_get_the_standard_form_and_the_type_comes_first(tmp_path):
    written(tmp_path, "DB  - Birds\nTY  - JOUR\nTI - Owls\nID  - 1\nER  - \n")
    assert (tmp_path / "out.ris").read_text().splitlines()[:3] == ["TY  - JOUR", "DB  - Birds", "TI  - Owls"]


def test_a_medline_record_has_its_citation_its_subjects_and_one_note(tmp_path):
    lines = ["PMID- 12", "IS  - 1234-5678 (Print)", "VI  - 4", "IP  - 2", "TI  - Owls", "PG  - 11-19"]
    lines += ["PT  - Consensus Development Conference", "PT  - Journal Article", "JT  - Birds", "MH  - *Owls"]
    lines += ["MH  - Voles/physiology", "OWN - NLM"]
    found = written(tmp_path, "\n".join(lines))
    tagged = "TY JOUR, T2 Birds, VL 4, IS 2, SP 11, EP 19, SN 1234-5678, KW Owls, KW Voles"
    assert {tuple(pair.split()) for pair in tagged.split(", ")} <= set(found)
    (note,) = (value for tag, value in found if tag == "N1")
    assert note.startswith("PMID: 12 | ") and "Voles/physiology" in note and "Birds" not in note


def test_a_book_has_its_own_tags_and_no_latex(tmp_path):
    found = written(
        tmp_path, r"@book{a, title={Owls}, edition=2, isbn={0-1}, publisher={Ode \& S{\o}n}, shelf=2}"
    )
    assert {("TY", "BOOK"), ("ET", "2"), ("SN", "0-1"), ("PB", "Ode & Søn")} <= set(found)
    assert "shelf: 2" in dict(found)["N1"]


def test_a_catalogue_record_has_its_isbn_and_publisher(tmp_path):
    lines = ["=LDR  00000nam a2200000 a 4500", "=020  \\\\$a0123456789", "=245  10$aOwls."]
    found = written(tmp_path, "\n".join([*lines, "=260  \\\\$aLeeds :$bPier Press,$c2019."]))
    assert {("TY", "BOOK"), ("SN", "0123456789"), ("CY", "Leeds"), ("PB", "Pier Press")} <= set(found)


@pytest.mark.parametrize(
    ("authors", "names"),
    [
        ("Quill, A. and Darrow, B. and Fenwold, C.", "Quill, A.; Darrow, B.; Fenwold, C."),
        ("Ann Quill; Bo van Darrow; others", "Quill, Ann; van Darrow, Bo"),
        ("Quill AB, O'Darrow B.", "Quill, AB; O'Darrow, B."),
        ("A Quill, B Darrow, ...", "Quill, A; Darrow, B"),
        ("Quill, A., Darrow, B. C., & Ode, P.", "Quill, A.; Darrow, B. C.; Ode, P."),
        ("Del Quill A.B.; Bo Darrow Jr.", "Del Quill, A.B.; Darrow, Bo, Jr."),
        ("van den Berg, Anna Maria", "van den Berg, Anna Maria"),
        ("Roof and Wall Society", "Roof and Wall Society"),
        ("王小明; Quill, Ann", "王小明; Quill, Ann"),
    ],
)
def test_each_author_is_last_name_first(authors, names):
    assert people(authors) == names.split("; ")


@pytest.mark.parametrize(
    ("content", "names"),
    [
        ('Title,Authors\nOwls,"Ann Quill, Bo Darrow, and Cy Ek"', ["Quill, Ann", "Darrow, Bo", "Ek, Cy"]),
        ('Title,Authors\nOwls,"Quill, Ann||Darrow, Bo"', ["Quill, Ann", "Darrow, Bo"]),
        ('Title,Authors\nOwls,"Ann Quill\nBo Darrow"', ["Quill, Ann", "Darrow, Bo"]),
        ('Title,Authors\nOwls,"张三, 李四"', ["张三", "李四"]),
        ("@book{a, title={Owls}, author={{Moss and Fern} and Bo Ek}}", ["Moss and Fern", "Ek, Bo"]),
        ("@book{a, title={Owls}, editor={Bo Ek}}", []),
        ("PMID- 1\nTI  - Owls\nCN  - Owl Trialists\n", ["Owl Trialists"]),
        ("=110  2\\$aOwl Trust\n=245  10$aOwls\n=700  1\\$aEk, Bo,$eeditor.\n", ["Owl Trust"]),
    ],
)
def test_each_author_has_a_line_and_a_body_keeps_its_name(tmp_path, content, names):
    (record,) = export(tmp_path / "out.ris", read(tmp_path, content).records).records
    assert [value for tag, value in original_fields(record) if tag == "AU"] == names


def test_a_book_without_authors_keeps_its_editors(tmp_path):
    records = read(tmp_path, "@book{a, title = {Owls}, editor = {Ng, Ida and Ek, Al}}").records
    export(tmp_path / "out.ris", records)
    assert "A3  - Ng, Ida\nA3  - Ek, Al\n" in (tmp_path / "out.ris").read_text()
