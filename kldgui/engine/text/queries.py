"""The query language: words, "phrases", truncation*, AND, OR, NOT, brackets and fields."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple, NoReturn, TypeAlias

from kldgui.engine.text.search_index import Phrase, search_words
from kldgui.errors import KldError

FIELDS = (
    "title",
    "abstract",
    "author",
    "journal",
    "keyword",
    "subject",
    "id",
    "note",
    "reason",
    "category",
    "year",
)
MOST_TERMS, DEEPEST = 1000, 50

_QUOTES = '"“”„«»'
_TOKEN = re.compile(
    r"(?P<open>[(（])|(?P<close>[)）])"
    rf"|(?P<phrase>[{_QUOTES}][^{_QUOTES}]*(?P<shut>[{_QUOTES}]\*?)?)"
    r"|(?:https?://(?:dx\.)?doi\.org/|doi:)?(?P<doi>10\.\d{4,}/(?:[^\s()]|\([^\s()]*\))+)"
    rf"|(?P<field>(?:{'|'.join(FIELDS)})s?[:：]|[a-z]{{2,}}:(?=[^\s/]))"
    rf"|(?P<word>[^\s()（）{_QUOTES}]+)",
    re.IGNORECASE,
)
_OPERATORS = ("AND", "OR", "NOT")
_YEARS = re.compile(r"(\d{4})?(?:([-–:]|\.\.)(\d{4})?)?")
_SPACED_YEARS = re.compile(r"(?i)\d{4}(?: +(?:[-–]|to) *|[-–] +)\d{4}\b")
_FOREIGN = {
    re.compile(r"^[-!](?=[^\W\d]|$)(?!-?$)"): "Write NOT before what is to be left out",
    re.compile(r"\|"): "Write OR between alternatives",
    re.compile(
        r"(?i)\[(?:ti|ab|tiab|tw|au|mh|mesh|majr|title|all)\b"
    ): "Name a field before its word, as in title:",
    re.compile(r"(?i)\.(?:ti|ab|tw|mp|kw|kf|sh)(?:,\w\w)*\.?$"): "Name a field before its word, as in title:",
    re.compile(r"(?i)(?<=[a-z])[?#](?=[a-z])|(?<=[a-z]{3})\$\d*$"): "The only wildcard is *, as in random*",
    re.compile(
        r"(?i)^(?:adj|(?:near|next|pre|w)/)\d+$"
    ): 'Words cannot be sought near each other. Write AND, or "a phrase"',
}
"""What other search boxes take, and what would list the wrong records here if it were passed over."""


class Term(NamedTuple):
    field: str
    """One of `FIELDS`, or empty."""
    phrase: Phrase
    text: str
    """As it was typed, without quotes."""


class Years(NamedTuple):
    """Both ends are included."""

    first: int = 0
    last: int = 9999


class Operation(NamedTuple):
    operator: str
    """AND, OR, or NOT, which has one operand."""
    operands: tuple["Node", ...]


Node: TypeAlias = Term | Years | Operation


class _Token(NamedTuple):
    kind: str
    text: str
    start: int
    end: int


@lru_cache(maxsize=8)
def parse(query: str) -> Node | None:
    """None for a blank query. NOT binds closest, then AND, which may be left out, then OR."""
    return _Parser(query).whole() if query.strip() else None


def how_it_is_read(query: str) -> str:
    """The query with the brackets that it leaves out beside an OR. Empty if none is, or it is malformed."""
    try:
        (parser := _Parser(query)).whole()
    except KldError:
        return ""
    for place, bracket in sorted(parser.implied, reverse=True):
        query = query[:place] + bracket + query[place:]
    return f"Read as {' '.join(query.split())}" if parser.implied else ""


def sought_terms(node: Node | None, wanted: bool = True) -> Iterator[Term]:
    """The terms that a record is listed for having, and not for lacking."""
    if isinstance(node, Term) and wanted:
        yield node
    elif isinstance(node, Operation):
        for operand in node.operands:
            yield from sought_terms(operand, wanted != (node.operator == "NOT"))


class _Parser:
    def __init__(self, query: str) -> None:
        self._query, self._at = query, 0
        self.implied: list[tuple[int, str]] = []
        """Where brackets would go that say what binds first."""
        self._tokens = [*self._scan(), _Token("end", "", len(query), len(query))]

    def whole(self) -> Node:
        if len(self._tokens) == 1:
            self._fail(0, "There is no word to search for")
        if sum(token.kind in ("word", "phrase", "doi") for token in self._tokens) > MOST_TERMS:
            raise KldError(f"A query can have at most {MOST_TERMS:,} words and phrases.")
        node = self._any("", 0)
        if self._next.kind == "close":
            self._fail(self._next.start, "This bracket closes none")
        return node

    def _scan(self) -> Iterator[_Token]:
        for found in _TOKEN.finditer(self._query):
            kind = str(found.lastgroup)
            text, start = found[kind], found.start()
            if kind == "phrase" and not found["shut"]:
                self._fail(start, "This quotation mark is never closed")
            if kind == "word":
                excludes = text == "-" and self._query[found.end() : found.end() + 1].strip()
                for pattern, advice in _FOREIGN.items():
                    if foreign := pattern.search("-a" if excludes else text):
                        self._fail(start + foreign.start(), advice)
                if text.upper() in _OPERATORS:
                    kind = text.upper()
                elif "*" not in text and not search_words(text):
                    continue
            yield _Token(kind, text, start, found.end())

    @property
    def _next(self) -> _Token:
        return self._tokens[self._at]

    def _takes(self, kind: str) -> bool:
        taken = self._next.kind == kind
        self._at += taken
        return taken

    def _any(self, field: str, depth: int) -> Node:
        operands: list[Node] = []
        brackets: list[tuple[int, str]] = []
        while not operands or self._takes("OR"):
            start, parts = self._next.start, self._all(field, depth)
            operands.append(Operation("AND", tuple(parts)) if len(parts) > 1 else parts[0])
            brackets += [(start, "("), (self._tokens[self._at - 1].end, ")")] * (len(parts) > 1)
        self.implied += brackets * (len(operands) > 1)
        return Operation("OR", tuple(operands)) if len(operands) > 1 else operands[0]

    def _all(self, field: str, depth: int) -> list[Node]:
        operands = [self._one(field, depth)]
        while self._takes("AND") or self._next.kind not in ("OR", "close", "end"):
            operands.append(self._one(field, depth))
        return operands

    def _one(self, field: str, depth: int) -> Node:
        token = self._next
        if depth > DEEPEST:
            self._fail(token.start, f"Brackets go at most {DEEPEST} deep")
        if token.kind in ("AND", "OR", "close", "end"):
            if self._at:
                before = self._tokens[self._at - 1]
                self._fail(before.start, f"A word is missing after “{before.text}”")
            self._fail(token.start, f"A word is missing before “{token.text}”")
        self._at += 1
        if token.kind == "NOT":
            return Operation("NOT", (self._one(field, depth + 1),))
        if token.kind == "field":
            if (name := token.text[:-1].lower().removesuffix("s")) not in FIELDS:
                self._fail(token.start, f"“{token.text}” is no field. The fields are {', '.join(FIELDS)}")
            return self._one(name, depth + 1)
        if token.kind == "open":
            node = self._any(field, depth + 1)
            if not self._takes("close"):
                self._fail(token.start, "This bracket is never closed")
            return node
        return self._years(token) if field == "year" else self._term(field, token)

    def _years(self, token: _Token) -> Years:
        found = _YEARS.fullmatch(token.text.strip(_QUOTES))
        if not found or not (found[1] or found[3]) or _SPACED_YEARS.match(self._query, token.start):
            self._fail(token.start, "Write years as 2020, 2018-2021, 2018- or -2021")
        years = Years(int(found[1] or 0), int((found[3] if found[2] else found[1]) or 9999))
        if years.first > years.last:
            self._fail(token.start, "The earlier year comes first")
        return years

    def _term(self, field: str, token: _Token) -> Term:
        text = re.sub(f"[{_QUOTES}]", "", token.text)
        for star in re.finditer(r"(?<!\w)\*|\*(?=\w)", text):
            place = token.start + star.start() + (token.kind == "phrase")
            self._fail(place, "A * can only end a word, as in random*")
        phrase: list[str] = []
        for part in re.split(r"(?<=\*)", text):
            if words := search_words(part):
                phrase += [*words[:-1], words[-1] + "*" * part.endswith("*")]
        if not phrase:
            self._fail(token.start, "There is no word between these quotation marks")
        return Term(field, tuple(phrase), text.strip())

    def _fail(self, place: int, problem: str) -> NoReturn:
        before, after = self._query[:place], self._query[place:]
        shown = f"{'…' * (place > 25)}{before[-25:]}▸{after[:25]}{'…' * (len(after) > 25)}"
        raise KldError(f"The query has a mistake at character {place + 1}: {shown}\n{problem}.")
