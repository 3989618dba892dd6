from contextlib import suppress
from dataclasses import replace
from math import log

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from kldgui.engine.keywords.extraction import rank_group
from kldgui.errors import KldError
from kldgui.presenters.lesson.counted import count_lesson
from kldgui.presenters.lesson.grouping import LINKS, kmeans_rounds, merging
from kldgui.presenters.lesson.growing import growing, swapping
from kldgui.presenters.lesson.measuring import backing_off, categorising, comparing, counting
from kldgui.presenters.lesson.selecting import selecting
from kldgui.presenters.lesson.texts import EPSILONS, FIRST_LESSON, Lesson, Text

WORDS = st.lists(
    st.sampled_from(["moon", "moons", "salt", "tide", "the", "7", "<b>", "海水"]), max_size=5
).map(" ".join)
LESSONS = st.builds(
    Lesson, st.tuples(*[st.builds(Text, st.sampled_from(["", "a", "A", "b"]), WORDS)] * 8), WORDS
)


def lesson_of(*texts):
    return Lesson((*(Text("", words) for words in texts), *[Text()] * (8 - len(texts))), "")


def test_words_become_probabilities():
    found = counting(FIRST_LESSON, 0, "planets")
    assert (found.words[found.term], found.tokens) == ("planet", 6)
    assert found.probabilities[found.term] == pytest.approx(2 / 6)


def test_without_back_off_the_distance_is_infinite():
    assert backing_off(FIRST_LESSON, 1, 2).unsmoothed.distance == np.inf


@pytest.mark.parametrize("epsilon", EPSILONS)
def test_one_epsilon_holds_in_every_step(epsilon):
    lesson = replace(FIRST_LESSON, epsilon=epsilon)
    found, forms = backing_off(lesson, 1, 2), comparing(lesson, 1, 2, "kl").forms
    assert found.q.beta == pytest.approx(1 - 11 * epsilon)
    assert found.kl.distance == forms["KL(P‖Q)"]
    assert merging(lesson, "single").frames[0].matrix[1, 2] == pytest.approx(forms["KLD2"])
    assert kmeans_rounds(lesson, [2], "jeffreys").frames[0].matrix[1, 0] == pytest.approx(forms["KLD2"])
    assert categorising(lesson).vectors[0].epsilon == epsilon


def test_many_terms_lower_epsilon():
    many = " ".join(f"{a}x{b}" for a in "klmnopqrst" for b in "klmnopqrst")
    found = backing_off(replace(lesson_of(many, "moon"), epsilon=0.02), 0, 1)
    assert (found.q.epsilon, found.q.beta) == (0.005, 0.5)


def test_the_three_term_scores_by_hand():
    frequency, strength, transition = (
        selecting(FIRST_LESSON, score, 0, "star", 0.3, 40)
        for score in ("frequency", "strength", "transition")
    )
    star = frequency.counting.term
    assert (frequency.scores[star], len(frequency.kept)) == (3, 7)
    # AB and BC both ways round, and CE.
    assert (strength.pairs, strength.scores[star]) == ((4, 5), 0.8)
    assert (transition.once, transition.transition_point) == (2, pytest.approx((17**0.5 - 1) / 2))
    assert transition.scores[star] == pytest.approx(1 / transition.transition_point)


@pytest.mark.parametrize("subject", range(5))
@pytest.mark.parametrize("size", [1, 3, 5])
def test_the_draws_on_show_give_the_engines_strengths(subject, size):
    found = swapping(FIRST_LESSON, subject, size)
    ranking = rank_group(replace(found.grown.ranking.extractor, sample=size), found.grown.rows)
    shown = {word: strength for word, strength in zip(found.words, found.strengths, strict=True) if strength}
    assert shown == pytest.approx(dict(zip(ranking.write(ranking.of(0)), ranking.strengths, strict=True)))
    for draw, gains in enumerate(found.gains):
        assert all(gains[new] > gains[old] for old, new in found.swaps(draw))


def test_swapping_changes_only_the_one_way_forms():
    forms, swapped = comparing(FIRST_LESSON, 1, 2, "kl").forms, comparing(FIRST_LESSON, 2, 1, "kl").forms
    assert forms["KL(P‖Q)"] == swapped["KL(Q‖P)"] != pytest.approx(swapped["KL(P‖Q)"], abs=0.1)
    assert forms["KLD1"] == pytest.approx(forms["KLD2"])
    assert all(forms[f"KLD{n}"] == pytest.approx(swapped[f"KLD{n}"]) for n in (1, 2, 3, 4))


