"""Suggestions as the user has corrected them."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from kldgui.engine.keywords.thresholds import pair_keys
from kldgui.engine.numeric.arrays import Bools, Floats, Ints
from kldgui.engine.numeric.ragged import offsets_of, run_offsets, run_owners
from kldgui.pipeline.indexing.indexer import Suggested

ACCEPTED, REJECTED = 1, -1


@dataclass(frozen=True, eq=False)
class Corrected:
    """E entries, by row: its suggestions without the banned ones, then what the user added."""

    suggested: Suggested
    offsets: Ints
    places: Ints
    """(E,) among the suggestions; −1 for one that was added."""
    strengths: Floats
    """(E,) 0 for one that was added."""
    keys: Ints
    verdicts: Ints
    """(E,) ACCEPTED, REJECTED or 0."""
    renamed: Mapping[int, str]
    """The labels of the keys that replace others."""
    stored: Mapping[int, str]
    """For an entry with a verdict, the label under which the project holds that."""

    @staticmethod
    def of(suggested: Suggested, rules: Mapping[str, str]) -> "Corrected":
        """With the bans and replacements that hold everywhere."""
        offsets, keys, places = suggested.offsets, suggested.keys, np.arange(len(suggested.keys))
        targets, renamed = _targets(suggested, rules)
        if targets:
            owners, keys, live = run_owners(offsets), keys.copy(), np.ones(len(keys), bool)
            touched = np.flatnonzero(np.isin(keys, [*targets, *renamed]))
            new = [targets.get(key, key) for key in keys[touched].tolist()]
            live[touched] = False
            touched = touched[[key is not None for key in new]]
            keys[touched] = [key for key in new if key is not None]
            live[touched[np.unique(pair_keys(owners[touched], keys[touched]), return_index=True)[1]]] = True
            offsets, keys, places = run_offsets(owners[live], len(offsets) - 1), keys[live], places[live]
        verdicts = np.zeros(len(keys), np.int8)
        return Corrected(suggested, offsets, places, suggested.strengths[places], keys, verdicts, renamed, {})

    def judged(self, rules: Mapping[str, str], verdicts: Mapping[int, Mapping[str, bool]]) -> "Corrected":
        """With what was accepted and rejected for each row."""
        if not verdicts:
            return self
        targets, _ = _targets(self.suggested, rules)
        labels = list({label for own in verdicts.values() for label in own})
        found = zip(labels, self.suggested.find(labels).tolist(), strict=True)
        key_of = {label: key if (new := targets.get(key)) is None else new for label, key in found}
        rows, keys, known = [], [], []
        for row in sorted(verdicts):
            listed = self.keys[self.offsets[row] : self.offsets[row + 1]].tolist()
            for key, label in {key_of[label]: label for label in verdicts[row]}.items():
                if key not in listed:
                    listed.append(key)
                    rows.append(row)
                    keys.append(key)
                known.append((row, listed.index(key), label))
        added = np.array(rows, np.int64)
        ends = self.offsets[added + 1]
        offsets = self.offsets + offsets_of(np.bincount(added, minlength=len(self.offsets) - 1))
        stored = {int(offsets[row]) + rank: label for row, rank, label in known}
        marks = np.zeros(offsets[-1], np.int8)
        marks[list(stored)] = [ACCEPTED if verdicts[row][label] else REJECTED for row, _, label in known]
        return replace(
            self,
            offsets=offsets,
            places=np.insert(self.places, ends, -1),
            strengths=np.insert(self.strengths, ends, 0),
            keys=np.insert(self.keys, ends, keys),
            verdicts=marks,
            stored=stored,
        )

    def of_row(self, row: int) -> Ints:
        return np.arange(self.offsets[row], self.offsets[row + 1])

    def reach(self, threshold: float, top: int = 0, row: int | None = None) -> Bools:
        """Which entries (of one row, or of all) stand above the line: those kept, and rejected ones too."""
        offsets = self.offsets if row is None else self.offsets[row : row + 2]
        part = slice(offsets[0], offsets[-1])
        verdicts, strengths = self.verdicts[part], self.strengths[part]
        if top:
            before = offsets_of(verdicts != REJECTED)
            above = before[:-1] - np.repeat(before[offsets[:-1] - offsets[0]], np.diff(offsets)) < top
        else:
            above = strengths >= np.float32(threshold)
        return np.asarray((above & (strengths > 0)) | (verdicts == ACCEPTED))

    def keep(self, threshold: float, top: int = 0) -> Ints:
        """The entries that are exported."""
        return np.flatnonzero(self.reach(threshold, top) & (self.verdicts != REJECTED))

    def write(self, entries: Ints) -> list[str]:
        places = self.places[entries]
        labels = self.suggested.write(places[places >= 0])
        if not (self.renamed or self.stored):
            return labels
        written = iter(labels)
        labels = [next(written) if place >= 0 else "" for place in places.tolist()]
        return [
            self.renamed.get(key) or self.stored.get(entry, label)
            for entry, key, label in zip(entries.tolist(), self.keys[entries].tolist(), labels, strict=True)
        ]


def _targets(suggested: Suggested, rules: Mapping[str, str]) -> tuple[dict[int, int | None], dict[int, str]]:
    """The key that replaces each key (None for a ban), and the labels of those."""
    if not rules:
        return {}, {}
    old, new = (suggested.find(list(labels)).tolist() for labels in (rules, rules.values()))
    return (
        {key: by if label else None for key, by, label in zip(old, new, rules.values(), strict=True)},
        {by: label for by, label in zip(new, rules.values(), strict=True) if label},
    )
