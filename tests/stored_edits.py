"""Edits that a project's log may hold, and that the window makes in other ways."""

from kldgui.project.edits import Change, Edit
from kldgui.project.state import ClusterName


def name_cluster(state, name, records, replaces=()):
    """Tie a name to the records, in place of earlier names. An empty name only removes those."""
    changes = [Change("cluster_names", list(replaces), None)]
    if name:
        number = max(state.cluster_names, default=0) + 1
        changes.append(Change("cluster_names", [number], ClusterName(name, tuple(map(int, records)))))
    return Edit("Rename a cluster", changes)


def add_category(name):
    return Edit(f"Add the category “{name}”", [Change("categories", [name], True)])
