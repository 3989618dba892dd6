"""The kld_ columns that carry people's decisions out in an export, and back in when it is opened."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache

from kldgui.formats.fields import original_fields
from kldgui.formats.record import Record
from kldgui.progress import SILENT, Progress
from kldgui.project.judgements import CONFLICT, RANKS, TICK, VERDICTS, Decision, Judged, Judgement, stamps

DECISION_COLUMNS = ("kld_decision", "kld_category", "kld_note", "kld_decided_by", "kld_categorised_by")
"""Every export with decisions has these. It has the others only where a record needs them."""

TERM_COLUMNS = {
    table: {f"kld_accepted_{table}": True, f"kld_rejected_{table}": False}
    for table in ("keywords", "subjects")
}
"""For each of the state's tables of corrections, its columns and the verdict on the terms in each."""

_SPELLINGS = {
    "include": "1 1.0 y yes true in include included relevant accept accepted",
    "exclude": "0 0.0 n no false out exclude excluded irrelevant reject rejected",
    "maybe": "? maybe unsure uncertain unclear",
}
_VERDICT_OF = {word: verdict for verdict, words in _SPELLINGS.items() for word in words.split()}
_ONE_VERDICT = re.compile(rf"\s*(?:(.+?): )??({'|'.join(VERDICTS)}) \(({'|'.join(RANKS)})\)(?:;|$)")

Marks = Mapping[str, str]


def guess_verdict(value: str) -> str:
    """The verdict that a column's value usually stands for, or nothing."""
    return _VERDICT_OF.get(value.casefold(), "")


def decision_marks(decision: Decision) -> dict[str, str]:
    """`kld_verdicts` lists who said what, where `kld_decision` alone would not tell."""
    # A settlement follows what it overruled, and stands before whatever has come since.
    given = [*decision.overruled, *sorted(decision.verdicts, key=lambda one: one.way != "settled")]
    verdicts = [f"{one.screener}{': ' * bool(one.screener)}{one.value} ({one.way})" for one in given]
    told = decision.verdict == CONFLICT or decision.overruled or any(one.screener for one in given)
    return {
        "kld_decision": decision.verdict,
        "kld_category": decision.category,
        "kld_note": decision.note,
        "kld_decided_by": decision.by,
        "kld_categorised_by": decision.category_by,
        "kld_reason": decision.reason,
        "kld_verdicts": "; ".join(verdicts) if told else "",
    }


def find_marks(records: Sequence[Record], progress: Progress = SILENT) -> dict[int, Marks]:
    """The filled kld_ columns of each record that came with such columns."""
    return {
        place: {
            name.casefold(): value.strip()
            for name, value in original_fields(record)
            if name.casefold().startswith("kld_") and value.strip()
        }
        for place, record in enumerate(progress.part(0, 1, "Reading decisions").over(records, 500))
        if "kld_" in record.raw or _are_marked(record.names)
    }


@lru_cache(maxsize=256)
def _are_marked(names: tuple[str, ...]) -> bool:
    return any(name.casefold().startswith("kld_") for name in names)


def marked_terms(marks: Marks, table: str) -> dict[str, bool]:
    """The keywords or subjects that one record of an export says were accepted or rejected."""
    return {
        " ".join(label.split()): verdict
        for name, verdict in TERM_COLUMNS[table].items()
        for label in marks.get(name, "").split(";")
        if label.strip()
    }


def marked_judgements(
    records: Sequence[Record], marks: Mapping[int, Marks], source: str, time: float
) -> dict[int, list[Judgement]]:
    """What one export says was decided. A copy that only repeats the record kept was not judged itself."""
    places = {records[place].id: place for place in marks}
    said = {place: _judgements(own, source, time) for place, own in marks.items()}

    def repeats(place: int) -> bool:
        kept = places.get(original := marks[place].get("kld_duplicate_of", ""), place)
        return bool(original) and "kld_duplicate_of" not in marks[kept] and said[kept] == said[place]

    return {place: made for place, made in said.items() if made and not repeats(place)}


def _judgements(marks: Marks, source: str, time: float) -> list[Judgement]:
    def made(field: str, value: str, way: str = "", screener: str = "") -> Judgement:
        return Judgement(field, value, way if way in RANKS else "imported", time, screener, source)

    shown, by = marks.get("kld_decision", "").casefold(), marks.get("kld_decided_by", "")
    listed = _ONE_VERDICT.findall(marks.get("kld_verdicts", ""))
    verdicts: list[Judgement] = []
    for turn, (screener, value, way) in enumerate(listed):
        overruled = stamps([(0, one) for one in verdicts if way == "settled" and one.way != way], 0)
        verdicts.append(
            made("verdict", value, way, screener)._replace(time=time + turn * TICK, replaces=overruled)
        )
    if Judged(verdicts).decision.verdict != shown:
        # Either there was no more to tell, or somebody has typed over the decision, and that is what counts.
        verdicts = [made("verdict", guess_verdict(shown), "" if listed else by)]
    # The reason and the note are a screener's if nobody else has judged the record.
    names = {one.screener for one in verdicts}
    sole = names.pop() if len(names) == 1 else ""
    others = [
        made("reason", marks.get("kld_reason", ""), by, sole),
        made("category", marks.get("kld_category", ""), marks.get("kld_categorised_by", "")),
        made("note", marks.get("kld_note", ""), "", sole),
    ]
    return [one for one in verdicts + others if one.value]
