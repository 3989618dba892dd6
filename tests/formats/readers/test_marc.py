"""MARC 21."""

from tests.formats.samples import FILES, PAPERS, papers_of, read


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
