"""MARC 21: binary, as MARCXML, and as MarcEdit's text (.mrk)."""

import html
import html.entities
import json
import logging
import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple
from xml.etree.ElementTree import Element

from kldgui.formats.parsing.encoding import is_utf8
from kldgui.formats.parsing.input_file import InputFile
from kldgui.formats.parsing.markup import has_element, read_elements, text_of
from kldgui.formats.parsing.scanner import blocks
from kldgui.formats.parsing.values import joined, one_line, page_range, plain_abstract, plain_doi, plain_year
from kldgui.formats.record import READ_BUT, Entries, Record, names_and_values, stored

_LEADER = re.compile(rb"(?:\xef\xbb\xbf)?\s*[\d ]{5}[^\x1e]{7}\d{5}[^\x1e]{7}(?:\w{3}\d{9})+\x1e")
_RECORD = re.compile(rb"[^\x1d\s\x00\x1a\xef\xbb\xbf][^\x1d]*\x1d?")
_DIRECTORY = re.compile(rb"(?:\d{5})?(.{19})((?:\w{3}\d{9})+)", re.DOTALL)
"""It follows the leader, whose first five bytes are only a length."""
_TEXT_START = r"=(?:(?i:LDR)|\d{3})  "
_MNEMONIC = re.compile(r"\{([\w+]{2,10})\}(\w?)")
_ACCENTS = {
    "grave": "\u0300", "acute": "\u0301", "circ": "\u0302", "tilde": "\u0303", "macr": "\u0304",
    "breve": "\u0306", "dot": "\u0307", "uml": "\u0308", "ring": "\u030a", "dblac": "\u030b",
    "caron": "\u030c", "dotb": "\u0323", "cedil": "\u0327", "ogon": "\u0328",
}  # fmt: skip
_NO_AUTHOR = re.compile(
    r"(?i)ed(?:itor|t|\.)|tr(?:ansl|l|\.)|ill|hrsg|herausg|übers|publisher|pbl|degree|dgs|ths"
)
"""How the roles of other contributors begin, as words and as codes."""
_PLACE = (r"\b(?:vol|v|bd)\b\.? ?(\w+)", r"\b(?:no|nr|issue|h)\b\.? ?(\w+)", r"\b(?:pp?|s)\. ?(\w+(?:-\w+)?)")
"""The volume, the issue and the pages in 773 $g."""
_KINDS = {
    "aa": "Book Section", "ab": "Article", "as": "Serial", "ai": "Web Page", "a": "Book", "t": "Manuscript",
    "c": "Music", "d": "Music", "e": "Map", "f": "Map", "g": "Film", "k": "Artwork", "m": "Computer File",
    "i": "Sound Recording", "j": "Sound Recording",
}  # fmt: skip
"""By the leader's type of record and bibliographic level."""

AGENT, NOTE = "kldgui", "599"
"""kldgui's name in 883, and the local note in which it writes a kld_ column as $a name $b value."""
TERM_TAGS = {"kld_subjects": "650", "kld_keywords": "653"}
ADDED = {"kld_subjects": "kld_added_subject", "kld_keywords": "kld_added_keyword"}
"""The notes that tell an accepted term, which is not marked as machine-made, from a cataloguer's."""


class Field(NamedTuple):
    """A control field has no indicators, and its data as one subfield without a code."""

    tag: str
    indicators: str
    subfields: Sequence[tuple[str, str]]

    def text(self, codes: str, between: str = " ") -> str:
        return between.join(value for code, value in self.subfields if code in codes and value)

    def whole(self) -> str:
        parts = [f"${code} {value}" if code else value for code, value in self.subfields]
        return " ".join(filter(None, [self.indicators.replace(" ", "#"), *parts]))


def is_binary(source: InputFile) -> bool:
    return bool(_LEADER.match(source.data))


def recognises(source: InputFile) -> bool:
    return has_element(source, "datafield") or bool(source.opening(_TEXT_START))


def read(source: InputFile) -> Entries:
    for line, found in _binary(source) if is_binary(source) else _written(source):
        yield line, found
        if isinstance(found, Record) and stored(found)("LDR")[5:6] == "d":
            yield line, f"{READ_BUT} its catalogue marks it as deleted."


def _written(source: InputFile) -> Entries:
    if not source.opening(_TEXT_START):
        yield from read_elements(source, "record", _from_xml)
        return
    first = (
        "(?i:LDR|000)" if re.search("(?im)^=(?:LDR|000)", source.head) else source.opening(_TEXT_START)[1:4]
    )
    start = re.compile(rf"\n(?=={first}  )")
    for line, text in blocks(source, lambda text: (found.end() for found in start.finditer(text))):
        if text.startswith("=") and (record := _from_text(text)):
            yield line, record


