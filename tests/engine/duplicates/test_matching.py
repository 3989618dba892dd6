"""Which records are merged, and above all which are not."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kldgui.engine.duplicates import string_similarity
from kldgui.engine.duplicates.matching import find_duplicates

TITLE = "Randomised grazing trials shorten the flowering of alpine herbs"
TEXT = (
    "We fenced 24 meadows above the tree line and let sheep graze half of them for three summers. "
    "Herbs in grazed plots flowered nine days less, set fewer seeds and drew fewer bees than the others. "
    "Late species lost most, while grasses gained ground."
)
OTHER = (
    "Lichen crusts widen steadily on bare rock. Measuring them on boulders of known age gives a line "
    "from which any moraine nearby can be dated to within a decade, which is closer than tree rings allow "
    "at such heights."
)


def record(title=TITLE, abstract="", doi="", pmid="", year=""):
    return title, abstract, doi, pmid, year


def kept(*records, separated=()):
    return find_duplicates(*([row[field] for row in records] for field in range(5)), separated).tolist()


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (record(doi="10.1000/a"), record("Beweidung verkürzt die Blüte", doi="10.1000/a")),
        (record(pmid="12"), record("", pmid="12")),
        (record(doi="10.1000/a", pmid="1"), record(doi="10.1000/typo", pmid="1")),
        (record(), record(f"[{TITLE.upper()}]. [German]")),
        (record(year="2019"), record(TITLE.replace("Randomised", "Randomized"), year="2020")),
        (
            record("Gräser & <i>TNF-α</i> in co-grazed plots"),
            record("Graser and TNF alpha in cograzed plots."),
        ),
        (record("Выпас сокращает цветение трав"), record("ВЫПАС СОКРАЩАЕТ ЦВЕТЕНИЕ ТРАВ.")),
        (record("放牧缩短高山草本植物的花期"), record("放牧缩短高山草本植物的花期。")),
        (record("Grazing", TEXT), record("Grazing", f"METHODS: {TEXT} © 2020 A Press")),
        (record(abstract=TEXT), record(abstract=TEXT[:120] + "…")),
        (record("", TEXT), record("", TEXT.upper())),
    ],
)
def test_copies_are_merged(first, second):
    assert kept(first, second) == kept(second, first) == [0, 0]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (record(""), record("")),
        (record("???"), record("!!!")),
        (record("Editorial", year="2020"), record("Editorial", year="2020")),
        (record("Editorial", TEXT), record("Editorial", TEXT)),
        (record("Reply to the letter to the editor"), record("Reply to the letter to the editor")),
        (record("Vorwort der Herausgeber"), record("Vorwort der Herausgeber")),
        (record("编者的话"), record("编者的话")),
        (record("放牧缩短高山草本植物的花期"), record("积雪覆盖对矮柳根系生长的影响")),
        (record(abstract=TEXT, doi="10.1000/a"), record(abstract=TEXT, doi="10.1000/b")),
        (record(pmid="1"), record(pmid="2")),
        (record(year="2015"), record(year="2019")),
        (
            record("Alpine Garden Society accounts", year="2019"),
            record("Alpine Garden Society accounts", year="2020"),
        ),
        (record(f"{TITLE}: Part I", TEXT), record(f"{TITLE}: Part II", TEXT)),
        (record(f"{TITLE} in 2018"), record(f"{TITLE} in 2019")),
        (record(f"{TITLE} in Gambia"), record(f"{TITLE} in Zambia")),
        (record(f"{TITLE} in C"), record(f"{TITLE} in C++")),
        (record(rf"{TITLE} at high $\alpha$"), record(rf"{TITLE} at high $\beta$")),
        (record(), record(f"Erratum: {TITLE}")),
        (record(doi="10.1000/a"), record(f"Correction to: {TITLE}", doi="10.1000/a")),
        (record(abstract=TEXT), record(abstract=OTHER)),
        (record(abstract=TEXT * 3), record(abstract=TEXT * 2 + TEXT.replace("24", "25"))),
        (record(abstract="Six ships are loading."), record(abstract="Eight ships are loading.")),
        (record(abstract=TEXT, doi="10.1000/book"), record("Lichens as clocks", OTHER, doi="10.1000/book")),
    ],
)
def test_different_works_stay_apart(first, second):
    assert kept(first, second) == kept(second, first) == [0, 1]


def test_the_first_copy_with_an_abstract_is_kept():
    assert kept(record(), record(abstract=TEXT), record(abstract=TEXT)) == [1, 1, 1]


def test_a_bare_record_never_bridges_two_works():
    assert kept(record(doi="10.1000/a"), record(), record(doi="10.1000/b")) == [0, 0, 2]
    assert kept(record(abstract=TEXT), record(), record(abstract=OTHER)) == [0, 1, 2]


def test_the_doi_of_a_supplement_merges_nothing():
    talks = [record(f"Talk on {topic}", doi="10.1000/suppl") for topic in ("owls", "eels", "moss", "snow")]
    assert kept(*talks) == [0, 1, 2, 3]


def test_a_separated_record_stands_alone():
    assert kept(record(), record(), record(), separated={0}) == [0, 1, 1]


def test_no_records():
    assert kept() == []


def test_thousands_under_one_title_take_few_comparisons(monkeypatch):
    comparisons = []
    monkeypatch.setattr(string_similarity.Wording, "agrees", lambda *_: comparisons.append(1))
    records = [record(abstract=f"Plot {number}") for number in range(1000)]
    assert kept(*records, *records) == [*range(1000)] * 2
    assert len(comparisons) < 20 * 1000


@given(st.text("abc", min_size=33, max_size=70), st.floats(0, 1), st.sampled_from(["", "x"]))
def test_keys_one_edit_apart_share_a_half(key, where, letter):
    at = int(where * (len(key) - 1))
    edited = key[:at] + letter + key[at + 1 :]
    assert string_similarity.one_edit_apart(key, edited) and string_similarity.one_edit_apart(edited, key)
    assert set(string_similarity.halves(key)) & set(string_similarity.halves(edited))


@given(
    st.lists(
        st.tuples(
            *map(st.sampled_from, ([TITLE, "Editorial", ""], [TEXT, OTHER, ""], ["a", "b", ""], [""], [""]))
        ),
        max_size=12,
    )
)
def test_groups_are_closed_and_hold_one_doi(records):
    copies = kept(*records)
    for row, copy in enumerate(copies):
        group = [records[other] for other, its in enumerate(copies) if its == copy]
        assert copies[copy] == copy
        assert len({member[2] for member in group} - {""}) <= 1
        assert records[copy][1] or not records[row][1]
