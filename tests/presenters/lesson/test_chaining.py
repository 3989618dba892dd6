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
    assert found.plain.crossing.nmi < found.smoothed.crossing.nmi


def test_a_large_collection_is_sampled(monkeypatch):
    monkeypatch.setattr(module, "SAMPLE", 50)
    records = tuple(read_file(resource("example.csv")).records)
    found = chaining(Analysis(State(records=records)), "complete", False)
    assert (found.is_example, found.records, found.plain.tree.leaves) == (False, len(records), 50)


def test_records_without_titles_give_their_first_words():
    records = tuple(Record(abstract=record.abstract) for record in read_file(resource("example.csv")).records)
    found = chaining(Analysis(State(records=records)), "average", True)
    assert not found.has_titles
    assert {len(record.abstract.split()) for record in found.bench.state.records} == {module.OPENING}


@pytest.mark.parametrize("near", [False, True])
def test_a_pair_is_found_where_few_texts_share_a_term(near):
    titles = [f"{letter}ox {letter}ux" for letter in "bcdfghjklmnpqrstvwxyz"] + [
        "moon tide",
        "moon star",
        "sun ship",
        "sun salt",
    ]
    analysis = Analysis(State(records=tuple(Record(title=title) for title in titles)))
    _, pair = module.real_texts(analysis, "average", True, (19, near))
    assert len(set(pair.texts)) == 2 and (pair.by_terms.counts.all(axis=0).any() or not near)
