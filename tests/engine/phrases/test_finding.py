from collections import Counter
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kldgui.engine.keywords import candidates
from kldgui.engine.keywords.candidates import gather
from kldgui.engine.phrases import tagging
from kldgui.engine.phrases.finding import CLOSES, OPENS, find_phrases
from kldgui.engine.text.tokens import tokenize
from tests.engine.texts import FRENCH, GERMAN, collections, terms_of


def whole(text, **options):
    phrases = find_phrases(terms_of([text], **options))
    chosen = phrases.edges == OPENS | CLOSES
    return phrases.write(phrases.numbers[chosen], phrases.starts[chosen])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("We propose a novel method for mining association rules.", ["method", "association rules"]),
        (
            "They study the data mining process, and the study has an end.",
            ["data mining process", "study", "end"],
        ),
        (
            "It is a state-of-the-art detector of high-energy rays",
            ["state-of-the-art detector", "high-energy rays"],
        ),
        (
            "in Crohn's disease, hepatitis B and a clinic in New Delhi",
            ["Crohn's disease", "hepatitis B", "clinic", "New Delhi"],
        ),
        (
            GERMAN[0],
            ["digitale Langzeitarchivierung", "Aufgabe", "wissenschaftliche Bibliotheken", "Archive"],
        ),
    ],
)
def test_whole_phrases(text, expected):
    assert whole(text) == expected


def test_a_leading_word_stays_where_the_two_belong_together():
    text = "a major problem, a problem, the problem of major depression and the major depression"
    assert whole(text) == ["problem"] * 3 + ["major depression"] * 2


def test_another_languages_fillers_are_words():
    assert whole("on principal components, the components and their components")[0] == "principal components"


def test_a_german_adjective_after_a_noun_begins_another_phrase():
    found = whole("wie die Bibliotheken elektronische Bücher dauerhaft Lesern anbieten", language="german")
    assert found == ["Bibliotheken", "elektronische Bücher", "Lesern"]


def test_japanese_particles_part_phrases():
    assert whole("機械学習を用いた文書分類をしたこと") == ["機械学習", "用", "文書分類"]


def test_an_unknown_word_is_rather_a_noun_than_a_verb():
    assert whole("an approach to deepfake detection") == ["approach", "deepfake detection"]


def test_batches_leave_no_seam():
    texts = ["a galaxy, " * 700, "", "the heart failure, " * 700] * 120
    phrases = find_phrases(terms_of(texts))
    assert np.diff(phrases.offsets).tolist() == [700, 0, 2100] * 120
    assert set(phrases.records) == {120}
    assert set(phrases.write(phrases.numbers[-3:], phrases.starts[-3:])) == {
        "heart",
        "heart failure",
        "failure",
    }


def test_french_phrases_cross_their_links_and_leave_out_verbs():
    found = whole(FRENCH[0] + " " + FRENCH[1])
    assert {"système de traduction automatique", "extraction d'information"} <= set(found)
    assert "présentons" not in found


def test_an_ignored_word_is_in_no_phrase():
    assert whole("the covid-related deaths and the covid vaccine", ignored={"covid"}) == ["deaths", "vaccine"]


def test_inflections_are_one_phrase_in_the_prevailing_spelling():
    phrases = find_phrases(terms_of(["a neural network", "the neural networks", "the neural networks"]))
    found = gather(phrases, np.arange(3), np.array([0, 3]), least=3)
    assert phrases.write(found.numbers, found.starts) == ["neural networks", "networks"]


@given(
    st.lists(
        st.sampled_from(["we", "study", "the", "results", "show", "light", "flies", "to"]),
        min_size=1,
        max_size=6,
    )
)
def test_tagging_finds_the_likeliest_classes(words):
    tagger, tables = tagging.Tagger.of(tokenize([" ".join(words)])), tagging._tables()
    lines = tagger.lines[tagger.tokens.stream]

    def score(choice):
        classes = [0, *tables.classes[lines, choice], 0]
        return tables.emissions[lines, choice].sum() + tables.affinity[classes[:-1], classes[1:]].sum()

    tags = tagger.tag(slice(0, len(words)))
    chosen = [tables.classes[line].tolist().index(tag) for line, tag in zip(lines, tags, strict=True)]
    best = max(score(list(choice)) for choice in product(range(tagging.CANDIDATES), repeat=len(words)))
    assert score(chosen) == pytest.approx(best, abs=1e-4)


@given(texts=collections, least=st.integers(1, 2))
def test_gathering_agrees_with_counting(monkeypatch, texts, least):
    monkeypatch.setattr(candidates, "_ROWS_AT_ONCE", 3)
    phrases = find_phrases(terms_of(texts))
    held = [
        phrases.numbers[phrases.offsets[row] : phrases.offsets[row + 1]].tolist() for row in range(len(texts))
    ]
    assert Counter(phrase for row in held for phrase in set(row)) == dict(enumerate(phrases.records))
    bounds = np.array([0, len(texts) // 2, len(texts)])
    found = gather(phrases, np.arange(len(texts)), bounds, least)
    expected = {}
    for group in range(2):
        rows = held[bounds[group] : bounds[group + 1]]
        for phrase, count in Counter(phrase for row in rows for phrase in row).items():
            if (records := sum(phrase in row for row in rows)) >= least:
                expected[group, phrase] = (count, records)
    keys, values = (
        zip(found.groups, found.numbers, strict=True),
        zip(found.counts, found.records, strict=True),
    )
    assert dict(zip(keys, values, strict=True)) == expected


def test_names_keep_their_capitals_and_titles_lose_theirs():
    texts = [
        "Masks for Children's Health\nThe World Health Organization asks children to give children a mask.",
        "Machine Learning\nThe health of the world needs an organization, and a mask needs machine learning.",
        "Trade\nIn a world of health, an organization uses Machine Learning (ML) or machine learning.",
        "Birds\nThey sell turkeys in Turkey, and turkeys in any world organization for health.",
    ]
    phrases = find_phrases(terms_of(texts))
    written = set(phrases.write(phrases.numbers, phrases.starts))
    assert {"World Health Organization", "masks", "machine learning", "Turkey"} <= written
    assert not {"world health organization", "Masks", "Machine Learning", "Children's health"} & written


def test_a_word_that_names_give_a_capital_has_none_in_other_phrases():
    texts = ["Hulls\nWe use the Convex Group, the Convex Group and a convex relaxation of the Convex Group."]
    phrases = find_phrases(terms_of(texts))
    assert {"Convex Group", "convex relaxation"} <= set(phrases.write(phrases.numbers, phrases.starts))
