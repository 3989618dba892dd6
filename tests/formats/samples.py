"""The same three invented records in every format."""

import io
import json
import re
import zipfile
from pathlib import Path
from typing import NamedTuple
from xml.sax.saxutils import escape

import pymarc
import xlsxwriter

from kldgui.formats.reading import read_file


class Paper(NamedTuple):
    title: str
    abstract: str
    authors: str
    year: str
    doi: str


PAPERS = [
    Paper(
        "Drought shortens the flowering of herbs in the Rhône valley",
        'Meadows flowered 12% less in dry years, and "late" species & grasses lost most; bees left early.',
        "Müller, Anna; Peña, José",
        "2019",
        "10.1000/herb.1",
    ),
    Paper("Snow cover and the roots of dwarf willows", "", "Sørensen, Ida", "2021", ""),
    Paper(
        "Lichens as clocks on young moraines",
        "Crusts grew 0.4 mm a year where x < y, so their width dates the retreat of a glacier.",
        "Okafor, Chidi",
        "2008",
        "10.1000/lichen(3)",
    ),
]
HEADER = ["Title", "Abstract", "Authors", "Year", "DOI"]


def papers_of(imported):
    return [Paper(r.title, r.abstract, r.authors, r.year, r.doi) for r in imported.records]


def read(folder, content, name="export.txt", columns=None):
    """Read this text, or these bytes, as a file."""
    path = folder / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_file(path, columns)


def each(papers, template, author="{}", between="", quote=str):
    """The template filled with each paper. A line that needs an empty field is left out."""
    for number, paper in enumerate(papers, 1):
        fields = {name: quote(value) for name, value in paper._asdict().items()}
        names = paper.authors.split("; ")
        fields["authors"] = between.join(author.format(name, *name.split(", ")) for name in names)
        empty = [f"{{{name}}}" for name, value in fields.items() if not value]
        lines = [line for line in re.findall(".*\n|.+", template) if not any(name in line for name in empty)]
        yield "".join(lines).format(number=number, **fields)


def xml(papers, root, template, author):
    records = "".join(each(papers, template, author, quote=escape))
    return f'<?xml version="1.0"?>\n<{root}>\n{records}</{root.split()[0]}>\n'


def table(separator, quoted=True, papers=PAPERS):
    cell = (lambda text: '"' + text.replace('"', '""') + '"') if quoted else str
    return "".join(separator.join(map(cell, row)) + "\n" for row in [HEADER, *papers])


def csl(paper):
    people = [
        dict(zip(("family", "given"), name.split(", "), strict=True)) for name in paper.authors.split("; ")
    ]
    issued = {"date-parts": [[int(paper.year), 3]]}
    return {
        "title": paper.title,
        "abstract": paper.abstract,
        "author": people,
        "issued": issued,
        "DOI": paper.doi,
    }


def marc_record(paper):
    def field(tag, text, code="a"):
        return pymarc.Field(tag, pymarc.Indicators(" ", " "), [pymarc.Subfield(code, text)])

    record = pymarc.Record(force_utf8=True)
    record.add_field(field("024", paper.doi), field("245", paper.title), field("264", f"c{paper.year}.", "c"))
    record.add_field(
        field("520", paper.abstract), *(field("700", name) for name in paper.authors.split("; "))
    )
    return record


def labelled(papers):
    def text(template, author="{}", between="; "):
        return "".join(each(papers, template, author, between))

    rule = "_" * 60 + "\n\n"
    return {
        "refworks": text(
            "RT Journal Article\nSR Print(0)\n{authors}T1 {title}\nYR {year}\nAB {abstract}\nDO {doi}\n\n",
            "A1 {}\n",
            "",
        ),
        "noteexpress": text(
            "{{Reference Type}}: Journal Article\n{{Title}}: {title}\n{{Author}}: {authors};\n"
            "{{Year}}: {year}\n{{Abstract}}: {abstract}\n{{DOI}}: {doi}\n\n"
        ),
        "ovid-text": "Database: An index\nSearch Strategy:\n1  alps.mp. (3)\n\n"
        + text(
            "<{number}>\nTitle\n  {title}\nAuthors\n  {authors}\nAbstract\v  {abstract}\n"
            "Digital Object Identifier\v  https://dx.doi.org/{doi}\nYear of Publication\n  {year}\n\n",
            between="\n  ",
        ).replace("\v", "\n"),
        "scopus-text": "Scopus\nEXPORT DATE: 01 May 2024\n\n"
        + text(
            "Doe A.\nAUTHOR FULL NAMES: {authors}\n1; 2\n{title}\n({year}) Alpine Notes, 3 (1), pp. 1 - 9\n"
            "DOI: {doi}\n\nABSTRACT: {abstract}\nSOURCE: Scopus\n\n",
            "{} (1)",
        ),
        "proquest-text": text(
            rule + "Document {number} of 3\n\n{title}\n\nAuthor: {authors}\n\nAbstract: {abstract}\n\n"
            "Publication year: {year}\n\nDOI: {doi}\n\n"
        )
        + f"{rule}Contact us at: a help desk\n",
    }


