import csv
import random
from dataclasses import replace

import numpy as np
import pytest

import kldgui
from kldgui.engine.clusters.tree import Tree
from kldgui.errors import KldError
from kldgui.formats.record import Record
from kldgui.pipeline.analysis import Analysis, Cache
from kldgui.pipeline.collection import categories, collection
from kldgui.pipeline.topics import shaping
from kldgui.pipeline.topics.clusters import cluster_names, clusters, unfitting
from kldgui.pipeline.topics.describing import by_year, tree_values
from kldgui.pipeline.topics.names import bearer
from kldgui.pipeline.topics.outline import subtopics
from kldgui.presenters.branches import cluster_marks
from kldgui.project import edits
from kldgui.project.file.opening import open_in_memory
from kldgui.resources import resource
from tests.reviews import project_of, records
from tests.stored_edits import name_cluster


class Shaper:
    def __init__(self, project):
        self.project, self.cache = project, Cache()
        project.apply(edits.set_settings(clusters=6))

    def now(self, **options):
        state = self.project.state
        return Analysis(replace(state, options={**state.options, **options}), self.cache)

    def do(self, make, *arguments):
        self.project.apply(make(self.now(), *arguments))

    def topics(self, **options):
        found = clusters(self.now(**options))
        return [found.members(n) for n in range(len(found.sizes))]

    def sets(self, **options):
        return as_sets(self.topics(**options))

    def named(self, start, **options):
        pairs = zip(cluster_names(self.now(**options)).shown, self.topics(**options), strict=True)
        return sorted(row for name, rows in pairs if name.startswith(start) for row in rows)


def as_sets(topics):
    return {frozenset(map(int, rows)) for rows in topics if len(rows)}


@pytest.fixture
def user():
    return Shaper(open_in_memory([resource("example.csv")], {}))


@pytest.mark.parametrize("method", ["tree", "kmeans"])
@pytest.mark.parametrize("seed", range(3))
def test_each_edit_changes_only_what_it_says_and_is_undone(user, method, seed):
    chance = random.Random(seed)
    user.project.apply(edits.set_settings(method=method))
    for _ in range(14):
        if chance.random() < 0.3:
            user.project.apply(edits.set_settings(clusters=chance.randint(3, 12)))
        before = user.topics()
        one, other = chance.choice(before), chance.choice(before)
        some = np.array(chance.sample(range(120), 5))
        act = chance.choice(["split", "merge", "move", "part", "name"])
        if act == "split" and len(one) > 1:
            user.do(shaping.splitting, one)
            new = user.sets() - as_sets(before)
            assert (len(new), frozenset().union(*new)) == (2, frozenset(one))
            expected = [*new, *(np.setdiff1d(rows, one) for rows in before)]
        elif act in ("merge", "move") and one is not other:
            moved = one if act == "merge" else np.setdiff1d(some, other)
            if not len(moved):
                continue
            user.do(shaping.moving, moved, other)
            expected = [
                np.union1d(rows, moved) if rows is other else np.setdiff1d(rows, moved) for rows in before
            ]
        elif act == "part":
            user.do(shaping.parting, some)
            expected = [some, *(np.setdiff1d(rows, some) for rows in before)]
        else:
            user.do(shaping.renaming, one, name := f"Name {chance.random()}")
            assert user.named(name) == one.tolist()
            expected = before
        assert user.sets() == as_sets(expected)
        user.project.undo()
        assert user.sets() == as_sets(before)
        user.project.redo()


def test_a_name_stays_on_its_branch_at_any_cut_and_under_any_recipe(user):
    mine = user.topics()[2]
    user.do(shaping.renaming, mine, "Mine")
    for options in [{"clusters": 40}, {"linkage": "complete"}, {"preset": "paper"}, {"method": "kmeans"}]:
        assert user.named("Mine", **options) == mine.tolist()
    assert "Mine" not in cluster_names(user.now(clusters=40)).shown
    assert sum(name.startswith("Mine + ") for name in cluster_names(user.now(clusters=1)).shown) == 1


def test_work_at_one_cut_outlives_work_at_another(user):
    first, second = user.topics()[:2]
    user.do(shaping.moving, first[:3], second)
    user.do(shaping.renaming, np.union1d(first[:3], second), "Narrow")
    user.project.apply(edits.set_settings(clusters=1))
    user.do(shaping.renaming, np.arange(120), "Everything")
    assert cluster_names(user.now()).shown == ["Everything"]
    assert user.named("Narrow", clusters=6) == np.union1d(first[:3], second).tolist()


def test_a_merged_topic_takes_the_one_name_and_splits_as_it_was(user):
    before, (first, *_, last) = user.sets(), user.topics()
    user.do(shaping.renaming, last, "Mine")
    user.do(shaping.moving, first, last)
    assert "Mine" in cluster_names(user.now()).shown
    user.do(shaping.splitting, np.union1d(first, last))
    assert user.sets() == before


