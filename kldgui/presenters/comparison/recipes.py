"""Pinto's experiment as a table and as curves."""

import numpy as np

from kldgui.engine.clusters.hierarchy import LINKAGES
from kldgui.engine.measures.divergence import SYMMETRIC_MEASURES
from kldgui.engine.numeric.arrays import Ints
from kldgui.engine.vocabulary.selection import SCORES
from kldgui.figures.plot import Axis, Series
from kldgui.pipeline.recipes import FIRST_PAPER, GRID, ONE_CLUSTER, RECIPES, RECOMMENDED, SHARES, Experiment
from kldgui.presenters.tables import Column, Listing
from kldgui.project.settings import OPTIONS
from kldgui.wording import written

CHOICES = {"term_score": SCORES, "measure": SYMMETRIC_MEASURES, "linkage": LINKAGES}
"""What the recipes differ in, beside the share of terms."""
SCORE_NAMES = ("NMI", "F-measure")
_ENDS = np.array([0.17, 0.93])
SHARE = Axis("Terms kept", format=".0%", least=_ENDS[0], most=_ENDS[1])


def recipe_listing(found: Experiment, by: str = "term_score") -> Listing:
    """Rows stay in their places until all are there. Then the paper's best come first.

    Their dots have the colours of the curves, of which there is one for each choice of `by`.
    """
    order = found.ranked if found.finished else GRID.ravel()
    shares = np.array([float(recipe.terms[:-1] or "nan") / 100 for recipe in RECIPES])
    tones = np.array([CHOICES[by].index(getattr(recipe, by)) if recipe.measure else -1 for recipe in RECIPES])
    dots = {by: tones}

    def first_words(item: int) -> str:
        return RECIPES[item].words("term_score" if item >= FIRST_PAPER else "preset")

    columns = [
        Column(OPTIONS["term_score"].label, first_words, width=0, colours=dots.get("term_score")),
        Column("Kept", shares, ".0%", 5, help="The share of the terms that is kept."),
        Column(
            OPTIONS["measure"].label,
            lambda item: RECIPES[item].words("measure"),
            width=0,
            colours=dots.get("measure"),
        ),
        Column(
            OPTIONS["linkage"].label,
            lambda item: RECIPES[item].words("linkage"),
            width=0,
            colours=dots.get("linkage"),
        ),
        Column("NMI", found.values[:, 0], ".3f", 6, help="Normalised mutual information, from 0 to 1."),
        Column("F-measure", found.values[:, 1], ".3f", 6, help="It should beat that of one cluster."),
    ]
    return Listing(columns, np.concatenate([[RECOMMENDED, ONE_CLUSTER], order]))


def curve_items(**fixed: str) -> Ints:
    """(curves, shares) the items in which two of `CHOICES` are fixed. The third has a curve a value."""
    score, measure, linkage = (
        keys.index(fixed[name]) if name in fixed else slice(None) for name, keys in CHOICES.items()
    )
    return np.asarray(np.moveaxis(GRID, 1, -1)[score, measure, linkage])


def recipe_plot(found: Experiment, by: str, items: Ints, side: int) -> tuple[list[Series], tuple[Axis, Axis]]:
    """A curve for each row of `items`, then the two yardsticks. `side` is a place in `SCORE_NAMES`.

    The axis fits the curves. A yardstick that would flatten them is given in the legend alone.
    """
    curves, shares = found.values[items, side], np.array(SHARES) / 100
    series = [
        Series(shares, curves[tone], OPTIONS[by].choices[key], tone, points=True)
        for tone, key in enumerate(CHOICES[by])
    ]
    marks = found.values[[RECOMMENDED, ONE_CLUSTER], side]
    shown = curves[np.isfinite(curves)] if np.isfinite(curves).any() else marks[np.isfinite(marks)]
    near = np.abs(marks - marks.clip(shown.min(), shown.max())) <= np.ptp(shown) / 2
    for item, tone, mark, drawn in zip(
        (RECOMMENDED, ONE_CLUSTER), ("text", "faint"), marks, near, strict=True
    ):
        if np.isfinite(mark):
            where = "" if drawn else " (above)" if mark > shown.max() else " (below)"
            line = np.full(2, mark if drawn else np.nan)
            series.append(
                Series(_ENDS, line, f"{RECIPES[item]} {written(mark, '.3f')}{where}", tone, dashed=True)
            )
    shown = np.append(shown, marks[near])
    margin = max(float(np.ptp(shown)) * 0.06, 0.002)
    least, most = max(float(shown.min()) - margin, 0), float(shown.max()) + margin
    return series, (SHARE, Axis(SCORE_NAMES[side], format=".3f", least=least, most=most))
