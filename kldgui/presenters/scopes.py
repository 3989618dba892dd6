"""What a panel can be asked about: a record, a cluster, a category, or the selected records."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from kldgui.engine.numeric.arrays import Ints
from kldgui.errors import KldError
from kldgui.pipeline.analysis import Analysis
from kldgui.pipeline.collection import categories, collection
from kldgui.pipeline.topics.clusters import cluster_names, clusters

NO_CATEGORIES = (
    "These records have no categories. Open a file with a “category” column, "
    "or give records their categories in Triage."
)
_LISTED = 500


class Scope(NamedTuple):
    kind: str
    """record, cluster, category, selection, or empty for the empty document."""
    key: Any = None
    """The record's number, the cluster's, the category's name, or an array of records."""


@dataclass(frozen=True, eq=False)
class ScopeChoices:
    """The clusters or the categories that can be chosen: the largest, if there are very many."""

    choices: list[tuple[int | str, str]]
    of_record: int | str | None
    """The one that holds the record that was asked about."""


def scope_rows(analysis: Analysis, scope: Scope) -> Ints:
    """The collection's rows that make up a scope. Only the empty document has none."""
    kind, key = scope
    rows = collection(analysis)
    found: Ints = np.empty(0, np.int64)
    if kind == "empty":
        return found
    if kind == "record" and 0 <= key < len(rows.records):
        found = np.array([rows.own_row(key)])
    elif kind == "selection":
        found = rows.rows(key)
    elif kind == "cluster":
        found = clusters(analysis).members(key or 0)
    elif kind == "category":
        known = categories(analysis)
        if not known.names:
            raise KldError(NO_CATEGORIES)
        found = np.flatnonzero(known.classes == (known.names.index(key) if key in known.names else 0))
    if not len(found):
        raise KldError("Nothing is chosen. Choose above, or select records in Corpus or Clusters.")
    return found


def groups(analysis: Analysis, kind: str, record: int) -> ScopeChoices:
    """The clusters or the categories, each with its name and size."""
    keys: list[int | str] = []
    names, labels = [], np.full(len(collection(analysis)), -1)
    if kind == "category":
        known = categories(analysis)
        keys, names, labels = list(known.names), list(known.names), known.classes
    else:
        with suppress(KldError):
            names, labels = cluster_names(analysis).shown, clusters(analysis).labels
            keys = list(range(len(names)))
    sizes = np.bincount(labels[labels >= 0], minlength=len(keys))
    listed = np.sort(np.argsort(-sizes, kind="stable")[:_LISTED]).tolist()
    row = collection(analysis).row(record)
    own = labels[row] if row >= 0 else -1
    return ScopeChoices(
        [(keys[n], f"{names[n]} ({sizes[n]:,})") for n in listed], keys[own] if own >= 0 else None
    )
