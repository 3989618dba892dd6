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


@pytest.mark.parametrize("remark", [" (summary)", " (English)"])
def test_proquests_abstract_may_have_a_remark_after_its_label(tmp_path, remark):
    assert (
        papers_of(read(tmp_path, TEXTS["proquest-text"].replace("Abstract:", f"Abstract{remark}:"))) == PAPERS
    )


def test_refworks_with_its_legend_and_a_tag_before_the_type(tmp_path):
    legend = "Refworks Export Tagged Format\n\nTag legend\n" + "RT=Reference Type\nT1=Primary Title\n" * 5
    records = "".join(f"ID {n}\nRT Book\nT1 Owls {n}\n\n" for n in "123")
    found = read(tmp_path, f"{legend}\n{records}").records
    assert [(record.id, record.title) for record in found] == [(n, f"Owls {n}") for n in "123"]


@pytest.mark.parametrize(
    ("people", "authors"),
    [("", ""), ("Ng I, Ek A.\n\nDepartment of Zoology, Leeds, UK.\n\n", "Ng I; Ek A")],
)
def test_pubmed_without_authors_or_with_an_unlabelled_address(tmp_path, people, authors):
    abstract = "Owls hunt mice at night, and most of them rest by day."
    text = f"1. Alp Notes U.S.A. 2009;3:1.\n\nOwls.\n\n{people}{abstract}\n\nPMID: 7  [PubMed - in process]\n"
    (record,) = read(tmp_path, text).records
    assert (record.title, record.authors, record.abstract) == ("Owls.", authors, abstract)


def test_endnotes_tags_give_a_linked_doi_and_a_pubmed_id(tmp_path):
    (record,) = read(tmp_path, "%0 Book\n%T Owls\n%U https://doi.org/10.1000/a\n%M 7\n%~ PubMed\n").records
    assert (record.doi, record.pmid) == ("10.1000/a", "7")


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
        'Ng, I. and A. Ek (2001). "Owls {n}." Alp Notes 3(1): 10-19.\n\nThey hunt.\n\n',
        "Ng, I., & Ek, A. (2001). Owls {n}. Leeds: A Press.\n",
        "Owls {n}\nNg I, Ek A (2001)\nThey hunt.\n--------\n",
        "{n}. Owls that hunt at night\nThey hunt.\n\n",
        "title = Owls {n}\nabstract = They hunt.\n\n",
        "Owls {n}.\nNg I\nAbstract\nThey hunt.\n\n",
        "001 b{n}\n245 10 $a Owls\n520    $a They hunt.\n\n",
        "<table><tr><th>Title</th></tr><tr><td>Owls {n}</td></tr></table>",
        "<list><item><name>Owls {n}</name></item></list>",
    ],
    ids=range(16),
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
        "1. Introduction\nOwls hunt.\n\n2. Methods\nWe looked.\n\n3. Results\nThey do.\n",
        "Owls\n\n" + "They hunt at night. " * 20 + "\n\n" + "Ng, I. (2001). Owls. Leeds: A Press.\n" * 4,
        "<html><body><p>Owls hunt.</p><p>Eels glow.</p></body></html>",
    ],
    ids=range(7),
)
def test_one_text_with_labels_or_references_is_still_read(tmp_path, text):
    assert [record.format for record in read(tmp_path, text).records] == ["text"]


@pytest.mark.parametrize(
    "one",
    [
        "<div><b>Title:</b> Owls {n}<br><b>Author:</b> Ng I<br><b>Abstract:</b> They hunt.</div><hr>",
        '<div class="csl-entry">Ng, I., &amp; Ek, A. (2001). <i>Owls {n}</i>. Leeds: A Press.</div>\n',
        "<li><h2>Owls {n}</h2>\n<p>Ng I</p><h3>Abstract</h3><p>They hunt.</p></li>",
        "<p>Ng I. Owls {n}. <i>Alp Notes</i>. 2001;3(1):10-19.</p>",
    ],
    ids=range(4),
)
def test_a_web_page_of_several_records_is_refused(tmp_path, one):
    def page(count):
        records = "".join(one.format(n=n) for n in range(count))
        return f"<!DOCTYPE html>\n<html>\n<head><style>\np {{}}\n</style></head>\n{records}\n</html>"

    with pytest.raises(KldError, match=r"many records.*as RIS"):
        read(tmp_path, page(3), "a.html")
    assert [record.format for record in read(tmp_path, page(1), "a.html").records] == ["text"]


def test_rich_text_is_refused(tmp_path):
    with pytest.raises(KldError, match=r"rich text.*plain text"):
        read(tmp_path, "{\\rtf1\\ansi Owls hunt at night.\\par}")
