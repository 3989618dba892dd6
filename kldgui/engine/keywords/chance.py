"""The chance that an author lists a phrase, and the phrases that add something to likelier ones."""

from dataclasses import dataclass
from functools import cache
from math import comb

import numpy as np

from kldgui.engine.keywords.evidence import Evidence
from kldgui.engine.keywords.usage import Usage
from kldgui.engine.numeric.arrays import Bools, Floats, Ints
from kldgui.engine.numeric.kernels import kernel
from kldgui.engine.numeric.ragged import argsort_runs, run_offsets, run_places
from kldgui.engine.numeric.weights import fitted

_LISTED = 300
"""Of a text's phrases the better third is considered, but no more than this."""
_LEAST_LISTED = 60


@dataclass(frozen=True, eq=False)
class Model:
    """A network with one layer of H rectifiers scores the candidates, and a logistic curve calibrates it."""

    inner: Floats
    """(H, features) float32."""
    bias: Floats
    outer: Floats
    """(H,)"""
    curve: Floats
    """The weights of the `curve_features`."""

    def scores(self, features: Floats) -> Floats:
        hidden = self.inner @ features
        hidden += self.bias[:, None]
        return np.asarray(self.outer @ np.maximum(hidden, 0, out=hidden), float)

    def log_odds(self, evidence: Evidence) -> Floats:
        return self.curve @ curve_features(self.scores(evidence.features), evidence.found.groups)

    def chances(self, evidence: Evidence) -> Floats:
        return np.asarray(1 / (1 + np.exp(-self.log_odds(evidence))))

    def parts(self, evidence: Evidence, place: int) -> dict[str, float]:
        """What each kind of evidence adds to one candidate's log odds, over the record's mean candidate.

        They are Shapley values, and so add up to the whole difference.
        """
        kinds = list(dict.fromkeys(kind for kind, _ in evidence.names))
        subsets = np.arange(2 ** len(kinds))
        known = subsets >> np.array([kinds.index(kind) for kind, _ in evidence.names])[:, None] & 1
        mixed = np.where(known, evidence.features[:, [place]], evidence.features.mean(1, keepdims=True))
        values, parts = self.scores(mixed) * self.curve[0], {}
        for bit, kind in enumerate(kinds):
            without = subsets[subsets >> bit & 1 == 0]
            orders = [len(kinds) * comb(len(kinds) - 1, subset.bit_count()) for subset in without.tolist()]
            parts[kind] = float(((values[without + (1 << bit)] - values[without]) / orders).sum())
        return parts


@cache
def shipped_model() -> Model:
    *units, curve = (np.array([*column.values()], np.float32) for column in fitted("keyword_chance").values())
    table = np.array(units)
    return Model(np.ascontiguousarray(table[:, :-2]), table[:, -2], table[:, -1], curve[:4].astype(float))


def curve_features(scores: Floats, owners: Ints) -> Floats:
    """(4, C): the score, its record's log-sum-exp of them, the log of the record's candidates, and 1."""
    totals, sizes = np.bincount(owners, np.exp(scores))[owners], np.bincount(owners)[owners]
    return np.array([scores, np.log(totals), np.log(np.minimum(sizes, _LISTED)), np.ones(len(scores))])


def unnested(usage: Usage, owners: Ints, rows: Ints, numbers: Ints, starts: Ints, scores: Floats) -> Ints:
    """By owner and best first, the candidates that neither lie within a better one that stays, nor hold one.

    Words count in any order and form, and an acronym counts as the words that it stands for in its row.
    """
    phrases, terms, count = usage.phrases, usage.phrases.terms, int(owners.max(initial=-1)) + 1
    order = argsort_runs(owners, scores)
    offsets = run_offsets(owners, count)
    order = order[
        np.arange(len(order)) < (offsets[:-1] + (np.diff(offsets) // 3).clip(_LEAST_LISTED, _LISTED))[owners]
    ]
    holders, places = run_places(starts[order], phrases.lengths[numbers[order]])
    spellings = terms.tokens.stream[places]
    words = terms.of_spelling[spellings]
    short = np.flatnonzero(usage.acronyms.is_one[words] & ~usage.acronyms.numbered[words] & (words >= 0))
    expansions = usage.acronyms.expand(rows[order][holders[short]], words[short])
    short, expansions = short[expansions >= 0], expansions[expansions >= 0]
    which, spelt_out = phrases.terms_of(expansions, usage.whole.starts[expansions])
    counted = (words >= 0) | ~terms.stops[spellings] | (phrases.statistics.sizes[spellings] == 1)
    counted[short] = False
    words = np.append(np.where(words >= 0, words, -1 - terms.usual[spellings])[counted], spelt_out)
    holders = np.append(holders[counted], holders[short][which])
    by_holder = np.argsort(holders, kind="stable")
    stays = np.ones(len(order), bool)
    _drop_nested(
        run_offsets(owners[order], count),
        run_offsets(holders[by_holder], len(order)),
        words[by_holder],
        stays,
    )
    return np.asarray(order[stays])


@kernel("void(int64[::1], int64[::1], int32[::1], boolean[::1])")
def _drop_nested(offsets: Ints, bounds: Ints, words: Ints, stays: Bools) -> None:
    masks = np.zeros(len(stays), np.int64)
    for phrase in range(len(stays)):
        for at in range(bounds[phrase], bounds[phrase + 1]):
            masks[phrase] |= 1 << (words[at] & 63)
    for text in range(len(offsets) - 1):
        for later in range(offsets[text], offsets[text + 1]):
            for earlier in range(offsets[text], later):
                shared = masks[earlier] & masks[later]
                if not stays[earlier] or (shared != masks[earlier] and shared != masks[later]):
                    continue
                for inner, outer in ((earlier, later), (later, earlier)):
                    missing = 0
                    for at in range(bounds[inner], bounds[inner + 1]):
                        present = False
                        for other in range(bounds[outer], bounds[outer + 1]):
                            present |= words[other] == words[at]
                        missing += not present
                    stays[later] &= missing > 0
                if not stays[later]:
                    break
