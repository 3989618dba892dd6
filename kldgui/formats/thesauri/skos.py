"""SKOS, also with SKOS-XL labels, in Turtle, N-Triples or RDF/XML."""

import io
import re
from collections import defaultdict, deque
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from kldgui.formats.parsing.input_file import InputFile
from kldgui.formats.parsing.markup import has_element
from kldgui.formats.thesauri.concept import Concept, broken
from kldgui.formats.thesauri.xml_pieces import checked_pieces

_SKOS, _XL = "http://www.w3.org/2004/02/skos/core#", "http://www.w3.org/2008/05/skos-xl#"
_TYPE, _DEPRECATED = (
    "http://www.w3.org/1999/02/22-rdf-syntax-ns#type",
    "http://www.w3.org/2002/07/owl#deprecated",
)
_LABELS = {f"{space}{kind}Label": kind for space in (_SKOS, _XL) for kind in ("pref", "alt", "hidden")}
_GROUPS = {
    *(f"{_SKOS}{kind}" for kind in ("ConceptScheme", "Collection", "OrderedCollection")),
    *(f"http://purl.org/iso25964/skos-thes#{kind}" for kind in ("ConceptGroup", "ThesaurusArray")),
}
"""These have labels too, but index nothing."""
_TURTLE = re.compile(
    r"^[ \t]*(?:@prefix|@base|(?i:prefix \S*:|base) *<|<\S+>\s+(?:a|<\S+:\S+>)\s)", re.MULTILINE
)


def recognises(source: InputFile) -> bool:
    return (
        source.ending in (".ttl", ".nt", ".n3")
        or has_element(source, "RDF")
        or bool(_TURTLE.search(source.head))
    )


def read(source: InputFile) -> Iterator[Concept]:
    """Every resource with a preferred label, but for schemes, collections and deprecated concepts."""
    labels: defaultdict[str, list[tuple[str, Any]]] = defaultdict(list)
    broader: defaultdict[str, list[str]] = defaultdict(list)
    forms, dropped = {}, set()
    for triple in _triples(source):
        predicate = triple.predicate.value
        if predicate in _LABELS:
            labels[triple.subject.value].append((_LABELS[predicate], triple.object))
        elif predicate == f"{_SKOS}broader":
            broader[triple.subject.value].append(triple.object.value)
        elif predicate == f"{_SKOS}narrower":
            broader[triple.object.value].append(triple.subject.value)
        elif predicate == f"{_XL}literalForm":
            forms[triple.subject.value] = triple.object
        elif (predicate == _TYPE and triple.object.value in _GROUPS) or (
            predicate == _DEPRECATED and triple.object.value in ("true", "1")
        ):
            dropped.add(triple.subject.value)
    for uri in source.progress.part(1, 1).over(sorted(labels.keys() - dropped), 500):
        by_language: dict[str, list[str]] = {}
        for kind, node in sorted(labels[uri], key=lambda label: label[0] != "pref"):
            literal = node if hasattr(node, "language") else forms.get(node.value)
            if literal is not None:
                language = (getattr(literal, "language", "") or "").partition("-")[0]
                if kind == "pref" or language in by_language:
                    by_language.setdefault(language, []).append(literal.value)
                elif not language and by_language:
                    next(iter(by_language.values())).append(literal.value)
        if by_language:
            # A blank node's name has no colon, and is no address.
            yield Concept(uri if ":" in uri else "", by_language, sorted(set(broader.get(uri, ()))))


def _triples(source: InputFile) -> Iterator[Any]:
    from pyoxigraph import RdfFormat, parse

    is_xml = has_element(source, "RDF")
    text = "".join(checked_pieces(source) if is_xml else source.pieces())
    # The text is no longer in the encoding that it declares.
    text = re.sub(r"\A(\s*)<\?xml[^>]*>", r"\1", text)
    form = RdfFormat.RDF_XML if is_xml else RdfFormat.TURTLE
    try:
        for number, triple in enumerate(parse(text, form, base_iri="urn:x-local:/", lenient=True)):
            if number % 2000 == 0:
                source.progress.check()
            yield triple
    except SyntaxError as error:
        cause = re.sub(r"^Parser error (?:at|between) line [^:]*: ", "", error.msg)
        line = error.lineno or _line_of_error(text, form)
        raise broken(source.name, line, f"this is not valid {form.name}: {cause}") from error


def _line_of_error(text: str, form: Any) -> int:
    """The parser of RDF/XML names no line, so it is given one line at a time."""
    from pyoxigraph import parse

    class Lines(io.BytesIO):
        def read(self, size: int | None = -1) -> bytes:
            return self.readline(size)

    lines = Lines(text.encode())
    with suppress(SyntaxError):
        deque(parse(lines, form, base_iri="urn:x-local:/", lenient=True), 0)
    return lines.getvalue().count(b"\n", 0, max(lines.tell() - 1, 0)) + 1