def _binary(source: InputFile) -> Entries:
    """Records are told apart by their terminator, and so are fields: a wrong length harms nothing."""
    import pymarc

    logging.getLogger("pymarc").setLevel(logging.ERROR)
    for number, found in enumerate(_RECORD.finditer(source.data), 1):
        source.progress(found.start() / len(source.data))
        try:
            parsed = pymarc.Record(
                _measured(found[0]), hide_utf8_warnings=True, force_utf8=_is_unicode(found[0])
            )
        except (pymarc.PymarcException, ValueError, IndexError) as error:
            yield number, f"Record {number} is not valid MARC 21: {error}."
            continue
        fields = [
            Field(field.tag, "", [("", field.data)])
            if field.is_control_field()
            else Field(
                field.tag,
                "".join(field.indicators),
                [(code, text) for code, text in field.subfields],
            )
            for field in parsed.fields
        ]
        if record := _record("marc21", str(parsed.leader), fields):
            yield number, record


def _measured(record: bytes) -> bytes:
    """With its lengths counted anew. Some systems count characters, and recoding a file changes them all."""
    *fields, end = record.split(b"\x1e")
    head = _DIRECTORY.fullmatch(fields[0]) if fields else None
    if (
        record[:5] == b"%05d" % len(record)
        or not head
        or end != b"\x1d"
        or len(head[2]) != 12 * len(fields[1:])
    ):
        return record
    entries = sorted(
        (head[2][at : at + 12] for at in range(0, len(head[2]), 12)), key=lambda entry: entry[7:]
    )
    directory, start = b"", 0
    for entry, field in zip(entries, fields[1:], strict=True):
        directory += b"%s%04d%05d" % (entry[:3], len(field) + 1, start)
        start += len(field) + 1
    return b"\x1e".join([b"00000" + head[1] + directory, *fields[1:], end])


def _is_unicode(record: bytes) -> bool:
    """Many systems write UTF-8 under a leader that says MARC-8, whose accents are never valid UTF-8."""
    return not record.isascii() and is_utf8(record)


def _from_text(text: str) -> Record | None:
    leader, fields = "", []
    parts = re.split(r"\n=(\w{3})  ?", "\n" + text.replace("\xa0", " "))
    for tag, data in zip(parts[1::2], parts[2::2], strict=True):
        if tag.upper() in ("LDR", "000"):
            leader = data.strip().replace("\\", " ")
        elif tag < "010":
            fields.append(Field(tag, "", [("", data.strip().replace("\\", " "))]))
        else:
            indicators, *subfields = data.rstrip("\n").split("$")
            spelt = [(part[:1], _MNEMONIC.sub(_character, _unwrapped(part[1:]))) for part in subfields]
            fields.append(Field(tag, indicators[:2].replace("\\", " "), spelt))
    return _record("marc-text", leader, fields)


def _character(mnemonic: re.Match[str]) -> str:
    """As in MARC-8, an accent stands before its letter."""
    name, letter = mnemonic[1], mnemonic[2]
    if name in _ACCENTS:
        return letter + _ACCENTS[name]
    if re.fullmatch("U\\+[0-9A-F]{4}", name):
        return html.unescape(f"&#x{name[2:]};") + letter
    return html.entities.html5.get(f"{name};", f"{{{name}}}") + letter


def _from_xml(record: Element) -> Record | None:
    fields = [
        Field(field.get("tag", ""), "", [("", field.text or "")]) for field in record.iter("controlfield")
    ]
    for field in record.iter("datafield"):
        subfields = [
            (part.get("code", ""), text_of(part) if len(part) else _unwrapped(part.text or ""))
            for part in field
        ]
        fields.append(Field(field.get("tag", ""), field.get("ind1", " ") + field.get("ind2", " "), subfields))
    # A harvest lists deleted records by their header alone.
    return _record("marcxml", record.findtext("leader", ""), fields) if fields else None


def _unwrapped(text: str) -> str:
    """Blanks are data, as in the positions of 010 $a, unless they come from the layout of a file."""
    return one_line(text) if "\n" in text else text


def _tidied(field: Field) -> Field:
    if not field.indicators:
        return field
    return Field(field.tag, field.indicators, [(code, one_line(text)) for code, text in field.subfields])


