import numpy as np
import pytest

from kldgui.errors import KldError
from kldgui.formats.record import Record
from kldgui.pipeline.analysis import Analysis
from kldgui.pipeline.indexing.keywords import group_keywords, ranking, record_keywords
from kldgui.project.settings import with_implied
from kldgui.project.state import State
from tests.engine.texts import GERMAN, HEARTS, STARS

RECORDS = tuple(
    Record(title=text.partition("\n")[0], abstract=text.partition("\n")[2], category=category)
    for category, texts in (("stars", STARS), ("hearts", HEARTS))
    for text in texts
)


def analysis(records=RECORDS, **options):
    return Analysis(State(records=records, options=with_implied(options)))


def lists(**options):
    return [joined.split("; ") if joined else [] for joined in record_keywords(analysis(**options))]


def test_top_and_threshold_cut_one_order():
    every = lists(threshold=0.0)
    assert lists(top=2) == [found[:2] for found in every]
    for options in ({}, {"threshold": 0.3}):
        assert all(some == found[: len(some)] for some, found in zip(lists(**options), every, strict=True))
    assert all(lists())
    assert not any(lists(threshold=1.0))


def test_the_paper_gives_single_terms_and_the_default_phrases():
    assert lists(preset="paper", min_records=1, top=2)[6] == ["beta", "blockers"]
    assert lists(top=1)[6] == ["beta blockers"]


@pytest.mark.parametrize("style", ["authors", "specific", "words"])
@pytest.mark.parametrize("method", ["grow", "swap"])
@pytest.mark.parametrize("background", ["collection", "category", "others", "english"])
def test_every_combination(style, method, background):
    chosen = analysis(keyword_style=style, keyword_method=method, background=background, min_records=1, top=3)
    assert "blockers" in record_keywords(chosen)[6]
    assert "dark" in " ".join(group_keywords(chosen, np.arange(4), 3))


def test_a_loaded_vocabulary_limits_the_keywords():
    state = State(records=RECORDS, vocabulary=dict.fromkeys(["dark", "matter", "salt"], True))
    found = {word for joined in record_keywords(Analysis(state)) for word in joined.split("; ")}
    assert {"dark matter", "salt"} <= found <= {"dark matter", "matter", "salt", ""}


def test_moving_the_threshold_ranks_nothing_again():
    first = analysis()
    second = Analysis(State(records=RECORDS, options={"threshold": 0.2, "top": 3}), first.cache)
    assert ranking(first) is ranking(second)


@pytest.mark.parametrize("preset", ["recommended", "paper"])
@pytest.mark.parametrize("method", ["grow", "swap"])
@pytest.mark.parametrize("titles", [[], ["the of"], ["", "it is"]])
def test_collections_without_terms(preset, method, titles):
    records = tuple(Record(title=title) for title in titles)
    assert record_keywords(analysis(records, preset=preset, keyword_method=method)) == [""] * len(titles)


def test_a_background_that_cannot_be_had_says_why():
    german = tuple(Record(abstract=text) for text in GERMAN)
    with pytest.raises(KldError, match="German"):
        record_keywords(analysis(german, background="english"))
    with pytest.raises(KldError, match="needs categories"):
        record_keywords(analysis(german, background="category"))
    with pytest.raises(KldError, match="needs two categories"):
        record_keywords(analysis(RECORDS[:4], background="others"))
