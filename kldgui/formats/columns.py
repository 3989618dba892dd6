"""Which column of a table holds which field of a record."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from functools import lru_cache
from pathlib import Path

from kldgui.errors import KldError

_USUAL_NAMES = {
    "id": "id, record id, ref id, reference id, doc id, document id, paper id, article id, key, "
    "citation key, eid, ut, ut unique wos id, lens id, publication id, pui, rec number, "
    "record number, accession number, nct number, nct id, trial id, main id, pmid",
    "title": "title, article title, document title, item title, paper title, primary title, "
    "title primary, ti, t1, dc title, titles, titel, titre, titulo, titolo, tytul, "
    "название, заглавие, 标题, 题名, 篇名, title 题名, title 篇名, "
    "title 正标题, title 书名, title 专利名称, タイトル, 제목, headline, study title, brief title, "
    "project title, display name",
    "abstract": "abstract, abstract note, abstract text, abstracts, article abstract, paper abstract, "
    "ab, n2, notes abstract, dc description abstract, zusammenfassung, kurzfassung, "
    "resume, resumen, resumo, riassunto, samenvatting, streszczenie, аннотация, 摘要, 抄録, "
    "summary 摘要, summary 快照, "
    "초록, summary, brief summary, text, full text, description, dc description, body, "
    "content, texte, texto, beschreibung",
    "authors": "authors, author, author names, authors primary, primary authors, "
    "authorships author display name, authorships raw author name, author string, "
    "first authors, au, a1, author full names, creator, creators, dc creator, "
    "dc contributor author, contributors, autor, autoren, autores, auteur, auteurs, 作者, "
    "author 作者, author 发明人",
    "year": "year, publication year, pub year, year published, published year, "
    "year of publication, py, y1, jahr, erscheinungsjahr, annee, ano, anno, 年份, "
    "publication date, pub date, date published, issued, dc date issued, date, dc date, "
    "published, year 年, pubtime 发表时间, pubtime 出版时间, pubtime 出版日期",
    "doi": "doi, item doi, article doi, di, do, dc identifier doi, digital object identifier, "
    "doi link, doi url, doi doi",
    "pmid": "pmid, pubmed id, medline pmid, ids pmid, pm",
    "category": "label, category, labels, categories, kategorie, categorie, categoria, label included, "
    "final included",
    "keywords": "keywords, author keywords, keyword, keyphrases, de, kw, manual tags, schlagworter, "
    "schlagworte, stichworter, mots cles, palabras clave, 关键词, dc subject, keywords display name, "
    "keyword 关键词",
    "journal": "journal, journal title, journal name, source title, publication title, container title, "
    "periodical full, journal book, primary location source display name, host venue display name, "
    "secondary title, title secondary, booktitle, venue, publication, periodical, periodical abbrev, "
    "so, jf, t2, jo, zeitschrift, revue, revista, 文献来源, 刊名, source 文献来源, source 刊名",
    "volume": "volume, vol, volume number, journal volume, biblio volume, vl, band, 卷, volume 卷, roll 卷",
    "issue": "issue, issue number, journal issue, biblio issue, is, heft, 期, period 期",
    "pages": "pages, page, page range, page numbers, pagination, page info, seiten, 页码, page 页码, "
    "pagecount 页码",
    "kind": "kind, document type, publication type, publication types, item type, reference type, "
    "type of reference, doctype, pub type, content type, dt, dc type, type, ty",
    "subjects": "subjects, subject headings, subject terms, mesh, mesh terms, mesh headings, mesh heading, "
    "mesh descriptor name, mh, descriptors, index keywords, indexed keywords, index terms, "
    "emtree medical index terms, emtree drug index terms, ieee terms, inspec controlled terms, "
    "controlled terms, thesaurus terms, dc subject mesh, dc subject lcsh",
}
FIELDS = tuple(_USUAL_NAMES)
"""The fields of a record that a column can be mapped to."""
_PARTS_OF_PAGES = {
    "first page": "first page, start page, page start, biblio first page, bp, sp",
    "last page": "last page, end page, page end, other pages, biblio last page, ep",
    "article number": "article number, art no, ar",
}
COLUMNS = (*FIELDS, *_PARTS_OF_PAGES)
"""All that is read from a table."""

_OTHER_PROSE = re.compile(
    "note|comment|fund|reference|citation|affiliation|address|copyright|rights|term|mesh|^kld"
)
_REMARK = re.compile(r"(?<=\w)\s*(?:\[[^]]*\]|\([^)]*\))\s*$")
_LIST = re.compile("[;,]")
_WITH_REMARK = 100
_LONGEST_NAME = 60
_PREVIEW_ROWS = 20
_WORDS_OF_A_TITLE = 3
_WORDS_OF_AN_ABSTRACT = 25


class AmbiguousColumns(KldError):
    """The user has to say which columns hold the text.

    `header` names the columns, `rows` are the first records and `guess` maps a field to a column's name.
    """

    def __init__(
        self,
        message: str,
        path: Path,
        header: Sequence[str],
        rows: Sequence[Sequence[str]],
        guess: Mapping[str, str],
    ) -> None:
        super().__init__(message)
        self.path = path
        self.header = tuple(header)
        self.rows = tuple(map(tuple, rows[:_PREVIEW_ROWS]))
        self.guess = dict(guess)


@lru_cache(maxsize=4096)
def name_key(name: str) -> str:
    """A column's name without case, accents, spaces and punctuation. EndNote's tags keep their sign."""
    letters = "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name.casefold())))
    return f"%{letters}" if name.lstrip().startswith("%") else letters


_RANKS = {
    field: {name_key(name): rank for rank, name in enumerate(names.split(","))}
    for field, names in (_USUAL_NAMES | _PARTS_OF_PAGES).items()
}
_LAST_SURE_ABSTRACT = _RANKS["abstract"]["description"] - 1
"""Later names, such as Description, stand for the abstract only where no column has an earlier one."""


@lru_cache(maxsize=4096)
def fields_named(name: str) -> Mapping[str, int]:
    """The fields that a column of this name usually holds, each with a rank: the lower, the surer."""
    # Only a tag is named by two letters, and it has nothing between them.
    if len(name_key(name)) == 2 and name_key(name) not in name.casefold():
        return {}
    for penalty, key in ((0, name_key(name)), (_WITH_REMARK, name_key(_REMARK.sub("", name)))):
        if found := {field: ranks[key] + penalty for field, ranks in _RANKS.items() if key in ranks}:
            return found
    return {}


def is_web_of_science(header: Sequence[str]) -> bool:
    """Whether the columns are named by the tags of Web of Science."""
    return {"pt", "ti"} <= {name.strip().lower() for name in header if len(name) <= _LONGEST_NAME}


def match_names(header: Sequence[str]) -> dict[str, list[int]]:
    """For each field that has any, the columns with one of its usual names, the surest first."""
    ranked: dict[str, list[tuple[int, int]]] = {}
    keywords_plus = is_web_of_science(header)
    for column, name in enumerate(header):
        if len(name) <= _LONGEST_NAME and not (keywords_plus and name_key(name) == "id" and column > 0):
            for field, rank in fields_named(name).items():
                ranked.setdefault(field, []).append((rank, column))
    sure = [pair for pair in ranked.get("abstract", []) if pair[0] % _WITH_REMARK <= _LAST_SURE_ABSTRACT]
    if sure:
        ranked["abstract"] = sure
    # A database may spread its subjects over several columns, but "subjects" has them all.
    if (best := min(ranked.get("subjects", [(1, 0)])))[0] == 0:
        ranked["subjects"] = [best]
    columns = {field: [column for _, column in sorted(found)] for field, found in ranked.items()}
    # Beside a volume, "Source" is the journal. Elsewhere it is the database.
    sources = [column for column, name in enumerate(header) if name.casefold() == "source"]
    if sources and "volume" in columns:
        columns.setdefault("journal", sources)
    return columns


def choose_columns(
    path: Path, header: Sequence[str], rows: Sequence[Sequence[str]], chosen: Mapping[str, str] | None
) -> dict[str, list[int]]:
    """Each field's columns in a file whose first `rows` are as wide as its header.

    `chosen` maps a field to a column's name, or to "" for none, and overrides the usual names.
    """
    columns = match_names(header)
    if len(rows) > 2:
        # What is the same in every row is no id, whatever its name.
        columns["id"] = [column for column in columns.get("id", []) if len({row[column] for row in rows}) > 1]
    for field, wanted in (chosen or {}).items():
        columns[field] = [_find(path.name, header, wanted)] if wanted else []
    if chosen and "pages" in chosen:
        columns |= {part: [] for part in _PARTS_OF_PAGES}
    for field, other in (("title", "abstract"), ("abstract", "title")):
        if chosen and field in chosen and other not in chosen:
            columns[other] = [column for column in columns.get(other, []) if column not in columns[field]]
    columns = {field: found for field, found in columns.items() if found}
    if (
        not rows
        or "abstract" in columns
        or (chosen and "title" in columns and chosen.keys() & {"title", "abstract"})
    ):
        return columns
    text = _unnamed_text(path, header, rows, columns)
    return {field: found for field, found in columns.items() if found != text.get("abstract")} | text


def _find(name: str, header: Sequence[str], wanted: str) -> int:
    for same in (str.strip, name_key):
        names = [same(column) for column in header]
        if same(wanted) in names:
            return names.index(same(wanted))
    raise KldError(f'{name} has no column "{wanted}". Choose one of: {_listed(header)}.')


def _unnamed_text(
    path: Path, header: Sequence[str], rows: Sequence[Sequence[str]], columns: Mapping[str, list[int]]
) -> dict[str, list[int]]:
    """The text column of a table in which no column is named like an abstract."""
    name = path.name
    # Without a title, a column named "Issue" or "Journal" may well be the text.
    taken = FIELDS if "title" in columns else FIELDS[: FIELDS.index("journal")]
    named = {column for field in taken for column in columns.get(field, [])}
    words = {
        column: typical_words([row[column] for row in rows])
        for column in range(len(header))
        if column not in named
    }
    longest = sorted(words, key=lambda column: -words[column])
    guess = {field: header[found[0]] for field, found in columns.items() if field in FIELDS}
    if "title" in columns:
        prose = [
            column
            for column in longest
            if words[column] >= _WORDS_OF_AN_ABSTRACT
            and not _OTHER_PROSE.search(name_key(header[column]))
            and len(header[column]) > 2
            and _is_prose([row[column] for row in rows])
        ]
        if not prose:
            return {}
        question = f'{name} has no column named "abstract", but "{header[prose[0]]}" holds long texts.'
        guess["abstract"] = header[prose[0]]
    else:
        texts = [column for column in longest if words[column] >= _WORDS_OF_A_TITLE]
        if len(texts) == 1:
            return {"abstract": texts}
        if not any(words.values()):
            raise KldError(
                f"{name} has no text column; its columns are {_listed(header)}. "
                'Put the texts in a column named "title" or "abstract".'
            )
        question = f'{name} has no column named "title", "abstract" or "text".'
        # A title comes early in a table, and unlike a list of authors it has few separators.
        titles = sorted(
            texts[1:], key=lambda column: (all(_LIST.search(row[column]) for row in rows), column)
        )
        guess.update(
            zip(("abstract", "title"), (header[column] for column in texts[:1] + titles), strict=False)
        )
    raise AmbiguousColumns(
        f"{question} Say which columns hold the title and the abstract: {_listed(header)}.",
        path,
        header,
        rows,
        guess,
    )


def count_words(cell: str) -> int:
    """About how many words the start of a cell has. Two characters of a script without spaces make one."""
    return len(re.findall(r"[\u0e00-\u0eff\u3040-\u9fff]{2}|(?<!\S)\W?[^\W\d_]", cell[:1000]))


def typical_words(cells: Sequence[str]) -> int:
    """The median of `count_words` over the cells that are filled."""
    counts = sorted(count_words(cell) for cell in cells if cell.strip())
    return counts[len(counts) // 2] if counts else 0


def _is_prose(cells: Sequence[str]) -> bool:
    """Lists of names and of index terms have far more capitals and separators than sentences do."""
    words = [word for cell in cells for word in cell[:1000].split()]
    return sum(word.istitle() or word.endswith((";", ",")) for word in words) < 0.45 * len(words)


def _listed(header: Sequence[str]) -> str:
    names = [f'"{name[:40]}"' for name in header[:12]]
    return ", ".join(names) + (f" and {len(header) - 12} more" if len(header) > 12 else "")
