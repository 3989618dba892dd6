"""MARC 21."""

from tests.formats.samples import FILES, PAPERS, Paper, marc_record, papers_of, read


def test_a_broken_marc_record_harms_no_other(tmp_path):
    first, second, third, _ = FILES["marc21"].split(b"\x1d")
    imported = read(tmp_path, b"\x1d\r\n".join([first, second[:30], third, b""]))
    assert papers_of(imported) == [PAPERS[0], PAPERS[2]]
    assert [problem.line for problem in imported.problems] == [2]


def test_what_a_catalogue_record_is_not_about(tmp_path):
    lines = [
        *("=LDR  00000dam a2200000 i 4500", "=245  10$aGone", ""),
        *("=LDR  00000naa a2200000 i 4500", "=245  10$aCaf{acute}e owls at {dollar}5 /$cI. Ng."),
        *(r"=520  4\$aLoud.", r"=880  3\$6520-00$aО совах.", "=856  42$uhttps://doi.org/10.1000/data"),
        *(r"=650  \0$aOwls$xFood.", r"=773  0\$tNight notes.$gVol. 4, no. 2, p. 10-19"),
    ]
    (record,) = read(tmp_path, "\n".join(lines)).records
    assert (record.title, record.abstract, record.doi) == ("Café owls at $5", "О совах.", "")
    assert (record.journal, record.volume, record.issue, record.pages) == ("Night notes", "4", "2", "10-19")
    assert record.subjects == "Owls"


def test_a_full_record_that_is_marked_as_deleted_is_read_and_reported(tmp_path):
    imported = read(tmp_path, FILES["marc21"][:5] + b"d" + FILES["marc21"][6:])
    assert (papers_of(imported), [problem.was_read for problem in imported.problems]) == (PAPERS, [True])


def test_utf8_under_a_leader_that_says_marc8(tmp_path):
    assert papers_of(read(tmp_path, FILES["marc21"][:9] + b" " + FILES["marc21"][10:])) == PAPERS


def test_a_byte_order_mark_and_lengths_counted_in_characters(tmp_path):
    one_byte = [Paper(*(text.encode("ascii", "replace").decode() for text in paper)) for paper in PAPERS]
    content = b"".join(marc_record(paper).as_marc() for paper in one_byte).replace(b"?", "é".encode())
    wanted = [Paper(*(text.replace("?", "é") for text in paper)) for paper in one_byte]
    assert papers_of(read(tmp_path, b"\xef\xbb\xbf" + content)) == wanted


def test_marcedits_text_without_leaders(tmp_path):
    text = "".join(f"=001  b{n}\n=245  10$aOwls {n}\n\n" for n in "123")
    assert [record.id for record in read(tmp_path, text).records] == ["b1", "b2", "b3"]