def test_a_name_of_format_1_goes_to_its_branch_and_is_kept_from_there(user):
    mine = user.topics()[1]
    user.project.apply(name_cluster(user.project.state, "Old", mine[1:]))
    assert user.named("Old") == mine.tolist()
    assert 0.8 * len(mine) < len(user.named("Old", clusters=40)) <= len(mine)
    user.do(shaping.splitting, user.topics()[0])
    assert user.named("Old") == mine.tolist()


def test_later_records_are_placed_or_fit_none_until_clustering_afresh(user):
    state, before = user.project.state, user.topics()
    user.do(shaping.renaming, before[0], "Mine")
    like = [
        Record(abstract=" ".join(state.records[row].abstract[:150] for row in rows[:6])) for rows in before
    ]
    foreign = [
        Record(title=f"Glazing {word} kilns for porcelain pottery") for word in ("tall", "brick", "ancient")
    ]
    later = replace(user.project.state, records=(*state.records, *like, *foreign))
    found = clusters(Analysis(later))
    assert as_sets(found.members(n) for n in range(6)) == as_sets(
        [*rows, 120 + n] for n, rows in enumerate(before)
    )
    assert unfitting(Analysis(later)).tolist() == [126, 127, 128]
    user.do(shaping.afresh)
    assert not user.project.state.topics
    assert user.named("Mine", clusters=6) == before[0].tolist()


def test_a_loose_name_does_not_spread_over_a_chained_tree(user):
    merges = [(0 if n == 1 else 118 + n, n, n, n + 1) for n in range(1, 120)]
    chain, mine = Tree.of(np.array(merges), np.arange(120)), range(3, 120, 4)
    found = bearer(mine, collection(user.now()), chain.labels(2, 120), chain)
    assert np.isin(found, mine).mean() >= 0.5


def test_the_figures_legend_has_only_the_categories_that_it_shows(user):
    state = user.project.state
    later = replace(state, records=(Record(title="Glazing porcelain", category="Art"), *state.records))
    values, known = tree_values(Analysis(later)), categories(Analysis(later))
    assert list(values["legend"]) == [name for name in known.names if name != "Art"]
    shown = [[*values["legend"], ""][place] for place in values["classes"]]
    assert shown == ["", *(record.category for record in state.records)]


def test_removed_records_and_emptied_topics_leave_the_others_as_they_are(user):
    before = user.topics()
    user.do(shaping.renaming, before[0], "Gone")
    removed = [*before[0].tolist(), int(before[1][0])]
    later = Analysis(replace(user.project.state, removed=dict.fromkeys(removed, True)))
    found, records = clusters(later), collection(later).record_of
    left = as_sets(records[found.members(n)] for n in range(len(found.sizes)))
    assert left == as_sets(np.setdiff1d(rows, removed) for rows in before)
    assert not cluster_names(later).given


def test_years_count_every_dated_record_once_despite_a_mistyped_one(user):
    records = user.project.state.records
    odd = (records[0]._replace(year="9019"), records[1]._replace(year=""), *records[2:])
    found = by_year(Analysis(replace(user.project.state, records=odd)))
    assert (found.counts.sum(), found.years[-1][-1], len(found.years) < 20) == (119, "+", True)
    assert found.note.endswith("Without a year: 1.")


def test_topics_become_categories_in_one_step(user):
    user.project.apply(shaping.categorising(user.now())[0])
    known, names = categories(user.now()), cluster_names(user.now()).shown
    assert [known.names[n] for n in known.classes] == [names[n] for n in clusters(user.now()).labels]


def test_only_a_whole_topic_is_split(user):
    with pytest.raises(KldError, match="whole topic"):
        user.do(shaping.splitting, user.topics()[0][:3])


@pytest.mark.parametrize("method", ["tree", "kmeans"])
def test_a_saved_project_keeps_its_topics_and_exports_both_levels(user, tmp_path, method):
    user.project.apply(edits.set_settings(method=method))
    user.do(shaping.moving, user.topics()[0][:4], user.topics()[3])
    user.do(shaping.renaming, user.topics()[1], "Mine")
    user.project.save_as(tmp_path / "kept.kldgui")
    user.project.close()
    corpus, parts = kldgui.read(tmp_path / "kept.kldgui"), subtopics(user.now())
    assert corpus.clusters().labels.tolist() == clusters(user.now()).labels.tolist()
    assert "Mine" in corpus.clusters().names
    corpus.write(tmp_path / "out.csv", "clusters")
    rows = list(csv.DictReader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines()))
    written = {(row["kld_subtopic"], row["kld_subtopic_name"]) for row in rows if row["kld_subtopic"]}
    assert written == set(zip(parts.numbers, parts.names, strict=True))
    assert len(written) >= 10


def test_a_topic_without_any_term_highlights_nothing():
    shaper = Shaper(project_of([*records(30), Record("x", "Zither"), Record("y", "Quokka")]))
    shaper.do(shaping.parting, np.array([30, 31]))
    assert clusters(shaper.now()).labels[30] >= 0
    assert cluster_marks(shaper.now(), 30) == []
