"""XML as it is really exported."""

import pytest

from tests.formats.samples import PAPERS, TEXTS, papers_of, read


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


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("10<sup>-6</sup> CO<sub>2</sub> 2<sup>n+1</sup> 3<sup>rd</sup>", "10⁻⁶ CO₂ 2^(n+1) 3rd"),
        (
            '10<style face="bold superscript">6</style> <style face="normal" font="Symbol">m</style>g',
            "10⁶ μg",
        ),
        ("<m:math> <m:mn>1</m:mn> <m:mfrac><m:mn>1</m:mn> <m:mn>4</m:mn></m:mfrac></m:math>", "1 1/4"),
        ("<math><semantics><msqrt><mi>x</mi></msqrt><annotation>root</annotation></semantics></math>", "√x"),
    ],
)
def test_inline_markup_keeps_its_meaning(tmp_path, markup, text):
    record = read(tmp_path, TEXTS["endnote-xml"].replace(PAPERS[1].title, markup)).records[1]
    assert record.title == text


def test_rdf_follows_references_and_passes_over_what_is_no_work(tmp_path):
    text = """<rdf:RDF><rdf:Description rdf:about="#1"><z:itemType>conferencePaper</z:itemType>
    <dcterms:isPartOf rdf:resource="urn:issn:1"/><dc:title>Owls</dc:title>
    <dc:description>PMID: 7</dc:description>
    <dc:subject><rdf:Description><rdf:value>night</rdf:value></rdf:Description></dc:subject></rdf:Description>
    <!-- <bib:Book> --><bib:Journal rdf:about="urn:issn:1"><dc:title>Hoot</dc:title>
    <prism:volume>4</prism:volume></bib:Journal><z:Collection><dc:title>Mine</dc:title></z:Collection>
    <z:Attachment><z:itemType>attachment</z:itemType><dc:title>PDF</dc:title></z:Attachment></rdf:RDF>"""
    (record,) = read(tmp_path, text).records
    assert (record.title, record.abstract, record.pmid, record.keywords) == ("Owls", "", "7", "night")
    assert (record.journal, record.volume, record.kind) == ("Hoot", "4", "conferencePaper")


def test_editors_and_endnotes_label_are_no_authors_and_no_category(tmp_path):
    editors = '<AuthorList Type="editors"><Author><LastName>Ed</LastName></Author></AuthorList></Article>'
    assert papers_of(read(tmp_path, TEXTS["pubmed-xml"].replace("</Article>", editors))) == PAPERS
    labelled = TEXTS["endnote-xml"].replace("<titles>", "<label>ng2001</label><titles>")
    assert read(tmp_path, labelled).records[0].category == ""
