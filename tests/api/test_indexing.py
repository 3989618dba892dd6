from contextlib import closing

import numpy as np
import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

import kldgui
from kldgui.cli import commands
from kldgui.formats.record import Record
from kldgui.pipeline.analysis import Analysis
from kldgui.pipeline.indexing import stages
from kldgui.pipeline.indexing.keywords import KEYWORDS
from kldgui.project import indexing
from kldgui.project.state import State
from tests.engine.texts import HEARTS, STARS
from tests.project.made import create

TITLES, TEXTS = zip(*(text.split("\n") for text in [*STARS, *HEARTS, STARS[0]]), strict=True)
CORPUS = kldgui.Corpus(TEXTS, titles=TITLES, threshold=0.0)
RECORDS = tuple(Record("", *text.split("\n"), keywords="Dwarf Galaxy; cosmology") for text in STARS + HEARTS)


@pytest.mark.parametrize("style", ["authors", "specific", "words"])
@pytest.mark.parametrize(
    "cut", [{"threshold": 0.0}, {"threshold": 1.0}, {"top": 2}, {"keyword_method": "swap"}]
)
def test_corrections_hold_in_any_form_under_any_method_and_for_duplicates(style, cut):
    corrected = CORPUS.keyword_index.edit(8, "Dwarf-Galaxy", "Local Group")
    found = corrected.keywords(keyword_style=style, **cut)
    assert found[0] == found[8]
    assert found[0][-1] == "Local Group"
    assert "dwarf galaxies" not in found[0]
    assert found[1:8] == CORPUS.keywords(keyword_style=style, **cut)[1:8]


def test_a_rejection_makes_room_among_the_top_and_an_acceptance_takes_none():
    every = CORPUS.keywords()[0]
    assert CORPUS.keyword_index.reject(0, every[0]).keywords(top=2)[0] == every[1:3]
    assert CORPUS.keyword_index.accept(0, every[3]).keywords(top=2)[0] == [*every[:2], every[3]]


def test_replacing_joins_records_and_follows_a_chain_and_back():
    before = CORPUS.keyword_index.records()
    first, second = CORPUS.keywords()[0][:2]
    joined = CORPUS.keyword_index.replace(first, second).keyword_index.replace(second, "Cosmos")
    index = joined.keyword_index.records()
    assert index["Cosmos"] == sorted({*before[first], *before[second]})
    assert not index.keys() & {first, second}
    assert joined.keywords()[0] == ["Cosmos", *CORPUS.keywords()[0][2:]]
    assert joined.keyword_index.replace("Cosmos", first).keywords()[0][0] == first
    assert joined.keyword_index.restore(first).keyword_index.restore(second).keywords() == CORPUS.keywords()
    assert CORPUS.keyword_index.replace(first, first.upper()).keywords()[0][0] == first.upper()


def test_a_ban_ends_earlier_acceptances_but_not_later_ones():
    banned = CORPUS.keyword_index.accept(5, "dwarf galaxies").keyword_index.ban("dwarf galaxies")
    assert "dwarf galaxies" not in banned.keyword_index.records()
    assert "dwarf galaxies" not in banned.keyword_strengths(range(4))
    assert banned.keyword_index.accept(1, "dwarf galaxies").keyword_index.records()["dwarf galaxies"] == [1]


@pytest.mark.parametrize("term", ["", " ", "one; two"])
def test_what_is_not_one_term_is_refused(term):
    with pytest.raises(kldgui.KldError, match="not one term"):
        CORPUS.keyword_index.accept(0, term)


def test_ignoring_a_phrase_takes_it_and_spares_its_words_elsewhere():
    texts = [
        "Masks cut SARS-CoV-2. The climate integrated services helped.",
        "A warm climate; health services",
    ]
    found = kldgui.Corpus(texts, ignore=["climate integrated service", "SARS-CoV-2"]).keywords(top=20)
    assert not any(word in " ".join(found[0]) for word in ("climate", "services", "SARS"))
    assert "health services" in found[1]


def test_the_command_applies_a_projects_corrections(tmp_path):
    with closing(create(path := tmp_path / "mine.kldgui")) as project:
        project.apply(indexing.correct(project.state, "keywords", [0], {"Cosmos": True}))
        project.apply(indexing.replace_everywhere(project.state, "keywords", "phrases", "cosmos", "Universe"))
    assert CliRunner().invoke(commands, ["keywords", str(path)]).stdout.count("Universe") == 1


@given(
    st.floats(0, 1),
    st.integers(0, 3),
    st.dictionaries(
        st.integers(0, 7),
        st.dictionaries(st.sampled_from(["dark matter", "heart failure", "x"]), st.booleans()),
    ),
)
def test_the_figures_agree_with_counting(threshold, top, verdicts):
    options = {"threshold": threshold, "top": top}
    analysis = Analysis(State(RECORDS, options=options, keywords=verdicts))
    sizes = list(map(len, stages.kept_labels(analysis, KEYWORDS)))
    assert stages.effect(analysis, KEYWORDS).at(threshold, top) == (np.mean(sizes), sizes.count(0))
    plain = stages.kept_labels(Analysis(State(RECORDS, options=options), analysis.cache), KEYWORDS)
    right, kept = sum("dwarf galaxies" in labels for labels in plain), sum(map(len, plain))
    expected = right / max(kept, 1), right / 16, 2 * right / (kept + 16)
    assert stages.agreement(analysis, KEYWORDS).at(threshold, top) == pytest.approx(expected)
