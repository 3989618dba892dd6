import csv
import random

import numpy as np
import pytest
from click.testing import CliRunner

import kldgui
from kldgui.cli import commands
from kldgui.engine.classify import forecast as engine
from kldgui.errors import KldError
from kldgui.formats.reading import Imported
from kldgui.pipeline.analysis import Analysis, Cache
from kldgui.pipeline.merging import bring_back
from kldgui.pipeline.triage.forecast import estimate_line, forecast, passed_over_line, recall_line, statement
from kldgui.pipeline.triage.simulation import simulate
from kldgui.pipeline.triage.status import check, draw_sample, outlook, set_aside
from kldgui.presenters.report.methods import methods
from kldgui.project.deciding import decide
from kldgui.project.edits import set_settings
from tests.reviews import project_of, records


def made(count=400, every=12, seed=0):
    """Every twelfth record is on bees, and relevant. The rest are on ships and stars."""
    pool = records(3 * count, seed, own=0.5)
    return [
        pool[3 * n + (n % every and 1 + n % 2)]._replace(id=f"r{seed}-{n}", category=str(int(n % every == 0)))
        for n in range(count)
    ]


class Review:
    def __init__(self, *given):
        self.project, self.cache = project_of(made(*given)), Cache()
        self.replay = simulate(self.now, ["r0-0", "r0-1"])

    @property
    def now(self):
        return Analysis(self.project.state, self.cache)

    def read(self, places):
        for place in places:
            relevant = self.project.state.records[place].category == "1"
            self.give([place], "include" if relevant else "exclude")
        return forecast(self.now)

    def give(self, places, verdict, way="person"):
        self.project.apply(decide(self.project.state, places, way, verdict=verdict))
        return forecast(self.now)

    def read_until_advised(self):
        turn = [bool(self.replay.stop[place]) for place in self.replay.order].index(True)
        return self.read(self.replay.order[: turn + 1])


@pytest.fixture
def review():
    return Review()


def test_simulate_gives_the_advice_that_triage_has_after_each_record(review):
    given = ""
    for place in review.replay.order:
        advice = review.read([place]).advice
        given = given if given == "test" else advice or given
        assert review.replay.stop[place] == given
    assert list(dict.fromkeys(review.replay.stop[n] for n in review.replay.order)) == ["", "estimate", "test"]


def test_labels_that_were_not_yet_shown_change_no_advice(review):
    labelled, order = made(), review.replay.order
    for place in order[200:]:
        labelled[place] = labelled[place]._replace(category="1")
    again = simulate(Analysis(project_of(labelled).state), ["r0-0", "r0-1"])
    assert [again.stop[n] for n in order[:200]] == [review.replay.stop[n] for n in order[:200]]


def test_the_advice_lets_the_rest_be_set_aside_and_outlasts_that(review):
    found = review.read_until_advised()
    assert (found.advice, found.found) == ("estimate", 34)
    assert estimate_line(found).startswith("Estimate: ")
    assert recall_line(found).startswith("Test for 95% recall: not met (p = ")
    review.project.apply(set_aside(review.now)[0])
    after = outlook(review.now)
    assert (after.ground, after.undecided, after.unread) == ("estimate", 0, found.unread)
    assert f"among the {found.unread} unread was estimated at" in after.statement
    assert "did not show a recall of at least 95%" in after.statement


def test_a_lower_recall_meets_the_test_sooner(review):
    assert review.read(review.replay.order[:200]).advice == "estimate"
    review.project.apply(set_settings(recall=0.8))
    assert recall_line(forecast(review.now)).startswith("Test for 80% recall: met")


@pytest.mark.parametrize("order", ["file", "random", "finds first"])
def test_no_advice_is_false_in_another_order(review, order):
    places = list(range(400))
    if order == "random":
        random.Random(0).shuffle(places)
    if order == "finds first":
        places.sort(key=lambda n: (n >= 240) if n % 12 == 0 else 0.5)
    for place in places:
        found = review.read([place])
        assert not found.advice or found.found >= 0.95 * 34


