import numpy as np
import pytest

from kldgui.engine.clusters.hierarchy import SIZE_POWER
from kldgui.errors import KldError
from kldgui.formats.record import Record
from kldgui.pipeline.analysis import Analysis
from kldgui.pipeline.topics.clusters import clusters
from kldgui.pipeline.topics.reasons import merge_reasons, record_reasons
from kldgui.presenters.distances import nearness
from kldgui.presenters.scopes import Scope
from kldgui.presenters.topics.reasons import why_here, why_merged
from kldgui.project.file.opening import open_in_memory
from kldgui.project.state import State
from kldgui.resources import resource

TOPICS = ["ocean whale krill", "ocean coral reef", "engine piston valve", "engine turbine blade"]
FILLERS = ["alpha", "beta", "gamma", "delta", "omega", "sigma", "kappa"]


def planted(**options):
    records = [
        Record(title=f"{TOPICS[n % 4]} {FILLERS[n % 7]} {FILLERS[n // 7]} item{n}", category=f"C{n % 4}")
        for n in range(48)
    ]
    return Analysis(State(tuple(records), options={"clusters": 4, **options}))


@pytest.mark.parametrize("preset", ["recommended", "paper"])
def test_a_merge_names_what_its_branches_share_and_what_each_has_alone(preset):
    joining, *sides = why_merged(planted(preset=preset), np.flatnonzero(np.arange(48) % 4 < 2)).columns
    assert joining.words[0] == "ocean"
    assert sorted(sorted(side.words[:2]) for side in sides) == [["coral", "reef"], ["krill", "whale"]]


@pytest.mark.parametrize("options", [{}, {"preset": "paper"}, {"method": "kmeans"}])
def test_a_record_is_set_against_the_nearest_other_cluster(options):
    analysis = planted(**options)
    found, labels = record_reasons(analysis, 0), clusters(analysis).labels
    assert (found.here, found.there) == (labels[0], labels[1])
    assert found.distances[0] < found.distances[1]
    assert set(why_here(analysis, 0).columns[0].words[:2]) == {"whale", "krill"}


def test_the_papers_parting_words_add_up_to_the_distance():
    found = merge_reasons(planted(preset="paper"), np.arange(48))
    assert np.abs(found.parting).sum() == pytest.approx(found.distance)


def test_what_has_no_reason_says_why():
    with pytest.raises(KldError, match="Select a branch"):
        merge_reasons(planted(), np.array([3]))
    with pytest.raises(KldError, match="only one cluster"):
        record_reasons(planted(clusters=1), 0)


def test_a_record_is_left_out_of_its_own_category():
    records = planted().snapshot.records
    misfiled = Record(title="ocean whale krill song", category="Alone")
    found = nearness(Analysis(State((*records, misfiled))), Scope("record", 48))
    order = found.listing.items
    assert ([found.names[n] for n in order[:2]], len(order), found.left_out) == (["C0", "C1"], 4, 1)
    assert found.leads.sum() == pytest.approx(found.distances[order[1]] - found.distances[order[0]])
    assert {found.labels[term] for term in found.own[:2]} == {"whale", "krill"}


def test_the_distance_shown_for_a_merge_of_groups_is_the_one_that_the_tree_linked():
    analysis = Analysis(open_in_memory([resource("example.csv")], {}).state)
    tree, rises = clusters(analysis).tree, []
    for node in range(len(tree.sizes) - 3, len(tree.sizes)):
        found = merge_reasons(analysis, np.sort(tree.members(node)))
        a, b = len(found.upper), len(found.lower)
        rises.append(found.height - (2 * a * b / (a + b)) ** SIZE_POWER * found.distance)
    assert np.ptp(rises) < 1e-3
