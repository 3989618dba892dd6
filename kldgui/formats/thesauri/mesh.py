"""MeSH's descriptors in NLM's XML.

The file has some 300 MB, of which a fiftieth is wanted. Searching its text is several times as quick as
building its elements.
"""

import html
import re
from collections.abc import Iterator

from kldgui.formats.parsing.input_file import InputFile
from kldgui.formats.parsing.markup import has_element
from kldgui.formats.thesauri.concept import Concept, broken
from kldgui.formats.thesauri.xml_pieces import checked_pieces

_END = "</DescriptorRecord>"
_NUMBER = re.compile(r"<DescriptorUI>\s*(\w+)")
_STRING = r"\s*<String>(?:<!\[CDATA\[)?([^<]+?)(?:\]\]>)?</"
_NAME = re.compile(f"<DescriptorName>{_STRING}")
_TERM = re.compile(f"</TermUI>{_STRING}")
_PLACE = re.compile(r"<TreeNumber>\s*([\w.]+)")


def recognises(source: InputFile) -> bool:
    return has_element(source, "DescriptorRecordSet|DescriptorRecord")


def read(source: InputFile) -> Iterator[Concept]:
    found: list[tuple[str, list[str], list[str]]] = []
    line, pending = 1, list[str]()
    for piece in checked_pieces(source):
        pending.append(piece)
        if _END not in "".join(pending[-2:]):
            continue
        *records, rest = "".join(pending).split(_END)
        pending = [rest]
        for record in records:
            number, name = _NUMBER.search(record), _NAME.search(record)
            if not number or not name:
                line += record.count("\n", 0, record.rfind("<DescriptorRecord"))
                raise broken(source.name, line, "this descriptor lacks its DescriptorUI or its name")
            labels = [name[1], *_TERM.findall(record, max(record.find("<ConceptList"), 0))]
            places = _PLACE.findall(record, max(record.find("<TreeNumberList"), 0))
            found.append(
                (f"http://id.nlm.nih.gov/mesh/{number[1]}", list(map(html.unescape, labels)), places)
            )
            line += record.count("\n")
    at = {place: uri for uri, _, places in found for place in places}
    for uri, labels, places in found:
        parents = (place.rpartition(".")[0] for place in places)
        yield Concept(uri, {"": labels}, sorted({at[parent] for parent in parents if parent in at}))
