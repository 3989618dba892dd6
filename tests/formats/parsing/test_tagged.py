"""The tagged-line reader, on the habits of databases and on mangled input."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kldgui.formats.fields import original_fields
from kldgui.formats.readers import ris
from tests.formats.samples import PAPERS, TEXTS, papers_of, read

RIS = TEXTS["ris"]


def one(tmp_path, *lines):
    (record,) = read(tmp_path, "\n".join(["TY  - JOUR", *lines, "ER  - "])).records
    return record


@pytest.mark.parametrize(
    "text",
    [
        RIS.replace("ER  - \n", ""),
        RIS.replace("ER  - ", "ER"),
        RIS.replace("TY  - JOUR\n", ""),
        RIS.replace("TY  - ", "ID  - 1\nTY  - "),
        RIS.replace("  - ", " - "),
        RIS.replace("  - ", "\xa0\xa0– "),
        RIS.replace("TI  -", "T1  -").replace("AB  -", "N2  -"),
        RIS.replace(" the ", "\nthe "),
        RIS.replace("\n", "\n  "),
        RIS.replace("TY  -", "Record 1 of 3\nProvider: A library\n\nTY  -"),
        re.sub(r"(?m)^\w\w", lambda tag: tag[0].lower(), RIS),
        re.sub(r"(?m)^\w\w", lambda tag: tag[0].lower(), TEXTS["wos-plain"]),
        re.sub(r"(?m)^\w+", lambda tag: tag[0].lower(), TEXTS["medline"]),
        TEXTS["medline"].replace(" the ", " \n      the "),
        TEXTS["medline"].replace("PMID- ", "OWN - "),
    ],
    ids=range(15),
)
def test_loose_forms_give_the_same_records(tmp_path, text):
    imported = read(tmp_path, text)
    assert (papers_of(imported), imported.problems) == (PAPERS, ())


def test_an_abstract_is_not_cut_at_a_heading_or_a_second_tag(tmp_path):
    record = one(tmp_path, "AB  - We asked.", "", "AIM - to know.", "ER visits fell.", "AB  - We found.")
    assert record.abstract == "We asked. AIM - to know. ER visits fell.\nWe found."


def test_repeated_tags_and_untagged_keywords_are_kept(tmp_path):
    record = one(tmp_path, "TI  - Owls", "KW  - night", "prey", "ZZ  - a", "ZZ  - b")
    assert record.keywords == "night; prey"
    assert original_fields(record)[2:] == [("KW", "night"), ("KW", "prey"), ("ZZ", "a"), ("ZZ", "b")]


@pytest.mark.parametrize(
    ("lines", "pmid"),
    [
        (["AN  - 1234", "DP  - NLM"], "1234"),
        (["AN  - 99", "C5  - 1234", "DB  - Embase", "DB  - Medline"], "1234"),
        (["C2  - 1234", "DB  - Scopus"], "1234"),
        (["UR  - https://pubmed.ncbi.nlm.nih.gov/1234/"], "1234"),
        (["AN  - 1234", "DB  - A catalogue"], ""),
        (["N1  - Comment on PMID: 1234"], ""),
    ],
)
def test_the_pubmed_id_is_found_only_where_it_is_one(tmp_path, lines, pmid):
    assert one(tmp_path, "TI  - Owls", *lines).pmid == pmid


def test_a_file_that_breaks_off_says_so(tmp_path):
    imported = read(tmp_path, RIS[: RIS.index("so their width")])
    (problem,) = imported.problems
    assert len(imported.records) == 3
    assert RIS.split("\n")[problem.line].startswith("TI  - Lichens")


@given(st.sampled_from(["ris", "medline", "wos-plain", "endnote-tagged"]), st.data())
def test_mangling_one_record_leaves_the_others_whole(tmp_path, format, data):
    before, middle, after = TEXTS[format].split("\n\n", 2)
    first, *lines = middle.split("\n")
    stray = st.sampled_from(lines) | st.text("ABERTYP -–\t\ufeff\x00\x0c\u2028é%", max_size=12)
    mangled = "\n".join([first, *data.draw(st.lists(stray, max_size=12))])
    imported = read(tmp_path, "\n\n".join([before, mangled, after]))
    papers = papers_of(imported)
    assert (papers[0], papers[-1]) == (PAPERS[0], PAPERS[2])
    for record in imported.records:
        assert original_fields(record)
        if format == "ris":
            grouped = [
                (tag, value) for tag, values in ris.DIALECT.group(record.raw).items() for value in values
            ]
            filled = [field for field in original_fields(record) if field[1]]
            assert sorted(field for field in grouped if field[0] != "ER") == sorted(filled)


def test_a_line_after_the_end_tag_stays_with_its_record(tmp_path):
    imported = read(tmp_path, RIS.replace("ER  - \n", "ER  - \nNL  - Alp Notes\n\nLink to the text: none\n"))
    assert (papers_of(imported), imported.problems) == (PAPERS, ())
    assert all(record.raw.endswith("NL  - Alp Notes\nER  -") for record in imported.records)


@given(st.randoms(use_true_random=False), st.sampled_from(["\n", "\n\n"]))
def test_endnotes_tags_come_in_any_order(tmp_path, random, end):
    records = [block.split("\n") for block in TEXTS["endnote-tagged"].strip().split("\n\n")]
    text = (end * 2).join(end.join(random.sample(lines, len(lines))) for lines in records)
    found = [
        paper._replace(authors=sorted(paper.authors.split("; "))) for paper in papers_of(read(tmp_path, text))
    ]
    assert found == [paper._replace(authors=paper.authors.split("; ")) for paper in PAPERS]
