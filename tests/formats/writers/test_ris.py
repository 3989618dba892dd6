"""Writing RIS."""

from kldgui.formats.fields import original_fields
from kldgui.formats.reading import read_file
from kldgui.formats.writing import write_records
from tests.formats.exporting import export, marks_of
from tests.formats.samples import read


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
        ("AU", "Ng A."),
        ("AU", "Li B."),
        ("T2", "Birds"),
        ("VL", "4"),
        ("N1", "Shelf: C3"),
    }
    assert wanted <= set(original_fields(back))


def test_ris_does_not_grow_on_its_way_through_a_table(tmp_path):
    records = read(tmp_path, "TY  - BOOK\nTI  - Owls\nID  - a\nN1  - Signed copy\nER  - \n").records
    write_records(tmp_path / "table.csv", records, ["a"], {})
    write_records(tmp_path / "again.ris", read_file(tmp_path / "table.csv").records, ["a"], {})
    assert original_fields(read_file(tmp_path / "again.ris").records[0]) == original_fields(records[0])
