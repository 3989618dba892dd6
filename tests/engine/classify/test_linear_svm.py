import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from scipy.optimize import minimize

from kldgui.engine.classify.features import Features
from kldgui.engine.classify.linear_svm import INTERCEPT_SCALING, Evidence, fit_scorer


def random_evidence(seed, rows=30, width=20):
    rng = np.random.default_rng(seed)
    words = rng.random((rows, width)) * (rng.random((rows, width)) < 0.3)
    around, walk = rng.normal(size=(rows, 3)), rng.random((rows, rows)) ** 8 + np.eye(rows)
    around /= np.linalg.norm(around, axis=1, keepdims=True)
    features = Features(
        sparse.csr_array(words.astype("f4")), rng.integers(-1, 6, (width, 2)), (words > 0).sum(axis=0)
    )
    return Evidence(features, around.astype("f4"), sparse.csr_array(walk / walk.sum(axis=1, keepdims=True)))


@given(st.integers(0, 1000), st.floats(0, 1))
def test_the_parts_add_up_to_the_score(seed, borrowed):
    rows = np.arange(12)
    scorer = fit_scorer(random_evidence(seed), rows, rows % 3 == 0, np.ones(12), borrowed=borrowed)
    for row, score in enumerate(scorer.scores()):
        reasons = scorer.explain(row)
        assert reasons.own_words + reasons.neighbours + reasons.intercept == pytest.approx(score, abs=1e-5)
        assert reasons.score == pytest.approx(score, abs=1e-5)
        assert (np.diff(reasons.parts) <= 0).all()


@pytest.mark.parametrize("seed", range(3))
def test_the_weights_reach_the_optimum_of_a_general_solver(seed):
    evidence, rows = random_evidence(seed), np.arange(30)
    signs, costs, inverse_penalty = np.where(rows % 2, 1, -1), np.full(30, 0.4), np.linspace(0.5, 2, 20)
    design = np.column_stack([evidence.features.words.toarray(), evidence.neighbourhoods, np.ones(30)])
    inverse_penalties = np.concatenate([inverse_penalty, [0.3] * 3, [INTERCEPT_SCALING]])

    def loss(weights):
        return (weights**2 / inverse_penalties).sum() / 2 + costs @ np.maximum(
            0, 1 - signs * (design @ weights)
        ) ** 2

    found = fit_scorer(
        evidence,
        rows,
        signs > 0,
        costs,
        borrowed=0,
        inverse_penalty=inverse_penalty,
        neighbourhood_inverse_penalty=0.3,
    )
    ours = loss(np.concatenate([found.word_weights, found.neighbourhood_weights, [found.intercept]]))
    assert ours == pytest.approx(minimize(loss, np.zeros(24)).fun, rel=0.01)


def test_the_order_of_the_labels_does_not_matter():
    evidence, rows = random_evidence(0), np.arange(20)
    one, other = (
        fit_scorer(evidence, some, some < 5, 1.0 + some, borrowed=0.3) for some in (rows, rows[::-1])
    )
    assert np.array_equal(one.scores(), other.scores())