def pubmed_text(papers):
    """Its authors have only initials."""
    template = "{number}. Alp Notes. {year} May;3(1):1-9.\n\n{title}\n\nDoe A(1), Roe B.\n\n{abstract}\n\n"
    return "".join(each(papers, template + "DOI: {doi}\nPMID: {number} [Indexed for MEDLINE]\n\n\n"))


def cnki_text(papers):
    """It needs an encoding that has Chinese."""
    template = (
        "SrcDatabase-来源库: 期刊\nTitle-题名: {title}\nAuthor-作者: {authors};\nSummary-摘要: {abstract}\n"
    )
    return "".join(each(papers, template + "PubTime-发表时间: {year}-05-01\nDOI-DOI: {doi}\n", between=";"))


def openalex(paper):
    index = {}
    for place, word in enumerate(paper.abstract.split()):
        index.setdefault(word, []).append(place)
    return {
        "doi": paper.doi and f"https://doi.org/{paper.doi}",
        "title": paper.title,
        "publication_year": int(paper.year),
        "authorships": [{"author": {"id": "A1", "display_name": name}} for name in paper.authors.split("; ")],
        "abstract_inverted_index": index or None,
    }


def europe_pmc(paper):
    names = [name.split(", ") for name in paper.authors.split("; ")]
    return {
        "doi": paper.doi,
        "title": paper.title,
        "authorList": {"author": [{"lastName": last, "firstName": first} for last, first in names]},
        "pubYear": paper.year,
        "abstractText": paper.abstract,
    }


def answers(papers):
    def dumped(value, indent=1):
        return json.dumps(value, indent=indent, ensure_ascii=False)

    return {
        "openalex-json": dumped({"meta": {"count": 3}, "results": list(map(openalex, papers))}, None),
        "europepmc-json": dumped({"hitCount": 3, "resultList": {"result": list(map(europe_pmc, papers))}}),
        "atom": xml(
            papers,
            'feed xmlns="http://www.w3.org/2005/Atom"',
            "<entry><title>{title}</title><published>{year}-05-01T10:00:00Z</published>{authors}\n"
            "<summary>{abstract}</summary>\n<arxiv:doi>{doi}</arxiv:doi>\n</entry>\n",
            "<author><name>{}</name></author>",
        ),
        "mods": xml(
            papers,
            "modsCollection",
            "<mods><titleInfo><title>{title}</title></titleInfo>{authors}\n<abstract>{abstract}</abstract>\n"
            '<identifier type="doi">{doi}</identifier>\n'
            "<originInfo><dateIssued>{year}</dateIssued></originInfo></mods>\n",
            '<name><namePart type="given">{2}</namePart><namePart type="family">{1}</namePart></name>',
        ),
        "zotero-rdf": xml(
            papers,
            "rdf:RDF",
            "<bib:Article><z:itemType>journalArticle</z:itemType><dcterms:isPartOf><bib:Journal>\n"
            "<dc:identifier>DOI {doi}</dc:identifier>\n<dc:title>Alpine Notes</dc:title></bib:Journal>\n"
            "</dcterms:isPartOf><bib:authors><rdf:Seq>{authors}</rdf:Seq></bib:authors>\n"
            "<dcterms:abstract>{abstract}</dcterms:abstract>\n"
            "<dc:title>{title}</dc:title><dc:date>{year}</dc:date></bib:Article>\n",
            "<rdf:li><foaf:Person><foaf:surname>{1}</foaf:surname><foaf:givenName>{2}</foaf:givenName>"
            "</foaf:Person></rdf:li>",
        ),
    }


