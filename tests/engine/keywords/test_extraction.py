from math import log

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kldgui.engine.keywords import extraction
from kldgui.engine.keywords.backgrounds import Background, Language
from kldgui.engine.keywords.extraction import DRAWS, Extractor, rank_group, rank_records
from kldgui.engine.keywords.locating import locate
from kldgui.engine.phrases.finding import find_phrases
from tests.engine.texts import HEARTS, STARS, collections, terms_of


def extractor(texts, *, phrases=False, kind="collection", classes=None, sample=0, seed=0, english=False):
    terms = terms_of(texts, language="english")
    classes = np.full(len(texts), -1) if classes is None else np.array(classes, np.int64)
    language = Language(np.zeros(len(terms.labels)), 1) if phrases else None
    if english or kind == "english":
        language = Language.of(terms)
    background = Background(kind, terms.counts, classes, language)
    found = find_phrases(terms) if phrases else None
    return Extractor(terms, np.arange(len(terms.labels)), background, found, sample, seed)


def words(ranking, text=0):
    return ranking.write(ranking.of(text))


def naive_gains(own, rest):
    shares, background = own / max(own.sum(), 1), (rest + 0.5) / (rest.sum() + 0.5 * len(rest))
    return {t: (p - b) * log(p / b) for t, (p, b) in enumerate(zip(shares, background, strict=True)) if p > b}


def test_grow_on_a_case_worked_by_hand():
    ranking = rank_records(extractor(["cat cat cat dog dog fish", "fish fish fish fish bird bird"]))
    # Four terms and six other tokens: B is 0.5/8 for cat and dog, and 4.5/8 for fish.
    cat, dog = (1 / 2 - 1 / 16) * log(8), (1 / 3 - 1 / 16) * log(16 / 3)
    assert words(ranking) == ["cat", "dog"]
    assert ranking.gains[ranking.of(0)] == pytest.approx([cat, dog])
    assert ranking.strengths[ranking.of(0)] == pytest.approx([cat / (cat + dog), dog / (cat + dog)])


@pytest.mark.parametrize("kind", ["collection", "category", "others"])
@given(texts=collections, data=st.data())
def test_gains_agree_with_the_formula(kind, texts, data):
    classes = np.array([data.draw(st.integers(-1, 2)) for _ in texts], np.int64)
    chosen = extractor(texts, kind=kind, classes=classes)
    dense, ranking = chosen.terms.counts.toarray().astype(float), rank_records(chosen)
    for row, own in enumerate(classes):
        compared = np.arange(len(texts)) != row
        if own >= 0 and kind != "collection":
            compared &= classes == own if kind == "category" else (classes != own) & (classes >= 0)
        expected = naive_gains(dense[row], dense[compared].sum(axis=0))
        for found, text in ((ranking, row), (rank_group(chosen, np.array([row])), 0)):
            places = found.of(text)
            assert dict(zip(found.numbers[places], found.gains[places], strict=True)) == pytest.approx(
                expected, abs=1e-6
            )


def test_a_group_is_its_records_added_up():
    chosen = extractor(STARS + HEARTS)
    dense, ranking = chosen.terms.counts.toarray(), rank_group(chosen, np.arange(4))
    expected = naive_gains(dense[:4].sum(axis=0), dense[4:].sum(axis=0))
    assert dict(zip(ranking.numbers, ranking.gains, strict=True)) == pytest.approx(expected, abs=1e-6)


def test_general_english_knows_which_words_are_rare():
    assert words(rank_records(extractor(["time people quasar"], kind="english"))) == [
        "quasar",
        "people",
        "time",
    ]


def test_phrases_of_a_record_a_group_and_a_lone_text():
    chosen = extractor(STARS + HEARTS, phrases=True)
    assert words(rank_records(chosen), 6)[0] == "beta blockers"
    assert set(words(rank_group(chosen, np.arange(4, 8)))[:2]) == {"heart failure", "blood pressure"}
    alone = words(rank_records(extractor(STARS[:1], phrases=True, english=True)))
    assert "dwarf galaxies" in alone[:2]
    assert alone.index("dark matter") < alone.index("Experimental results")


def test_a_piece_of_a_phrase_is_no_keyword():
    found = words(
        rank_records(extractor(["the large language models", "a large language model"], phrases=True))
    )
    assert found == ["large language models", "language models"]


