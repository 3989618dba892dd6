"""MARC 21."""

from tests.formats.samples import FILES, PAPERS, papers_of, read


def test_a_broken_marc_record_harms_no_other(tmp_path):
    first, second, third, _ = FILES["marc21"].split(b"\x1d")
    imported = read(tmp_path, b"\x1d\r\n".join([first, second[:30], third, b""]))
    assert papers_of(imported) == [PAPERS[0], PAPERS[2]]
    assert [problem.line for problem in imported.problems] == [2]
