"""The same three invented records in every format."""

import io
import json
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
        lines = [line for line in template.splitlines(True) if not any(name in line for name in empty)]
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
    }


TEXTS = texts(PAPERS)
FILES = files(PAPERS) | {"xls": Path(__file__).with_name("papers.xls").read_bytes()}