@pytest.mark.parametrize("sample", [0, 3])
@pytest.mark.parametrize("phrases", [False, True])
@given(texts=collections, low=st.floats(0, 1), high=st.floats(0, 1))
def test_sets_nest_and_the_running_sum_adds_up(phrases, sample, texts, low, high):
    chosen = extractor(texts, phrases=phrases, sample=sample)
    ranking, (low, high) = rank_records(chosen), sorted((low, high))
    assert not (ranking.keep(high) & ~ranking.keep(low)).any()
    for row in range(len(texts)):
        places = ranking.of(row)
        assert (np.diff(ranking.strengths[places]) <= 0).all()
        text = chosen.background.of_records()(row, row + 1)
        shares = text.counts.data / text.counts.data.sum()
        gains = np.maximum(shares - text.background, 0) * np.log(shares / text.background)
        for count in range(len(places) + 1):
            held = np.isin(text.counts.indices, ranking.terms_of(places[:count])[1])
            assert ranking.gains[places[:count]].sum() == pytest.approx(gains[held].sum(), abs=1e-5)


@given(st.lists(st.lists(st.integers(0, 3), max_size=8), max_size=4), st.integers(1, 5))
def test_the_sample_is_what_swapping_one_at_a_time_leaves(texts, size):
    expected = []
    for scores in texts:
        sample = list(range(min(size, len(scores))))
        for untried in range(size, len(scores)):
            weakest = min(reversed(sample), key=scores.__getitem__)
            if scores[untried] > scores[weakest]:
                sample = [*(member for member in sample if member != weakest), untried]
        expected += [place in sample for place in range(len(scores))]
    owners = (
        np.repeat(np.arange(len(texts)), [len(scores) for scores in texts]) if texts else np.zeros(0, int)
    )
    scores = np.array([score for scores in texts for score in scores], float)
    assert extraction.in_sample(owners, scores, size, len(texts)).tolist() == expected


def test_swap_is_seeded_and_keeps_what_survives():
    texts = ["cat " * 30 + "dog fish bird worm moth", "pear plum", "fig " * 20]
    ranking = rank_records(extractor(texts, sample=2))
    assert (words(ranking)[0], ranking.strengths[0]) == ("cat", 1)
    assert ranking.strengths[ranking.of(0)].sum() == pytest.approx(2)
    assert 0 < ranking.strengths[1] < 1
    assert ranking.strengths * DRAWS == pytest.approx(np.round(ranking.strengths * DRAWS))
    assert ranking.strengths[ranking.of(1)].tolist() == [1, 1]
    assert np.array_equal(ranking.strengths, rank_records(extractor(texts, sample=2)).strengths)
    assert not np.array_equal(ranking.strengths, rank_records(extractor(texts, sample=2, seed=1)).strengths)


def test_batches_leave_no_seam(monkeypatch):
    chosen = extractor([*STARS, "", *HEARTS], phrases=True)
    whole = rank_records(chosen)
    monkeypatch.setattr(extraction, "_TOKENS_AT_ONCE", 10)
    pieces = rank_records(chosen)
    assert np.array_equal(whole.offsets, pieces.offsets)
    assert np.array_equal(whole.numbers, pieces.numbers)


def test_keys_join_the_forms_of_a_phrase_and_nothing_else():
    ranking = rank_records(extractor(["the type 2 diabetes", "vitamin D", "a comet"], phrases=True))
    assert ranking.find(ranking.write(np.arange(len(ranking.numbers)))).tolist() == ranking.keys.tolist()
    same = ranking.find(["Type 2 Diabetes", "type 2 diabetes", "Unheard words", "unheard word"])
    assert (same[0], same[2]) == (same[1], same[3])
    others = [
        "type 1 diabetes",
        "type 2 diabetes",
        "diabetes type 2",
        "vitamin A",
        "vitamin",
        "of",
        "the",
        "?",
    ]
    assert len(set(ranking.find(others).tolist())) == len(others)


def test_keywords_are_located_in_any_inflection_but_not_across_other_words():
    ranking = rank_records(extractor(["the dwarf galaxies", "a comet"], phrases=True))
    text = "Dwarf galaxy; a dwarf, galaxies; dwarf and galaxies; dwarf-galaxies"
    assert locate(ranking, ranking.of(0), text) == [(0, 12, 0), (53, 67, 0)]


def test_one_threshold_suits_a_long_text_too():
    book = ", ".join(f"the gene{number} protein" for number in range(2000))
    ranking = rank_records(extractor([book, *STARS, *HEARTS], phrases=True))
    assert ranking.strengths[ranking.of(0)[: extraction.LEADING]].sum() == pytest.approx(1)
