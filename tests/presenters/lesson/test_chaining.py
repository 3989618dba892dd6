import pytest

from kldgui.formats.reading import read_file
from kldgui.formats.record import Record
from kldgui.pipeline.analysis import Analysis
from kldgui.presenters.lesson import chaining as module
from kldgui.presenters.lesson.chaining import chaining
from kldgui.project.state import State
from kldgui.resources import resource


@pytest.mark.parametrize("records", [(), (Record(title="Tides"), Record(title="Tides and waves"))])
def test_the_example_stands_in_for_too_small_a_collection(records):
    found = chaining(Analysis(State(records=records)), "average", True)
    assert found.is_example
    assert found.plain.chains
    assert found.plain.nmi < found.smoothed.nmi
    assert found.mean_shared_terms < found.mean_terms
    assert found.mean_distance < found.mean_apart


def test_a_large_collection_is_sampled(monkeypatch):
    monkeypatch.setattr(module, "SAMPLE", 50)
    records = tuple(read_file(resource("example.csv")).records)
    found = chaining(Analysis(State(records=records)), "complete", False)
    assert (found.is_example, found.records, found.plain.tree.leaves) == (False, len(records), 50)


def test_records_without_titles_give_their_first_words():
    records = tuple(Record(abstract=record.abstract) for record in read_file(resource("example.csv")).records)
    found = chaining(Analysis(State(records=records)), "average", True)
    assert not found.has_titles
    assert 2 < found.mean_terms <= module.OPENING
