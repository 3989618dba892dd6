"""How each database lays out its text export. In the patterns, every line starts after a line end."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from kldgui.formats.parsing.values import one_line, plain_pmid, subject_list
from kldgui.formats.readers.labelled import pubmed_text
from kldgui.formats.record import Record, stored

Fields = list[tuple[str, str]]


@dataclass(frozen=True, eq=False)
class Layout:
    name: str
    sign: str
    """Is found in the head of such a file, and of no other."""
    label: str
    """The start of a labelled line, whose one group is the label. Other lines go on with the field above."""
    start: str = ""
    """Ends where a record starts. If empty, each record starts with the file's first label."""
    holds: str = ""
    """Is found in every record, and not in a cover page or a table of contents."""
    closing: str = ""
    """No record ends before this has been found in it."""
    unlabelled: Callable[[str], tuple[Fields, str]] = lambda text: ([], text)
    """Gives the fields that are known by their place, and the rest of the record."""
    fields: Mapping[str, str] = field(default_factory=dict)
    """The labels of each field that does not go by the usual names of columns, the surest first."""
    lists: tuple[str, ...] = ()
    """The `name_key` of each label whose lines are separate items."""
    after_abstract: str = ""
    """The labels that end an abstract, where others may be its headings."""
    citations: tuple[str, ...] = ()
    """The forms of a journal field that holds more. Their groups are named as fields are."""
    tidy: Callable[[Record], Record] = lambda record: record


def _scopus_top(text: str) -> tuple[Fields, str]:
    """The authors, their full names and ids if asked for, the title, and the line with the year."""
    cited = re.search(r"^\(\d{4}\) .*", text, re.MULTILINE)
    assert cited
    *above, title = [line.strip() for line in text[: cited.start()].split("\n") if line.strip()] or [""]
    fields = [("Title", title), ("Citation", cited[0].strip())]
    for line in above:
        if line.upper().startswith("AUTHOR FULL NAMES:"):
            fields.append(("Author full names", re.sub(r" \(\d+\)", "", line.partition(":")[2].strip())))
        elif re.fullmatch(r"[\d; ]+", line):
            fields.append(("Author ids", line))
        elif not line.startswith("[No author"):
            fields.append(("Authors", re.sub(r"(?<=\.), (?!Jr\.)", "; ", line)))
    rest = text[cited.end() :]
    if link := re.search(r"\nhttps?://.*?(?:eid=([\w.-]+).*)?(?=\n|$)", rest):
        fields += [("Link", link[0].strip()), ("EID", link[1] or "")]
        rest = rest[: link.start()] + rest[link.end() :]
    return fields, rest


def _proquest_top(text: str) -> tuple[Fields, str]:
    """The title stands first, and may itself look like a labelled line."""
    title, _, rest = re.sub(r"(?i)^\s*(?:Document \d+ of \d+)?\s*", "", text).partition("\n")
    rest = re.sub(r"\n(?=https?://)", "\nLinks: ", rest)
    return [] if re.search(r"(?i)\nTitle: ", "\n" + rest) else [("Title", one_line(title))], rest


def _tidy_ovid(record: Record) -> Record:
    first = stored(record)
    is_medline = "medline" in first("Database", "DB", "Status", "ST").lower() or first("Record Owner", "RO")
    # Some databases put roles, degrees or the marks of institutions after each name.
    authors = re.sub(r" \[[^]]{0,200}\]", "", record.authors)
    authors = re.sub(r"(?:,? (?:MD|PhD|MSc|MPH|RN|[\d*+,]+)){1,9}(?=;|$)", "", authors)
    headings = (re.sub(r" ?/.*| \[.*", "", heading) for heading in record.subjects.split("; "))
    return record._replace(
        id=record.id.rstrip("."),
        title=re.sub(r"(?<=[.?!]) ?\[[A-Z][\w ]{1,30}\]\.?$", "", record.title),
        authors=authors,
        pmid=record.pmid
        or plain_pmid(first("PMID", "PM").partition(" ")[0] or (record.id if is_medline else "")),
        keywords=record.keywords.rstrip("."),
        kind=record.kind.rstrip("."),
        subjects=subject_list(headings),
    )


