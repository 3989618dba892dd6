import numpy as np
import pytest

from kldgui.engine.calibration import hold_out, leads, suggest_categories, suggest_verdicts


def test_no_row_is_scored_by_a_learner_that_saw_its_label():
    classes = np.array([0, 1, -1] * 9)
    rows, scores = hold_out(lambda some, _: some[:, None].astype(float), classes)
    assert sorted(rows) == np.flatnonzero(classes >= 0).tolist()
    assert (scores == -1).all()


@pytest.mark.parametrize(("signal", "scale"), [(1, 100), (3, 0.01)])
def test_confidence_comes_true_whatever_the_scale_of_the_scores(signal, scale):
    rng = np.random.default_rng(0)
    truth = rng.integers(0, 4, 6000)
    scores = scale * (rng.normal(size=(6000, 4)) + signal * np.eye(4)[truth])
    classes = np.where(np.arange(6000) < 1000, truth, -1)
    found = suggest_categories(lambda *_: scores, scores, classes, np.ones(6000))
    sure, right = found.confidence[:, 0], found.best[:, 0] == truth
    for part in np.array_split(np.argsort(sure), 4):
        assert sure[part].mean() == pytest.approx(right[part].mean(), abs=0.05)
    wrong, tried = found.errors(0.6)
    assert wrong / tried == pytest.approx(1 - right[sure >= 0.6].mean(), abs=0.05)


@pytest.mark.parametrize("share", [0.05, 0.5])
def test_the_chance_of_relevance_follows_how_common_it_is(share):
    rng = np.random.default_rng(0)
    truth = (rng.random(5000) < share).astype(int)
    scores = rng.normal(size=5000) + 2 * truth
    found = suggest_verdicts(lambda _: scores, scores, np.where(np.arange(5000) < 1000, truth, -1))
    assert found.confidence[found.best == 1].mean() == pytest.approx(share, rel=0.2)


def test_a_row_without_two_scores_has_no_lead():
    assert leads(np.array([[1, 4, 3], [-np.inf] * 3, [2, -np.inf, -np.inf]])).tolist() == [1, 0, 0]
