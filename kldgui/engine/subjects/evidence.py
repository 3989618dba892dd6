"""Each text's candidate subjects, and what speaks for them.

Every count over the indexed texts leaves out the text that it is for, so its own subjects change nothing.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import sparse

from kldgui.engine.numeric.arrays import Bools, Floats, Ints, Sparse
from kldgui.engine.numeric.ragged import argsort_runs, run_owners, run_places
from kldgui.engine.subjects.learning import Profiles, votes
from kldgui.engine.subjects.matching import Matches, title_ends
from kldgui.engine.subjects.roots import LabelRoots, compact
from kldgui.engine.subjects.similar import NEIGHBOURS, Search, Similar
from kldgui.engine.text.tokens import Tokens
from kldgui.progress import SILENT, Progress

_VOTED, _COVERED = 40, 25
"""The candidates that the neighbours bring, and those whose labels the text nearly holds."""
_LEAST_COVER = 0.6
_BEYOND = 2**62


class Indexing(NamedTuple):
    """What people said about N texts and S subjects."""

    given: Sparse
    """(N, S) 1 where a text has a subject."""
    rejected: Sparse
    """(N, S) 1 where a suggestion was turned down."""
    complete: Bools
    """(N,) whether a text was indexed in full, so that a subject that it lacks is wrong for it."""

    def without(self, rows: Bools) -> "Indexing":
        """As if nobody had looked at these rows."""
        kept = sparse.diags_array((~rows).astype(np.float32))
        return Indexing(compact(kept @ self.given), compact(kept @ self.rejected), self.complete & ~rows)


@dataclass(frozen=True, eq=False)
class Texts:
    """What is known of the texts and the subjects, however the texts are indexed."""

    tokens: Tokens
    vectors: Sparse
    matches: Matches
    labels: LabelRoots
    broader: Sparse | None
    """(S, S) 1 from a subject to those above it. None without a thesaurus: a subject then exists for a text
    only if another text has it."""

    @cached_property
    def title_ends(self) -> Ints:
        return title_ends(self.tokens)

    @cached_property
    def firsts(self) -> Matches:
        """Each text's first match of each subject."""
        rows, subjects, *_ = self.matches
        return self.matches.pick(np.flatnonzero(np.diff(rows, prepend=-1) | np.diff(subjects, prepend=-1)))


class Pairs(NamedTuple):
    """Candidates, by row and then by subject."""

    rows: Ints
    subjects: Ints
    features: dict[str, Floats]


