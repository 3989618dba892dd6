"""The same records in any order give exactly the same results."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kldgui.engine.clusters.hierarchy import LINKAGES
from kldgui.engine.vocabulary.selection import SCORES
from kldgui.errors import KldError
from kldgui.formats.record import Record
from kldgui.pipeline.analysis import Analysis
from kldgui.pipeline.collection import collection
from kldgui.pipeline.topics.clusters import cluster_names, clusters
from kldgui.pipeline.topics.ordering import fixed_order, wordings
from kldgui.project.file.opening import open_in_memory
from kldgui.project.settings import with_implied
from kldgui.project.state import State
from kldgui.resources import resource

WORDS = [
    "star",
    "Stars",
    "galaxy",
    "dust",
    "cell",
    "cells",
    "gene",
    "protein",
    "market",
    "price",
    "the",
    "of",
]
TEXTS = st.lists(st.sampled_from(WORDS), max_size=5).map(" ".join)
RECIPES = st.fixed_dictionaries(
    {
        "preset": st.sampled_from(["recommended", "paper"]),
        "method": st.sampled_from(["tree", "kmeans"]),
        "kmeans_start": st.sampled_from(["profiles", "random"]),
        "linkage": st.sampled_from(LINKAGES),
        "term_score": st.sampled_from(SCORES),
        "terms": st.sampled_from(["all", "60%"]),
    }
)
EXAMPLE = open_in_memory([resource("example.csv")], {}).state.records


def outcome(records, **options):
    """The clusters, their names and the tree as it is drawn, with each row given by its copies' ids."""
    analysis = Analysis(State(records=tuple(records), options=with_implied(options)))
    rows = collection(analysis)
    works = [frozenset(records[copy].id for copy in rows.copies([row])) for row in range(len(rows))]
    try:
        found = clusters(analysis)
    except KldError as error:
        return str(error)
    if tree := found.tree:
        assert (np.diff(tree.rows) > 0).all()
        shape = [
            [works[row] for row in tree.order],
            tree.heights.tolist(),
            tree.first[tree.leaves :].tolist(),
        ]
    else:
        shape = found.totals.tolist()
    return dict(zip(works, found.labels.tolist(), strict=True)), cluster_names(analysis).shown, shape


@given(st.lists(TEXTS, min_size=2, max_size=30), RECIPES, st.randoms(use_true_random=False))
def test_order_breaks_no_tie(texts, recipe, random):
    records = [Record(id=str(number), abstract=text) for number, text in enumerate(texts)]
    assert outcome(random.sample(records, len(records)), **recipe) == outcome(records, **recipe)


@settings(max_examples=10)
@given(RECIPES, st.randoms(use_true_random=True))
def test_real_records_with_unlike_duplicates_come_out_the_same(recipe, random):
    longer = [one._replace(id=f"{one.id}b", abstract=f"{one.abstract} Bees dance.") for one in EXAMPLE[:20]]
    records = [*EXAMPLE, *longer]
    assert outcome(random.sample(records, len(records)), **recipe) == outcome(records, **recipe)


@pytest.mark.parametrize("preset", ["recommended", "paper"])
def test_the_seed_moves_kmeans_and_not_the_tree(preset):
    def runs(**options):
        return [outcome(EXAMPLE, preset=preset, seed=seed, **options) for seed in (0, 1)]

    trees, starts = runs(), runs(method="kmeans", kmeans_start="random")
    assert trees[0] == trees[1]
    assert starts[0] != starts[1]


@pytest.mark.parametrize(("said", "analysed"), [({}, 1), ({"preferred": {0: True}}, 0)])
def test_the_fullest_copy_is_analysed_unless_a_person_chose_one(said, analysed):
    records = (EXAMPLE[0], EXAMPLE[0]._replace(id="again", abstract=f"{EXAMPLE[0].abstract} More."))
    assert wordings(Analysis(State(records=records, **said))) == [records[analysed]]


def test_records_keep_their_order_when_others_leave():
    def ordered(records):
        return [records[row] for row in fixed_order(Analysis(State(records=records))).rows]

    assert ordered(EXAMPLE[5:]) == [one for one in ordered(EXAMPLE) if one not in EXAMPLE[:5]]
