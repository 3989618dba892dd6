"""Texts as roots: the first letters of a stem, or of each part of a compound.

Roots join what stems keep apart: "esophageal" and "esophagus", or "Kostentheorie" and "Theorie der Kosten".
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from kldgui.engine.numeric.arrays import Floats, Ints, Sparse
from kldgui.engine.numeric.kernels import kernel
from kldgui.engine.numeric.ragged import offsets_of, run_owners, run_places
from kldgui.engine.subjects.labels import Labels
from kldgui.engine.subjects.matching import title_ends
from kldgui.engine.text.languages import are_stop_words
from kldgui.engine.text.stemming import stem
from kldgui.engine.text.terms import Terms
from kldgui.progress import SILENT, Progress

_LETTERS = 6
_SHORTEST_PART = 4
_LONGEST_JOINT = 4
"""What a first part may have past its stem: Produktion-s-theorie, Steuer-ungs-technik."""


class _Splitter:
    """Parts a compound where both parts are terms of the collection, and commoner than it is."""

    def __init__(self, frequencies: Mapping[str, int]) -> None:
        self._frequencies = frequencies

    def roots(self, word: str) -> list[str]:
        if len(word) < 2 * _SHORTEST_PART:
            return [word[:_LETTERS]]
        known = self._frequencies.get
        best, parts = known(word, 0) ** 2 / 4, None
        for cut in range(_SHORTEST_PART, len(word) - _SHORTEST_PART + 1):
            if tail := known(word[cut:]):
                for end in range(cut, max(cut - _LONGEST_JOINT, _SHORTEST_PART) - 1, -1):
                    if (score := known(word[:end], 0) * tail / (1 + cut - end) ** 2) > max(best, 3):
                        best, parts = score, (word[:end], word[cut:])
        return [*self.roots(parts[0]), *self.roots(parts[1])] if parts else [word[:_LETTERS]]


@dataclass(frozen=True, eq=False)
class Roots:
    """The R roots of N texts."""

    counts: Sparse
    """(N, R)"""
    titles: Sparse
    """(N, R) the same for the first lines."""
    idf: Floats
    """(R + 1,) the last is that of a root that no text has."""
    of_term: Sparse
    """(T, R)"""
    numbers: Mapping[str, int]
    splitter: _Splitter

    @classmethod
    def of(cls, terms: Terms, progress: Progress = SILENT) -> "Roots":
        size, tokens = len(terms.labels), terms.tokens
        frequencies = np.bincount(terms.counts.indices, minlength=size).tolist()
        stems = list(terms.of_stem)[:size]
        splitter = _Splitter(dict(zip(stems, frequencies, strict=True)))
        numbers: dict[str, int] = {}
        of_term = _matrix(
            [
                [numbers.setdefault(root, len(numbers)) for root in splitter.roots(word)]
                for word in progress.part(0, 0.7).over(stems, 1000)
            ],
            len(numbers),
        )
        rows, places = run_places(tokens.offsets[:-1], title_ends(tokens) - tokens.offsets[:-1])
        found = terms.of_spelling[tokens.stream[places]]
        entries = np.ones((found >= 0).sum(), np.float32), (rows[found >= 0], found[found >= 0])
        titles = sparse.csr_array(entries, terms.counts.shape) @ of_term
        counts = terms.counts @ of_term
        holding = np.bincount(counts.indices, minlength=len(numbers) + 1)
        idf = np.log((len(tokens) + 20) / (holding + 1)).astype(np.float32)
        return cls(compact(counts), compact(titles), idf, of_term, numbers, splitter)


@dataclass(frozen=True, eq=False)
class LabelRoots:
    """How much of a label a text holds, where it lacks the label itself."""

    roots: Roots
    shares: Sparse
    """(L, R + 1) each root's share of a label's idf."""
    firsts: Ints
    """(S + 1,) where each subject's labels begin."""
    by_rarest: Sparse
    """(R, S) the subjects with a label whose rarest root this is. Only those are worth a look."""

    @classmethod
    def of(cls, terms: Terms, roots: Roots, labels: Labels, progress: Progress = SILENT) -> "LabelRoots":
        words, absent = labels.tokens.words, len(roots.numbers)
        stops = are_stop_words(words, terms.language).tolist()
        split: list[list[int]] = []
        for first in progress.part(0, 0.8).over(range(0, len(words), 1000)):
            stems = stem(words[first : first + 1000], terms.stemmer, terms.language)
            split += [
                [] if stop else [roots.numbers.get(root, absent) for root in roots.splitter.roots(word)]
                for word, stop in zip(stems, stops[first : first + 1000], strict=True)
            ]
        stream = labels.tokens.stream
        entries = (~labels.acronyms[run_owners(labels.tokens.offsets)]).astype(np.float32), stream.copy()
        spelt = sparse.csr_array((*entries, labels.tokens.offsets), (len(labels.subjects), len(words)))
        shares = compact(spelt @ _matrix(split, absent + 1))
        owners = run_owners(shares.indptr)
        shares.data *= roots.idf[shares.indices]
        shares.data /= np.bincount(owners, shares.data)[owners]
        known = np.where(shares.indices < absent, shares.data, 0)
        greatest = np.zeros(shares.shape[0], np.float32)
        np.maximum.at(greatest, owners, known)
        rarest = (known == greatest[owners]) & (np.bincount(owners, known)[owners] > 0.6)
        pairs = shares.indices[rarest], labels.subjects[owners[rarest]]
        by_rarest = sparse.csr_array((np.ones(rarest.sum(), np.float32), pairs), (absent, labels.size))
        return cls(
            roots, shares, labels.subjects.searchsorted(np.arange(labels.size + 1)), compact(by_rarest)
        )

    def cover(self, rows: Ints, subjects: Ints) -> Floats:
        """(4, pairs) for pairs in the order of their rows, each of the subject's best label.

        The share of the label that the text holds; that the title holds; the same weighted by how often the
        text has each root; and the idf of the roots that it holds.
        """
        found = np.zeros((4, len(rows)), np.float32)
        texts, titles, shares = self.roots.counts, self.roots.titles, self.shares
        _cover(
            *(texts.indptr, texts.indices, texts.data, titles.indptr, titles.indices, self.roots.idf),
            *(self.firsts, shares.indptr, shares.indices, shares.data),
            *(rows.astype(np.int64), subjects.astype(np.int64), found),
        )
        return found

    def shared_terms(self, terms: Ints, subject: int) -> Ints:
        """Those of a text's terms that share a root with the subject's label that they cover best."""
        own, shares = self.roots.of_term[terms], self.shares[self.firsts[subject] : self.firsts[subject + 1]]
        present = np.zeros(shares.shape[1])
        present[own.indices] = 1
        best = shares[[int((shares @ present).argmax())]]
        return terms[np.unique(run_owners(own.indptr)[np.isin(own.indices, best.indices[best.data > 0])])]


