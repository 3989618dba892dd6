"""The records of an XML file, parsed one at a time so that a broken one harms no other.

The document type is never parsed, so no entity of the file's own is expanded and nothing is fetched.
lxml cannot take over the splitting: when it recovers from an error, it drops every later "&amp;" and "&lt;",
or the rest of the file. On single records it reads the same as expat, and takes a quarter longer.
"""

import html
import re
from collections.abc import Callable, Collection, Iterator
from typing import TypeVar
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from kldgui.formats.parsing.inline import inner_text
from kldgui.formats.parsing.input_file import InputFile
from kldgui.formats.parsing.scanner import Scanner
from kldgui.formats.parsing.values import one_line
from kldgui.formats.record import Entries, Record

_SKIPPED = {"<!--": re.compile("-->"), "<![CDATA[": re.compile(r"\]\]>")}
_Built = TypeVar("_Built")
_OPENING = re.compile(r"<(?:!--|([A-Za-z_][\w.:-]*)(?=[\s>/]))")
_TAG_END = re.compile(">")
_ILLEGAL = re.compile(
    r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]|&#(?:x0*(?:1?[0-9A-Fa-f])|0*(?:[12]?\d|3[01]));"
)
_NAMED_ENTITY = re.compile(r"&(\w+;|(?!#\w+;))")
_ATTRIBUTES = re.compile(r" \[[\w:-]+=[^][]*\]")
_INLINE = frozenset(("b", "i", "u", "sub", "sup", "style", "math"))


def has_element(source: InputFile, names: str) -> bool:
    """Whether the file is XML that starts with, among others, an element whose name matches `names`."""
    return bool(re.search(rf"<(?:[\w.-]+:)?(?:{names})[\s>]", source.opening("<")))


def read_elements(source: InputFile, names: str, build: Callable[[Element], Record | None]) -> Entries:
    """Build a record from each innermost element whose name matches `names`, unless `build` gives None."""
    for line, text in _texts(source, names):
        if found := parsed(line, text, build):
            yield line, found


def parsed(line: int, text: str, build: Callable[[Element], _Built]) -> _Built | str:
    """What `build` makes of the element that starts on this line, or the reason why it is unreadable."""
    try:
        return build(_parse(text)) if text else "Its XML is broken: the record is never closed."
    except expat.ExpatError as error:
        return f"Its XML is broken on line {line + error.lineno - 1}: {expat.ErrorString(error.code)}."
    except RecursionError:
        return "Its XML is nested too deeply."


def children(source: InputFile, root: str) -> Iterator[tuple[int, str]]:
    """The first line and the text of each element just below the root. It is empty if never closed."""
    scanner, offset = Scanner(source), 0
    while found := scanner.search(_OPENING, offset, keep=False):
        name, depth, offset = found[1], 0, 0
        is_child = name and name.rpartition(":")[2] != root
        sign = re.compile(rf"<(?:!--|!\[CDATA\[|(/?){re.escape(name)}(?=[\s>/]))") if is_child else _OPENING
        while tag := scanner.search(sign, offset):
            opens, closes, length = tag[1] == "", tag[1] == "/", tag.end() - scanner.start
            if not (end := scanner.search(_SKIPPED.get(tag[0], _TAG_END), length)):
                return
            offset = end.end() - scanner.start
            depth += (opens and scanner.text[end.start() - 1] != "/") - closes
            if not depth:
                break
        if is_child:
            yield scanner.line, scanner.text[scanner.start : scanner.start + offset] if tag else ""
        if not tag:
            return


def _texts(source: InputFile, names: str) -> Iterator[tuple[int, str]]:
    """Each element's first line and its text, which is empty if the element is never closed."""
    sign = re.compile(rf"<(?:!--|!\[CDATA\[|(/?)(?:[\w.-]+:)?(?:{names})(?=[\s>]))")
    scanner = Scanner(source)
    inside, offset = False, 0
    while found := scanner.search(sign, offset, keep=inside):
        if found[1] == "":
            # A wrapper of the same name, as in an OAI-PMH response, has at most a header before it.
            if inside and not re.search(
                "(?:metadata|recordData)", scanner.text[scanner.start : found.start()]
            ):
                yield scanner.line, ""
            scanner.advance(found.start())
            inside = True
        end = scanner.search(_SKIPPED.get(found[0], _TAG_END), found.end() - scanner.start)
        if not end:
            break
        offset = end.end() - scanner.start
        if found[1] == "/" and inside:
            yield scanner.line, scanner.text[scanner.start : end.end()]
            inside = False
        elif found[1] == "" and scanner.text[end.start() - 1] == "/":
            inside = False
    if inside:
        yield scanner.line, ""


def _parse(text: str) -> Element:
    try:
        return _parse_strictly(text)
    except expat.ExpatError:
        # Exports often hold control characters, HTML's entities and bare ampersands.
        text = _NAMED_ENTITY.sub(
            lambda entity: html.escape(html.unescape(entity[0])), _ILLEGAL.sub(" ", text)
        )
        return _parse_strictly(text)


def _parse_strictly(text: str) -> Element:
    """Names lose their prefixes, whose declarations may stand outside the record."""
    builder = TreeBuilder()
    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.StartElementHandler = builder.start
    parser.EndElementHandler = builder.end
    parser.CharacterDataHandler = builder.data
    parser.Parse(text, True)
    root = builder.close()
    for element in root.iter():
        if ":" in element.tag:
            element.tag = element.tag.rpartition(":")[2]
    return root


def text_of(element: Element | None) -> str:
    """All the text inside an element, through its inline markup."""
    if element is None:
        return ""
    return one_line(inner_text(element) if len(element) else element.text or "")


def texts_of(element: Element, path: str) -> list[str]:
    return list(filter(None, map(text_of, element.iterfind(path))))


def leaves(element: Element, without: Collection[str] = ()) -> Iterator[tuple[str, str]]:
    """Each text below an element, named by its parent and itself, with its attributes in brackets.

    The elements named in `without` are left out.
    """
    for child in element:
        if child.tag in without:
            continue
        if len(child) and not (child.text or "").strip() and child[0].tag not in _INLINE:
            for name, value in leaves(child, without):
                yield name if "/" in name else f"{child.tag}/{name}", value
        elif text := text_of(child):
            remarks = ", ".join(
                f"{key}={value}" for key, value in child.items() if not key.startswith("xmlns")
            )
            yield child.tag, f"{text} [{remarks}]" if remarks else text


def bare(leaf: str) -> str:
    """The texts that `leaves` gave, without their attributes."""
    return _ATTRIBUTES.sub("", leaf)
