"""What people entered outlives removing, correcting and renaming."""

from dataclasses import replace

import numpy as np
import pytest

from kldgui.formats.reading import read_file
from kldgui.pipeline import tidying
from kldgui.pipeline.analysis import Analysis, Cache
from kldgui.pipeline.collection import collection, decisions
from kldgui.pipeline.export import decision_columns, export_records
from kldgui.pipeline.indexing.keywords import KEYWORDS
from kldgui.pipeline.indexing.stages import verdicts
from kldgui.pipeline.merging import bring_back, from_earlier
from kldgui.pipeline.topics import shaping
from kldgui.pipeline.topics.clusters import cluster_names, clusters
from kldgui.pipeline.triage.handout import hand_out
from kldgui.pipeline.triage.status import check, draw_sample, tally
from kldgui.presenters.duplicates import APART, COPIES, join_pairs, join_records, review, separate
from kldgui.presenters.exporting import Wanted, export_counts
from kldgui.project import duplicates, edits, indexing
from kldgui.project.deciding import decide
from kldgui.project.file.opening import add_files, open_in_memory
from kldgui.project.project import Project
from tests.pipeline.test_tidying import EXAMPLE, do, part


@pytest.fixture
def project():
    return open_in_memory([EXAMPLE], {})


def replace_file(project, path=EXAMPLE):
    """The search is downloaded again, and the first download removed."""
    add_files(project, [read_file(path)])
    return do(project, tidying.remove_file, 0)


@pytest.mark.parametrize("gone", range(3))
def test_records_joined_by_hand_stay_one_work_without_any_of_them(project, gone):
    project.apply(decide(project.state, [1], verdict="include"))
    do(project, join_records, [0, 1, 2])
    analysis = do(project, tidying.remove, np.array([gone]))
    assert len(collection(analysis)) == 118
    assert decision_columns(analysis)["kld_decision"][:3].count("include") == 2


def test_joins_and_separations_outlive_their_file(tmp_path):
    project = open_in_memory([part(tmp_path / "a.csv", [0, 0, 1, 2, 3])], {})
    project.apply(duplicates.part(project.state, [1]))
    project.apply(duplicates.join(project.state, [(2, 3)]))
    project.apply(decide(project.state, [0], verdict="exclude"))
    add_files(project, [read_file(part(tmp_path / "b.csv", [0, 1, 2]))])
    analysis = do(project, tidying.remove, np.array([0, 2, 3]))
    rows = collection(analysis)
    assert rows.row(6) == rows.row(7)
    assert rows.row(1) != rows.row(5) and list(decisions(analysis)) == [rows.row(5)]
    export_records(analysis, tmp_path / "out.csv", {})
    assert len(collection(Analysis(open_in_memory([tmp_path / "out.csv"], {}).state))) == len(rows)
    rows = collection(do(project, join_pairs, APART, review(analysis)[APART].matches))
    assert rows.row(1) == rows.row(5)


@pytest.mark.parametrize("kept", [120, 121])
def test_separated_records_each_take_the_decision_of_their_own_removed_copy(project, kept):
    project.apply(decide(project.state, [0], verdict="include"))
    project.apply(decide(project.state, [1], verdict="exclude"))
    do(project, join_records, [0, 1])
    replace_file(project)
    project.apply(duplicates.prefer(kept, [120, 121]))
    analysis = do(project, separate, COPIES, review(Analysis(project.state))[COPIES].matches)
    assert decision_columns(analysis)["kld_decision"][120:122] == ["include", "exclude"]
    analysis = do(project, join_records, [120, 121])
    assert decision_columns(analysis)["kld_decision"][120:122] == ["conflict"] * 2


def test_a_pair_found_to_be_two_works_stays_so_among_its_copies(project):
    project.apply(duplicates.tell_apart(project.state, [(1, 0)]))
    assert [set(pair[:2]) for pair in review(replace_file(project))[APART].matches] == [{120, 121}]


def test_a_correction_keeps_the_decision_of_a_removed_copy(project):
    project.apply(decide(project.state, [0], verdict="include", note="Mine"))
    replace_file(project)
    analysis = do(project, tidying.correct, 120, {"title": "Zebras", "abstract": "", "year": "1950"})
    assert decisions(analysis)[collection(analysis).row(120)][:3] == ("include", "", "Mine")


@pytest.mark.parametrize("afresh", [False, True])
def test_topics_and_their_names_outlive_their_file(project, afresh):
    found = clusters(Analysis(project.state))
    project.apply(shaping.moving(Analysis(project.state), found.members(0)[:3], found.members(1)))
    members = clusters(Analysis(project.state)).members(1)
    project.apply(shaping.renaming(Analysis(project.state), members, "Mine"))
    if afresh:
        project.apply(shaping.afresh(Analysis(project.state)))
    before, after = Analysis(project.state), replace_file(project)
    assert clusters(after).labels.tolist() == clusters(before).labels.tolist()
    assert cluster_names(after).shown == cluster_names(before).shown
    assert "Mine" in cluster_names(after).shown


def test_a_restored_record_is_in_the_topic_that_it_was_moved_to(project):
    found = clusters(Analysis(project.state))
    moved, beside = found.members(0)[:3], found.members(1)
    project.apply(shaping.moving(Analysis(project.state), moved, beside))
    project.apply(shaping.renaming(do(project, tidying.remove, moved), found.members(2), "Mine"))
    labels = clusters(do(project, tidying.restore, moved)).labels
    assert len(set(labels[[*moved, *beside]])) == 1


