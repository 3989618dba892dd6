import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from kldgui.engine.keywords.naming import name_groups
from kldgui.engine.phrases.finding import find_phrases
from tests.engine.texts import FRENCH, GERMAN, HEARTS, STARS, collections, terms_of


def names(texts, labels, count):
    return name_groups(find_phrases(terms_of(texts)), np.array(labels, np.int64), count)


def test_names_say_what_is_inside_without_boilerplate():
    stars, hearts = (name.split(", ") for name in names(STARS + HEARTS, [0] * 4 + [1] * 4, 2))
    assert stars[:2] == ["dark matter", "dwarf galaxies"]
    assert set(hearts) == {"heart failure", "blood pressure", "beta blockers"}
    assert "experimental results" not in stars


def test_rows_outside_every_group_are_background():
    texts = ["solar wind, magnetic storms"] * 3 + ["solar wind, comets"] * 200
    assert names(texts, [0] * 3 + [-1] * 200, 1) == ["magnetic storms"]


def test_one_record_repeating_itself_does_not_name_a_group():
    texts = ["the quantum gravity, " * 30, *HEARTS]
    assert "quantum" not in names(texts, [0] * 5, 1)[0]


def test_an_acronym_does_not_stand_beside_its_words():
    texts = ["on large language models (LLMs) for poetry"] * 3
    assert names(texts + HEARTS, [0] * 3 + [-1] * 4, 1) == ["large language models, poetry"]


def test_single_records_identical_groups_and_groups_without_words():
    found = names(["solar wind", "solar wind", "the", *HEARTS], [0, 1, 2, -1, -1, -1, -1], 4)
    assert found == ["Group 1", "Group 2", "Group 3", "Group 4"]
    assert names(["solar wind"] * 4 + HEARTS, [0, 0, 1, 1] + [-1] * 4, 2) == ["solar wind", "solar wind (2)"]


def test_a_small_group_is_named_by_what_its_records_share():
    texts = ["Tall ferns of the Brede valley", "Spores in ferns", "Rust on iron bridges", "Bridges and tolls"]
    assert [name.lower() for name in names(texts, [0, 0, 1, 1], 2)] == ["ferns", "bridges"]


def test_a_part_is_named_by_what_the_rest_of_its_whole_lacks():
    texts = ["solar wind, comets"] * 6 + ["solar wind, magnetic storms"] * 6 + HEARTS * 20
    labels, wholes = np.repeat([0, 1, -1], [6, 6, 80]), np.repeat([0, 1], [12, 80])
    found = name_groups(find_phrases(terms_of(texts)), labels, 2, wholes=wholes)
    assert [name.split(", ")[0] for name in found] == ["comets", "magnetic storms"]


def test_a_script_without_spaces():
    texts = ["机器学习的方法", "新的机器学习", "图书馆的历史", "大学的图书馆"]
    assert [name.split(", ")[0] for name in names(texts, [0, 0, 1, 1], 2)] == ["机器学习", "图书馆"]


def test_another_languages_function_words_name_nothing():
    texts = (STARS + HEARTS) * 3 + GERMAN * 2 + FRENCH * 2
    german, french = names(texts, [-1] * 24 + [0] * 4 + [1] * 4, 2)
    assert "traduction automatique" in french
    assert {"die", "der", "und", "für", "la", "les", "une", "des", "présentons"}.isdisjoint(
        f"{german} {french}".lower().split()
    )


def test_more_groups_than_one_batch():
    texts = [f"the gene{number // 2} protein" for number in range(1400)]
    found = names(texts, np.arange(1400) // 2, 700)
    assert found == [f"gene{number} protein" for number in range(700)]


@given(collections, st.integers(1, 4))
def test_names_differ_and_repeat_no_word(texts, count):
    terms = terms_of(texts)
    found = name_groups(find_phrases(terms), np.arange(len(texts)) % count, count)
    assert len(set(found)) == count
    for name in found:
        parts = [{term for _, _, term in terms.spans(part)} for part in name.split(", ")]
        assert len(parts) <= 3
        assert sum(map(len, parts)) == len(set().union(*parts))