def test_exclusions_alone_or_a_few_finds_give_no_estimate(review):
    assert review.read([n for n in range(400) if n % 12]).obstacle == "few"
    with pytest.raises(KldError, match="too early"):
        set_aside(review.now)
    rare = Review(400, 100)
    found = rare.read(rare.replay.order[:300])
    assert (found.found, found.obstacle, found.advice) == (4, "few", "")


@pytest.mark.parametrize("way", ["bulk", "imported"])
def test_relevant_records_that_were_excluded_unread_count_as_remaining(review, way):
    review.give(range(300, 400), "exclude", way)
    found = review.read([n for n in review.replay.order if n < 300])
    assert (found.unread, found.advice) == (100, "")
    assert found.estimate.quantile(0.5) >= 4
    assert "excluded without being read" in passed_over_line(found)


@pytest.mark.parametrize("count", [40, 400])
def test_a_file_added_later_takes_the_advice_back(review, count):
    review.read(review.replay.order[:200])
    review.project.apply(review.project.prepare([Imported("more.csv", "CSV", made(count, 12, 1), ())]))
    assert not outlook(review.now).advised


def test_a_second_look_or_an_empty_sample_leaves_the_advice(review):
    before = review.read(review.replay.order[:200])
    review.give(review.replay.order[2:6], "maybe")
    assert review.read(review.replay.order[2:6]).p_value == before.p_value
    review.project.apply(draw_sample(review.now, 30)[0])
    assert review.read(check(review.now).waiting.tolist()).advice == "estimate"


def test_a_key_fits_no_stretch_again(review, monkeypatch):
    review.read(review.replay.order[:101])
    monkeypatch.setattr(engine, "fit_screener", None)
    assert review.read(review.replay.order[101:109]).found == 34


def test_the_command_and_python_agree(tmp_path):
    path = tmp_path / "review.csv"
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(
            [("id", "title", "abstract", "label"), *((*r[:3], r.category) for r in made())]
        )
    corpus = kldgui.read(path)
    order, stop = corpus.stopping.replay([0, 1], recall=0.8)
    result = CliRunner().invoke(commands, ["simulate", str(path), "--start", "r0-0,r0-1", "--recall", "0.8"])
    assert [row["kld_stop"] for row in csv.DictReader(result.stdout.splitlines())] == stop
    assert stop.index("test") < corpus.stopping.replay([0, 1]).stop.index("test")
    assert np.array_equal(order, corpus.simulate([0, 1]))
    assert corpus.stopping.now() == (0, 400, None, None, None, "", "")


def with_a_colleagues_share(review, finds=0):
    """The review is stopped, and then Bob's copy comes back, with records from far down the ranking."""
    before = review.read_until_advised()
    review.project.apply(set_aside(review.now)[0])
    bob = project_of(made())
    for turn, place in enumerate(review.replay.order[-60:]):
        bob.apply(decide(bob.state, [place], verdict="include" if turn < finds else "exclude"))
    edit, told = bring_back(review.now, bob.state, "bob.kldgui", "Bob")
    review.project.apply(edit)
    return before, told


def test_a_colleagues_exclusions_neither_end_the_estimate_nor_improve_it(review):
    before, told = with_a_colleagues_share(review)
    after = forecast(review.now)
    assert (after.advice, after.p_value, after.unread) == (before.advice, before.p_value, before.unread - 60)
    assert estimate_line(after) == estimate_line(before)
    assert "Replacing an earlier or a bulk decision: 60." in told and "same" not in told


def test_the_report_keeps_the_grounds_for_setting_aside_when_later_reading_ends_the_estimate(review):
    before, _ = with_a_colleagues_share(review, finds=8)
    assert not forecast(review.now).advice
    text = " ".join(methods(review.now))
    assert statement(before) in text and f"the included have come to {before.found + 8}" in text
