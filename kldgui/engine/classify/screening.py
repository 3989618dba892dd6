"""The ranker for screening: the relevant records are rare, and none may be missed."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from kldgui.engine.classify.linear_svm import Evidence, Scorer, fit_scorer
from kldgui.engine.numeric.arrays import Bools, Floats, Ints

COST = 0.7
RELEVANT_WEIGHT = 5.0
"""How much more the relevant rows weigh together than the irrelevant ones."""
FAVOUR = 0.7
"""The inverse penalty that a feature gains for each nat by which the relevant rows favour it."""
BORROWED = 0.125
AGAINST = 0.7
"""The share of its weight that a word against keeps: what the irrelevant say does not rule a row out."""
QUERY_WEIGHT = 1.5
"""The length of the weights that the query's terms get, on top of what is learnt."""
STAND_INS = 100
"""The number of unread rows that stand for the irrelevant until one is known."""
BATCHES = 200


def training_size(relevant: Bools) -> int:
    """How many of the decisions, in the order made, are learnt from.

    All of them up to 400. Later, exclusions are taken in batches of half a per cent, since one more moves
    next to nothing. An inclusion is always learnt at once.
    """
    count = len(relevant)
    batch = 1 << max(0, (count // BATCHES).bit_length() - 1)
    start = count - count % batch
    return start + int(np.flatnonzero(relevant[start:]).max(initial=-1)) + 1


def fit_screener(evidence: Evidence, rows: Ints, relevant: Bools) -> Scorer:
    """Learn from the decided rows, if there are any, and add the query's terms by their rarity."""
    total, df = evidence.walk.shape[0], evidence.features.df
    if len(rows):
        scorer = _fit(evidence, rows, relevant)
    else:
        nothing = np.zeros(len(df), np.float32), np.zeros(evidence.neighbourhoods.shape[1], np.float32)
        scorer = Scorer(evidence, *nothing, 0, np.full(total, BORROWED, np.float32))
    rarity = np.log((1 + total) / df[evidence.query])
    scorer.word_weights[evidence.query] += QUERY_WEIGHT * rarity / np.linalg.norm(rarity)
    return scorer


def _fit(evidence: Evidence, rows: Ints, relevant: Bools) -> Scorer:
    """A feature that the relevant rows favour is freer to weigh much."""
    features = evidence.features
    total = features.words.shape[0]
    if relevant.all():
        unread = np.setdiff1d(np.arange(total), rows)
        stand_ins = unread[:: max(1, len(unread) // STAND_INS)]
        rows, relevant = np.append(rows, stand_ins), np.append(relevant, np.zeros(len(stand_ins), bool))
    found = int(relevant.sum())
    costs = np.where(relevant, RELEVANT_WEIGHT / max(found, 1), 1 / max(len(rows) - found, 1))
    held = np.bincount(features.words[rows[relevant]].indices, minlength=len(features.df))
    seen = np.flatnonzero(held > 0)
    df = features.df[seen]
    extra = FAVOUR * np.maximum(0, np.log((held[seen] + 1) / (df * (found / total) + 1)))
    usual = 1 / (1 + (extra * df).sum() / max(features.words.nnz, 1))
    inverse_penalty = np.full(len(held), usual, np.float32)
    inverse_penalty[seen] = usual * (1 + extra)
    scorer = fit_scorer(
        evidence,
        rows,
        relevant,
        COST * costs / costs.mean(),
        borrowed=BORROWED,
        inverse_penalty=inverse_penalty,
    )
    weights = scorer.word_weights
    return replace(scorer, word_weights=np.maximum(weights, AGAINST * weights))


def best_first(scores: Floats, rows: Ints) -> Ints:
    """The rows from the highest score down. Equals keep their order."""
    return rows[np.argsort(-scores[rows], kind="stable")]


def replay(evidence: Evidence, start: Sequence[int], is_relevant: Callable[[int], bool]) -> Iterator[int]:
    """Every row in the order shown, from `start` on. `is_relevant` is asked about a row once it was shown."""
    total = evidence.walk.shape[0]
    shown, relevant, unread = np.empty(total, np.int64), np.empty(total, bool), np.ones(total, bool)
    learnt, scores = 0, np.zeros(total, np.float32)
    for turn in range(total):
        if turn < len(start):
            row = start[turn]
        else:
            if (length := training_size(relevant[:turn])) != learnt:
                learnt, scores = length, fit_screener(evidence, shown[:length], relevant[:length]).scores()
            row = int(np.where(unread, scores, -np.inf).argmax())
        yield row
        shown[turn], relevant[turn], unread[row] = row, is_relevant(row), False