def _composed(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def own_terms(fields: Sequence[Field]) -> list[str]:
    """For each field, kld_subjects or kld_keywords if it is such a term of kldgui's or marks one, else ""."""
    if not any(field.tag in ("883", NOTE) for field in fields):
        return [""] * len(fields)
    links = {field.text("8") for field in fields if field.tag == "883" and field.text("a") == AGENT} - {""}
    notes = {(field.text("a"), field.text("b")) for field in fields if field.tag == NOTE}
    linked = {
        field.text("8"): name for field in fields for name, tag in TERM_TAGS.items() if tag == field.tag
    }

    def column(field: Field) -> str:
        if field.text("8") in links:
            return linked.get(field.text("8"), "")
        for name, tag in TERM_TAGS.items():
            # A heading that a cataloguer has since subdivided is the cataloguer's.
            is_bare = field.tag == tag and all(code in "a02" for code, _ in field.subfields)
            if (is_bare and (ADDED[name], field.text("a")) in notes) or (field.tag, field.text("a")) == (
                NOTE,
                ADDED[name],
            ):
                return name
        return ""

    return list(map(column, fields))


def _without_own(fields: Sequence[Field]) -> tuple[list[Field], list[tuple[str, str]]]:
    """The cataloguers' fields, and kldgui's as kld_ columns, so that it never learns from its own guesses."""
    others, terms, notes = [], [], dict[str, list[str]]()
    for field, column in zip(fields, own_terms(fields), strict=True):
        if column:
            terms += [(column, field.text("a"))] * (field.tag == TERM_TAGS[column])
        elif field.tag == NOTE and field.text("a").startswith("kld_"):
            notes.setdefault(field.text("a"), []).append(field.text("b"))
        else:
            others.append(field)
    return others, [*((name, " ".join(parts)) for name, parts in notes.items()), *terms]


def _record(format: str, leader: str, whole: Sequence[Field]) -> Record | None:
    """None for a notice of deletion, which unlike a catalogue's full record describes no publication."""
    fields, marks = _without_own([*map(_tidied, whole)])
    if leader[5:6] == "d" and not any(field.tag in ("260", "264", "300") for field in fields):
        return None
    # A warning about the content is no abstract, and the DOI of a related resource is not this one's.
    own = [field for field in fields if (field.tag, field.indicators[:1]) != ("520", "4")]
    own = [field for field in own if (field.tag, field.indicators[1:]) != ("856", "2")]
    if any(field.tag in ("100", "110") for field in own):
        own = [
            field
            for field in own
            if field.tag not in ("700", "710") or not _NO_AUTHOR.match(field.text("e4"))
        ]

    def every(tags: str, codes: str, between: str = " ") -> list[str]:
        wanted = tags.split()
        return [_composed(field.text(codes, between)) for field in own if field.tag in wanted]

    def in_other_script(tag: str, codes: str) -> list[str]:
        linked = [field for field in own if field.tag == "880" and field.text("6").startswith(tag)]
        return [_composed(field.text(codes)) for field in linked]

    names, values = names_and_values(
        [("LDR", leader), *((field.tag, _composed(field.whole())) for field in fields), *marks]
    )
    dates = [fixed[7:11] for fixed in every("008", "")] + every("260 264", "c")
    found = Record(
        id="".join(every("001", "")[:1]).strip(),
        # The number and the name of a part are all that tells the volumes of one work apart.
        title=re.sub(
            r" ?[/:;=,]$", "", "".join((every("245", "abnp") or in_other_script("245", "abnp"))[:1])
        ),
        abstract="\n".join(
            filter(None, map(plain_abstract, every("520", "ab") or in_other_script("520", "ab")))
        ),
        authors=joined(name.rstrip(",") for name in every("100 110 111 700 710", "a")),
        year=plain_year(" ".join(dates)),
        doi=plain_doi(
            " ".join(every("024", "a") + [link for link in every("856", "u") if "doi.org/" in link])
        ),
        keywords=joined(subject.rstrip(".") for subject in every("650 653", "a", "; ")),
        format=format,
        names=names,
        values=values,
        marc=json.dumps(whole, ensure_ascii=False, separators=(",", ":")),
    )
    return with_details(found)


def subfields(record: Record, tags: str, code: str) -> list[str]:
    """The texts under one code in a record's stored fields."""
    first, pattern = stored(record), rf"\${code} (.*?)(?= \$\w |; [#\d]{{2}} \$|$)"
    return [_unpunctuated(text) for tag in tags.split() for text in re.findall(pattern, first(tag))]


def with_details(record: Record) -> Record:
    first = stored(record)
    place = " ".join(subfields(record, "773", "g"))
    volume, issue, pages = (re.search(pattern, place, re.IGNORECASE) for pattern in _PLACE)
    leader = first("LDR")
    kind = "Thesis" if first("502") else _KINDS.get(leader[6:8]) or _KINDS.get(leader[6:7], "")
    return record._replace(
        journal="".join(subfields(record, "773", "t")[:1]),
        volume=volume[1] if volume else "",
        issue=issue[1] if issue else "",
        pages=page_range(pages[1]) if pages else "",
        kind=kind,
        subjects=joined(subfields(record, "650 651 600 610 611 630", "a")),
    )


def _unpunctuated(text: str) -> str:
    """Without the sign that cataloguers put before the next part. The full stop of an initial stays."""
    return re.sub(r"(?: [/:;=]|,|(?<!\b\w)(?<!\.)\.)$", "", text.strip())
