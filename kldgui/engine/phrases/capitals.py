"""Which capitals belong to a name, and which only to a title or the start of a sentence."""

from dataclasses import dataclass

import numpy as np

from kldgui.engine.numeric.arrays import Bools, Ints
from kldgui.engine.numeric.kernels import kernel
from kldgui.engine.text.terms import Terms
from kldgui.engine.text.tokenizer import LINE, SENTENCE
from kldgui.progress import Progress


@dataclass(frozen=True, eq=False)
class Capitals:
    """As *running text* has them: what follows the title, without each sentence's first word."""

    terms: Terms
    names: Bools
    """(P,) the phrases whose first and last words mostly have a capital there."""
    lowered: Bools
    """(P,) those whose first word mostly has none, whatever it has in other phrases."""
    seen: Bools
    """(S,) the spellings that occur there."""
    marks_nouns: bool

    @staticmethod
    def of(
        terms: Terms, offsets: Ints, numbers: Ints, starts: Ints, lengths: Ints, progress: Progress
    ) -> "Capitals":
        """From the columns of a `Phrases`."""
        tokens = terms.tokens
        capital = np.fromiter(map(str.istitle, tokens.spellings), np.uint8, len(tokens.spellings))
        votes, seen = np.zeros((len(lengths), 2), np.int32), np.zeros(len(capital), np.uint8)
        columns = tokens.offsets, tokens.stream, tokens.gaps, offsets, numbers, starts, lengths
        for first, last in tokens.batches(progress):
            _vote(first, last, *columns, capital, votes, seen)
        return Capitals(terms, votes[:, 0] > 0, votes[:, 1] < 0, seen > 0, marks_nouns(terms))

    def words(self, phrase: int, spellings: list[int], usual: list[int]) -> list[str]:
        """The words of one occurrence, given its spellings and their usual ones."""
        table = self.terms.tokens.spellings
        words = [table[spelling] for spelling in usual]
        if len(words) > 1 and self.names[phrase]:
            written = [table[spelling] for spelling in spellings]
            if written[0].istitle() and written[-1].istitle():
                return written
            stops = self.terms.stops[usual]
            return [
                w.capitalize() if w.islower() and not stop else w
                for w, stop in zip(words, stops, strict=True)
            ]
        if self.marks_nouns and words[-1].islower():
            return [*words[:-1], words[-1].capitalize()]
        if all(map(str.islower, words)):
            return words
        words = list(map(self._plain, usual))
        if len(words) > 1 and self.lowered[phrase] and words[0].istitle():
            return [words[0].lower(), *words[1:]]
        # The other words of a proper name keep their capitals too: "New York", not "new York".
        written = [table[spelling] for spelling in spellings]
        is_name = len(words) > 1 and any(map(str.istitle, words)) and all(map(str.istitle, written))
        return written if is_name else words

    def _plain(self, spelling: int) -> str:
        """A word that only titles have, as “Masks”, loses its capital if the texts write “mask”."""
        terms = self.terms
        word, term = terms.tokens.spellings[spelling], terms.of_spelling[spelling]
        if term < 0 or terms.language == "german" or not word.partition("'")[0].istitle():
            return word
        return word.lower() if terms.labels[term].islower() and not self.seen[spelling] else word


def marks_nouns(terms: Terms) -> bool:
    """Whether capitals show the nouns: in German, unless it was put into lower case."""
    if terms.language != "german":
        return False
    counts = terms.tokens.frequencies * (terms.of_spelling >= 0)
    lower = np.fromiter(map(str.islower, terms.tokens.spellings), bool, len(counts))
    return bool(counts[lower].sum() < 0.8 * counts.sum())


@kernel(
    "void(int64, int64, int64[::1], int32[::1], uint8[::1], int64[::1], int32[::1], int32[::1], uint8[::1], "
    "uint8[::1], int32[:, ::1], uint8[::1])"
)
def _vote(
    first: int,
    last: int,
    bounds: Ints,
    stream: Ints,
    gaps: Ints,
    offsets: Ints,
    numbers: Ints,
    starts: Ints,
    lengths: Ints,
    capital: Ints,
    votes: Ints,
    seen: Ints,
) -> None:
    for row in range(first, last):
        body = bounds[row] + 1
        while body < bounds[row + 1] and gaps[body] != LINE:
            body += 1
        for place in range(body, bounds[row + 1]):
            if gaps[place] < SENTENCE:
                seen[stream[place]] = 1
        for at in range(offsets[row], offsets[row + 1]):
            start, phrase = starts[at], numbers[at]
            if start >= body and gaps[start] < SENTENCE:
                is_name = capital[stream[start]] and capital[stream[start + lengths[phrase] - 1]]
                votes[phrase, 0] += 1 if is_name else -1
                votes[phrase, 1] += 1 if capital[stream[start]] else -1