def compact(matrix: Sparse) -> Sparse:
    """The matrix with the types that kernels take."""
    matrix = matrix.tocsr()
    indices, starts = (part.astype(np.int32, copy=False) for part in (matrix.indices, matrix.indptr))
    return sparse.csr_array((matrix.data.astype(np.float32, copy=False), indices, starts), matrix.shape)


def _matrix(rows: Sequence[Sequence[int]], width: int) -> Sparse:
    columns = np.array([column for row in rows for column in row], np.int32)
    starts = offsets_of(np.fromiter(map(len, rows), np.int64, len(rows))).astype(np.int32)
    return sparse.csr_array((np.ones(len(columns), np.float32), columns, starts), (len(rows), width))


@kernel(
    "void(i4[::1], i4[::1], f4[::1], i4[::1], i4[::1], f4[::1], i8[::1], i4[::1], i4[::1], f4[::1],"
    " i8[::1], i8[::1], f4[:, ::1])"
)
def _cover(
    starts: Ints,
    roots: Ints,
    counts: Floats,
    title_starts: Ints,
    title_roots: Ints,
    idf: Floats,
    firsts: Ints,
    label_starts: Ints,
    label_roots: Ints,
    shares: Floats,
    rows: Ints,
    subjects: Ints,
    found: Floats,
) -> None:
    in_text, in_title = np.full(len(idf), -1), np.full(len(idf), -1)
    weights = np.zeros(len(idf), np.float32)
    for pair in range(len(rows)):
        row = rows[pair]
        if pair == 0 or row != rows[pair - 1]:
            for entry in range(starts[row], starts[row + 1]):
                in_text[roots[entry]], weights[roots[entry]] = row, np.log1p(counts[entry])
            for entry in range(title_starts[row], title_starts[row + 1]):
                in_title[title_roots[entry]] = row
        for label in range(firsts[subjects[pair]], firsts[subjects[pair] + 1]):
            text, title, often, rare = 0.0, 0.0, 0.0, 0.0
            for entry in range(label_starts[label], label_starts[label + 1]):
                root = label_roots[entry]
                if in_text[root] == row:
                    text += shares[entry]
                    title += shares[entry] * (in_title[root] == row)
                    often += shares[entry] * weights[root]
                    rare += idf[root]
            found[0, pair], found[1, pair] = max(found[0, pair], text), max(found[1, pair], title)
            found[2, pair] = max(found[2, pair], often * text)
            found[3, pair] = max(found[3, pair], rare * text)
