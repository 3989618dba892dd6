"""Stages that build the tree or run k-means. They work in the fixed order, and answer in the rows' own."""

from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

import numpy as np

from kldgui.engine.clusters.clustering import paper_tree, recommended_tree
from kldgui.engine.clusters.cutting import suggest_count
from kldgui.engine.clusters.grouping import Groups, group_records
from kldgui.engine.clusters.kmeans import KMeans, kmeans
from kldgui.engine.clusters.kmeans_start import random_start, starting_labels
from kldgui.engine.clusters.tree import Tree
from kldgui.engine.neighbours.copies import distinct
from kldgui.engine.neighbours.graph import Neighbours
from kldgui.engine.neighbours.profiles import Profiles, find_profiles
from kldgui.engine.numeric.arrays import Ints, Sparse
from kldgui.pipeline.analysis import Analysis, stage
from kldgui.pipeline.stages import neighbours, space, vocabulary
from kldgui.pipeline.topics.ordering import fixed_order

T = TypeVar("T")

SETTLED = 0.002
"""Under the recommended preset, k-means ends once fewer than this share of the records would move."""


def _counts(analysis: Analysis) -> Sparse:
    return vocabulary(analysis).counts[fixed_order(analysis).rows]


def _neighbours(analysis: Analysis) -> Neighbours:
    return neighbours(analysis).reordered(fixed_order(analysis).rows)


@stage("Finding themes")
def _profiles(analysis: Analysis) -> Profiles:
    near = _neighbours(analysis)
    return find_profiles(_counts(analysis), near, analysis.progress)


@stage()
def profiles(analysis: Analysis) -> Profiles:
    """The recommended tree's, under any preset."""
    found = _profiles(analysis)
    return replace(found, directions=found.directions[fixed_order(analysis).places])


@stage("Grouping")
def _groups(analysis: Analysis) -> Groups:
    near, themes = _neighbours(analysis), _profiles(analysis)
    return group_records(_counts(analysis), near, themes, analysis.progress)


def settled(analysis: Analysis) -> tuple[Profiles, Ints]:
    """The profiles by which the recommended tree links its groups, and each row's smallest group or −1."""
    found, places = _groups(analysis), fixed_order(analysis).places
    own = np.searchsorted(distinct(found.originals), found.originals)[places]
    groups = np.where(found.originals[places] >= 0, found.levels[-1][own], -1)
    directions = np.where((groups >= 0)[:, None], found.settled[own], profiles(analysis).directions)
    return replace(found.profiles, directions=directions), groups


@stage("Clustering")
def tree(analysis: Analysis) -> Tree:
    settings, rows = analysis.settings, fixed_order(analysis).rows
    measure, linkage, progress = settings.measure, settings.linkage, analysis.progress

    def restore(grown: Tree) -> Tree:
        return grown.renamed(rows)

    show = _shown(analysis, restore)
    if settings.preset == "paper":
        shared, counts = space(analysis), _counts(analysis)
        return restore(
            paper_tree(shared, counts, measure=measure, linkage=linkage, on_growth=show, progress=progress)
        )
    return restore(
        recommended_tree(
            _groups(analysis), measure=measure, linkage=linkage, on_growth=show, progress=progress
        )
    )


@stage("Suggesting a cut")
def suggested_count(analysis: Analysis) -> int:
    return suggest_count(tree(analysis).renamed(fixed_order(analysis).places), _profiles(analysis))


def run_kmeans(analysis: Analysis, count: int) -> KMeans:
    settings, places = analysis.settings, fixed_order(analysis).places
    shared, counts, progress = space(analysis), _counts(analysis), analysis.progress
    if settings.kmeans_start == "random":
        start = random_start(counts, count, settings.seed)
    else:
        start = starting_labels(counts, _profiles(analysis), count, settings.seed, progress.part(0, 0.2))

    def restore(step: KMeans) -> KMeans:
        # From random records, the centres' first move is a step too.
        totals = np.append([step.before] if step.before > step.totals[0] else [], step.totals)
        return KMeans(step.labels[places], totals)

    settled = 0 if settings.preset == "paper" else SETTLED
    show = _shown(analysis, restore)
    return restore(
        kmeans(
            shared,
            counts,
            start,
            settings.measure,
            settled=settled,
            on_step=show,
            progress=progress.part(0.2, 1),
        )
    )


def _shown(analysis: Analysis, restore: Callable[[T], T]) -> Callable[[T], None] | None:
    publish = analysis.publish
    return publish and (lambda unfinished: publish(restore(unfinished)))
