"""What callers pass, checked and turned into records, places and a state."""

import difflib
import itertools
import os
from collections.abc import Iterable, Mapping, Sequence, Set
from contextlib import suppress
from numbers import Integral, Real
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from kldgui.engine.numeric.arrays import Ints
from kldgui.errors import KldError
from kldgui.formats import limits
from kldgui.formats.parsing.values import plain_abstract
from kldgui.formats.record import Record
from kldgui.formats.thesauri.reading import listed_headings
from kldgui.pipeline.searching import DECISIONS
from kldgui.pipeline.subjects.headings import load_thesaurus
from kldgui.pipeline.word_files import read_vocabulary
from kldgui.project import edits
from kldgui.project.file.home import nltk_folder
from kldgui.project.project import Project
from kldgui.project.settings import OPTIONS, Settings
from kldgui.project.state import State
from kldgui.project.thesaurus import set_thesaurus
from kldgui.wording import counted

File: TypeAlias = str | os.PathLike[str]
Cells: TypeAlias = str | Iterable[object]
"""One value a record. A lone string is one value."""
Records: TypeAlias = int | np.integer[Any] | str | Iterable[object]
"""A position from 0 or an id, several of them, or one bool a record, where a missing one is false."""

_NAMES = (*OPTIONS, "ignore", "merge", "vocabulary", "thesaurus")


def make_records(texts: Cells, **others: Cells | None) -> tuple[Record, ...]:
    """One record a text, in order. `others` are the `titles`, `ids`, `categories` and `subjects`."""
    abstracts = _cells("texts", texts)
    columns = {
        name: [""] * len(abstracts) if given is None else _cells(name, given)
        for name, given in others.items()
    }
    for name, column in columns.items():
        if len(column) != len(abstracts):
            raise KldError(
                f"There are {len(abstracts):,} texts, but {len(column):,} {name}. Give one a text."
            )
    records = tuple(
        Record(id, title, plain_abstract(abstract), category=category, subjects=subjects)
        for abstract, id, title, category, subjects in zip(
            abstracts, *(columns[name] for name in ("ids", "titles", "categories", "subjects")), strict=True
        )
    )
    if not any(record.title or record.abstract for record in records):
        raise KldError("There is no text to analyse: every text is empty or missing.")
    return records


def _cells(name: str, given: Cells) -> list[str]:
    if isinstance(given, os.PathLike):
        raise TypeError(f"{name} takes strings. To read a file, use kldgui.read().")
    if isinstance(given, str):
        given = [given]
    if not isinstance(given, Iterable) or isinstance(given, Mapping | bytes) or getattr(given, "ndim", 1) > 1:
        raise TypeError(f"{name} takes a list of strings or one column, not a {type(given).__name__}.")
    if isinstance(given, Set) and name in ("titles", "ids", "categories", "subjects"):
        raise TypeError(f"{name} is a set, which has no order. Give a list.")
    cells = [
        _text(name, place, cell) for place, cell in enumerate(itertools.islice(given, limits.MAX_RECORDS + 1))
    ]
    limits.check_record_count(name, len(cells))
    return cells


def _text(name: str, place: int, cell: object) -> str:
    if isinstance(cell, str):
        limits.check_record_size(name, place + 1, len(cell))
        # Text that was cut, as in JSON, may end in half a character, which no file can hold.
        return cell.encode("utf-16", "surrogatepass").decode("utf-16", "replace").strip()
    if isinstance(cell, Iterable | os.PathLike):
        raise TypeError(f"{name}[{place}] is a {type(cell).__name__}. Give each as one string.")
    if _is_missing(cell):
        return ""
    # One missing cell makes pandas turn a column of whole numbers into floats.
    return str(int(cell)) if isinstance(cell, float | np.floating) and cell.is_integer() else str(cell)


def _is_missing(cell: object) -> bool:
    """NaN and NaT differ from themselves, and pandas' NA answers NA."""
    if isinstance(cell, Iterable):
        return False
    return cell is None or not isinstance(same := cell == cell, bool | np.bool_) or not same


def find_places(records: Records, ids: Sequence[str]) -> Ints:
    """The positions of the records that a caller means, in the order given."""
    given = [records] if isinstance(records, str) or not isinstance(records, Iterable) else list(records)
    known = [one for one in given if not _is_missing(one)]
    if known and all(isinstance(one, bool | np.bool_) for one in known):
        if len(given) != len(ids):
            raise KldError(f"The mask has {counted(len(given), 'value')} for {counted(len(ids), 'record')}.")
        return np.flatnonzero([not _is_missing(one) and bool(one) for one in given])
    by_id = {name: place for place, name in enumerate(ids)} if any(isinstance(x, str) for x in given) else {}

    def find(one: object) -> int:
        if isinstance(one, str):
            if one not in by_id:
                raise KldError(f"No record has the id “{one}”. Use ids of the records, such as {ids[0]}.")
            return by_id[one]
        if not isinstance(one, Integral):
            raise TypeError(f"A record is named by its position or its id, not by {one!r}.")
        # −1 stands for "none" in results, so it must not pass for the last record.
        if not 0 <= int(one) < len(ids):
            raise KldError(
                f"There is no record {one}: positions run from 0 to {len(ids) - 1}. Ids are strings."
            )
        return int(one)

    return np.array([find(one) for one in given], np.int64)


