"""Writing MARC 21 and MARCXML, with subjects in 650 and keywords in 653."""

import json
import re
import textwrap
from collections.abc import Iterable, Iterator, Mapping, Sequence
from html import escape
from itertools import count
from typing import BinaryIO, NamedTuple

from kldgui.errors import KldError
from kldgui.formats.fields import original_fields
from kldgui.formats.parsing.tables import VERBATIM
from kldgui.formats.parsing.values import one_line
from kldgui.formats.readers.marc import ADDED, AGENT, NOTE, TERM_TAGS, Field, own_terms
from kldgui.formats.record import Record
from kldgui.formats.writers.ris_tags import is_read

ENDINGS = (".mrc", ".xml")

_SOURCES = {
    "nlm.nih.gov/mesh": "mesh", "d-nb.info/gnd": "gnd", "zbw.eu/stw": "stw", "yso.fi/onto/yso": "yso",
    "id.loc.gov/authorities/subjects": "lcsh", "fao.org/aos/agrovoc": "agrovoc", "worldcat.org/fast": "fast",
    "eurovoc.europa.eu": "eurovoc", "getty.edu/aat": "aat", "unesco.org/thesaurus": "unescot",
}  # fmt: skip
"""The Library of Congress's code for the thesaurus that a URI belongs to."""
_LONGEST_FIELD, _LONGEST_RECORD = 9_999, 99_999
_A_FIELD = 2400
"""Characters that fit in one field of the binary form, in any script."""
_ILLEGAL = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")
_STORED_FIELD = re.compile(r"; (?=[#\w]{2} \$\w )")
_STORED_SUBFIELD = re.compile(r" \$(\w)(?: |$)")


class Term(NamedTuple):
    """A subject or keyword of one record."""

    label: str
    uri: str = ""
    accepted: bool = False
    """Whether a person vouches for it. The others are marked as machine-made."""
    chance: float | None = None


Entry = tuple[Record, str, Mapping[str, str], Mapping[str, Sequence[Term]]]
"""A record, its id, its kld_ columns, and the terms behind kld_subjects and kld_keywords."""


def write(file: BinaryIO, entries: Iterable[Entry], ending: str) -> None:
    is_xml = ending == ".xml"
    if is_xml:
        file.write(b'<?xml version="1.0" encoding="UTF-8"?>\n')
        file.write(b'<collection xmlns="http://www.loc.gov/MARC21/slim">\n')
    for record, id, marks, terms in entries:
        leader, fields = _own(record) if record.format.startswith("marc") else _made(record, id, terms)
        fields = _with_marks(
            fields, {name: "" if name in TERM_TAGS else text for name, text in marks.items()}
        )
        for name in filter(marks.__contains__, TERM_TAGS):
            fields = _with_terms(fields, name, terms[name] if name in terms else _listed(marks, name))
        # Position 9 says that the text is Unicode.
        leader = f"{leader[:9]:9}a22{leader[12:20]:8}4500"
        file.write(_xml(leader, fields) if is_xml else _binary(leader, fields, id))
    if is_xml:
        file.write(b"</collection>\n")


def _own(record: Record) -> tuple[str, list[Field]]:
    """The leader and the fields that a record came with."""
    stored = dict(original_fields(record))
    leader = stored.pop("LDR", "00000nam a2200000uu 4500")
    return leader, [Field(*field) for field in json.loads(record.marc)] if record.marc else [*_parsed(stored)]


def corrected(record: Record, name: str, value: str) -> str:
    """`Record.marc` with another title, abstract, year or category."""
    _, fields = _own(record)
    if name == "title":
        old = next((field for field in fields if field.tag == "245"), Field("245", "00", []))
        rest = [(code, text) for code, text in old.subfields if code not in "abnp"]
        fields = _replaced(fields, "245", [old._replace(subfields=[("a", value), *rest])])
    elif name == "abstract":
        fields = _replaced(fields, "520", list(_summary(value)))
    elif name == "year":
        fields = [_dated(field, record.year, value) for field in fields]
        if value and not any(field.tag in ("260", "264") and value in field.text("c") for field in fields):
            fields = _inserted(fields, [Field("264", " 1", [("c", value)])])
    return json.dumps(fields)


