"""Text exports of labelled lines, known and unknown."""

import pytest

from kldgui.errors import KldError
from kldgui.formats.parsing import input_file
from tests.formats.samples import PAPERS, TEXTS, cnki_text, papers_of, pubmed_text, read


def details(record):
    return record.journal, record.volume, record.issue, record.pages


@pytest.mark.parametrize("end", ["\n", "\r\n", "\n\n"])
def test_pubmeds_abstracts_and_cnki(tmp_path, monkeypatch, end):
    monkeypatch.setattr(input_file, "PIECE", 1500)
    imported = read(tmp_path, pubmed_text(PAPERS * 20).replace("\n", end))
    assert papers_of(imported) == [paper._replace(authors="Doe A; Roe B") for paper in PAPERS] * 20
    assert (imported.records[2].pmid, *details(imported.records[2])) == ("3", "Alp Notes", "3", "1", "1-9")
    assert papers_of(read(tmp_path, cnki_text(PAPERS * 20).replace("\n", end))) == PAPERS * 20


def test_pubmeds_remarks_are_no_part_of_the_abstract(tmp_path):
    paragraphs = [
        *("Alp Notes. 2020 Apr 8. doi: 10.1000/a. Online ahead of\nprint.", "[Owls of\nthe Alps]."),
        *("[Article in German]", "Ng I(1).", "Author information:\n(1)A college."),
        *("Comment in\n    Alp Notes. 2021;4:1.", "1. In 2019 they\nhunted.\nRESULTS: Mice.", "© A press."),
        *("PMID: 7", "Conflict of interest statement: None."),
    ]
    (record,) = read(tmp_path, "\n\n".join(paragraphs)).records
    assert (record.title, record.authors, record.pmid) == ("[Owls of the Alps].", "Ng I", "7")
    assert record.abstract == "1. In 2019 they hunted.\nRESULTS: Mice."


@pytest.mark.parametrize(
    "source",
    [
        "Alp. Notes.   3(1):10-19, 2001 May.",
        "Alp. Notes. 3(1) (pp 10-19), 2001. Date of Publication: May 2001.",
        "Alp. Notes. Conference: Owl Days. Austria. 3 (1) (pp 10-19), 2001.",
        "Alp. Notes. Vol.3(1), May 2001, pp. 10-19.",
    ],
)
def test_ovid_with_short_labels(tmp_path, source):
    lines = [
        "UI  - 7",
        "DB  - Ovid MEDLINE(R)",
        "TI  - Owls.",
        f"SO  - {source}",
        "AU  - Ng I",
        "AU  - Ek A [Author; x]",
    ]
    lines += ["MH  - *Strigiformes/ph [Physiology]", "MH  - Animals", "AB  - They hunt."]
    first, _ = read(tmp_path, "".join(f"<{n}>\n" + "\n".join(lines) + "\n\n" for n in (1, 2))).records
    assert (first.pmid, first.authors, first.year, first.abstract) == (
        "7",
        "Ng I; Ek A",
        "2001",
        "They hunt.",
    )
    assert (*details(first), first.subjects) == ("Alp. Notes", "3", "1", "10-19", "Strigiformes; Animals")


def test_scopus_in_its_older_layout(tmp_path):
    one = (
        "Ng, I., Ek, A.\nOWL: a census\n(2001) Alp Notes, 3 (1), art. no. 5, pp. 10-19. Cited 2 times.\n"
        "https://example.org/?eid=2-s2.0-1&x=1\n\nABSTRACT: They hunt.\nREFERENCES: Ek, A., (1999) Mice;\n"
        "(1998) Voles, 2, p. 1;\nSOURCE: Scopus\n\n"
    )
    first, _ = read(tmp_path, "Scopus\nEXPORT DATE:1 May 2019\n\n" + one * 2).records
    assert (first.id, first.title, first.authors) == ("2-s2.0-1", "OWL: a census", "Ng, I.; Ek, A.")
    assert details(first) == ("Alp Notes", "3", "1", "10-19")


def test_a_paragraph_that_starts_like_a_tag_does_not_end_the_abstract_of_refworks(tmp_path):
    text = TEXTS["refworks"].replace("; bees", ".\nUS bees").replace("AB ", "AB\xa0")
    assert read(tmp_path, text).records[0].abstract.endswith("lost most. US bees left early.")


def test_a_heading_does_not_end_proquests_abstract(tmp_path):
    text = TEXTS["proquest-text"].replace("; bees", ".\n\nResults: Bees")
    assert read(tmp_path, text).records[0].abstract.endswith("lost most. Results: Bees left early.")


@pytest.mark.parametrize(
    "one",
    [
        "Record #{n} of 3\nID: CN-{n}\nAU: Ng I\nTI: Owls {n}\nAB: They hunt.\n\n",
        "RECORD {n}\nTITLE\n  Owls {n}\nAUTHOR NAMES\n  Ng I.\nABSTRACT\n  They hunt.\n\n",
        "--TI-- Owls {n}\n--AU-- Ng, I.\n--AB-- They hunt.\n\n",
        "Otsikko: Pöllöt {n}\nTekijä: Ng\nVuosi: 2001\nTiivistelmä: Ne saalistavat.\n\n",
        "{n}: Ng I, Ek A. Owls. Alp Notes. 2001 May;3(1):10-19.\nPMID: {n}; PMCID: PMC1.\n\n",
        'I. Ng, "Owls," in Alp Notes, vol. 3, pp. 10-19, 2001, doi: 10.1000/{n}.\nAbstract: They hunt.\n\n',
        '"TITLE","Owls {n}"\n"AUTHOR NAMES","Ng I."\n"ABSTRACT","They hunt."\n\n',
    ],
    ids=range(7),
)
def test_records_in_an_unknown_layout_are_refused(tmp_path, one):
    with pytest.raises(KldError, match=r"many records.*as RIS"):
        read(tmp_path, "".join(one.format(n=n) for n in (1, 2, 3)), "a.csv" if one[0] == '"' else "a.txt")


@pytest.mark.parametrize(
    "text",
    [
        "Title: Owls\nAuthor: Ng\nAbstract: They hunt.\n",
        "Q: Do owls hunt?\nA: They do.\n" * 9,
        "Owls hunt at night. " * 90 + "\n\n" + "Ng I. Owls. Alp Notes. 2001;3(1):10-19.\n\n" * 30,
        "1. Owls hunt.\n\n2. Eels glow.\n\n3. Moss grows.\n",
    ],
    ids=range(4),
)
def test_one_text_with_labels_or_references_is_still_read(tmp_path, text):
    assert [record.format for record in read(tmp_path, text).records] == ["text"]
