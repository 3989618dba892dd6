import numpy as np
import pytest

from kldgui.engine.classify.features import find_features, neighbourhoods
from kldgui.engine.neighbours.graph import find_neighbours
from kldgui.engine.text.terms import find_terms
from kldgui.engine.text.tokens import tokenize
from tests import reviews


def features_of(texts, pairs=True, ignored=()):
    terms = find_terms(tokenize(texts), language="english", stemmer="snowball", ignored=ignored)
    titled = np.array([not text.startswith("\n") for text in texts], bool)
    found = find_features(terms, np.arange(len(terms.labels)), titled, pairs=pairs)
    return found, [" ".join(terms.labels[term] for term in members if term >= 0) for members in found.terms]


def test_pairs_need_two_rows_and_stay_within_a_sentence():
    _, names = features_of(["\nqueen pollen. honey wax", "\nqueen pollen. honey comb"])
    assert sorted(names) == ["comb", "honey", "pollen", "queen", "queen pollen", "wax"]


def test_a_title_word_counts_again_but_an_untitled_first_line_does_not():
    found, names = features_of(["queen\nwax", "queen\nwax", "\nqueen wax"], pairs=False)
    assert sorted(names) == ["queen", "queen", "wax"]
    assert np.diff(found.words.indptr).tolist() == [3, 3, 2]
    assert (found.words**2).sum(axis=1) == pytest.approx(1)


def test_all_numbers_are_one_word():
    found, names = features_of(["\n120 hives", "\n45 hives"])
    assert sorted(names) == ["", "hives", "hives"]
    assert found.df.tolist() == [2, 2, 2]


def test_an_ignored_word_leaves_no_feature():
    _, names = features_of(["\nqueen pollen", "\nqueen pollen"], ignored=["pollen"])
    assert names == ["queen"]


@pytest.mark.parametrize("texts", [[], ["\n"], ["\nthe of", "\n"], ["queen\nwax"] * 5])
def test_collections_with_nothing_to_tell_apart(texts):
    assert features_of(texts)[0].words.shape[0] == len(texts)


def test_neighbourhoods_are_alike_within_a_topic():
    texts = [record.abstract for record in reviews.records()]
    counts = find_terms(tokenize(texts), language="english", stemmer="snowball").counts
    around = neighbourhoods(features_of(texts, pairs=False)[0].words, find_neighbours(counts).walk)
    same = np.arange(60)[:, None] % 3 == np.arange(60) % 3
    assert (around @ around.T)[same].mean() > 0.8
    assert (around @ around.T)[~same].mean() < 0


def test_terms_pair_across_small_words():
    _, names = features_of(["\nqueen of the hive", "\nqueen in a hive"])
    assert sorted(names) == ["hive", "queen", "queen hive"]
