import numpy as np
import pytest
from scipy import sparse

from kldgui.engine.classify.calibration import (
    hold_out,
    leads,
    suggest_categories,
    suggest_verdicts,
    try_categories,
)
from kldgui.engine.classify.confidence import WEIGHTS, clumping


def walk_within(groups, rng, stray=0.0):
    """Each row has ten neighbours: of its own group, or with the chance `stray` of any."""
    total = len(groups)
    others = rng.integers(0, total, (total, 10))
    for group in np.unique(groups):
        own = np.flatnonzero(groups == group)
        kept = rng.random((len(own), 10)) >= stray
        others[own] = np.where(kept, rng.choice(own, kept.shape), others[own])
    return sparse.csr_array((np.full(others.size, 0.1), (np.arange(total).repeat(10), others.ravel())))


def suggested(scores, classes, walk, method="recommended"):
    def learn(some, _):
        return np.where(np.isin(np.arange(scores.shape[1]), some), scores, -np.inf)

    return suggest_categories(
        try_categories(learn, scores, classes, np.ones(len(scores)), walk), WEIGHTS[method]
    )


def test_no_row_is_scored_by_a_learner_that_saw_its_label():
    classes = np.array([0, 1, -1] * 9)
    rows, scores = hold_out(lambda some, _: some[:, None].astype(float), classes)
    assert sorted(rows) == np.flatnonzero(classes >= 0).tolist()
    assert (scores == -1).all()


@pytest.mark.parametrize("stray", [0.3, 1])
@pytest.mark.parametrize(("signal", "scale"), [(1, 100), (3, 0.01)])
def test_confidence_comes_true_whatever_the_scale_of_the_scores(signal, scale, stray):
    rng = np.random.default_rng(0)
    truth = rng.integers(0, 4, 6000)
    scores = scale * (rng.normal(size=(6000, 4)) + signal * np.eye(4)[truth])
    classes = np.where(np.arange(6000) < 1000, truth, -1)
    found = suggested(scores, classes, walk_within(truth, rng, stray))
    sure, right = found.confidence[:, 0], found.best[:, 0] == truth
    for part in np.array_split(np.argsort(sure), 4):
        assert sure[part].mean() == pytest.approx(max(right[part].mean(), 1 / 4), abs=0.05)
    wrong, tried = found.errors(0.6)
    assert wrong / tried == pytest.approx(1 - right[sure >= 0.6].mean(), abs=0.05)


@pytest.mark.parametrize("method", WEIGHTS)
@pytest.mark.parametrize("seed", range(12))
def test_sure_suggestions_are_right_however_few_the_examples(method, seed):
    rng = np.random.default_rng(seed)
    count, examples, signal = rng.choice([2, 5, 40]), rng.choice([1, 2, 5]), rng.choice([0, 1, 3])
    truth = np.arange(1200) % count
    scores = rng.standard_t(3, (1200, count)) + signal * np.eye(count)[truth]
    classes = np.where(np.arange(1200) < examples * count, truth, -1)
    found = suggested(scores, classes, walk_within(truth, rng, 0.3), method)
    sure = found.confidence[:, 0] >= 0.9
    assert (found.best[sure, 0] == truth[sure]).sum() >= 0.8 * sure.sum()
    assert (np.diff(found.confidence) <= 0).all()
    assert (found.confidence.sum(axis=1) <= 1 + 1e-6).all()


def test_one_example_a_category_tests_nothing_yet_clear_categories_are_sure():
    rng, truth = np.random.default_rng(0), np.arange(600) % 3
    scores = rng.normal(size=(600, 3)) + 8 * np.eye(3)[truth]
    found = suggested(scores, np.where(np.arange(600) < 3, truth, -1), walk_within(truth, rng))
    assert found.errors(0) == (0, 0)
    assert np.median(found.confidence[:, 0]) > 0.9


def test_examples_from_one_corner_of_a_category_are_clumped():
    rng, corners = np.random.default_rng(0), np.arange(1000) // 25
    truth, walk = corners % 2, walk_within(corners, rng)
    assert clumping(truth, np.where(corners < 2, truth, -1), walk) > 0.9
    assert clumping(truth, np.where(rng.random(1000) < 0.05, truth, -1), walk) < 0.03


@pytest.mark.parametrize("decided", [2, 4, 10, 20])
def test_a_few_verdicts_make_none_99_per_cent_sure(decided):
    rng, truth = np.random.default_rng(0), (np.arange(2000) % 2) * (np.arange(2000) < 100)
    scores = rng.normal(size=2000) + 9 * truth
    found = suggest_verdicts(lambda _: scores, scores, np.where(np.arange(2000) < decided, truth, -1))
    assert found.confidence.max() < 0.99
    assert (np.diff(found.confidence[found.best == 1][np.argsort(scores)]) >= -1e-9).all()


@pytest.mark.parametrize("share", [0.05, 0.5])
def test_the_chance_of_relevance_follows_how_common_it_is(share):
    rng = np.random.default_rng(0)
    truth = (rng.random(5000) < share).astype(int)
    scores = rng.normal(size=5000) + 2 * truth
    found = suggest_verdicts(lambda _: scores, scores, np.where(np.arange(5000) < 1000, truth, -1))
    assert found.confidence[found.best == 1].mean() == pytest.approx(share, rel=0.2)


def test_a_row_without_two_scores_has_no_lead():
    assert leads(np.array([[1, 4, 3], [-np.inf] * 3, [2, -np.inf, -np.inf]])).tolist() == [1, 0, 0]
