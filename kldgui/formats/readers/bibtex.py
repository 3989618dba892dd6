"""BibTeX and BibLaTeX."""

import logging
import re
import unicodedata
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from kldgui.formats import limits
from kldgui.formats.parsing.input_file import InputFile
from kldgui.formats.parsing.scanner import Scanner
from kldgui.formats.parsing.values import (
    joined,
    one_line,
    page_range,
    plain_abstract,
    plain_doi,
    plain_pmid,
    plain_year,
    subject_list,
)
from kldgui.formats.record import Entries, Record, names_and_values, stored

_BROKEN = "Its BibTeX is broken: a brace, a quotation mark or a comma is missing or extra."
_ENTRY = re.compile(r"^[ \t]*@\w+\s*[{(][^\n=]*,?\s*[\w-]+\s*=", re.MULTILINE)
_COMMENT = re.compile(r"\n[ \t]*%+[ \t]*(?:[\w-]+[ \t]*=|@\w+[ \t]*[{(]|(?=\n)).*")
_BRACE_OR_JOIN = re.compile(r'(?<!\\)[{}"#]')
# A formula stays as it is. Everything else is decoded one command at a time, because a whole text
# would be cut at the first bare per cent sign.
_LATEX = re.compile(
    r"""(?P<formula>(?<!\\)\$(?!\s)[^$]{1,200}(?<![\s\\])\$(?!\d))
    |\\(?:[`'^"~=.]\s*|[cvuHkrdb](?:\s+|(?=\{)))(?:\{\\?\w\}|\\[ij]\b\ ?|\w)
    |\\[a-zA-Z]+\ ?|\\.|[{}]|(?<=\w)~(?=\w)|-{2,3}|``|''""",
    re.VERBOSE,
)
_SIGN_OF_LATEX = re.compile(r"[\\{~`]|--")


def recognises(source: InputFile) -> bool:
    found = _ENTRY.search(source.head)
    return bool(found and (found.start() < 1000 or source.ending == ".bib" or source.head[0] in "@%"))


def read(source: InputFile) -> Entries:
    from bibtexparser import model
    from bibtexparser.entrypoint import parse_string

    logging.getLogger("bibtexparser").setLevel(logging.ERROR)
    strings: dict[str, str] = {}
    scanner, more = Scanner(source), True
    while more:
        more, after = scanner.grow(), 0
        text = _COMMENT.sub(lambda comment: "\n".ljust(len(comment[0])), scanner.text)
        blocks = parse_string(text, parse_stack=[]).blocks
        for block in blocks:
            scanner.advance(text.index(block.raw or "", after))
            after = scanner.start + 1
            # The last block may be cut off, and is parsed again with the next piece.
            if more and block is blocks[-1]:
                break
            # A repeated key or field is no reason to refuse an entry.
            whole: Any = block
            while isinstance(whole, model.ParsingFailedBlock):
                whole = whole.ignore_error_block
            if isinstance(whole, model.Entry):
                yield scanner.line, _record(whole, strings)
            elif isinstance(whole, model.String):
                strings[whole.key.lower()] = _value(whole.value, strings)
                limits.check_record_size(source.name, scanner.line, len(strings[whole.key.lower()]))
            elif whole is None:
                yield scanner.line, _BROKEN
    scanner.advance(len(text))


def _value(written: str, strings: Mapping[str, str]) -> str:
    """A field's text without delimiters, with abbreviations spelt out and the parts around # joined."""
    parts, start, depth, quoted = [], 0, 0, False
    for sign in _BRACE_OR_JOIN.finditer(written) if "#" in written else ():
        depth += (sign[0] == "{") - (sign[0] == "}")
        quoted ^= sign[0] == '"' and not depth
        if sign[0] == "#" and not depth and not quoted:
            parts.append(written[start : sign.start()].strip())
            start = sign.end()
    parts.append(written[start:].strip())
    return "".join(
        part[1:-1] if part[:1] + part[-1:] in ("{}", '""') else strings.get(part.lower(), part)
        for part in parts
    )


def _record(entry: Any, strings: Mapping[str, str]) -> Record:
    # A comment after a field arrives as the start of the next one's name.
    fields = [
        (field.key.rpartition("\n")[2].strip().lower(), one_line(_value(field.value, strings)))
        for field in entry.fields
    ]
    named = dict(reversed(fields))
    names, values = names_and_values([("entry type", entry.entry_type), ("citation key", entry.key), *fields])

    def first(*keys: str) -> str:
        return next(filter(None, map(named.get, keys)), "")

    keywords = _decoded(first("author_keywords", "author-keywords", "keywords", "keyword"))
    link = first("url")
    found = Record(
        id=entry.key,
        title=_decoded(first("title", "booktitle")),
        abstract=plain_abstract(_decoded(first("abstract", "abstractnote"))),
        authors="; ".join(map(_decoded, re.split(r" (?:and|AND) (?![^{]*\})", first("author", "editor")))),
        year=plain_year(first("year", "date")),
        doi=plain_doi(first("doi") or (link if "doi.org/" in link else "")),
        pmid=plain_pmid(first("pmid", "pubmed_id")),
        category=_decoded(first("category")),
        keywords=keywords if ";" in keywords else re.sub(r"\s*,\s*", "; ", keywords),
        format="bibtex",
        names=names,
        values=values,
    )
    return with_details(found)


def with_details(record: Record) -> Record:
    first = stored(record)
    # Scopus puts the authors' keywords apart from the index terms.
    has_index_terms = first("author_keywords") or first("source") == "Scopus"
    subjects = first("mesh", "mesh_terms", "subjects") or (first("keywords") if has_index_terms else "")
    part_of = first("journal", "journaltitle") or (first("booktitle") if first("title") else "")
    return record._replace(
        journal=_decoded(part_of),
        volume=_decoded(first("volume")),
        issue=_decoded(first("number", "issue")),
        pages=page_range(_decoded(first("pages", "eid", "art_number", "article-number"))),
        kind=joined([first("entry type"), _decoded(first("document_type", "type"))]),
        subjects=subject_list(_decoded(subjects).split(";"), qualified=True),
    )


def _decoded(latex: str) -> str:
    if not _SIGN_OF_LATEX.search(latex):
        return latex
    text = _LATEX.sub(lambda found: found["formula"] or _command_text(found[0]), latex)
    return unicodedata.normalize("NFC", one_line(text))


@lru_cache(maxsize=4096)
def _command_text(command: str) -> str:
    if command in "{}":
        return ""
    from pylatexenc.latex2text import LatexNodes2Text

    logging.getLogger("pylatexenc").setLevel(logging.ERROR)
    # The empty groups stand in for the arguments of a command that takes some.
    text: str = LatexNodes2Text().latex_to_text(command + "{}{}")
    return text + " " if command.endswith(" ") and not text.isalpha() else text
