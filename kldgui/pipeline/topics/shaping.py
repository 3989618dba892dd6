"""The edits that shape topics by hand. Each keeps all the clusters as they are cut now, with its change."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from kldgui.engine.clusters.branching import lesser_half
from kldgui.engine.clusters.shaping import nearest, nest
from kldgui.engine.numeric.arrays import Ints
from kldgui.errors import KldError
from kldgui.pipeline.analysis import Analysis
from kldgui.pipeline.collection import collection
from kldgui.pipeline.topics.clusters import cluster_names, clusters, kept
from kldgui.pipeline.topics.grouping import profiles
from kldgui.pipeline.topics.outline import divide
from kldgui.project.deciding import decide
from kldgui.project.edits import Change, Edit
from kldgui.project.state import ClusterName, KeptBranch
from kldgui.wording import counted

MOST_TOPICS = 500


class _Branch(NamedTuple):
    rows: Ints
    """Rising."""
    name: str = ""
    is_topic: bool = False

    def holds(self, rows: Ints) -> bool:
        return len(rows) <= len(self.rows) and bool(np.isin(rows, self.rows).all())

    def within(self, rows: Ints) -> bool:
        return _Branch(rows).holds(self.rows)

    def without(self, rows: Ints) -> "_Branch":
        return self._replace(rows=self.rows[~np.isin(self.rows, rows)])

    def with_(self, rows: Ints) -> "_Branch":
        return self._replace(rows=np.union1d(self.rows, rows))


def keeping(analysis: Analysis) -> Edit:
    return _edit(analysis, "Keep the topics", _present(analysis))


def renaming(analysis: Analysis, records: Ints, name: str) -> Edit:
    """Name a cluster or any other branch. Records that are no branch become a topic of that name."""
    rows, found, branches = _rows(analysis, records), clusters(analysis), _present(analysis)
    if not name and not cluster_names(analysis).given_to(rows):
        return Edit("Rename a topic", [])
    if (found.tree.node_of(rows) if found.tree else found.cluster_of(rows)) < 0:
        branches = _parted(branches, rows)
    others = [one._replace(name="") if np.array_equal(one.rows, rows) else one for one in branches]
    return _edit(analysis, "Rename a topic", [*others, _Branch(rows, name)])


def splitting(analysis: Analysis, records: Ints) -> Edit:
    """Split a cluster in two. Its name stays on the branch above them."""
    rows, branches = _rows(analysis, records), _present(analysis)
    is_whole = clusters(analysis).cluster_of(rows) >= 0 and len(rows) > 1
    halves = _halves(analysis, rows, branches) if is_whole else []
    if len(halves) < 2:
        raise KldError("Only a whole topic of two or more different records can be split.")
    whole = [one._replace(is_topic=one.is_topic and not one.within(rows)) for one in branches]
    # K-means' halves may cross what was kept inside the topic.
    uncrossed = [
        one for one in whole if one.holds(rows) or not all(np.isin(half, one.rows).any() for half in halves)
    ]
    return _edit(analysis, "Split a topic", [*uncrossed, *(_Branch(half, "", True) for half in halves)])


def parting(analysis: Analysis, records: Ints) -> Edit:
    """Make the records one topic of their own."""
    return _edit(analysis, "Make a new topic", _parted(_present(analysis), _rows(analysis, records)))


def moving(analysis: Analysis, records: Ints, target: Ints) -> Edit:
    """Move records into the cluster of the `target` records. Whole topics merge with it."""
    found, branches = clusters(analysis), _present(analysis)
    if (cluster := found.cluster_of(_rows(analysis, target))) < 0:
        raise KldError("The clusters have changed meanwhile. Choose the topic again.")
    into = found.members(cluster)
    if not len(rows := np.setdiff1d(_rows(analysis, records), into)):
        return Edit("Move records", [])
    if any((one.is_topic or one.name) and one.within(rows) for one in branches):
        return _edit(analysis, "Merge topics", _merged(branches, rows, into))
    # Each goes wherever the member that is most like it lies.
    beside = nearest(profiles(analysis).directions, rows, into)
    moved = [one.without(rows).with_(rows[np.isin(beside, one.rows)]) for one in branches]
    return _edit(analysis, f"Move {counted(len(rows), 'record')}", moved)


def afresh(analysis: Analysis) -> Edit:
    """Let go of the kept topics. Their names go to the branches that are most like them."""
    state, rows, nesting = analysis.state, collection(analysis), kept(analysis)
    changes = [Change("topics", list(state.topics), None)]
    for branch, one in enumerate(state.topics[key] for key in sorted(state.topics)):
        if one.name and nesting and len(records := rows.copies(nesting.members(branch))):
            key = max(state.cluster_names, default=0) + 1 + branch
            changes.append(Change("cluster_names", [key], ClusterName(one.name, tuple(records.tolist()))))
    return Edit("Cluster afresh", changes)


def categorising(analysis: Analysis) -> tuple[Edit, str]:
    """Give each record its cluster's name as its category, in bulk. The text says what that comes to."""
    found, rows = clusters(analysis), collection(analysis)
    _check_count(len(found.sizes))
    changes: list[Change] = []
    for cluster, name in enumerate(cluster_names(analysis).shown):
        records = rows.record_of[found.members(cluster)].tolist()
        changes += decide(analysis.snapshot, records, "bulk", rows.duplicates, category=name).changes
    changed = sum(len(change.keys) for change in changes if change.table == "judgements")
    told = f"Records given their topic as their category: {changed:,}."
    if spared := int(found.sizes.sum()) - changed:
        told += f" Left in the category that a person gave them: {spared:,}."
    return Edit("Turn topics into categories", changes), told


