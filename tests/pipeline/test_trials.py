"""Trials on a sample are seeded, and leave the open analysis alone."""

from kldgui.pipeline.analysis import Analysis
from kldgui.pipeline.collection import categories
from kldgui.pipeline.stages import terms, vocabulary
from kldgui.pipeline.trials import Bench
from kldgui.progress import SILENT
from kldgui.project import edits
from kldgui.project.deciding import decide
from tests.reviews import labelled, project_of, records


def drawn(seed):
    bench = Bench.of(Analysis(project_of(records(60), seed=seed).state), 10)
    return [record.id for record in bench.state.records]


def test_the_seed_decides_the_sample():
    assert drawn(1) == drawn(1) != drawn(2)


def test_a_sample_has_the_users_categories_and_words():
    project = project_of(labelled(records(60), 6))
    project.apply(decide(project.state, [59], category="mine"))
    project.apply(edits.ignore_word("hive"))
    trial = Bench.of(Analysis(project.state), 10).under(SILENT)
    assert categories(trial).names == ("bees", "mine", "ships", "stars")
    assert (categories(trial).classes >= 0).sum() == 7
    assert terms(trial).find("hive") == -1 != terms(trial).find("queen")


def test_a_trial_shares_the_terms_and_evicts_nothing():
    analysis = Analysis(project_of(records(20)).state)
    own = vocabulary(analysis)
    trial = Bench.of(analysis, 20).under(SILENT, terms="5")
    assert terms(trial) is terms(analysis)
    assert len(vocabulary(trial).kept) == 5
    assert vocabulary(analysis) is own
