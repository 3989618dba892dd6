"""The user's names: which branch bears each, and what that makes the clusters' names."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from kldgui.engine.clusters.shaping import under
from kldgui.engine.clusters.tree import Tree
from kldgui.engine.numeric.arrays import Ints
from kldgui.pipeline.collection import Collection

_NEARLY = 0.8


class Given(NamedTuple):
    """A name of the user's, with the rising rows of the branch that bears it."""

    name: str
    rows: Ints


@dataclass(frozen=True)
class Names:
    shown: list[str]
    given: list[Given] = field(compare=False)
    """Largest first."""

    def given_to(self, rows: Ints) -> str:
        return " + ".join(one.name for one in self.given if np.array_equal(one.rows, rows))


def bearer(records: Sequence[int], rows: Collection, labels: Ints, tree: Tree | None) -> Ints:
    """The rows of the branch that is most like these records, and at least half made of them.

    Records added since do not count. Where no branch is the same, a cluster is preferred to a branch that
    is only a little more like them.
    """
    wanted, older = np.zeros((2, len(rows)), bool)
    wanted[rows.rows_meant(records)], older[rows.rows_meant(np.arange(max(records) + 1))] = True, True
    hits, sizes = (
        np.bincount(labels[some & (labels >= 0)], minlength=labels.max() + 1) for some in (wanted, older)
    )
    if not hits.any():
        return np.empty(0, np.int64)
    fits = 2 * hits / (sizes + hits.sum())
    if tree:
        held, counted = under(tree, wanted), under(tree, older)
        nodes = (2 * held >= counted) * 2 * held / (counted + hits.sum())
        fits *= 2 * hits >= sizes
        if fits.max() < nodes.max() * (1 if nodes.max() == 1 else _NEARLY):
            return np.sort(tree.members(int(nodes.argmax())))
    return np.flatnonzero(labels == fits.argmax())


def with_given(
    phrases: Sequence[str], labels: Ints, given: Sequence[Given], *, prefixed: bool = True
) -> list[str]:
    """Each group's name. One inside a named branch is "Name: phrases", and one around it "Name + phrases"."""
    sizes = np.bincount(labels[labels >= 0], minlength=len(phrases))
    above: dict[int, str] = {}
    inside: dict[int, list[Given]] = {}
    taken = np.zeros(len(labels), bool)
    for one in given:
        groups = np.unique(labels[one.rows]).tolist()
        if len(groups) > 1:
            above |= dict.fromkeys(groups, one.name)
        elif not taken[one.rows[0]] or len(one.rows) == sizes[groups[0]]:
            inside.setdefault(groups[0], []).append(one)
            taken[one.rows] = True
    shown = list(phrases)
    for group in (above.keys() | inside.keys()) - {-1}:
        held = inside.get(group, [])
        filled = sum(len(one.rows) for one in held) >= sizes[group]
        shown[group] = " + ".join([one.name for one in held] + [phrases[group]] * (not filled))
        if prefixed and group in above and not filled:
            shown[group] = f"{above[group]}: {shown[group]}"
    return shown