def _halves(analysis: Analysis, rows: Ints, branches: list[_Branch]) -> list[Ints]:
    """Two sizeable parts where there are such, since the first split often sheds a straggler."""
    if tree := clusters(analysis).tree:
        # Going below the top merge would cut through what was kept inside the topic.
        plain = not any(len(one.rows) < len(rows) and one.within(rows) for one in branches)
        node = tree.node_of(rows)
        half = np.sort(tree.members(lesser_half(tree, node) if plain else tree.children(node)[0]))
    else:
        largest = sorted(divide(analysis, rows, 4), key=len)[-2:]
        half = rows[
            np.isin(nearest(profiles(analysis).directions, rows, np.concatenate(largest)), largest[0])
        ]
    return [part for part in (half, np.setdiff1d(rows, half)) if len(part)]


def _rows(analysis: Analysis, records: Ints) -> Ints:
    if not len(rows := collection(analysis).rows(records)):
        raise KldError("No record is chosen. Select a branch, or records in its list.")
    return rows


def _check_count(count: int) -> None:
    if count > MOST_TOPICS:
        raise KldError(
            f"{count:,} clusters are too many for that: the limit is {MOST_TOPICS}. Cut into fewer."
        )


def _present(analysis: Analysis) -> list[_Branch]:
    """The clusters as topics, with every branch that was kept or named before."""
    found, nesting = clusters(analysis), kept(analysis)
    _check_count(len(found.sizes))
    earlier = [nesting.members(branch) for branch in range(len(nesting.parents))] if nesting else []
    return _distinct(
        [
            *(_Branch(found.members(cluster), "", True) for cluster in range(len(found.sizes))),
            *(_Branch(rows, name) for name, rows in cluster_names(analysis).given),
            *map(_Branch, earlier),
        ]
    )


def _parted(branches: list[_Branch], rows: Ints) -> list[_Branch]:
    """The rows as a topic. What lies inside them goes along, and what is above their topics stays so."""
    topics = [one.rows for one in branches if one.is_topic and np.isin(one.rows, rows).any()]
    around = np.unique(np.concatenate([rows, *topics]))
    return [_Branch(rows, "", True)] + [
        one._replace(is_topic=False)
        if one.within(rows) or (not one.is_topic and one.holds(around))
        else one.without(rows)
        for one in branches
    ]


def _merged(branches: list[_Branch], rows: Ints, into: Ints) -> list[_Branch]:
    """Both stay branches inside the new topic. If only one of them has a name, the whole takes it."""
    named = [
        one
        for one in branches
        if one.name and (np.array_equal(one.rows, into) or (one.is_topic and one.within(rows)))
    ]
    heir = named[0] if len(named) == 1 else None
    changed = [_Branch(np.union1d(rows, into), heir.name if heir else "", True), _Branch(rows)]
    for one in branches:
        if one.within(rows) or one.within(into):
            changed.append(_Branch(one.rows, "" if one is heir else one.name))
        else:
            changed.append(one.with_(rows) if one.holds(into) else one.without(rows))
    return changed


def _distinct(branches: Iterable[_Branch]) -> list[_Branch]:
    """Largest first, each once."""
    found: dict[bytes, _Branch] = {}
    for one in branches:
        same = found.get(key := one.rows.astype(np.int64).tobytes(), _Branch(one.rows))
        name = " + ".join(dict.fromkeys(filter(None, [same.name, one.name])))
        found[key] = _Branch(one.rows, name, same.is_topic or one.is_topic)
    return sorted((one for one in found.values() if len(one.rows)), key=lambda one: -len(one.rows))


def _edit(analysis: Analysis, label: str, changed: Iterable[_Branch]) -> Edit:
    state, rows, found = analysis.state, collection(analysis), clusters(analysis)
    # In the clusters' order, so that they keep their numbers and colours. Parents still come first.
    ranks = np.where(found.labels < 0, len(found.sizes), found.labels)
    branches = sorted(_distinct(changed), key=lambda one: ranks[one.rows].min())
    parents, homes = nest([one.rows for one in branches], len(rows))
    places = np.append(homes, -1)[rows.counts_for]
    for earlier in (np.array(one.records, np.int64) for one in state.topics.values()):
        # A removed record goes with most of its branch, where restoring it will find it.
        if len(went := places[earlier][places[earlier] >= 0]):
            places[earlier[rows.counts_for[earlier] < 0]] = np.bincount(went).argmax()
    changes = [
        Change("topics", [key for key in state.topics if key >= len(branches)], None),
        Change("cluster_names", list(state.cluster_names), None),
        Change("options", ["clusters"], None),
    ]
    for key, one in enumerate(branches):
        records = tuple(np.flatnonzero(places == key).tolist())
        if (stored := KeptBranch(one.name, int(parents[key]), one.is_topic, records)) != state.topics.get(
            key
        ):
            changes.append(Change("topics", [key], stored))
    return Edit(label, changes)
