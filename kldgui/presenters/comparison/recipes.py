"""Pinto's experiment as a table and as curves."""

import numpy as np

from kldgui.engine.clusters.hierarchy import LINKAGES
from kldgui.engine.measures.divergence import SYMMETRIC_MEASURES
from kldgui.engine.numeric.arrays import Ints
from kldgui.engine.vocabulary.selection import SCORES
from kldgui.pipeline.recipes import FIRST_PAPER, GRID, ONE_CLUSTER, RECIPES, RECOMMENDED, Experiment
from kldgui.presenters.tables import Column, Listing
from kldgui.project.settings import OPTIONS


def recipe_listing(found: Experiment) -> Listing:
    """Rows stay in their places until all are there. Then the paper's best come first."""
    order = found.ranked if found.finished else GRID.ravel()
    shares = np.array([float(recipe.terms[:-1] or "nan") / 100 for recipe in RECIPES])
    tones = np.array([SCORES.index(recipe.term_score) if recipe.measure else -1 for recipe in RECIPES])

    def first_words(item: int) -> str:
        return RECIPES[item].words("term_score" if item >= FIRST_PAPER else "preset")

    columns = [
        Column(OPTIONS["term_score"].label, first_words, width=0, colours=tones),
        Column("Kept", shares, ".0%", 5, help="The share of the terms that is kept."),
        Column(OPTIONS["measure"].label, lambda item: RECIPES[item].words("measure"), width=0),
        Column(OPTIONS["linkage"].label, lambda item: RECIPES[item].words("linkage"), width=0),
        Column("NMI", found.values[:, 0], ".3f", 6, help="Normalised mutual information, from 0 to 1."),
        Column("F-measure", found.values[:, 1], ".3f", 6, help="It should beat that of one cluster."),
    ]
    return Listing(columns, np.concatenate([[RECOMMENDED, ONE_CLUSTER], order]))


def curve_items(measure: str, linkage: str) -> Ints:
    """(term scores, shares) the items of one measure and link."""
    return GRID[:, :, SYMMETRIC_MEASURES.index(measure), LINKAGES.index(linkage)]