def _parsed(stored: Mapping[str, str]) -> Iterator[Field]:
    """A project of kldgui 0.1.0 holds a record's fields only as they are shown."""
    for tag, values in stored.items():
        if not _STORED_SUBFIELD.search(values):
            yield from (Field(tag, "", [("", value)]) for value in values.split("; "))
            continue
        for value in _STORED_FIELD.split(values):
            indicators, *parts = _STORED_SUBFIELD.split(value)
            yield Field(tag, indicators.replace("#", " "), list(zip(parts[::2], parts[1::2], strict=True)))


def _dated(field: Field, old: str, new: str) -> Field:
    if field.tag == "008":
        fixed = field.text("")
        return field._replace(subfields=[("", f"{fixed[:7]:7}{new or 'uuuu'}{fixed[11:]}")])
    if field.tag in ("260", "264") and old:
        parts = [(code, text.replace(old, new) if code == "c" else text) for code, text in field.subfields]
        return field._replace(subfields=parts)
    return field


def _made(record: Record, id: str, terms: Mapping[str, Sequence[Term]]) -> tuple[str, list[Field]]:
    """A brief record from one of another format. A field that has no tag becomes a note under its name."""
    authors, keywords, subjects = (
        [part.strip() for part in joined.split(";") if part.strip()]
        for joined in (record.authors, record.keywords, record.subjects)
    )
    known = {term.label.casefold(): term for term in terms.get("kld_subjects", ())}
    numbers = (("Vol. ", record.volume), ("no. ", record.issue), ("p. ", record.pages))
    place = ", ".join(word + number for word, number in numbers if number)
    fields = [
        Field("001", "", [("", id)]),
        Field(
            "008",
            "",
            [("", f"{'':6}{'s' + record.year if record.year else 'nuuuu':5.5}{'':4}xx {'|' * 20} d")],
        ),
        Field("016", "7 ", [("a", record.pmid), ("2", "DNLM")]),
        Field("024", "7 ", [("a", record.doi), ("2", "doi")]),
        *(Field("100", "1 ", [("a", name)]) for name in authors[:1]),
        Field("245", "10" if authors else "00", [("a", record.title)]),
        Field("264", " 1", [("c", record.year)]),
        *_summary(record.abstract),
        *(_term("650", known.get(label.casefold(), Term(label))) for label in subjects),
        *(_term("653", Term(label)) for label in keywords),
        *(Field("700", "1 ", [("a", name)]) for name in authors[1:]),
        Field("773", "0 ", [part for part in (("t", record.journal), ("g", place)) if part[1]]),
    ]
    fields = [field for field in fields if field.subfields and field.subfields[0][1]]
    tagged = record._replace(kind="")
    written = {id, *(value for value in tagged if isinstance(value, str)), *authors, *keywords, *subjects}
    others = [
        (name, value)
        for name, value in original_fields(record)
        if value.strip() and name != VERBATIM and not (value.strip() in written and is_read(name, len(value)))
    ]
    others += [("label", record.category)] * bool(record.category)
    fields = _inserted(fields, [_note(name, part) for name, value in others for part in _parts(value)])
    return f"00000na{'b' if record.journal else 'm'} a22000003u 4500", fields


def _parts(text: str) -> list[str]:
    return textwrap.wrap(text, _A_FIELD, break_on_hyphens=False) if len(text) > _A_FIELD else [text]


def _summary(abstract: str) -> Iterator[Field]:
    for line in filter(None, abstract.splitlines()):
        yield from (Field("520", "3 ", [("a", part)]) for part in _parts(line))


def _note(name: str, value: str) -> Field:
    return Field(NOTE, "  ", [("a", name), ("b", value)])


def _term(tag: str, term: Term) -> Field:
    if tag == "653":
        return Field(tag, "  ", [("a", term.label)])
    if not term.uri:
        # The second indicator 4 stands for a source that is not named.
        return Field(tag, " 4", [("a", term.label)])
    source = next((code for address, code in _SOURCES.items() if address in term.uri), "local")
    return Field(tag, " 7", [("a", term.label), ("0", term.uri), ("2", source)])


def _listed(marks: Mapping[str, str], name: str) -> list[Term]:
    accepted = marks.get(name.replace("_", "_accepted_"), "").split("; ")
    return [
        Term(label, accepted=label in accepted) for label in map(str.strip, marks[name].split(";")) if label
    ]


