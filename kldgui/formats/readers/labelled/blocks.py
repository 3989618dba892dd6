"""The one reader of all the layouts."""

import re
from collections.abc import Iterator
from functools import lru_cache, partial
from typing import Any

from kldgui.formats.columns import match_names, name_key
from kldgui.formats.parsing.input_file import InputFile
from kldgui.formats.parsing.scanner import blocks
from kldgui.formats.parsing.tables import Builder, record_builder
from kldgui.formats.parsing.values import joined, one_line, plain_year
from kldgui.formats.readers.labelled.layouts import LAYOUTS, Layout
from kldgui.formats.record import Entries, Record, names_and_values

_TEXT = re.compile(r"(?i:abstract|ab|full text)(?: \(.*\))?")
_LONGEST_CITATION = 1000


def recognises(source: InputFile) -> bool:
    return _layout(source) is not None


def read(source: InputFile) -> Entries:
    layout = _layout(source)
    assert layout
    # A transfer that doubled every line end leaves no two lines together.
    doubled = "\n\n\n\n" in source.head and not re.search(r"[^\n]\n[^\n]", source.head)
    start = re.compile(layout.start or rf"\n(?={re.escape(_first_label(layout, source.head))})")
    for line, text in blocks(source, partial(_starts, layout, start)):
        text = text.replace("\xa0", " ")
        if re.search(layout.holds, text):
            yield line, _record(layout, text.replace("\n\n", "\n") if doubled else text)


def _layout(source: InputFile) -> Layout | None:
    head = f"\n{source.head}\n"
    return next((layout for layout in LAYOUTS if re.search(layout.sign, head)), None)


def _first_label(layout: Layout, head: str) -> str:
    found = re.search(layout.label, "\n" + head)
    assert found
    return found[0].strip()


def _starts(layout: Layout, start: re.Pattern[str], text: str) -> Iterator[int]:
    searched, closing = 0, re.compile(layout.closing)
    for found in start.finditer(text):
        if not searched or closing.search(text, searched, found.end()):
            yield found.end()
        searched = found.end()


def _fields(layout: Layout, text: str) -> Iterator[tuple[str, str]]:
    fields, rest = layout.unlabelled(text)
    yield from fields
    parts = re.split(layout.label, "\n" + rest)
    labelled: list[list[str]] = []
    for label, value in zip(parts[1::2], parts[2::2], strict=True):
        in_abstract = layout.after_abstract and labelled and _TEXT.fullmatch(labelled[-1][0])
        if in_abstract and not re.fullmatch(layout.after_abstract, label, re.IGNORECASE):
            labelled[-1].append(label + ":" * (labelled[-1][0] != "AB") + value)
        else:
            labelled.append([label.strip(), value])
    for label, *values in labelled:
        value = "\n".join(values).strip()
        is_list = name_key(label) in layout.lists
        yield label, joined(re.split(r";|\n|  ", value)) if is_list else one_line(value)


def _record(layout: Layout, text: str) -> Record:
    names, values = names_and_values(_fields(layout, text))
    record = _builder(layout, names)(names, values)
    for pattern in layout.citations:
        if cited := re.match(pattern, record.journal[:_LONGEST_CITATION]):
            parts = {field: value.strip() for field, value in cited.groupdict("").items()}
            parts["pages"] = parts.get("pages", "").replace(" ", "")
            own: dict[str, Any] = {field: getattr(record, field) or value for field, value in parts.items()}
            own |= {"journal": parts["journal"], "year": own.get("year", record.year) or plain_year(cited[0])}
            record = record._replace(**own)
            break
    return layout.tidy(record)


@lru_cache(maxsize=1024)
def _builder(layout: Layout, names: tuple[str, ...]) -> Builder:
    keys, columns = [name_key(name) for name in names], match_names(names)
    for field, labels in layout.fields.items():
        wanted = [name_key(label) for label in labels.split(",")]
        # ProQuest may write "Abstract (summary)" or "Abstract (English)".
        columns[field] = [keys.index(key) for key in wanted if key in keys] or [
            at for key in wanted for at, name in enumerate(names) if name_key(name.partition(" (")[0]) == key
        ]
    return record_builder(layout.name, {field: found for field, found in columns.items() if found})
