"""The cached stages, and what they make of a project."""

import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kldgui.formats.reading import Imported
from kldgui.formats.record import Record
from kldgui.pipeline.analysis import Analysis, Cache, stage
from kldgui.pipeline.collection import categories, collection, record_ids
from kldgui.pipeline.stages import neighbours, terms, tokens
from kldgui.pipeline.topics.clusters import clusters
from kldgui.pipeline.topics.grouping import tree
from kldgui.presenters.tables import Column, Listing
from kldgui.progress import Progress
from kldgui.project import duplicates, edits
from kldgui.project.deciding import decide
from kldgui.project.file.opening import open_in_memory
from kldgui.project.state import State
from kldgui.resources import resource
from tests.reviews import analysis_of, project_of


@pytest.fixture
def project():
    project = open_in_memory([resource("example.csv")], {})
    project.apply(edits.set_settings(clusters=6))
    return project


@pytest.mark.parametrize(
    ("edit", "recomputed"),
    [
        (edits.set_settings(clusters=3), {clusters}),
        (edits.set_settings(linkage="average"), {tree, clusters}),
        (edits.set_settings(terms="50%"), {neighbours, tree, clusters}),
        (edits.ignore_word("mites"), {terms, neighbours, tree, clusters}),
        (edits.set_settings(threshold=0.3), set()),
        (decide(State(), [4], verdict="include", category="New"), set()),
    ],
)
def test_an_edit_recomputes_only_what_depends_on_it(project, edit, recomputed):
    stages, cache = [collection, tokens, terms, neighbours, tree, clusters], Cache()
    before = [stage(Analysis(project.state, cache)) for stage in stages]
    project.apply(edit)
    after = [stage(Analysis(project.state, cache)) for stage in stages]
    assert {
        stage for stage, old, new in zip(stages, before, after, strict=True) if old is not new
    } == recomputed
    assert np.array_equal(after[-1].labels, clusters(Analysis(project.state)).labels)


@pytest.mark.parametrize(("wanted", "starts"), [(1, [1]), (2, [1, 2])])
def test_a_cancelled_stage_goes_on_only_for_one_who_waits_for_the_same(wanted, starts):
    started, stop, cache = [], threading.Event(), Cache()

    @stage()
    def slow(analysis):
        started.append(analysis.settings.seed)
        stop.wait()
        analysis.progress.check()
        return started[-1]

    with ThreadPoolExecutor(2) as pool:
        pool.submit(slow, Analysis(State(options={"seed": 1}), cache, Progress(stop=stop)))
        while not started:
            time.sleep(0.001)
        second = pool.submit(slow, Analysis(State(options={"seed": wanted}), cache))
        while not cache[slow.__wrapped__].waiting:
            time.sleep(0.001)
        stop.set()
        assert (second.result(), started) == (wanted, starts)


IDS = st.lists(st.sampled_from(["", "1", "2", "a", "a-2", "1-2"]), min_size=1, max_size=8)


@given(IDS, IDS)
def test_ids_are_distinct_and_the_files_own_and_stay_when_records_are_added(first, later):
    project = project_of([Record(id=name) for name in first])
    ids = record_ids(Analysis(project.state))
    assert all(ids[first.index(name)] == name for name in first if name)
    project.apply(project.prepare([Imported("later.csv", "csv", [Record(id=name) for name in later], ())]))
    more = record_ids(Analysis(project.state))
    assert len(set(more)) == len(first + later)
    assert more[: len(first)] == ids


def test_a_category_is_one_in_any_letter_case_and_as_any_whole_number():
    given = ["1.0", "1", "Bees", "bees", "1.1", "1.10", "10", ""]
    found = categories(analysis_of([Record(category=name) for name in given]))
    assert found.names == ("1.0", "1.1", "1.10", "10", "Bees")
    assert found.classes.tolist() == [0, 0, 4, 4, 1, 2, 3, -1]


def test_categories_ignore_letter_case():
    records = tuple(
        Record(title=f"Title {n}", category=name) for n, name in enumerate(["Bees", "ants", "BEES", ""])
    )
    known = categories(Analysis(State(records=records)))
    assert (known.names, known.classes.tolist()) == (("ants", "Bees"), [1, 0, 1, -1])


@given(st.lists(st.sampled_from(["", "a", "B", "b", "é"]), max_size=12), st.booleans())
def test_sorting_ignores_case_keeps_ties_and_puts_blanks_last(texts, descending):
    found = Listing([Column("Text", texts)], np.arange(len(texts))).sorted(0, descending).items.tolist()
    filled = sorted(
        (n for n, text in enumerate(texts) if text), key=lambda n: texts[n].casefold(), reverse=descending
    )
    assert found == filled + [n for n, text in enumerate(texts) if not text]


def test_the_command_line_loads_neither_qt_nor_a_heavy_library_before_it_needs_it():
    code = "import sys, kldgui.cli; print(*sorted({'PySide6', 'nltk', 'numba', 'pymarc'} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""


def test_a_ruling_that_changes_no_row_recomputes_nothing_that_rests_on_the_rows(project):
    cache = Cache()

    def after(*changes):
        for edit in changes:
            project.apply(edit)
        analysis = Analysis(project.state, cache)
        return clusters(analysis), analysis.reads

    first, _ = after()
    for pair in (1, 0), (3, 2):
        found, reads = after(duplicates.tell_apart(project.state, [pair]))
        assert found is first and reads.hold_for(project.state)
    assert (
        len(after(duplicates.tell_apart(project.state, [(5, 4)]), edits.set_settings(clusters=3))[0].sizes)
        == 3
    )
    assert len(after(duplicates.join(project.state, [(7, 6)]))[0].labels) == len(first.labels) - 1
    assert not reads.hold_for(project.state)


def test_a_ruling_that_parts_a_work_reaches_what_rests_on_the_rows(project):
    cache, record = Cache(), project.state.records[0]
    state = replace(project.state, records=(*project.state.records, record))
    before = tokens(Analysis(state, cache))
    assert tokens(Analysis(replace(state, distinct={5: [4]}), cache)) is before
    parted = Analysis(replace(state, distinct={120: [0]}), cache)
    assert tokens(parted) is not before and len(collection(parted)) == 121
