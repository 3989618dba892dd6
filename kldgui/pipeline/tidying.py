"""The edits by which the user removes, restores and corrects records, and tidies the categories.

Each returns an edit and what to tell the user.
"""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import date, datetime

import numpy as np

from kldgui.engine.numeric.arrays import Ints
from kldgui.errors import KldError
from kldgui.formats.parsing.values import plain_year
from kldgui.formats.record import Record
from kldgui.pipeline.analysis import Analysis
from kldgui.pipeline.collection import collection, first_spellings
from kldgui.pipeline.duplicates import likest
from kldgui.pipeline.records import source_of
from kldgui.project import duplicates
from kldgui.project.edits import Change, Edit
from kldgui.project.judgements import Judged
from kldgui.project.state import State
from kldgui.wording import counted


def remove(analysis: Analysis, records: Ints, name: str = "") -> tuple[Edit, str]:
    """Take records out of every list, result and export. `name` is that of the file which they make up."""
    state = analysis.state
    gone = [record for record in np.unique(records).tolist() if record not in state.removed]
    if len(gone) + len(state.removed) == len(state.records):
        raise KldError("A project needs at least one record. Add the right file first, then remove this one.")
    what = name or counted(len(gone), "record")
    told = f"Removed {what}. Corpus lists what is removed, and can restore it."
    if judged := state.judgements.keys() & gone:
        rows = collection(analysis)
        left = rows.rows(np.setdiff1d(rows.present, gone))
        held = len(np.intersect1d(rows.rows(np.array([*judged])), left))
        told += f" Decisions that hold for a duplicate that remains: {held:,}." * bool(held)
    return Edit(f"Remove {what}", [Change("removed", gone, True)] * bool(gone)), told


def remove_works(analysis: Analysis, records: Ints) -> tuple[Edit, str]:
    """Remove records together with their duplicates."""
    rows = collection(analysis)
    return remove(analysis, rows.copies(rows.rows(records)))


def restore(analysis: Analysis, records: Ints, name: str = "") -> tuple[Edit, str]:
    back = [record for record in np.unique(records).tolist() if record in analysis.state.removed]
    what = name or counted(len(back), "record")
    return Edit(f"Restore {what}", [Change("removed", back, None)] * bool(back)), f"Restored {what}."


def remove_file(analysis: Analysis, place: int, removed: bool = True) -> tuple[Edit, str]:
    """Remove or restore the file at this place among the sources."""
    name = list(analysis.state.sources.values())[place].name
    return (remove if removed else restore)(analysis, np.flatnonzero(source_of(analysis) == place), name)


def part(analysis: Analysis, records: Sequence[int]) -> Edit:
    """Take each record out of its work, with the removed copies that are most like it and their decisions."""
    state, copies, leaving = analysis.snapshot, collection(analysis).duplicates, set(records)
    following = {}
    for gone in sorted(
        {copy for record in records for copy in copies.get(record, ()) if copy in state.removed}
    ):
        left = sorted((copy for copy in copies[gone] if copy not in state.removed), key=leaving.__contains__)
        heir = left[
            likest(state.records[gone], [state.records[copy] for copy in left], analysis.progress.part(1, 1))
        ]
        if heir in leaving:
            following[gone] = heir
    edit = duplicates.part(state, [*records, *following])
    return Edit(
        edit.label, [*edit.changes, *(Change("joined", [gone], heir) for gone, heir in following.items())]
    )


def check_correction(record: Record, fields: Mapping[str, str]) -> dict[str, str]:
    """The fields that differ from the record's."""
    new = {
        name: text.strip() for name, text in fields.items() if text.strip() != getattr(record, name).strip()
    }
    if (year := new.get("year")) and plain_year(year) != year:
        raise KldError(f"“{year}” is no year. Give four digits, such as 2021, or leave it empty.")
    if not (new.get("title", record.title) or new.get("abstract", record.abstract)):
        raise KldError("A record needs a title or an abstract. To be rid of it, remove it.")
    return new


