import numpy as np
import pytest

from kldgui.errors import KldError
from kldgui.formats.record import Record
from kldgui.pipeline.collection import categories
from kldgui.pipeline.suggestions import categorize, category_suggestions, cross_validated
from tests.benchmarks.bench import Bench
from tests.benchmarks.jobs.confidence import sorted_by
from tests.reviews import analysis_of, labelled, records, topic

METHODS = ["recommended", "bigi", "cosine"]


@pytest.mark.parametrize("method", METHODS)
def test_a_few_examples_sort_the_rest(method):
    odd = [Record("none", "The", "of"), Record("rare", "Xylophone")]
    found = categorize(analysis_of(labelled(records(), 9) + odd, categoriser=method))
    assert found.suggested[:60] == [topic(number) for number in range(60)]
    assert found.confidence[:60].min() > 0.5
    assert (found.suggested[60], found.confidence[60]) == ("", 0)
    assert found.suggested[61]
    assert found.confidence[61] == pytest.approx(1 / 3, abs=0.01)


@pytest.mark.parametrize("method", METHODS)
def test_one_example_a_category_is_enough(method):
    found = categorize(analysis_of(labelled(records(), 3), categoriser=method))
    assert np.mean([name == topic(number) for number, name in enumerate(found.suggested)]) > 0.9


@pytest.mark.parametrize("method", METHODS)
def test_cross_validation_does_not_see_the_label(method):
    made = labelled(records(), 30)
    made[0] = made[0]._replace(category="stars")
    analysis = analysis_of(made)
    predicted = cross_validated(analysis, method)
    assert categories(analysis).names[predicted[0]] == "bees"
    assert predicted[1:].tolist() == [number % 3 if number < 30 else -1 for number in range(1, 60)]


def test_a_record_on_something_else_fits_none():
    strange = Record("x", "Baking sourdough", "A study of flour, yeast and ovens, with a model of crust.")
    found = category_suggestions(analysis_of([*labelled(records(), 30), strange]))
    assert found.fits_none[60]
    assert found.confidence[60, 0] < 0.6
    assert found.fits_none[:60].sum() <= 2


@pytest.mark.parametrize(
    ("count", "message"), [(0, "No record has a category"), (1, "Every labelled record is in “bees”")]
)
def test_nothing_to_learn_from(count, message):
    with pytest.raises(KldError, match=message):
        categorize(analysis_of(labelled(records(), count)))


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("text", ["the of", "queen pollen"])
def test_two_records_that_cannot_be_told_apart(method, text):
    made = [Record(name, "", text, year=year, category=name) for name, year in (("a", "1990"), ("b", "2020"))]
    assert (categorize(analysis_of(made, categoriser=method)).confidence < 0.6).all()


def test_too_many_categories_are_refused(monkeypatch):
    monkeypatch.setattr("kldgui.pipeline.suggestions.MAX_CATEGORIES", 2)
    with pytest.raises(KldError, match="There are 3 categories"):
        categorize(analysis_of(labelled(records(), 9)))


@pytest.mark.parametrize("count", [2, 3, 4])
def test_in_a_tiny_collection_the_examples_keep_their_categories(count):
    found = categorize(analysis_of(labelled(records(count), 2)))
    assert found.suggested[:2] == [topic(0), topic(1)]


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("count", [1, 2, 5, 30])
@pytest.mark.parametrize(("name", "earned"), [("ohsumed", 0), ("reuters8", 0.05)])
def test_sure_suggestions_are_right_on_real_collections(shared, name, earned, count, method):
    rows = Bench(shared / "corpora", shared, 1).corpus(f"topics/{name}", 1000)
    confidence, right = sorted_by(rows, method, count, draws=2)
    sure = confidence >= 0.9
    assert right[sure].sum() >= 0.8 * sure.sum()
    assert sure.mean() >= earned * (count > 1 or method == "recommended")
