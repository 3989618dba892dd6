"""The undoable edits. Each is a value that says what to write in which of the state's tables."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from kldgui.errors import KldError
from kldgui.project.judgements import Judged, Judgement
from kldgui.project.settings import OPTIONS, Settings, with_implied
from kldgui.project.state import ClusterName, KeptBranch, Source, State


class Change(NamedTuple):
    """Set each of the keys of one of the state's tables to the value. `None` removes them."""

    table: str
    keys: Sequence[Any]
    value: Any


class Edit(NamedTuple):
    """One step of undo."""

    label: str
    changes: Sequence[Change]


_DECODERS: dict[str, Callable[[Any], Any]] = {
    "sources": lambda value: Source(*value)._replace(problems=tuple(map(tuple, value[3]))),
    "cluster_names": lambda value: ClusterName(value[0], tuple(value[1])),
    "topics": lambda value: KeptBranch(value[0], value[1], value[2], tuple(value[3])),
    "judgements": lambda value: Judged(
        Judgement._make([*one[:6], tuple(map(tuple, one[6]))]) for one in value
    ),
}


def decode_change(table: str, keys: Sequence[Any], value: Any) -> Change:
    """A change from its stored JSON. A setting or value that this kldgui lacks gives way to the default."""
    if table == "options":
        try:
            Settings(**dict.fromkeys(keys, value))
        except (KldError, TypeError, AttributeError):
            value = None
    return Change(table, keys, _DECODERS[table](value) if value is not None and table in _DECODERS else value)


def set_settings(state: State | None = None, /, **values: Any) -> Edit:
    """With the state, a way of choosing keywords keeps its threshold for when it is chosen again."""
    label = f"Change “{OPTIONS[next(iter(values))].label}”"
    state, values, changes = state or State(), with_implied(values), []
    old, new = state.settings.keyword_scale, replace(state.settings, **values).keyword_scale
    if old != new:
        values.setdefault("threshold", state.thresholds.get(new))
        changes.append(Change("thresholds", [old], state.settings.threshold))
    return Edit(label, [*(Change("options", [name], value) for name, value in values.items()), *changes])


def ignore_word(word: str, ignored: bool = True) -> Edit:
    label = f"{'Ignore' if ignored else 'Restore'} “{word}”"
    return Edit(label, [Change("ignored", [word.lower()], ignored or None)])


def merge_word(word: str, into: str | None) -> Edit:
    """Count a word as another, or with `None` as itself again."""
    label = f"Merge “{word}” into “{into}”" if into else f"Unmerge “{word}”"
    return Edit(label, [Change("merged", [word.lower()], into.lower() if into else None)])


def highlight_word(word: str, highlighted: bool = True) -> Edit:
    label = f"{'Highlight' if highlighted else 'Stop highlighting'} “{word}”"
    return Edit(label, [Change("highlights", [word.lower()], highlighted or None)])


def set_vocabulary(state: State, words: Iterable[str]) -> Edit:
    """Use a predetermined vocabulary, or with no words the ranked one again."""
    chosen = [word.lower() for word in words]
    return Edit(
        "Load a vocabulary" if chosen else "Drop the loaded vocabulary",
        [Change("vocabulary", list(state.vocabulary), None), Change("vocabulary", chosen, True)],
    )


def separate(records: Iterable[int], separated: bool = True) -> Edit:
    label = "Separate duplicates" if separated else "Join duplicates"
    return Edit(label, [Change("separated", list(map(int, records)), separated or None)])