def correct(analysis: Analysis, record: int, fields: Mapping[str, str]) -> tuple[Edit, str]:
    """Give a record another title, abstract or year. Its duplicates follow where they said the same."""
    state, rows = analysis.state, collection(analysis)
    fields = check_correction(now := rows.records[record], fields)
    changes = []
    for copy in rows.duplicates.get(record, [record]):
        own, imported = dict(state.corrections.get(copy, {})), state.records[copy]
        own |= {k: v for k, v in fields.items() if getattr(rows.records[copy], k) == getattr(now, k)}
        own = {name: value for name, value in own.items() if value != getattr(imported, name).strip()}
        if own != state.corrections.get(copy, {}):
            changes.append(Change("corrections", [copy], own or None))
    also = " Its duplicates that said the same are corrected too." * (len(changes) > 1)
    if changes:
        # Nobody could see a removed copy part from it, and take along what was decided.
        gone = [copy for copy in rows.duplicates.get(record, ()) if copy in state.removed]
        changes += duplicates.join(analysis.snapshot, [(copy, record) for copy in gone]).changes
    return Edit("Correct a record", changes), f"Corrected.{also}" if changes else "Nothing has changed."


def _day(text: str) -> date:
    """A date in figures, or with the month's English name. No part of it is guessed."""
    from dateutil.parser import parse, parserinfo

    spaced = re.sub(r"(?<=\d)(\. |[年月])", "-", text).rstrip("日.")
    # Nobody writes year, day, month.
    orders = [False] if re.match(r"\d{4}", text) else [True, False]
    try:
        # A part that is left out takes the default's, so two defaults give two dates.
        readings = [
            {
                parse(spaced, default=datetime(2000 + 4 * n, n, n), dayfirst=first, ignoretz=True).date()
                for n in (1, 3)
            }
            for first in orders
        ]
    except (ValueError, OverflowError):
        readings = []
    days: list[date] = sorted({day for reading in readings for day in reading})
    if not days or days[0].year < 1900:
        raise KldError(
            f"“{text}” is no date that kldgui can read. Write it like 31 March 2026 or 2026-03-31."
        )
    if len(readings[0]) > 1:
        raise KldError(f"“{text}” is not a whole date. Give the day, the month and the year.")
    if len(days) > 1:
        one, other = (f"{day.day} {parserinfo.MONTHS[day.month - 1][-1]} {day.year}" for day in days)
        raise KldError(f"“{text}” can mean {one} or {other}. Write the month's name.")
    return days[0]


def describe_sources(
    state: State, places: Sequence[int], database: str | None = None, searched: str | None = None
) -> Edit:
    """Say where, or on which day, the files at these places were searched. None leaves that as it is."""
    day = searched and searched.strip() and _day(searched.strip()).isoformat()
    changes, sources = [], list(state.sources.items())
    for key, source in (sources[place] for place in places):
        described = source._replace(
            database=source.database if database is None else " ".join(database.split()),
            searched=source.searched if day is None else day,
        )
        changes += [Change("sources", [key], described)] * (described != source)
    return Edit("Change the search date" if database is None else "Name the database", changes)


def rename_categories(analysis: Analysis, names: Sequence[str], into: str) -> tuple[Edit, str]:
    """Give categories one name, which merges them with each other and with one so named. None deletes them.

    Judgements keep their screener, way and time: a new name is no new judgement.
    """
    state, into = analysis.state, " ".join(into.split())
    imported = {
        name: state.renamed.get(name, name) for name in {one.category for one in state.records} - {""}
    }
    judged = {one.value for made in state.judgements.values() for one in made if one.field == "category"}
    spelt = first_spellings([into, *names, *imported.values(), *state.categories, *judged])
    meant = {spelt[name] for name in (*names, into) if name}
    old = {name for name, first in spelt.items() if first in meant and name != into}

    changes = [
        Change("renamed", [was], None if was == into else into) for was in imported if imported[was] in old
    ]
    # Copies and exports that are out still have the old names. What they file under a deleted one stays.
    earlier = {was for was, now in state.renamed.items() if now in old}
    for was in sorted((earlier | (old & {*judged, *state.categories})) - imported.keys()):
        changes.append(Change("renamed", [was], into if into and was != into else None))
    alike = defaultdict(list)
    for record, made in state.judgements.items():
        if any(one.field == "category" and one.value in old for one in made):
            alike[made].append(record)
    for made, records in alike.items():
        again = (
            one._replace(value=into) if one.field == "category" and one.value in old else one for one in made
        )
        changes.append(Change("judgements", records, Judged(again)))
    if not old.isdisjoint(state.categories):
        # Their order gives them their keys in Triage.
        listed = dict.fromkeys(filter(None, (into if name in old else name for name in state.categories)))
        changes += [
            Change("categories", list(state.categories), None),
            Change("categories", list(listed), True),
        ]
    what = f"“{names[0]}”" if len(names) == 1 else f"{len(names):,} categories"
    if not into:
        return Edit(f"Delete {what}", changes), f"Deleted {what}. The records stay."
    return Edit(f"Rename {what} to “{into}”", changes), f"The records of {what} are now in “{into}”."
