"""The fixed backgrounds B that the terms of a record or a group are compared with.

"collection" is every other record, "category" the other records of the text's category, "others" the
records of the other categories, and "english" the Brown corpus. A text without a category has the
collection for both kinds that need one. No background holds the text itself.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from kldgui.engine.measures.gains import gains, smoothed
from kldgui.engine.measures.vectors import row_sums, sum_groups
from kldgui.engine.numeric.arrays import Floats, Ints, Sparse
from kldgui.engine.numeric.ragged import run_owners
from kldgui.engine.text.languages import are_stop_words
from kldgui.engine.text.terms import Terms
from kldgui.engine.text.word_lists import word_table
from kldgui.progress import SILENT, Progress

_LANGUAGE_TOKENS = 20_000
"""How much of the language at large steadies a background. It decides for one text, and fades beside many."""


@dataclass(frozen=True, eq=False)
class Language:
    """How often a language at large uses V terms."""

    counts: Floats
    """(V,)"""
    total: float
    """All its tokens but stop words, those outside V too."""

    @staticmethod
    def of(terms: Terms, progress: Progress = SILENT) -> "Language":
        """General English. Of any other language nothing is known, and every term is equally rare."""
        counts = np.zeros(len(terms.labels))
        if terms.language != "english":
            return Language(counts, 1.0)
        total = 0
        for count, words in progress.over(word_table("english_frequencies.tsv")):
            for first in progress.part(0, 0).over(range(0, len(words), 1000)):
                found = terms.find_all(words[first : first + 1000])
                np.add.at(counts, found[found >= 0], int(count))
            total += int(count) * int(np.count_nonzero(~are_stop_words(words, "english")))
        return Language(counts, float(total))


@dataclass(frozen=True, eq=False)
class Texts:
    """Some texts' counts, each with its background."""

    counts: Sparse
    """(texts, V)"""
    background: Floats
    """B, never 0, beside `counts.data`."""

    def gains(self, counts: Floats) -> Floats:
        """Each term's gain, for `counts.data` or for other counts of texts as long."""
        return gains(counts / row_sums(self.counts)[run_owners(self.counts.indptr)], self.background)


@dataclass(frozen=True, eq=False)
class Background:
    """One kind of background for a collection."""

    kind: str
    counts: Sparse
    """(N, V) the collection."""
    classes: Ints
    """(N,) each record's category, or −1."""
    language: Language | None
    """It is the whole of "english", and steadies the other kinds unless it is None."""

    def of_records(self) -> Callable[[int, int], Texts]:
        """A function from a range of records to their texts."""
        count = int(self.classes.max(initial=-1)) + 1 if self.kind in ("category", "others") else 0
        everywhere = np.ones(self.counts.shape[0]) @ self.counts
        categorised = (self.classes >= 0).astype(float) @ self.counts if count else everywhere
        categories = sum_groups(self.counts, self.classes if count else np.full(len(self.classes), -1), count)
        width, sizes = np.int64(self.counts.shape[1]), row_sums(categories)
        keys = run_owners(categories.indptr) * width + categories.indices

        def texts(first: int, last: int) -> Texts:
            counts = self.counts[first:last]
            owners = run_owners(counts.indptr)
            lengths = row_sums(counts)[owners]
            seen, totals = everywhere[counts.indices] - counts.data, everywhere.sum() - lengths
            classes = self.classes[first:last][owners]
            if count and len(known := np.flatnonzero(classes >= 0)):
                terms = counts.indices[known]
                inside = categories.data[np.searchsorted(keys, classes[known] * width + terms)]
                size = sizes[classes[known]]
                if self.kind == "category":
                    seen[known], totals[known] = inside - counts.data[known], size - lengths[known]
                else:
                    seen[known], totals[known] = categorised[terms] - inside, categorised.sum() - size
            return self._texts(counts, seen, totals)

        return texts

    def of_group(self, rows: Ints) -> Texts:
        """The records added up to one text. Its category is the commonest among them."""
        labels = np.full(len(self.classes), -1)
        labels[rows] = 0
        compared = labels < 0
        known = self.classes[rows][self.classes[rows] >= 0]
        if len(known) and self.kind in ("category", "others"):
            same = self.classes == np.bincount(known).argmax()
            compared &= same if self.kind == "category" else ~same & (self.classes >= 0)
        counts, rest = sum_groups(self.counts, labels, 1), compared.astype(float) @ self.counts
        return self._texts(counts, rest[counts.indices], rest.sum())

    def _texts(self, counts: Sparse, seen: Floats, totals: Floats | float) -> Texts:
        if self.language and self.kind == "english":
            seen, totals = self.language.counts[counts.indices], self.language.total
        elif self.language:
            seen = seen + self.language.counts[counts.indices] * (_LANGUAGE_TOKENS / self.language.total)
            totals = totals + _LANGUAGE_TOKENS
        return Texts(counts, smoothed(seen, totals, counts.shape[1]))
