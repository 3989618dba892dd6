"""XML as it is really exported."""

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