class Evidence:
    def __init__(self, texts: Texts, indexing: Indexing, progress: Progress = SILENT) -> None:
        self.texts, self.indexing = texts, indexing
        self._size = int(indexing.given.shape[1])
        self.holders = np.bincount(indexing.given.indices, minlength=self._size)
        self._indexed = np.diff(indexing.given.indptr) > 0
        self._given, self._refused = _entries(indexing.given), _entries(indexing.rejected)
        self.search = Search(texts.vectors, self._indexed, progress.part(0, 0.5))
        self._profiles = Profiles(texts.vectors, indexing.given, progress.part(0.5, 1))

    def of_rows(self, wanted: Ints, progress: Progress = SILENT) -> Pairs:
        """The candidates of some rows, which rise."""
        size, similar = self._size, self.search.find(wanted, progress)
        matches = self.texts.matches.of_rows(wanted)
        matches = matches.pick(self._exist(self._keys(matches)))
        keys = np.concatenate([self._keys(matches), self._voted(wanted, similar), self._covered(wanted)])
        keys.sort()
        keys = keys[np.diff(keys, prepend=-1) > 0]
        rows, subjects = np.divmod(keys, size)
        has = _within(keys, self._given)
        holders, others = self.holders[subjects] - has, self._indexed.sum() - self._indexed[rows]
        features = self._of_matches(keys, matches)
        matched = features["matched"] > 0
        features |= self._of_past_matches(rows, subjects, matched, has, _within(keys, self._refused))
        features |= votes(similar, self.indexing.given, wanted.searchsorted(rows), subjects)
        features |= self._profiles.features(rows, subjects, has, holders)
        features |= self._of_relatives(keys, matched)
        text, title, often, rare = self.texts.labels.cover(rows, subjects)
        lengths = np.diff(self.texts.tokens.offsets)[rows]
        places, listed = wanted.searchsorted(rows), self.texts.broader is not None
        features |= {
            "label in text": text,
            "label in title": title,
            "label's count": often,
            "label's rarity": np.log1p(rare),
            "holders": np.log1p(holders),
            "held": np.minimum(holders, 1.0),
            "share of holders": np.sqrt(holders / (others + 10)),
            "indexed texts": np.log1p(np.minimum(others, 5000)) / 4,
            "subjects matched": np.log1p(np.bincount(places, matched))[places] / 2,
            "thesaurus": np.full(len(keys), float(listed)),
            "thesaurus's size": np.full(len(keys), listed * np.log(np.clip(size, 20, 40_000)) / 4),
            "length": np.log1p(np.minimum(lengths, 400)) / 2,
        }
        starts = np.flatnonzero(np.diff(rows, prepend=-1))
        sizes = np.diff(starts, append=len(rows))
        for name in ("ridge", "centroid", "label's count", "matches right"):
            values = features[name] * (matched if name == "matches right" else 1)
            best = np.repeat(np.maximum.reduceat(values, starts), sizes)
            features[f"{name}, of the best"] = values / np.maximum(best, 0.02)
        return Pairs(rows, subjects, features)

    def has(self, rows: Ints, subjects: Ints) -> Bools:
        """Whether each row was given the subject beside it."""
        return _within(rows * self._size + subjects, self._given)

    def track_record(self, row: int, subject: int) -> tuple[int, int]:
        """Of the other judged texts that match the subject's label: those that have it, and all."""
        firsts = self.texts.firsts
        rows = firsts.rows[(firsts.subjects == subject) & (firsts.rows != row)].astype(np.int64)
        right, judged = self._verdicts(rows, rows * self._size + subject)
        return int(right.sum()), int(judged.sum())

    def holders_near(self, row: int, subject: int) -> tuple[Ints, Floats, int, int]:
        """The neighbours that have the subject, nearest first, and their similarities.

        Then the number of all other texts that have it, and of those for which it was rejected.
        """
        rows, similarities, _ = self.search.find(np.array([row]))
        rows, similarities = rows[0].astype(np.int64), similarities[0]
        near = np.flatnonzero(self.has(rows, np.array(subject)) & (similarities > 0))
        near = near[np.argsort(-similarities[near], kind="stable")]
        holders, refusals = self._others(np.array([row]), np.array([subject]))
        return rows[near], similarities[near], int(holders[0]), int(refusals[0])

    def refusals(self, rows: Ints, subjects: Ints) -> Floats:
        """What to add to the log odds of a subject that was turned down for other texts."""
        holders, refusals = self._others(rows, subjects)
        return np.asarray(-np.log1p(refusals / (holders + 2)))

    def _others(self, rows: Ints, subjects: Ints) -> tuple[Ints, Ints]:
        """How many other texts have each subject, and for how many it was rejected."""
        keys = rows * self._size + subjects
        refused = np.bincount(self.indexing.rejected.indices, minlength=self._size)[subjects]
        return self.holders[subjects] - _within(keys, self._given), refused - _within(keys, self._refused)

    def _verdicts(self, rows: Ints, keys: Ints) -> tuple[Bools, Bools]:
        """Which pairs are right, and which are known to be right or wrong."""
        right = _within(keys, self._given)
        return right, self.indexing.complete[rows] | right | _within(keys, self._refused)

    def _keys(self, matches: Matches) -> Ints:
        return matches.rows.astype(np.int64) * self._size + matches.subjects

    def _exist(self, keys: Ints) -> Bools:
        if self.texts.broader is not None:
            return np.ones(len(keys), bool)
        return np.asarray(self.holders[keys % self._size] > _within(keys, self._given))

    def _voted(self, wanted: Ints, similar: Similar) -> Ints:
        starts = np.arange(0, similar.rows.size + 1, NEIGHBOURS, dtype=np.int32)
        entries = similar.weights.ravel(), similar.rows.ravel(), starts
        voted = sparse.csr_array(entries, (len(wanted), len(self._indexed))) @ self.indexing.given
        rows, some = wanted[run_owners(voted.indptr)], voted.data > 0
        return _best(rows[some], voted.indices[some], voted.data[some], _VOTED, self._size)

    def _covered(self, wanted: Ints) -> Ints:
        labels = self.texts.labels
        near = labels.roots.counts[wanted] @ labels.by_rarest
        # Ties go by the subjects' order, whichever others there are.
        near.sort_indices()
        rows, subjects = wanted[run_owners(near.indptr)], near.indices
        text, title, often, rare = labels.cover(rows, subjects)
        some = np.flatnonzero(text > _LEAST_COVER)
        some = some[self._exist(rows[some] * self._size + subjects[some])]
        return _best(
            rows[some], subjects[some], ((often + title) * np.sqrt(rare))[some], _COVERED, self._size
        )

    def _of_matches(self, keys: Ints, matches: Matches) -> dict[str, Floats]:
        pairs, words = keys.searchsorted(self._keys(matches)), matches.ends - matches.starts
        begins, lengths = (
            self.texts.tokens.offsets[matches.rows],
            np.diff(self.texts.tokens.offsets)[matches.rows],
        )
        owners, places = run_places(matches.starts, words)
        covered, places = np.unique(places, return_inverse=True)
        longest = np.zeros(len(covered), words.dtype)
        np.maximum.at(longest, places, words[owners])
        alone = np.bincount(owners, longest[places] <= words[owners], len(words)) > 0

        def greatest(values: Floats | Bools) -> Floats:
            found = np.zeros(len(keys), np.float32)
            np.maximum.at(found, pairs, values.astype(np.float32))
            return found

        counts = np.bincount(pairs, minlength=len(keys))
        return {
            "matched": np.minimum(counts, 1.0),
            "matches": np.log1p(counts),
            "matches outside longer ones": np.log1p(np.bincount(pairs, alone, len(keys))),
            "match in title": greatest(matches.starts < self.texts.title_ends[matches.rows]),
            "match in title, outside longer ones": greatest(
                alone & (matches.starts < self.texts.title_ends[matches.rows])
            ),
            "match early": greatest(1 - (matches.starts - begins) / lengths),
            "match's words": greatest(np.log(np.minimum(words, 4))),
            "match exact": greatest(matches.exact),
            "match preferred": greatest(matches.preferred),
        }

    @cached_property
    def _past(self) -> tuple[Floats | Ints, ...]:
        """(S,) the texts that match a subject: all, judged, right; their mean count and rate in titles."""
        keys, size = self._keys(self.texts.firsts), self._size
        rows, subjects, starts, *_ = self.texts.firsts
        right, judged = self._verdicts(rows, keys)
        titled = starts < self.texts.title_ends[rows]
        texts, judging, rights, titles = (
            np.bincount(subjects, w, size) for w in (None, judged, right, titled)
        )
        counts = np.bincount(self.texts.matches.subjects, minlength=size)
        return texts, judging, rights, (counts + 1.3) / (texts + 1), (titles + 0.4) / (texts + 2)

    def _of_past_matches(
        self, rows: Ints, subjects: Ints, matched: Bools, has: Bools, refused: Bools
    ) -> dict[str, Floats]:
        texts, judged, right, bursts, titles = (column[subjects] for column in self._past)
        judged = judged - (matched & (self.indexing.complete[rows] | has | refused))
        right = right - (matched & has)
        holders = self.holders[subjects] - has
        rate = (right + 0.3) / (judged + 1.5)
        return {
            "matches right": rate,
            "log of matches right": np.log(rate) * matched,
            "matches judged": np.log1p(judged) * matched,
            "holders that match": (right + 0.5) / (holders + 1),
            "holders without a match": np.log1p(holders - right),
            "texts that match": np.log((texts + 1) / (len(self.texts.tokens) + 200) * 200) / 2,
            "matches a text": np.log(bursts),
            "matches in titles": titles,
        }

    def _of_relatives(self, keys: Ints, matched: Bools) -> dict[str, Floats]:
        above, below = np.zeros((2, len(keys)), np.float32)
        if self.texts.broader is not None:
            rows, subjects = np.divmod(keys, self._size)
            starts = self.texts.broader.indptr
            lower, places = run_places(starts[subjects], np.diff(starts)[subjects])
            parents = rows[lower] * self._size + self.texts.broader.indices[places]
            there = _within(parents, np.append(keys, _BEYOND))
            lower, upper = lower[there], keys.searchsorted(parents[there])
            above[lower[matched[upper]]] = below[upper[matched[lower]]] = 1
        return {"broader matched": above, "narrower matched": below}


def _entries(matrix: Sparse) -> Ints:
    """Each as row · width + column, rising, and last a key greater than any."""
    return np.append(np.sort(run_owners(matrix.indptr) * matrix.shape[1] + matrix.indices), _BEYOND)


def _within(keys: Ints, listed: Ints) -> Bools:
    """Which keys are among the sorted ones, which end in `_BEYOND`."""
    return np.asarray(listed[listed.searchsorted(keys)] == keys)


def _best(rows: Ints, subjects: Ints, scores: Floats, count: int, size: int) -> Ints:
    """The keys of each row's `count` best pairs."""
    keys = rows * size + subjects
    return keys[best_of_rows(rows, scores, count)]


def best_of_rows(rows: Ints, scores: Floats, count: int) -> Ints:
    """The places of each row's `count` greatest scores, best first. `rows` rise, and no score is negative."""
    starts = np.flatnonzero(np.diff(rows, prepend=-1))
    ranks = np.arange(len(rows)) - np.repeat(starts, np.diff(starts, append=len(rows)))
    return argsort_runs(rows, scores)[ranks < count]
