"""Pinto's experiment gives the scores that its recipes give when they are applied."""

import csv
import io
import threading
from dataclasses import replace
from unittest.mock import Mock

import numpy as np
import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from kldgui.cli import commands
from kldgui.engine.clusters.clustering import MAX_MATRIX
from kldgui.errors import Cancelled, KldError
from kldgui.formats.record import Record
from kldgui.pipeline import recipes, stages
from kldgui.pipeline.analysis import Analysis
from kldgui.pipeline.recipes import FIRST_PAPER, ONE_CLUSTER, RECIPES, RECOMMENDED, experiment
from kldgui.pipeline.topics.clusters import scores
from kldgui.pipeline.trials import Bench
from kldgui.presenters.comparison.recipes import recipe_listing
from kldgui.progress import Progress
from kldgui.project import edits
from kldgui.resources import resource
from tests.reviews import labelled, project_of, records


def untidy_project():
    """With a duplicate, a record without terms, unlabelled records and an ignored word."""
    made = labelled(records(45, own=0.25), 39)
    project = project_of([*made, made[0], Record("bare", "Of the", category="bees")], stemmer="none")
    project.apply(edits.ignore_word("hive"))
    return project


@pytest.fixture(scope="module")
def found():
    return experiment(Analysis(untidy_project().state))


@given(st.just(RECOMMENDED) | st.integers(FIRST_PAPER, len(RECIPES) - 1))
def test_an_applied_row_gives_its_own_scores_whatever_was_set_before(found, item):
    project = untidy_project()
    project.apply(edits.set_settings(method="kmeans", min_records=5, clusters=7, categoriser="cosine"))
    project.apply(edits.set_vocabulary(project.state, ["queen", "keel"]))
    before = project.state
    assert found.in_use(before) == -1
    project.apply(found.edit(before, item))
    applied = scores(Analysis(project.state))
    assert [applied.nmi, applied.f_measure] == found.values[item].tolist()
    assert found.values[ONE_CLUSTER].tolist() == [0, applied.one_cluster]
    assert (found.in_use(project.state), project.state.settings.categoriser) == (item, "cosine")
    project.undo()
    assert (project.state.settings, project.state.vocabulary) == (before.settings, before.vocabulary)


def test_the_finished_table_has_the_yardsticks_and_then_the_best_first(found):
    items = recipe_listing(found).items
    assert items[:2].tolist() == [RECOMMENDED, ONE_CLUSTER]
    assert len(set(items)) == 2 + 4 * 8 * 4 * 4
    assert (np.diff(found.values[items[2:], 0]) <= 0).all()
    assert found.method.startswith("Each tree is built on all 46 records")


def test_a_recipe_that_needs_too_large_a_matrix_is_refused(found):
    large, state = replace(found, total=MAX_MATRIX + 1), untidy_project().state
    assert large.edit(state, RECOMMENDED).label == "Use “Recommended”"
    with pytest.raises(KldError, match="limit"):
        large.edit(state, FIRST_PAPER)


def test_rows_stream_in_and_cancelled_work_is_not_done_again(found, monkeypatch):
    parts, stop = [], threading.Event()
    monkeypatch.setattr(stages, "rank_terms", rank := Mock(wraps=stages.rank_terms))
    monkeypatch.setattr(recipes, "paper_distances", measure := Mock(wraps=recipes.paper_distances))

    def publish(part):
        parts.append(part)
        if len(parts) == 4:
            stop.set()

    analysis = Analysis(untidy_project().state)
    with pytest.raises(Cancelled):
        experiment(replace(analysis, progress=Progress(stop=stop), publish=publish))
    assert [np.isfinite(part.values[:, 0]).sum() for part in parts] == [2, 18, 34, 50]
    assert np.array_equal(experiment(analysis).values, found.values)
    assert rank.call_count == 1 + 4
    bench = Bench.of(analysis, recipes.SAMPLE)
    trials = [bench.under(Progress(), **recipe._asdict()) for recipe in RECIPES[FIRST_PAPER::16]]
    vocabularies = {stages.vocabulary(trial).kept.tobytes() for trial in trials}
    assert measure.call_count == 4 * len(vocabularies) < 4 * len(trials)


@pytest.mark.parametrize(("limit", "value"), [("SAMPLE", 20), ("SHARED_TERMS", 1500)])
def test_many_records_or_long_ones_are_sampled_and_it_says_so(monkeypatch, limit, value):
    monkeypatch.setattr(recipes, limit, value)
    sampled = experiment(Analysis(project_of(labelled(records(60), 30)).state))
    assert 10 < sampled.records <= 30
    assert f"a random sample of {sampled.records} of the 60 records" in sampled.method
    assert sampled.values[RECOMMENDED, 0] > 0.8


@pytest.mark.parametrize("text", ["of the and", "hive queen"])
def test_records_that_make_no_tree_leave_the_rows_blank(text):
    made = [Record(str(n), f"{n}", text, category="ab"[n % 2]) for n in range(4)]
    project = project_of(made)
    project.apply(edits.separate(range(4)))
    values = experiment(Analysis(project.state)).values
    assert np.isnan(np.delete(values, ONE_CLUSTER, axis=0)).all()


@pytest.mark.parametrize("count", [0, 1])
def test_it_needs_two_categories(count):
    with pytest.raises(KldError, match="at least two"):
        experiment(Analysis(project_of(labelled(records(9), count)).state))


def test_the_command_writes_every_row_and_notes_a_sample(monkeypatch):
    monkeypatch.setattr(recipes, "SAMPLE", 40)
    result = CliRunner().invoke(commands, ["compare", str(resource("example.csv"))], catch_exceptions=False)
    rows = list(csv.DictReader(io.StringIO(result.stdout)))
    assert "sample of 40" in result.stderr
    assert [row["preset"] for row in rows] == ["recommended", "one-cluster", *["paper"] * 512]
    assert list(rows[2].values())[:5] == ["paper", "frequency", "20%", "jeffreys", "single"]
    assert all(0 <= float(row["nmi"]) <= 1 and row["records"] == "40" for row in rows)