def zipped(members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def texts(papers):
    return {
        "ris": "".join(
            each(
                papers,
                "TY  - JOUR\nTI  - {title}\n{authors}PY  - {year}///\n"
                "AB  - {abstract}\nDO  - {doi}\nER  - \n\n",
                "AU  - {}\n",
            )
        ),
        "medline": "".join(
            each(
                papers,
                "PMID- {number}\nDP  - {year} Mar\nTI  - {title}\nLID - {doi} [doi]\n"
                "AB  - {abstract}\n{authors}\n",
                "FAU - {}\n",
            )
        ),
        "wos-plain": "FN An export\nVR 1.0\n"
        + "".join(
            each(
                papers,
                "PT J\nAF {authors}\nTI {title}\nAB {abstract}\nPY {year}\nDI {doi}\nER\n\n",
                between="\n   ",
            )
        )
        + "EF\n",
        "endnote-tagged": "".join(
            each(
                papers,
                "%0 Journal Article\n{authors}%T {title}\n%D {year}\n%X {abstract}\n%R {doi}\n\n",
                "%A {}\n",
            )
        ),
        "wos-tab": "PT\tTI\tAB\tAU\tPY\tDI\tID\n"
        + "".join("\t".join(["J", *paper, "PLANTS\t\n"]) for paper in papers),
        "csv": table(",", papers=papers),
        "tsv": table("\t", quoted=False, papers=papers),
        "bibtex": "".join(
            each(
                papers,
                "@article{{same,\n title = {{{title}}},\n author = {{{authors}}},\n"
                " abstract = {{{abstract}}},\n"
                " doi = {{{doi}}},\n year = {year}\n}}\n\n",
                between=" and ",
            )
        ),
        "csl-json": json.dumps(list(map(csl, papers)), indent=1, ensure_ascii=False),
        "pubmed-xml": xml(
            papers,
            "PubmedArticleSet",
            "<PubmedArticle><MedlineCitation><PMID>{number}</PMID><Article>\n"
            "<Journal><JournalIssue><PubDate><Year>{year}</Year></PubDate></JournalIssue></Journal>\n"
            "<ArticleTitle>{title}</ArticleTitle>\n"
            '<ELocationID EIdType="doi">{doi}</ELocationID>\n'
            "<Abstract><AbstractText>{abstract}</AbstractText></Abstract>\n"
            "<AuthorList>{authors}</AuthorList></Article></MedlineCitation></PubmedArticle>\n",
            "<Author><LastName>{1}</LastName><ForeName>{2}</ForeName></Author>",
        ),
        "endnote-xml": xml(
            papers,
            "records",
            "<record><rec-number>{number}</rec-number><contributors><authors>{authors}</authors></contributors>\n"
            "<titles><title><style>{title}</style></title></titles><dates><year>{year}</year></dates>\n"
            "<abstract><style>{abstract}</style></abstract>\n"
            "<electronic-resource-num>{doi}</electronic-resource-num>\n</record>\n",
            "<author>{}</author>",
        ),
        "oai-dc": xml(
            papers,
            'OAI-PMH xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:oai_dc="urn:oai-dc"',
            "<record><header><identifier>oai:{number}</identifier></header><metadata><oai_dc:dc>\n"
            "<dc:title>{title}</dc:title>{authors}<dc:date>2024-01-02</dc:date><dc:date>{year}</dc:date>\n"
            "<dc:description>{abstract}</dc:description>\n"
            "<dc:identifier>https://doi.org/{doi}</dc:identifier>\n</oai_dc:dc></metadata></record>\n",
            "<dc:creator>{}</dc:creator>",
        ),
        **labelled(papers),
        **answers(papers),
        "marc-text": "".join(f"{marc_record(paper)}\n" for paper in papers),
        "marcxml": "<collection>\n"
        + "".join(pymarc.record_to_xml(marc_record(paper)).decode() + "\n" for paper in papers)
        + "</collection>\n",
    }


def xlsx(*sheets):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True, "strings_to_numbers": True}) as workbook:
        for rows in sheets:
            sheet = workbook.add_worksheet()
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return file.getvalue()


def ods(rows):
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    cells = ("".join(cell.format(escape(text)) for text in row) for row in rows)
    body = "".join(f"<table:table-row>{row}</table:table-row>" for row in cells)
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content {spaces}><office:body><office:spreadsheet>"
            f'<table:table table:name="Papers">{body}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )
    return file.getvalue()


def files(papers):
    """The papers in every format that can be written here."""
    return {name: text.encode() for name, text in texts(papers).items()} | {
        "marc21": b"".join(marc_record(paper).as_marc() for paper in papers),
        "xlsx": xlsx([HEADER, *papers]),
        "ods": ods([HEADER, *papers]),
        "zip": zipped({"a.csv": table(",", papers=papers[:1]), "b.csv": table(";", papers=papers[1:])}),
    }


TEXTS = texts(PAPERS)
FILES = files(PAPERS) | {"xls": Path(__file__).with_name("papers.xls").read_bytes()}