def check_search(search: object, decision: str | Iterable[str] | None) -> list[str]:
    """The decisions that a caller means: all, where none is named."""
    if not isinstance(search, str):
        raise TypeError(f"A query is a string, not {search!r}.")
    wanted = [decision] if isinstance(decision, str) else list(DECISIONS if decision is None else decision)
    for name in (name for name in wanted if name not in DECISIONS):
        raise KldError(f"“{name}” is no decision. Choose among: {', '.join(DECISIONS)}.")
    return wanted


def check_settings(given: Mapping[str, Any]) -> dict[str, Any]:
    """The settings as plain values of their own types. None stands for one that was not given."""
    for name in (name for name in given if name not in _NAMES):
        close = difflib.get_close_matches(name, _NAMES, 1)
        hint = f"Did you mean “{close[0]}”?" if close else f"The settings are: {', '.join(_NAMES)}."
        raise TypeError(f"There is no setting called “{name}”. {hint}")
    checked = {name: _plain(name, value) for name, value in given.items() if value is not None}
    if any(checked.get(f"{of}top") and f"{of}threshold" in checked for of in ("", "subject_")):
        raise KldError("Give top or threshold, not both.")
    Settings(**{name: checked[name] for name in OPTIONS if name in checked})
    return checked


def _plain(name: str, value: Any) -> Any:
    if name == "vocabulary" and isinstance(value, str | os.PathLike):
        return read_vocabulary(to_path(value))
    if name == "thesaurus":
        if isinstance(value, str | os.PathLike):
            return load_thesaurus(to_path(value))
        return set_thesaurus("headings", listed_headings(_cells(name, value)))
    if name in ("ignore", "vocabulary"):
        return list(filter(None, _cells(name, value)))
    if name == "merge":
        if not isinstance(value, Mapping):
            raise TypeError("merge takes a dict from a word to its term, such as {'hive': 'colony'}.")
        return dict(zip(_cells(name, list(value)), _cells(name, list(value.values())), strict=True))
    default = getattr(Settings, name)
    if isinstance(default, str):
        return str(value).lower() if OPTIONS[name].choices else str(value)
    whole = isinstance(default, int)
    if isinstance(value, Integral if whole else Real) and not isinstance(value, bool):
        return int(value) if whole and isinstance(value, Integral) else float(value)
    raise TypeError(f"{name} takes a {'whole number' if whole else 'number'}, not {value!r}.")


def with_changes(state: State, checked: Mapping[str, Any]) -> State:
    """The state with checked settings applied as the window's edits."""
    project = Project()
    project.state = state
    if options := {name: value for name, value in checked.items() if name in OPTIONS}:
        project.apply(edits.set_settings(state, **options))
    words = [
        *map(edits.ignore_word, checked.get("ignore", ())),
        *itertools.starmap(edits.merge_word, checked.get("merge", {}).items()),
    ]
    if "vocabulary" in checked:
        words.append(edits.set_vocabulary(state, checked["vocabulary"]))
    if "thesaurus" in checked:
        words.append(checked["thesaurus"])
    project.apply(edits.Edit("", [change for edit in words for change in edit.changes]))
    if project.state.settings.stemmer == "wordnet":
        from nltk.data import path

        # The window downloads WordNet there.
        if str(nltk_folder()) not in path:
            path.append(str(nltk_folder()))
    return project.state


def to_path(file: File) -> Path:
    return Path(os.path.expanduser(file))  # noqa: PTH111 (pathlib's raises on a name such as ~old.csv)


def check_outputs(inputs: Sequence[Path | None], *outputs: Path | None) -> None:
    """Refuse to replace a file that is read, alone or with its folder, or to write one file twice."""
    written = [Path(os.path.realpath(output)) for output in outputs if output]
    if len(set(written)) < len(written):
        raise KldError(f"{written[0].name} would be written twice. Give each output a name of its own.")
    for output, source in itertools.product(written, filter(None, inputs)):
        # A path that cannot be looked at is explained when it is read or written.
        with suppress(OSError):
            if output.is_file() and any(map(source.samefile, [output, *output.parents])):
                raise KldError(
                    f"{output.name} is also an input, and would be replaced. Write to another file."
                )