def test_decisions_that_come_for_removed_records_are_counted_apart(project):
    kim = open_in_memory([EXAMPLE], {})
    kim.apply(decide(kim.state, range(5), verdict="exclude"))
    project.apply(decide(project.state, [0], verdict="include"))
    told = bring_back(do(project, tidying.remove, np.array([0, 1])), kim.state, "kim.kldgui", "Kim")[1]
    assert told == (
        "New decisions from kim.kldgui: 3. "
        "Of records that are removed here, which count once they are restored: 2."
    )


def test_a_decision_from_elsewhere_goes_to_the_look_alike_that_is_not_removed(tmp_path):
    project = open_in_memory([part(tmp_path / "a.csv", [0, 0, 1])], {})
    project.apply(duplicates.part(project.state, [1]))
    do(project, tidying.remove, np.array([0]))
    kim = Project()
    kim.state = replace(kim.state, records=(project.state.records[0]._replace(id="theirs"),))
    kim.apply(decide(kim.state, [0], verdict="include"))
    analysis = do(project, bring_back, kim.state, "kim.kldgui", "Kim")
    assert decision_columns(analysis)["kld_decision"] == ["", "include", ""]


def test_a_verdict_that_was_only_copied_is_undecided_in_an_export_as_in_the_report(project):
    project.apply(decide(project.state, [0], "copied", verdict="include"))
    analysis = Analysis(project.state)
    counts = export_counts(analysis, Wanted()).by_decision
    assert (counts["include"], counts["undecided"]) == (0, tally(analysis).undecided)


def test_the_random_sample_outlives_its_file(project):
    do(project, draw_sample, 30)
    project.apply(decide(project.state, project.state.triage["sample"]["drawn"], verdict="exclude"))
    assert check(Analysis(project.state)).summary == check(replace_file(project)).summary


def test_no_keyword_of_joined_records_is_both_accepted_and_rejected(project):
    project.apply(indexing.correct(project.state, "keywords", [0], {"Bees": True}))
    project.apply(indexing.correct(project.state, "keywords", [1], {"bees": False, "hives": True}))
    assert verdicts(do(project, join_records, [0, 1]), KEYWORDS) == {0: {"Bees": True, "hives": True}}


def filed(project):
    return {row: one.category for row, one in decisions(Analysis(project.state)).items() if one.category}


def test_a_copy_that_was_out_comes_back_under_the_categories_new_names(project, tmp_path):
    for record, name in enumerate(["RCT", "Junk"]):
        project.apply(decide(project.state, [record], category=name))
    hand_out(Analysis(project.state), tmp_path / "kim.kldgui", "Kim")
    kim = Project.open(tmp_path / "kim.kldgui", write=False)
    for record, name in enumerate(["RCT", "Junk"], 5):
        kim.apply(decide(kim.state, [record], category=name))
    for names, into in [(["RCT"], "Trial"), (["Trial"], "Trials"), (["Junk"], "")]:
        do(project, tidying.rename_categories, names, into)
    do(project, bring_back, kim.state, "kim.kldgui")
    assert filed(project) == {0: "Trials", 5: "Trials", 6: "Junk"}
    do(project, tidying.rename_categories, ["Junk"], "")
    do(project, bring_back, kim.state, "kim.kldgui")
    assert filed(project) == {0: "Trials", 5: "Trials"} and list(project.state.categories) == ["Trials"]


@pytest.mark.parametrize("added", [False, True])
def test_an_earlier_export_brings_no_old_name_back(project, tmp_path, added):
    project.apply(decide(project.state, [0], category="RCT"))
    export_records(Analysis(project.state), path := tmp_path / "out.csv", {})
    do(project, tidying.rename_categories, ["RCT"], "Trial")
    add_files(project, [read_file(path)]) if added else do(project, from_earlier, path)
    assert filed(project) == {0: "Trial"} and list(project.state.categories) == ["Trial"]


def test_correcting_a_year_clusters_nothing_anew(project):
    cache = Cache()
    first = clusters(Analysis(project.state, cache))
    project.apply(duplicates.tell_apart(project.state, [(1, 0)]))
    assert clusters(Analysis(project.state, cache)) is first
    for year in ("1950", "1951"):
        do(project, tidying.correct, 0, {"year": year})
        assert clusters(analysis := Analysis(project.state, cache)) is first
        assert collection(analysis).record(0).year == year
    do(project, tidying.correct, 0, {"title": "Zebras"})
    assert clusters(Analysis(project.state, cache)) is not first


@pytest.mark.parametrize("seed", range(3))
def test_cached_clusters_are_those_of_a_fresh_start(tmp_path, seed):
    project = open_in_memory([part(tmp_path / "a.csv", [*range(0, 120, 3), 0, 3, 6])], {})
    random, cache = np.random.default_rng(seed), Cache()
    for _ in range(15):
        one, other = random.choice([0, 1, 2, 3, 40, 41, 42], 2, replace=False).tolist()
        now = Analysis(project.state, cache)
        project.apply(
            [
                tidying.correct(now, one, {"year": str(1950 + other)})[0],
                tidying.correct(now, one, {"abstract": project.state.records[other].abstract})[0],
                (tidying.restore if one in project.state.removed else tidying.remove)(now, np.array([one]))[
                    0
                ],
                duplicates.join(project.state, [(one, other)]),
                duplicates.part(project.state, [one]),
                duplicates.tell_apart(project.state, [(one, other)]),
                edits.ignore_word(project.state.records[one].title.split()[0]),
            ][random.integers(7)]
        )
        if random.random() < 0.2:
            project.undo()
        cached, fresh = Analysis(project.state, cache), Analysis(replace(project.state))
        assert clusters(cached).labels.tolist() == clusters(fresh).labels.tolist()
        assert clusters(cached).tree.heights.tolist() == clusters(fresh).tree.heights.tolist()
