import numpy as np
import pytest

from kldgui.pipeline.recipes import RECIPES, Experiment
from kldgui.presenters.comparison.recipes import CHOICES, curve_items, recipe_plot


def found_with(recommended):
    values = np.random.default_rng(0).uniform(0.05, 0.1, (len(RECIPES), 2))
    values[:2] = [[recommended] * 2, [0, 0.07]]
    return Experiment(values, len(RECIPES), 10, 10, 2, 2)


@pytest.mark.parametrize("by", CHOICES)
def test_curves_differ_in_one_thing_and_run_over_the_shares(by):
    fixed = {name: keys[1] for name, keys in CHOICES.items() if name != by}
    for key, items in zip(CHOICES[by], curve_items(**fixed), strict=True):
        assert [RECIPES[item].terms for item in items] == [f"{share}%" for share in range(20, 100, 10)]
        assert all({**fixed, by: key}.items() <= RECIPES[item]._asdict().items() for item in items)


@pytest.mark.parametrize(("score", "name"), [(0.6, "Recommended 0.600 (above)"), (0.11, "Recommended 0.110")])
def test_the_axis_fits_the_curves_and_a_far_yardstick_is_only_named(score, name):
    items = curve_items(term_score="kl", measure="cosine")
    series, (_, up) = recipe_plot(found_with(score), "linkage", items, 0)
    assert 0.04 < up.least < up.most < 0.12
    assert (series[4].name, np.isfinite(series[4].y).all()) == (name, score < up.most)
