"""Deciding the records of a list or a branch together."""

from collections.abc import Mapping

from kldgui.engine.numeric.arrays import Ints
from kldgui.pipeline.analysis import Analysis
from kldgui.pipeline.collection import collection, decisions
from kldgui.project.deciding import decide
from kldgui.project.edits import Edit


def decide_together(
    analysis: Analysis, records: Ints, values: Mapping[str, str], way: str = "bulk"
) -> tuple[Edit, str]:
    """One record alone is a person's decision. Several spare what was read, imported or carried over."""
    rows, decided = collection(analysis), decisions(analysis)
    # One copy of each work is judged: the one kept, if it is listed.
    listed = [record for record in records.tolist() if rows.row(record) >= 0]
    row_of, kept = rows.row_of.tolist(), set(rows.record_of.tolist())
    chosen = {row_of[record]: record for record in sorted(listed, key=kept.__contains__)}
    way = "person" if way == "bulk" and len(chosen) == 1 else way
    edit = decide(analysis.snapshot, chosen.values(), way, rows.duplicates, **values)
    changed = {row_of[key] for change in edit.changes if change.table == "judgements" for key in change.keys}
    told = f"Records changed: {len(changed):,}."
    held = {row for row in chosen if row in decided and any(getattr(decided[row], name) for name in values)}
    if spared := len(held - changed):
        why = "They were not imported" if way == "imported" else "They were read, imported or carried over"
        told += f" Left as they are: {spared:,}. {why}."
    if way == "bulk" and all(values.values()):
        turned = sum(
            any(getattr(decided[row], name) not in ("", values[name]) for name in values)
            for row in held & changed
        )
        told += f" Earlier bulk or accepted decisions replaced: {turned:,}." * bool(turned)
    return edit, told
