"""From an indexer's suggestions to what each record keeps."""

from collections.abc import Mapping
from itertools import pairwise

import numpy as np

from kldgui.engine.keywords.thresholds import Agreement, Effect, pair_keys
from kldgui.engine.numeric.arrays import Ints
from kldgui.engine.numeric.ragged import offsets_of, run_owners
from kldgui.pipeline.analysis import Analysis, stage
from kldgui.pipeline.collection import collection
from kldgui.pipeline.indexing.corrections import ACCEPTED, REJECTED, Corrected
from kldgui.pipeline.indexing.indexer import Indexer, Scale
from kldgui.project.settings import Settings

_KINDS = 2
"""Keywords and subjects stay cached side by side."""
_ROWS_AT_ONCE = 300


def rules(analysis: Analysis, indexer: Indexer) -> Mapping[str, str]:
    """What each label is replaced by everywhere; empty for a ban."""
    found: Mapping[str, str] = getattr(analysis.state, indexer.everywhere)
    return found


def verdicts(analysis: Analysis, indexer: Indexer) -> dict[int, dict[str, bool]]:
    """For each row, the labels that were accepted or rejected in its copies. The oldest copy prevails."""
    rows = collection(analysis)
    by_row: dict[int, dict[str, tuple[str, bool]]] = {}
    for record, own in sorted(getattr(analysis.state, indexer.table).items(), reverse=True):
        said = by_row.setdefault(int(rows.counts_for[record]), {})
        said |= {label.casefold(): (label, verdict) for label, verdict in own.items()}
    return {row: dict(said.values()) for row, said in by_row.items() if row >= 0}


@stage(keep=_KINDS)
def _replaced(analysis: Analysis, indexer: Indexer) -> Corrected:
    return Corrected.of(indexer.suggest(analysis), rules(analysis, indexer))


@stage(keep=_KINDS)
def corrected(analysis: Analysis, indexer: Indexer) -> Corrected:
    return _replaced(analysis, indexer).judged(rules(analysis, indexer), verdicts(analysis, indexer))


@stage(keep=2)
def _group(analysis: Analysis, indexer: Indexer, rows: bytes) -> Corrected:
    """The rows come as bytes, which the cache can compare."""
    assert indexer.suggest_group
    return Corrected.of(
        indexer.suggest_group(analysis, np.frombuffer(rows, np.int64)), rules(analysis, indexer)
    )


def corrected_for(analysis: Analysis, indexer: Indexer, rows: Ints) -> tuple[Corrected, int]:
    """The entries that hold those of one row, or of several as one text, and their row among these."""
    if len(rows) == 1:
        return corrected(analysis, indexer), int(rows[0])
    return _group(analysis, indexer, np.asarray(rows, np.int64).tobytes()), 0


def cut(settings: Settings, indexer: Indexer, scale: Scale) -> tuple[float, int]:
    """The user's threshold, else the suggested one, and the `top` that overrules it unless it is 0."""
    chosen = getattr(settings, indexer.threshold)
    return scale.suggested if chosen is None else chosen, getattr(settings, indexer.top)


@stage(keep=_KINDS)
def effect(analysis: Analysis, indexer: Indexer) -> Effect:
    found = corrected(analysis, indexer)
    live = found.verdicts != REJECTED
    offsets = offsets_of(live)[found.offsets]
    return Effect.of(offsets, found.strengths[live], found.verdicts[live] == ACCEPTED)


@stage("Comparing with the records' own terms", keep=_KINDS)
def given_keys(analysis: Analysis, indexer: Indexer) -> tuple[Ints, Ints]:
    """The distinct pairs of a row and the key of one of its own terms, by row."""
    lists, find = indexer.given(analysis), indexer.suggest(analysis).find
    keys: list[Ints] = [np.empty(0, np.int64)]
    for first in analysis.progress.over(range(0, len(lists), 5 * _ROWS_AT_ONCE)):
        if labels := [label for own in lists[first : first + 5 * _ROWS_AT_ONCE] for label in own]:
            keys.append(find(labels))
    rows, found = run_owners(offsets_of(np.fromiter(map(len, lists), np.int64))), np.concatenate(keys)
    distinct = np.sort(np.unique(pair_keys(rows, found), return_index=True)[1])
    return rows[distinct], found[distinct]


@stage(keep=_KINDS)
def agreement(analysis: Analysis, indexer: Indexer) -> Agreement | None:
    """Of the suggestions: what was accepted or rejected for single records does not count."""
    found = _replaced(analysis, indexer)
    return Agreement.of(found.offsets, found.strengths, found.keys, *given_keys(analysis, indexer))


def kept_entries(analysis: Analysis, indexer: Indexer) -> Ints:
    found = corrected(analysis, indexer)
    return found.keep(*cut(analysis.settings, indexer, found.suggested.scale))


@stage("Writing the terms", keep=_KINDS)
def kept_labels(analysis: Analysis, indexer: Indexer) -> list[list[str]]:
    """What each row keeps, best first, then what was added."""
    found, entries = corrected(analysis, indexer), kept_entries(analysis, indexer)
    ends = np.searchsorted(entries, found.offsets)
    lists = []
    for first in analysis.progress.over(range(0, len(ends) - 1, _ROWS_AT_ONCE)):
        some = ends[first : first + _ROWS_AT_ONCE + 1]
        written = found.write(entries[some[0] : some[-1]])
        lists += [written[start:stop] for start, stop in pairwise((some - some[0]).tolist())]
    return lists


@stage("Making the index", keep=_KINDS)
def index(analysis: Analysis, indexer: Indexer) -> dict[str, list[int]]:
    """Every label that is kept, with its records (without their duplicates). The commonest come first."""
    spelt: dict[str, str] = {}
    records: dict[str, list[int]] = {}
    rows = zip(collection(analysis).record_of.tolist(), kept_labels(analysis, indexer), strict=True)
    for record, labels in analysis.progress.over(list(rows), 1000):
        for label in labels:
            records.setdefault(spelt.setdefault(label.casefold(), label), []).append(record)
    labels = list(records)
    order = np.argsort([-len(found) for found in records.values()], kind="stable")
    return {labels[place]: records[labels[place]] for place in order.tolist()}