_PAGES = r"(?P<pages>\w+(?: ?- ?\w+)?)"
_SCOPUS_LABELS = (
    r"Scopus\n|(?:ABSTRACT|REFERENCES|FUNDING.{0,8}|SOURCE|DOCUMENT TYPE|PUBLICATION STAGE|OPEN ACCESS|DOI"
    r"|EXPORT DATE|\w+ KEYWORDS):"
)
_CJK = "\u4e00-\u9fff"

LAYOUTS = (
    Layout(
        "ovid-text",
        sign=r"\n(?:Result )?<\d+\.? ?>\s*\n"
        r"(?:[A-Za-z][\w /&()-]{1,60}:? *\n+[ \t]+\S|\w\w +- )(?![^<]*\nER +-)",
        start=r"\n(?=(?:Result )?<\d+\.? ?> *\n)",
        holds=r"^(?:Result )?<\d",
        label=r"\n(\w\w(?= +- )|[A-Za-z][^\n:]{1,60}(?=:? *\n+[ \t]+\S)|Link to [^:\n]*)(?: +- |:)?",
        fields={
            "id": "unique identifier, ui, accession number, an",
            "authors": "authors full name, fa, authors, author, au",
            "year": "year of publication, yr, publication year",
            "doi": "digital object identifier, doi number, doi, do, di",
            "journal": "source, so, journal name",
            "keywords": "author keywords, keyword heading, keywords, keyword, key concepts, kw, kf, id",
            "subjects": "mesh subject headings, subject headings, emtree heading, mh, sh",
            "kind": "publication type, pt, document type, dt",
            "volume": "volume, vo, vi",
            "issue": "issue part, ip",
            "pages": "pagination, pg",
            "last page": "",
            "first page": "",
        },
        lists=(
            *("authorsfullname", "fa", "authors", "author", "au", "publicationtype", "pt", "keyconcepts"),
            *("authorkeywords", "keywordheading", "keywords", "keyword", "kw", "kf"),
            *("meshsubjectheadings", "subjectheadings", "emtreeheading", "mh", "sh"),
        ),
        citations=(
            r"(?P<journal>.+?)\. (?:Conference: .*?\. )?(?:Vol\. ?)?(?P<volume>\d+\w*)? ?"
            rf"(?:\((?P<issue>[^()]+)\))?(?:(?::| ?\(pp |,[^,]*, pp\. ){_PAGES}| ?\(no pagination).*",
            r"(?P<journal>.+?)\.(?: +(?:Vol\. ?)?(?P<volume>\d+)(?=[(,])(?:\((?P<issue>[^()]+)\))?| |$).*",
        ),
        tidy=_tidy_ovid,
    ),
    Layout(
        "refworks",
        sign=r"\A(?:\n.{0,200}){0,5}?\n"
        r"(?:(?i:RT) [A-Za-z].{0,50}(?:\n.*){0,100}?\n(?i:T1) |(?i:Refworks Export Tagged Format))",
        start=r"\n(?:(?<![^\n]\n)(?=(?:[A-Z]\w .*\n){1,20}?RT )|(?=(?i:RT) [A-Z].{0,50}\n))",
        closing=r"(?m)^(?i:RT) ",
        holds=r"(?m)^(?i:RT) ",
        label=r"\n([A-Z][A-Z0-9]|[a-z]\d|vo|U1\d|PMC?ID)(?=[ \n]|$)",
        fields={
            "id": "id, an",
            "title": "t1, ot",
            "year": "yr, fd",
            "keywords": "k1",
            "journal": "jf, t2, jo",
            "volume": "vo",
            "first page": "sp, op",
            "last page": "op",
            "kind": "rt",
        },
        lists=("a1", "k1"),
        after_abstract=r"[AKTU]\d+|PMC?ID|A[DNVB]|C[LNR]|D[BOS]|ED|FD|I[DPS]|J[FO]|L[AKL]|NO|O[LPT]|P[BP]|RD"
        "|S[FLNPRT]|UL|VO|W[PTV]|YR",
    ),
    Layout(
        "cnki",
        sign=rf"\A(?:\n.{{0,300}}){{0,12}}?\nTitle-[{_CJK}]+[:：]",
        label=rf"\n(DataType|[A-Za-z]+-[{_CJK}A-Za-z/]{{1,12}})[:：]",
        holds=r"(?m)^Title-",
        fields={"kind": "SrcDatabase-来源库"},
        lists=("author作者", "keyword关键词"),
    ),
    Layout(
        "noteexpress",
        sign=r"\A(?:\n.{0,200}){0,5}?\n\{Reference Type\}:",
        label=r"\n\{([\w /]{1,40})\}:",
        holds=r"^\{",
        lists=("author", "keywords"),
    ),
    Layout(
        "scopus-text",
        sign=r"\A(?:\n.{0,200}){0,5}?\n(?i:Scopus\s+EXPORT DATE:)"
        r"|\n\(\d{4}\) (?:.*\n){1,60}?SOURCE: Scopus *\n",
        # The lines above the one with the year, back to an empty line or to the last record's last label.
        start=r"\n(?:(?<=\A\n)\n*+|(?<!\n\n)\n++|SOURCE: Scopus *\n++)"
        rf"(?=(?:(?!{_SCOPUS_LABELS}).+\n\n?){{1,4}}\(\d{{4}}\) )",
        closing=r"\n\(\d{4}\) ",
        holds=r"\n\(\d{4}\) ",
        label=r"\n([A-Z][A-Z /]{1,40}(?: \d+)?):",
        unlabelled=_scopus_top,
        fields={"authors": "author full names, authors", "journal": "citation"},
        citations=(
            r"\((?P<year>\d{4})\) (?P<journal>.+?)(?:, (?P<volume>\d[\w-]*)(?: [A-Z]+)?)?"
            r"(?:,? \((?P<issue>\d[^()]*)\))?"
            rf"(?:(?:, art\. no\. [^,]*)?, pp?\. {_PAGES}|, art\. no\. .*|, \d+ p)?"
            r"[.,]*(?: +Cited \d+ times?\.)?[ .,]*$",
        ),
    ),
    Layout(
        "proquest-text",
        sign=r"\n_{20,}\s+(?i:Report Information from ProQuest|Document \d+ of \d+ *\n)"
        r"|\n(?i:ProQuest document ID): \d(?s:.*?)\n_{20}",
        start=r"\n(?=_{20,} *\n)",
        holds=r"(?i)^_*\s*Document \d+ of \d|\nProQuest document ID: |\nPublication (?:title|year|info): ",
        label=r"\n([A-Z][\w /()-]{1,40}):(?=\s)",
        unlabelled=lambda text: _proquest_top(text.lstrip("_")),
        fields={
            "id": "proquest document id",
            "abstract": "abstract, full text",
            "keywords": "identifier keyword",
            "subjects": "subject, mesh",
            "journal": "publication title",
            "year": "publication year, year, publication date, degree date, publication info",
            "kind": "document type, source type",
        },
        after_abstract=r"abstract \(.*|alternate .*|links?|full text|subjects?|mesh|title|authors?|advisor"
        "|classification|copyright|database|identifier / keyword|location|people|company.*"
        "|business indexing term|publication .*"
        "|proquest .*|accession number|doi|is[sb]n|volume|issue|pages|language.*|document .*|source type",
    ),
    Layout(
        "pubmed-text",
        sign=rf"\A(?:\n.{{0,200}}){{0,5}}?\n(?:\d+\. |{pubmed_text.CITATION})(?s:.*?){pubmed_text.LAST_LINE}",
        # A pattern that begins with a plain character is found many times as fast.
        start=rf"\n(?:(?<=\A\n)\n*+(?=\d+\. \S|{pubmed_text.CITATION})|\n\n(?=\d+\. \S)"
        rf"|\n(?=\d+\. {pubmed_text.CITATION}))",
        closing=pubmed_text.LAST_LINE,
        holds=rf"^\d+\. |{pubmed_text.LAST_LINE}",
        label=r"\n(DOI|PMCID|PMID|Conflict of interest statement):",
        unlabelled=pubmed_text.paragraphs,
        fields={"journal": "citation"},
        citations=(
            r"(?P<journal>.+?)\. (?P<year>\d{4})[^;:.]*"
            r"(?:;(?P<volume>[^(:.]*)(?:\((?P<issue>[^)]*)\))?[^:.]*)?"
            rf"(?::(?!\d+\.\d){_PAGES})?",
        ),
    ),
)
