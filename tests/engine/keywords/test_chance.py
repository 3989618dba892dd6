import random

import numpy as np
import pytest
from hypothesis import given

import kldgui
from kldgui.engine.keywords.chance import shipped_model
from kldgui.engine.keywords.extraction import weigh_evidence
from kldgui.engine.numeric.weights import fitted
from kldgui.formats.record import Record
from kldgui.pipeline.indexing.keywords import KEYWORDS, extractor
from scripts import fit_keywords
from tests.engine.texts import HEARTS, STARS, collections
from tests.reviews import analysis_of


def every(texts, **settings):
    return kldgui.Corpus(texts, **settings).keywords(threshold=0.0)


def analysis(texts):
    return analysis_of([Record(abstract=text) for text in texts])


@given(collections)
def test_no_keyword_lies_within_another_and_every_one_has_reasons(texts):
    found = KEYWORDS.suggest(analysis([*texts, STARS[0]]))
    assert ((found.strengths > 0) & (found.strengths <= 1)).all()
    for start, stop in zip(found.offsets[:-1], found.offsets[1:], strict=True):
        assert (np.diff(found.strengths[start:stop]) <= 0).all()
        labels = found.write(np.arange(start, stop))
        assert found.find(labels).tolist() == found.keys[start:stop].tolist()
        words = [set(label.lower().split()) for label in labels]
        assert not any(one <= other for one in words for other in words if one is not other)
        assert start == stop or len(found.explain(int(start))) == 8


def test_phrases_that_differ_in_a_number_or_a_letter_both_stay():
    (found,) = every(["Vitamin D and vitamin E in type 1 diabetes. Vitamin D; vitamin E; type 2 diabetes."])
    assert {"vitamin d", "vitamin e"} <= set(map(str.lower, found))


def test_an_acronym_and_its_expansion_are_one_keyword_in_every_record():
    corpus = kldgui.Corpus(
        [
            "We measured the land equivalent ratio (LER). The LER rose, and the LER of maize fell.",
            "The LER of wheat is low.",
            "They compared land-equivalent ratios; the land equivalent ratio is fair.",
        ],
        threshold=0.0,
    )
    index = corpus.keyword_index.records()
    assert [(label, at) for label, at in index.items() if "LER" in label or "ratio" in label] == [
        ("land equivalent ratio", [0, 1, 2])
    ]
    assert "land equivalent ratio" not in corpus.keyword_index.ban("LER").keyword_index.records()


def test_an_acronym_with_two_meanings_keeps_each_records_own():
    first, second, third = every(
        [
            "A tablet with sustained release (SR). The SR of it is slow.",
            "A systematic review (SR) is here. The SR is long.",
            "The SR is unknown.",
        ]
    )
    assert ("sustained release" in first, "systematic review" in second, third) == (True, True, ["SR"])
    assert "SR" not in first + second


def test_a_name_with_a_number_is_not_written_as_the_words_before_it():
    (found,) = every(["The coronavirus disease (COVID-19) is here. COVID-19 is new."])
    assert found[0] == "COVID-19"
    assert "coronavirus disease" not in found


def test_plurals_are_spelt_alike_but_words_that_only_share_a_stem_are_not():
    found = every(["The organs.", "The organs; the organs; an organ.", "An organ.", "The organization."])
    assert found == [["organs"]] * 3 + [["organization"]]


def test_phrases_that_only_share_their_stems_keep_their_own_words():
    usual = [
        "The software products.",
        "The software products.",
        "A software product.",
        "The software products.",
    ]
    found = every(
        [*usual, "The software productivity.", "The software productions.", "A software production."]
    )
    assert found[:5] == [["software products"]] * 4 + [["software productivity"]]
    assert found[5] == found[6] and "production" in found[5][0]


def test_a_german_keyword_is_a_noun_with_its_capital_and_no_genitive():
    texts = [
        "Es geht um die Steuern.",
        "Wir steuern und sie steuern, und alle steuern das Schiff auf der See.",
        "Die Größe des Grundwassers und die Farbe des Grundwassers.",
        "Es ist das Grundwasser.",
        "Islamische und andere sind in der Islamischen Republik.",
        "Das ist die islamische Kunst in der islamischen Welt und der islamischen Stadt.",
        "Das Haus ist ein Haus, und wir sind zu Hause. Hau ab!",
    ]
    found = every(texts, language="german")
    assert (found[0], "Grundwasser" in found[2], "Haus" in found[6]) == (["Steuern"], True, True)
    assert [text.lower() for text in found[4]] in (["islamischen republik"], ["republik"])


def test_the_parts_add_up_and_the_weights_are_those_of_the_features():
    chosen, model = extractor(analysis(STARS + HEARTS)), shipped_model()
    evidence = weigh_evidence(chosen, chosen.background.of_records()(0, 1), np.array([0]))
    assert [*map(": ".join, evidence.names), "bias", "output"] == list(fitted("keyword_chance")["curve"])
    scores = model.scores(np.column_stack([evidence.features[:, 2], evidence.features.mean(1)]))
    whole = model.curve[0] * (scores[0] - scores[1])
    assert sum(model.parts(evidence, 2).values()) == pytest.approx(whole, abs=1e-3)


@pytest.mark.parametrize("place", [0, -1])
def test_the_script_learns_what_keywords_are_like_and_how_likely(place, monkeypatch):
    monkeypatch.setattr(fit_keywords, "STEPS", 150)
    chance, nouns = (
        random.Random(0),
        [a + b + "ium" for a in ("bar", "cor", "dal") for b in ("ad", "eb", "ik", "om")],
    )
    rows = []
    for _ in range(300):
        words = chance.sample(nouns, 6)
        chosen = words[place] if chance.random() < 0.7 else "absent"
        rows.append({"title": "", "abstract": ", ".join(words), "keywords": chosen})
    model = fit_keywords.fit([([[fit_keywords.examples(rows)], [], [], []], 1)])
    chosen = extractor(analysis([row["abstract"] for row in rows]))
    chances = model.chances(weigh_evidence(chosen, chosen.background.of_records()(0, 50), np.arange(50)))
    assert (chances.reshape(50, 6).argmax(1) == place % 6).all()
    assert chances.reshape(50, 6)[:, place].mean() == pytest.approx(0.7, abs=0.1)
