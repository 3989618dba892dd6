"""Where Chinese words begin and end, from the collection's own counts.

The tokens are overlapping pairs of characters, and about half of them straddle two words. Most words are one
pair, so the text is covered with the pairs that hold together best. A character that is left over joins the
neighbour that it is closer to, as in 量子点 and 非线性.
"""

from dataclasses import dataclass
from itertools import compress

import numpy as np

from kldgui.engine.numeric.arrays import Bools, Floats, Ints
from kldgui.engine.numeric.kernels import kernel
from kldgui.engine.text.languages import stop_words
from kldgui.engine.text.terms import Terms
from kldgui.engine.text.tokenizer import OVERLAP, is_unspaced

_COST = 1.3
"""In nats: how much likelier than chance a pair must be to count as a word."""
_UNSEEN = 100
"""Pairs added to the total, since in a line or two none is much likelier than chance."""


@dataclass(frozen=True, eq=False)
class Segmenter:
    """All are (S,), by spelling."""

    is_pair: Bools
    gains: Floats
    """A pair's pointwise mutual information, less the cost; −1 with a particle, and for what is no pair."""
    bonds: Floats
    """The cosine of its characters' occurrences; 0 for a pair that occurs once, and −1 for a stop word."""

    @staticmethod
    def of(terms: Terms) -> "Segmenter":
        tokens = terms.tokens
        is_pair = np.array([len(word) == 2 and is_unspaced(word) for word in tokens.words], bool)
        counts, characters = tokens.frequencies * is_pair, np.zeros((len(is_pair), 2), np.int64)
        joined = "".join(compress(tokens.words, is_pair))
        characters[is_pair] = np.fromiter(map(ord, joined), np.int64).reshape(-1, 2)
        totals = np.bincount(characters.ravel(), np.repeat(counts, 2)) / 2 + 2
        chance = totals[characters].prod(axis=1)
        gains = np.log((counts + 0.1) * (counts.sum() + _UNSEEN) / chance) - _COST
        bonds = np.where(terms.stops, -1, counts / np.sqrt(chance) * (counts > 1))
        particles = terms.stops & ~tokens.are(stop_words(terms.language))
        return Segmenter(is_pair, np.where(is_pair & ~particles, gains, -1), bonds)

    def segment(self, stream: Ints, gaps: Ints) -> tuple[Bools, Bools]:
        """Of whole texts' tokens: those that straddle two words, and those that lengthen the word before."""
        chained, chosen = np.roll(gaps == OVERLAP, -1), np.zeros(len(stream), bool)
        _cover(self.gains[stream], chained, chosen)
        straddles, bonds = self.is_pair[stream] & ~chosen, self.bonds[stream]
        before, after = np.roll(chosen & chained, 1), np.roll(chosen, -1) & chained
        suffix, prefix = straddles & before & ~after, straddles & after & ~before
        # Three characters between two signs are one word, however rare.
        alone = ~chained & np.roll(gaps != OVERLAP, 1)
        suffix &= (alone & (bonds >= 0)) | (bonds > np.roll(bonds * prefix, -1).clip(0) * chained)
        prefix &= ((bonds > 0) | (np.roll(alone, -1) & (bonds >= 0))) & ~np.roll(suffix & chained, 1)
        return straddles & ~suffix & ~prefix, suffix | np.roll(prefix, 1)


@kernel("void(float64[::1], boolean[::1], boolean[::1])")
def _cover(gains: Floats, chained: Bools, chosen: Bools) -> None:
    """Choose the pairs with the greatest total gain. One that is `chained` to the next rules that out."""
    best = np.zeros(len(gains) + 2)
    for at in range(len(gains) - 1, -1, -1):
        taken = gains[at] + best[at + 1 + chained[at]]
        chosen[at] = taken >= best[at + 1]
        best[at] = max(taken, best[at + 1])
    for at in range(len(gains) - 1):
        if chosen[at] and chained[at]:
            chosen[at + 1] = False
