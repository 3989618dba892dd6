"""What is particular to BibTeX, JSON and the XML formats."""

import json

import pytest

from kldgui.formats.fields import original_fields
from tests.formats.samples import PAPERS, TEXTS, csl, papers_of, read


def test_bibtex_decodes_latex_and_keeps_the_original(tmp_path):
    title = r"{G}r{\"a}ser, Fran\c{c}ois, \v Sima and Stra{\ss}e: 5\% of \emph{all} $x^{2}$ \& more"
    text = (
        '@string{Alp = "Alpine"}\n@comment{not an entry}\n'
        f"@Article{{a,\n% note = {{old,\nTITLE = {{{title}}},\n"
        'Abstract = "Up 5% in " # alp # { meadows}, author = {{Soil and Water} and Ng, A.},\n'
        "keywords = {snow, ice}, year = 2001, year = 2002}"
    )
    (record,) = read(tmp_path, text).records
    assert record.title == "Gräser, François, Šima and Straße: 5% of all $x^{2}$ & more"
    assert (record.abstract, record.authors) == ("Up 5% in Alpine meadows", "Soil and Water; Ng, A.")
    assert (record.id, record.keywords, record.year) == ("a", "snow; ice", "2001")
    assert ("title", title) in original_fields(record)


@pytest.mark.parametrize(
    "write",
    [
        lambda items: "\n".join(map(json.dumps, items)),
        lambda items: json.dumps({"meta": {"count": 3}, "items": items, "next": {"title": "Page two"}}),
    ],
)
def test_json_lines_and_wrapped_lists(tmp_path, write):
    assert papers_of(read(tmp_path, write(list(map(csl, PAPERS))))) == PAPERS


def test_pubmed_keeps_sections_and_inline_markup(tmp_path):
    sections = 'A <i>dry</i> year.</AbstractText><AbstractText Label="RESULTS">Meadows'
    record = read(tmp_path, TEXTS["pubmed-xml"].replace("Meadows", sections)).records[0]
    assert record.abstract == f"A dry year.\nRESULTS: {PAPERS[0].abstract}"
    assert ("Author/LastName", "Müller; Peña") in original_fields(record)


def test_xml_with_comments_control_characters_and_html_entities(tmp_path):
    text = TEXTS["endnote-xml"].replace("<records>", "<records><!-- <record>old</record> --><record />")
    imported = read(tmp_path, text.replace("Snow cover", "Snow\x0b& <![CDATA[</record>]]> caf&eacute;"))
    assert imported.records[1].title.startswith("Snow & </record> café and")
    assert (len(imported.records), imported.problems) == (3, ())


def test_entities_of_the_document_type_are_not_expanded(tmp_path):
    text = TEXTS["endnote-xml"].replace(
        "<records>", '<!DOCTYPE records [<!ENTITY own "spelt out">]><records>'
    )
    assert read(tmp_path, text.replace("Snow", "&own;")).records[1].title.startswith("&own; cover")


def test_a_harvest_with_deleted_and_wrapped_records(tmp_path):
    deleted = '<record><header status="deleted"><identifier>oai:0</identifier></header></record>'
    wrapped = TEXTS["marcxml"].replace("<record>", "<record><header/><metadata><marc:record>")
    wrapped = wrapped.replace("</record>", "</marc:record></metadata></record>")
    for text in (wrapped, TEXTS["oai-dc"]):
        imported = read(tmp_path, text.replace("<record>", deleted + "<record>", 1))
        assert (papers_of(imported), imported.problems) == (PAPERS, ())


def test_a_record_nested_too_deeply_is_one_problem(tmp_path):
    for text in (
        TEXTS["csl-json"].replace('"DOI": ""', f'"DOI": {"[" * 900}{"]" * 900}'),
        TEXTS["endnote-xml"].replace("<year>2021</year>", "<a>" * 5000 + "</a>" * 5000),
    ):
        imported = read(tmp_path, text)
        assert (papers_of(imported), len(imported.problems)) == ([PAPERS[0], PAPERS[2]], 1)


def test_qualified_dublin_core(tmp_path):
    values = [
        ("title", "none", "Owls"),
        ("description", "provenance", "Sent in"),
        ("description", "abstract", "They hunt."),
    ]
    body = "".join(f'<dcvalue element="{a}" qualifier="{b}">{text}</dcvalue>' for a, b, text in values)
    (record,) = read(tmp_path, f'<dublin_core schema="dc">{body}</dublin_core>').records
    assert (record.title, record.abstract) == ("Owls", "They hunt.")
