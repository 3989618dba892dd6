import gzip

import pytest

from kldgui.errors import KldError
from kldgui.formats.thesauri.reading import read_thesaurus

TURTLE = """@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix xl: <http://www.w3.org/2008/05/skos-xl#> .
@prefix : <http://example.org/> .
:all a skos:ConceptScheme ; skos:prefLabel "Insects"@en .
:1 skos:altLabel "Apis"@en ; skos:prefLabel "Bees"@en-GB, "Bienen"@de ; skos:narrower :2 .
:2 xl:prefLabel [ xl:literalForm "Queens, Mated"@en ] .
:3 skos:prefLabel "Drones"@en ; <http://www.w3.org/2002/07/owl#deprecated> true .
"""
RDF = """<?xml version="1.0" encoding="UTF-8"?>
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:s="http://www.w3.org/2004/02/skos/core#">
<s:Concept rdf:about="http://example.org/1">
 <s:prefLabel xml:lang="en">Bees</s:prefLabel><s:altLabel xml:lang="en">Apis</s:altLabel>
</s:Concept>
<s:Concept rdf:about="http://example.org/2">
 <s:prefLabel xml:lang="en">Queens, Mated</s:prefLabel><s:broader rdf:resource="http://example.org/1"/>
</s:Concept>
</rdf:RDF>
"""
MESH = """<?xml version="1.0"?>
<!DOCTYPE DescriptorRecordSet SYSTEM "desc.dtd">
<DescriptorRecordSet>
<DescriptorRecord><DescriptorUI>D1</DescriptorUI><DescriptorName><String>Bees</String></DescriptorName>
 <QualifierName><String>anatomy</String></QualifierName>
 <TreeNumberList><TreeNumber>B01</TreeNumber></TreeNumberList>
 <ConceptList><Term><TermUI>T1</TermUI> <String>Apis</String></Term></ConceptList>
</DescriptorRecord>
<DescriptorRecord><DescriptorUI>D2</DescriptorUI>
 <DescriptorName><String>Queens, Mated</String></DescriptorName>
 <TreeNumberList><TreeNumber>B01.5</TreeNumber></TreeNumberList></DescriptorRecord>
</DescriptorRecordSet>
"""
TABLE = "uri\tlabel\talt_labels\tbroader\nurn:1\tBees\tApis\t\nurn:2\tQueens, Mated\t\turn:1\n"
ANNIF = "<http://example.org/1>\tBees\t595\n<http://example.org/2>\tQueens, Mated\n"
CSV = 'uri,notation,label_en,label_de\nurn:1,,Bees,Bienen\nurn:2,,"Queens, Mated",\n'
LIST = "Bees\n\nQueens, Mated\n"


@pytest.fixture
def read(tmp_path):
    def read(name, text, encoding="utf-8"):
        data = text.encode(encoding)
        (tmp_path / name).write_bytes(gzip.compress(data) if name.endswith(".gz") else data)
        return read_thesaurus(tmp_path / name)

    return read


def english(concept):
    return concept.labels.get("en") or concept.labels[""]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("text", [TURTLE, RDF, MESH, TABLE], ids=["turtle", "rdf", "mesh", "table"])
def test_labels_and_broader_concepts_are_read_whatever_the_name(read, text, encoding):
    bees, queens = read("thesaurus.gz", text.replace("\n", "\r\n"), encoding)
    assert (english(bees), english(queens)) == (["Bees", "Apis"], ["Queens, Mated"])
    assert list(queens.broader) == [bees.uri] != [""]


@pytest.mark.parametrize(
    "text",
    [
        ANNIF,
        CSV,
        LIST,
        "Our headings;;\n\nLabel;URI\nBees;urn:1\nQueens, Mated;urn:2\n",
        'Term\nBees\n"Queens, Mated"',
    ],
)
def test_a_comma_stays_in_its_heading(read, text):
    assert [english(concept) for concept in read("list.txt", text)] == [["Bees"], ["Queens, Mated"]]


def test_tsv_with_and_without_quoting(read):
    text = 'urn:1\t"Big" bees\nurn:2\t"Small\n""wild"" bees"\nurn:3\t5" frames\n'
    assert [english(one)[0] for one in read("a.tsv", text)] == [
        '"Big" bees',
        'Small "wild" bees',
        '5" frames',
    ]
    assert read("a.tsv", "Bees\t<urn:1>\n")[0].uri == "urn:1"


def test_every_language_is_kept(read):
    assert read("a.ttl", TURTLE)[0].labels["de"] == read("a.csv", CSV)[0].labels["de"] == ["Bienen"]


@pytest.mark.parametrize(
    ("name", "text", "line"),
    [
        ("a.ttl", TURTLE.replace(":2 xl:", ":2 xx:"), 6),
        ("a.rdf", RDF.replace("Mated</s:prefLabel>", "Mated"), 8),
        ("a.rdf", RDF.replace("<s:broader", "<t:broader"), 7),
        ("a.xml", MESH[:-25], 11),
        ("a.xml", MESH.replace("<DescriptorUI>D2</DescriptorUI>", ""), 9),
        ("a.tsv", ANNIF + "<http://example.org/3>\n", 3),
        ("a.tsv", ANNIF + "Wasps\tVespa\n", 3),
        ("a.csv", CSV.replace('Mated"', "Mated"), 3),
        ("a.csv", CSV + "urn:3,,Wasps,Wespen,guêpes\n", 4),
        ("a.csv", "id,title,abstract,label\n1,Bees,On bees,1\n", 1),
        ("a.txt", LIST + "word " * 100, 4),
        ("a.html", "<!DOCTYPE html><html>Not found</html>", 1),
        ("a.txt", "", 1),
        ("a.ttl", TURTLE[: TURTLE.index(":all")], 3),
        ("a.tsv", "uri\tlabel\n", 1),
    ],
)
def test_a_broken_or_empty_thesaurus_is_refused_with_its_line(read, name, text, line):
    with pytest.raises(KldError, match=rf"{name}.* line {line}\b"):
        read(name, text)


def test_published_thesauri(shared):
    folder = shared / "corpora/subjects/vocabularies"
    forms = [read_thesaurus(folder / f"yso-archaeology{end}") for end in (".ttl", ".rdf", "-subjects.csv")]
    names = [{concept.uri: concept.labels["fi"][0] for concept in form} for form in forms]
    assert all(len(names[0].items() & others.items()) >= 125 for others in names)
    assert read_thesaurus(folder / "mesh-xml2006sample.xml")[0].labels[""][:2] == ["Calcimycin", "A-23187"]


def test_annifs_table_with_urns_and_a_long_run_of_empty_lines(tmp_path):
    (path := tmp_path / "a.tsv").write_text("<urn:x:1>\tBees\n" + "\n" * 100_000)
    assert [concept.uri for concept in read_thesaurus(path)] == ["urn:x:1"]


def test_a_cell_that_r_left_empty_is_no_uri_and_no_label(read):
    (bees,) = read("a.csv", "uri,label_en,label_de,alt_labels,broader\nNA,Bees,NA,NA,NA\n")
    assert bees == ("", {"en": ["Bees"]}, [])


@pytest.mark.parametrize(
    "text", ['<urn:1>\t"Bees\n<urn:2>\tQueens\n<urn:3>\tFrames, 12"\n', "<urn:1>   Bees\n<urn:2>   Queens\n"]
)
def test_a_uri_never_becomes_part_of_a_label(read, text):
    with pytest.raises(KldError, match="line 1: "):
        read("a.tsv", text)