def _with_terms(fields: list[Field], name: str, terms: Sequence[Term]) -> list[Field]:
    """With these terms in place of kldgui's earlier ones, whose URI and chance stay. None is there twice."""
    tag, columns = TERM_TAGS[name], own_terms(fields)
    own = [field for field, column in zip(fields, columns, strict=True) if column == name]
    earlier = {_key(field.text("a")): field for field in own if field.tag == tag}
    chances = {field.text("8"): field.text("c") for field in own if field.tag == "883"}
    fields = [field for field, column in zip(fields, columns, strict=True) if column != name]
    has = {
        _key(text) for field in fields if field.tag == tag for code, text in field.subfields if code == "a"
    }
    taken = {re.split(r"\D", text)[0] for field in fields for code, text in field.subfields if code == "8"}
    links = (f"{number}\\p" for number in count(1) if str(number) not in taken)
    added, notes, origins = [], [], []
    for term in (term for term in terms if _key(term.label) not in has):
        has.add(_key(term.label))
        old = earlier.get(_key(term.label), Field(tag, "", []))
        field = _term(tag, term._replace(uri=term.uri or old.text("0")))
        if term.accepted:
            notes.append(_note(ADDED[name], term.label))
        else:
            link = ("8", next(links))
            field = field._replace(subfields=[link, *field.subfields])
            chance = chances.get(old.text("8"), "") if term.chance is None else f"{term.chance:.2f}"
            origins.append(Field("883", "0 ", [link, ("a", AGENT), *[("c", chance)] * bool(chance)]))
        added.append(field)
    return _inserted(_inserted(_inserted(fields, notes), added), origins)


def _key(label: str) -> str:
    return one_line(label).casefold().rstrip(". ")


def _with_marks(fields: list[Field], marks: Mapping[str, str]) -> list[Field]:
    kept = [field for field in fields if field.tag != NOTE or field.text("a") not in marks]
    return _inserted(
        kept, [_note(name, part) for name, text in marks.items() if text for part in _parts(text)]
    )


def _replaced(fields: list[Field], tag: str, new: list[Field]) -> list[Field]:
    return _inserted([field for field in fields if field.tag != tag], new)


def _inserted(fields: list[Field], new: list[Field]) -> list[Field]:
    """New fields of one tag follow the last field whose tag is not greater."""
    if not new:
        return fields
    place = max((at + 1 for at, field in enumerate(fields) if field.tag <= new[0].tag), default=0)
    return [*fields[:place], *new, *fields[place:]]


def _clean(text: str) -> str:
    return _ILLEGAL.sub(" ", text)


def _xml(leader: str, fields: Sequence[Field]) -> bytes:
    lines = ["<record>", f"  <leader>{escape(_clean(leader))}</leader>"]
    for tag, indicators, subfields in fields:
        if not indicators:
            lines.append(f'  <controlfield tag="{escape(tag)}">{escape(subfields[0][1])}</controlfield>')
            continue
        first, second = map(escape, f"{indicators:2.2}")
        lines.append(f'  <datafield tag="{escape(tag)}" ind1="{first}" ind2="{second}">')
        lines += (
            f'    <subfield code="{escape(code)}">{escape(text, False)}</subfield>'
            for code, text in subfields
        )
        lines.append("  </datafield>")
    return "\n".join([*map(_clean, lines), "</record>\n"]).encode()


def _binary(leader: str, fields: Sequence[Field], id: str) -> bytes:
    import pymarc

    record = pymarc.Record(leader=_clean(leader).encode("ascii", "replace").decode())
    for tag, indicators, subfields in fields:
        parts = [pymarc.Subfield(code or "a", _clean(text)) for code, text in subfields]
        data = "".join(part.value for part in parts)
        record.add_field(pymarc.Field(tag, pymarc.Indicators(*f"{indicators:2.2}"), parts, data))
    written: bytes = record.as_marc()
    if len(written) > _LONGEST_RECORD or (
        len(written) > _LONGEST_FIELD
        and any(len(one.as_marc("utf-8")) > _LONGEST_FIELD for one in record.fields)
    ):
        raise KldError(
            f"Record {id} is too long for binary MARC, which allows {_LONGEST_FIELD:,} bytes a field and "
            f"{_LONGEST_RECORD:,} a record. Write MARCXML (.xml) instead."
        )
    return written