@pytest.mark.parametrize(
    ("words", "category"), [(FIRST_LESSON.new_text, "Sea"), ("Bake the fish in salt water", "Food")]
)
def test_the_new_text_finds_its_category(words, category):
    found = categorising(replace(FIRST_LESSON, new_text=words))
    assert found.categories[found.best] == category
    assert_allclose(found.ratios, found.to_text / found.to_empty)
    assert_allclose(np.sum(found.parts, axis=2).T, [found.to_text, found.to_empty])
    assert found.ratios[found.best] < 0.9


def test_categories_ignore_case_and_texts_without_terms():
    texts = Text("Sea", "tide"), Text(" SEA", "wave"), Text("Sky", "the"), Text("", "moon")
    counted = count_lesson(Lesson(texts * 2, ""))
    assert (counted.categories, counted.classes[:4].tolist()) == (("Sea",), [0, 0, -1, -1])


def test_the_link_changes_the_tree_of_the_first_texts():
    last = {linkage: merging(FIRST_LESSON, linkage).frames[-3].names for linkage in ("single", "complete")}
    assert last == {"single": ["ABC", "DE", "FGH"], "complete": ["ABC", "DEF", "GH"]}


@pytest.mark.parametrize("linkage", LINKS)
def test_each_merge_is_the_least_entry_of_the_shrinking_matrix(linkage):
    found = merging(FIRST_LESSON, linkage)
    assert [len(frame.names) for frame in found.frames] == [8, 7, 6, 5, 4, 3, 2, 1]
    for frame, height in zip(found.frames, found.tree.linkage[:, 2], strict=False):
        assert frame.matrix[frame.closest] == pytest.approx(height)
        assert frame.matrix[np.triu_indices(len(frame.names), 1)].min() == pytest.approx(height)


def test_kmeans_moves_a_text_and_settles():
    found = kmeans_rounds(FIRST_LESSON, [5, 6, 7], "jeffreys")
    assert [frame.moved for frame in found.frames] == [None, "ABCDEFGH", None, "H", None, ""]
    assert (sorted(found.frames[-1].centres), found.settled) == (["ABC", "DEF", "GH"], True)


def test_keywords_grow_by_their_gains():
    # P(moon) = 2/3, and the rest is (0.5, 1.5, 1.5) / 3.5.
    found = growing(lesson_of("moon moon salt", "salt tide"), 0)
    assert found.words == ["moon"]
    assert_allclose(found.built, [0, (2 / 3 - 1 / 7) * log(14 / 3)], rtol=1e-6)
    sky = growing(FIRST_LESSON, 0)
    assert [sky.kept(threshold) for threshold in (1, 0)] == [0, len(sky.words)]


def test_an_emptied_text_is_named():
    with pytest.raises(KldError, match="Text B has no word"):
        comparing(lesson_of("moon", "the"), 0, 1, "kl")


@given(LESSONS, st.integers(0, 7), st.integers(0, 7))
def test_any_texts_give_a_result_or_a_plain_message(lesson, p, q):
    with suppress(KldError):
        assert counting(lesson, p, "moon").probabilities.sum() == pytest.approx(1)
    with suppress(KldError):
        assert backing_off(lesson, p, q).q.probabilities.sum() == pytest.approx(1)
    with suppress(KldError):
        assert comparing(lesson, p, q, "max").explanation.distance > -1e-12
    with suppress(KldError):
        assert np.isfinite(categorising(lesson).ratios).all()
    with suppress(KldError):
        assert len(merging(lesson, "average").frames[-1].names) == 1
    with suppress(KldError):
        assert (np.diff(kmeans_rounds(lesson, [p, q], "kl").frames[-1].totals) < 1e-9).all()
    with suppress(KldError):
        found = growing(lesson, p)
        assert len(found.built) - 1 == len(found.words) > 0
    with suppress(KldError):
        found = swapping(lesson, p, 3)
        assert all(len(found.swaps(draw)) <= 3 for draw in range(20))
    with suppress(KldError):
        found = kmeans_rounds(lesson, [p, q], "max")
        assert found.parts(found.frames[-1], 0, 0).sum() == pytest.approx(
            found.frames[-1].matrix[0, 0], abs=1e-9
        )
    with suppress(KldError):
        found = selecting(lesson, "strength", p, "moon", 0.3, 50)
        assert found.scores[found.counting.term] == pytest.approx(found.pairs[0] / max(found.pairs[1], 1))
    with suppress(KldError):
        found = selecting(lesson, "transition", p, "moon", 0.3, 10)
        assert found.ranked[0] in found.kept
