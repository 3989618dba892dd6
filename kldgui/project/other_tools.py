"""The decisions in an export of Rayyan or ASReview."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any

from kldgui.formats.fields import original_fields
from kldgui.formats.record import Record
from kldgui.progress import SILENT, Progress
from kldgui.project.judgements import Judgement
from kldgui.project.marks import guess_verdict
from kldgui.project.review import plain_name

_SIGNS = ("RAYYAN-", "ASReview_", "asreview_")
_RAYYAN = re.compile(r"(RAYYAN-[A-Z-]+|USER-NOTES): *")
_ASREVIEW_TAG = re.compile(r"\bASReview_((?:ir)?relevant)\b|\basreview_label: *([01])")

Said = tuple[str, str, str]
"""A field, its value and the screener."""


def their_judgements(
    records: Sequence[Record], source: str, time: float, progress: Progress = SILENT
) -> dict[int, list[Judgement]]:
    """Both tools decide one record at a time, so these count as read."""
    found = {}
    for place, record in enumerate(progress.over(records, 2000)):
        if _may_hold(record):
            fields = [(name.casefold(), value.strip()) for name, value in original_fields(record)]
            notes = " ".join(value for name, value in fields if _is_note(name))
            said = [*_rayyan(notes), *_asreview(dict(fields), notes)]
            found[place] = [
                Judgement(field, value, "person", time, plain_name(screener), source)
                for field, value, screener in said
                if value
            ]
    return found


def _may_hold(record: Record) -> bool:
    if record.raw:
        return any(map(record.raw.__contains__, _SIGNS))
    notes, is_asreview = _columns(record.names)
    return is_asreview or any(sign in record.values[column] for column in notes for sign in _SIGNS)


@lru_cache(maxsize=256)
def _columns(names: tuple[str, ...]) -> tuple[list[int], bool]:
    """Those that hold notes, and whether any is ASReview's."""
    folded = [name.casefold() for name in names]
    notes = [column for column, name in enumerate(folded) if _is_note(name)]
    return notes, any(name.startswith("asreview_") for name in folded)


def _is_note(name: str) -> bool:
    return name in ("n1", "rn", "%z") or (
        "note" in name and "abstract" not in name and not name.startswith("kld_")
    )


def _rayyan(notes: str) -> Iterator[Said]:
    _, *parts = _RAYYAN.split(notes)
    sections = {name: text.strip(" |") for name, text in zip(parts[::2], parts[1::2], strict=True)}
    for screener, verdict in _hash(sections.get("RAYYAN-INCLUSION", "")).items():
        yield "verdict", guess_verdict(str(verdict)), screener
    # Rayyan does not say who gave which reason.
    reasons = map(plain_name, sections.get("RAYYAN-EXCLUSION-REASONS", "").partition(" | ")[0].split(","))
    yield "reason", "; ".join(filter(None, reasons)), ""
    for screener, texts in _hash(sections.get("USER-NOTES", "")).items():
        yield "note", " | ".join(map(str, texts if isinstance(texts, list) else [texts])), screener


def _hash(text: str) -> Mapping[str, Any]:
    """Ruby's {"Ann"=>"Included"} at the start of the text."""
    try:
        found = json.JSONDecoder(strict=False).raw_decode(re.sub(r'"\s*=>', '":', text))[0]
    except (ValueError, RecursionError):
        return {}
    return found if isinstance(found, dict) else {}


def _asreview(fields: Mapping[str, str], notes: str) -> Iterator[Said]:
    """Version 1 wrote the label under `included`. In RIS it is a note."""
    tag, screener = _ASREVIEW_TAG.search(notes), fields.get("asreview_user_name", "")
    older = fields.get("included", "") if "asreview_ranking" in fields else ""
    yield (
        "verdict",
        guess_verdict((tag[1] or tag[2]) if tag else fields.get("asreview_label", older)),
        screener,
    )
    yield "note", fields.get("asreview_note") or fields.get("exported_notes_1", ""), screener
