"""BibTeX and BibLaTeX."""

import logging
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

from kldgui.formats import limits
from kldgui.formats.parsing.characters import without_latex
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
_REMARK = re.compile(r"""(?:[}"],?|= ?\w+,)(\s*%.*(?:\n\s*%.*)*)(?=\n\s*(?:[\w-]+\s*=|[},]))""")
_NO_KEY = re.compile(r"(@(?!(?i:string|comment|preamble))\w+ ?\{)\s(?=\s*[\w-]+\s*=)")
_BRACE_OR_JOIN = re.compile(r'(?<!\\)[{}"#]')
_NEXT_FIELD = re.compile(r"\s*([A-Za-z][\w-]*)\s*=\s*")
_SIGN_OF_LATEX = re.compile(r"[\\{~`$]|--")
_INHERITED = ("booktitle", "journal", "year", "date", "volume", "number", "series", "publisher", "isbn")


def recognises(source: InputFile) -> bool:
    found = _ENTRY.search(source.head)
    return bool(found and (found.start() < 1000 or source.ending == ".bib" or source.head[0] in "@%"))


def read(source: InputFile) -> Entries:
    """An entry takes what it lacks from the one that its `crossref` names, which usually comes later."""
    entries = []
    for entry in _entries(source):
        entries.append(entry)
        limits.check_record_count(source.name, len(entries))
    keyed = {found.id.casefold(): found for _, found in entries if isinstance(found, Record)}
    for line, found in entries:
        if isinstance(found, Record) and "crossref" in found.names:
            whole = stored(keyed.get(stored(found)("crossref").casefold(), Record()))
            taken = {name: whole(name) for name in _INHERITED} | {"booktitle": whole("booktitle", "title")}
            fields = list(zip(found.names, found.values, strict=True))
            yield line, _record(fields + [field for field in taken.items() if field[0] not in found.names])
        else:
            yield line, found


def _entries(source: InputFile) -> Entries:
    from bibtexparser import model
    from bibtexparser.entrypoint import parse_string

    logging.getLogger("bibtexparser").setLevel(logging.ERROR)
    strings = _Strings(source)
    scanner, more = Scanner(source), True
    while more:
        more, after = scanner.grow(), 0
        text = _mended(scanner.text)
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
                yield scanner.line, _record(list(_fields(whole, strings, scanner.line)))
            elif isinstance(whole, model.String):
                strings.known[whole.key.lower()] = strings.spelt_out(_parts(whole.value)[0], scanner.line)
            elif whole is None:
                yield scanner.line, _BROKEN
    scanner.advance(len(text))


def _mended(text: str) -> str:
    """Without comments, and with a comma for each missing key. Every other character keeps its place."""

    def blanked(remark: re.Match[str]) -> str:
        # Unless it is balanced, it is a per cent sign within a field.
        if remark[1].count("{") != remark[1].count("}") or remark[1].count('"') % 2:
            return remark[0]
        return remark[0].removesuffix(remark[1]).ljust(len(remark[0]))

    if "%" in text:
        text = _REMARK.sub(blanked, _COMMENT.sub(lambda comment: "\n".ljust(len(comment[0])), text))
    return _NO_KEY.sub(r"\1,", text)


class _Strings:
    """A file's abbreviations, and how much text they have stood for."""

    def __init__(self, source: InputFile) -> None:
        self.known: dict[str, str] = {}
        self._source, self._characters = source, 0

    def spelt_out(self, parts: Sequence[str], line: int) -> str:
        texts = [
            part[1:-1] if part[:1] + part[-1:] in ("{}", '""') else self.known.get(part.lower(), part)
            for part in parts
        ]
        if self.known:
            self._characters += (size := sum(map(len, texts)))
            limits.check_record_size(self._source.name, line, size)
            limits.check_repetition(self._source.name, self._characters, len(self._source.data))
        return "".join(texts)


def _parts(written: str) -> tuple[list[str], re.Match[str] | None]:
    """The parts around #, and the start of the next field if the comma before it is missing."""
    parts, start, depth, quoted = [], 0, 0, False
    if (
        written[:1] not in '{"'
        and (bare := re.match(r"\w+(?=\s)", written))
        and (after := _NEXT_FIELD.match(written, bare.end()))
    ):
        return [bare[0]], after
    for sign in _BRACE_OR_JOIN.finditer(written) if "#" in written or "=" in written else ():
        depth += (sign[0] == "{") - (sign[0] == "}")
        quoted ^= sign[0] == '"' and not depth
        if not depth and not quoted:
            if sign[0] == "#":
                parts.append(written[start : sign.start()].strip())
                start = sign.end()
            elif after := _NEXT_FIELD.match(written, sign.end()):
                return [*parts, written[start : sign.end()].strip()], after
    return [*parts, written[start:].strip()], None


def _fields(entry: Any, strings: _Strings, line: int) -> Iterator[tuple[str, str]]:
    yield from (("entry type", entry.entry_type), ("citation key", entry.key))
    for field in entry.fields:
        # A comment after a field arrives as the start of the next one's name.
        name, written = field.key.rpartition("\n")[2].strip(), field.value
        while True:
            parts, after = _parts(written)
            yield name.lower(), one_line(strings.spelt_out(parts, line))
            if not after:
                break
            name, written = after[1], written[after.end() :]


def _record(fields: Sequence[tuple[str, str]]) -> Record:
    named = dict(reversed(fields))
    names, values = names_and_values(fields)

    def first(*keys: str) -> str:
        return next(filter(None, map(named.get, keys)), "")

    authors = re.split(r" (?:and|AND) (?![^{]*\})", first("author", "editor"))
    eprint = first("eprint") if first("eprinttype", "archiveprefix").lower() in ("pubmed", "pmid") else ""
    noted = re.search(r"\bPMID: ?(\d+)", first("note", "annote"))
    keywords = _decoded(first("author_keywords", "author-keywords", "keywords", "keyword"))
    link = first("url")
    found = Record(
        id=first("citation key"),
        title=": ".join(filter(None, map(_decoded, (first("title", "booktitle"), first("subtitle"))))),
        abstract=plain_abstract(_decoded(first("abstract", "abstractnote"))),
        authors="; ".join(_decoded(name) for name in authors if name != "others"),
        year=plain_year(first("year", "date")),
        doi=plain_doi(first("doi") or (link if "doi.org/" in link else "")),
        pmid=plain_pmid(first("pmid", "pubmed_id") or eprint or (noted[1] if noted else "")),
        category=_decoded(first("category")),
        keywords=keywords if ";" in keywords else re.sub(r"\s*,\s*", "; ", keywords),
        format="bibtex",
        names=names,
        values=values,
    )
    return with_details(found)


def plain_value(name: str, value: str) -> str:
    """A field's text without LaTeX. An address or a key has none."""
    return value if name in ("url", "doi", "file", "eprint", "citation key") else _decoded(value)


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


@lru_cache(maxsize=32)
def _decoded(latex: str) -> str:
    """Cached, since every chapter takes its book's title."""
    return one_line(without_latex(latex, surely=True)) if _SIGN_OF_LATEX.search(latex) else latex
