"""Edits that correct keywords or subjects. `table` and `everywhere` name the state's tables for one kind."""

from collections.abc import Mapping, Sequence

from kldgui.errors import KldError
from kldgui.project.edits import Change, Edit
from kldgui.project.state import State


def correct(state: State, table: str, copies: Sequence[int], verdicts: Mapping[str, bool | None]) -> Edit:
    """Accept, reject or (None) leave to the threshold some labels of one work. The first copy stores them."""
    verdicts = {_plain(label): verdict for label, verdict in verdicts.items()}
    changes = _without(getattr(state, table), copies, list(verdicts))
    changes[copies[0]] |= {label: verdict for label, verdict in verdicts.items() if verdict is not None}
    label, verdict = [*verdicts.items()][-1]
    verb = {True: "Accept", False: "Reject", None: "Take back the correction of"}[verdict]
    return Edit(
        f"{verb} “{label}”", [Change(table, [record], own or None) for record, own in changes.items()]
    )


def replace_everywhere(state: State, table: str, everywhere: str, label: str, by: str | None) -> Edit:
    """Write a label as another in every record. An empty one bans it, and None restores it."""
    label, by = _plain(label), by and _plain(by)
    rules: Mapping[str, str] = getattr(state, everywhere)
    same = [old for old in rules if old.casefold() == label.casefold()]
    changes = [Change(everywhere, same, None), Change(everywhere, [label], by)]
    if by is None:
        return Edit(f"Restore “{label}”", changes)
    # What was written as this label follows it, and its replacement stands for itself.
    earlier = [old for old, new in rules.items() if new.casefold() == label.casefold()]
    changes[1:1] = [
        Change(everywhere, earlier, by),
        Change(everywhere, [old for old in rules if old.casefold() == by.casefold()], None),
    ]
    if by:
        return Edit(f"Replace “{label}” by “{by}” everywhere", changes)
    stored = getattr(state, table)
    for record, own in _without(stored, list(stored), [label, *earlier]).items():
        if own != stored[record]:
            changes.append(Change(table, [record], own or None))
    return Edit(f"Ban “{label}” everywhere", changes)


def _without(
    stored: Mapping[int, Mapping[str, bool]], records: Sequence[int], labels: Sequence[str]
) -> dict[int, dict[str, bool]]:
    gone = {label.casefold() for label in labels}
    return {
        record: {
            old: verdict for old, verdict in stored.get(record, {}).items() if old.casefold() not in gone
        }
        for record in records
    }


def _plain(label: str) -> str:
    if ";" in label or not label.strip():
        raise KldError(
            f"“{label}” is not one term. Give some words without “;”, which parts terms in exports."
        )
    return " ".join(label.split())
