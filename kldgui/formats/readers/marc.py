"""MARC 21, in its binary form and as MARCXML."""

import json
import logging
import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple
from xml.etree.ElementTree import Element

from kldgui.formats.parsing.input_file import InputFile
from kldgui.formats.parsing.markup import has_element, read_elements, text_of
from kldgui.formats.parsing.values import joined, one_line, page_range, plain_abstract, plain_doi, plain_year
from kldgui.formats.record import Entries, Record, names_and_values, stored

_LEADER = re.compile(rb"\s*\d{5}[^\x1e]{7}\d{5}[^\x1e]{7}(?:\w{3}\d{9})+\x1e")
_RECORD = re.compile(rb"[^\x1d\s\x00\x1a][^\x1d]*\x1d?")
_PLACE = (r"\b(?:vol|v|bd)\b\.? ?(\w+)", r"\b(?:no|nr|issue|h)\b\.? ?(\w+)", r"\b(?:pp?|s)\. ?(\w+(?:-\w+)?)")
"""The volume, the issue and the pages in 773 $g."""
_KINDS = {
    "aa": "Book Section", "ab": "Article", "as": "Serial", "ai": "Web Page", "a": "Book", "t": "Manuscript",
    "c": "Music", "d": "Music", "e": "Map", "f": "Map", "g": "Film", "k": "Artwork", "m": "Computer File",
    "i": "Sound Recording", "j": "Sound Recording",
}  # fmt: skip
"""By the leader's type of record and bibliographic level."""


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
    return has_element(source, "datafield")


def read(source: InputFile) -> Entries:
    return read_elements(source, "record", _from_xml)


def read_binary(source: InputFile) -> Entries:
    """Records are told apart by their terminator, so a wrong length in one leader harms no other."""
    import pymarc

    logging.getLogger("pymarc").setLevel(logging.ERROR)
    for number, found in enumerate(_RECORD.finditer(source.data), 1):
        source.progress(found.start() / len(source.data))
        try:
            parsed = pymarc.Record(found[0], hide_utf8_warnings=True)
        except (pymarc.PymarcException, ValueError, IndexError) as error:
            yield number, f"Record {number} is not valid MARC 21: {error}."
            continue
        fields = [
            Field(field.tag, "", [("", field.data)])
            if field.is_control_field()
            else Field(
                field.tag,
                "".join(field.indicators),
                [(code, one_line(text)) for code, text in field.subfields],
            )
            for field in parsed.fields
        ]
        yield number, _record("marc21", str(parsed.leader), fields)


def _from_xml(record: Element) -> Record | None:
    fields = [
        Field(field.get("tag", ""), "", [("", field.text or "")]) for field in record.iter("controlfield")
    ]
    for field in record.iter("datafield"):
        subfields = [(subfield.get("code", ""), text_of(subfield)) for subfield in field]
        fields.append(Field(field.get("tag", ""), field.get("ind1", " ") + field.get("ind2", " "), subfields))
    # A harvest lists deleted records by their header alone.
    return _record("marcxml", record.findtext("leader", ""), fields) if fields else None


def _composed(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def _record(format: str, leader: str, fields: Sequence[Field]) -> Record:
    def every(tags: str, codes: str, between: str = " ") -> list[str]:
        wanted = tags.split()
        return [_composed(field.text(codes, between)) for field in fields if field.tag in wanted]

    names, values = names_and_values(
        [("LDR", leader), *((field.tag, _composed(field.whole())) for field in fields)]
    )
    dates = [fixed[7:11] for fixed in every("008", "")] + every("260 264", "c")
    found = Record(
        id="".join(every("001", "")[:1]).strip(),
        # The number and the name of a part are all that tells the volumes of one work apart.
        title="".join(every("245", "abnp")[:1]),
        abstract="\n".join(filter(None, map(plain_abstract, every("520", "ab")))),
        authors=joined(name.rstrip(",") for name in every("100 110 111 700 710", "a")),
        year=plain_year(" ".join(dates)),
        doi=plain_doi(
            " ".join(every("024", "a") + [link for link in every("856", "u") if "doi.org/" in link])
        ),
        keywords=joined(subject.rstrip(".") for subject in every("650 653", "a", "; ")),
        format=format,
        names=names,
        values=values,
        marc=json.dumps(fields, ensure_ascii=False, separators=(",", ":")),
    )
    return with_details(found)


def with_details(record: Record) -> Record:
    first = stored(record)

    def subfields(tags: str, code: str) -> list[str]:
        pattern = rf"\${code} (.*?)(?= \$\w |; [#\d]{{2}} \$|$)"
        return [_unpunctuated(text) for tag in tags.split() for text in re.findall(pattern, first(tag))]

    place = " ".join(subfields("773", "g"))
    volume, issue, pages = (re.search(pattern, place, re.IGNORECASE) for pattern in _PLACE)
    leader = first("LDR")
    kind = "Thesis" if first("502") else _KINDS.get(leader[6:8]) or _KINDS.get(leader[6:7], "")
    return record._replace(
        journal="".join(subfields("773", "t")[:1]),
        volume=volume[1] if volume else "",
        issue=issue[1] if issue else "",
        pages=page_range(pages[1]) if pages else "",
        kind=kind,
        subjects=joined(subfields("650 651 600 610 611 630", "a")),
    )


def _unpunctuated(text: str) -> str:
    """Without the sign that cataloguers put before the next part. The full stop of an initial stays."""
    return re.sub(r"(?: [/:;=]|,|(?<!\b\w)(?<!\.)\.)$", "", text.strip())
