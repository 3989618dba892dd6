"""Which records are merged, and above all which are not."""

import random
import string

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kldgui.engine.duplicates import citations, string_similarity
from kldgui.engine.duplicates.evidence import Reference
from kldgui.engine.duplicates.grouping import Rulings, find_works
from kldgui.engine.duplicates.matching import find_matches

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


CITED = {"authors": "Quill, A; Darrow, B", "year": "2020", "journal": "J Invented Stud", "volume": "7"}


def record(title=TITLE, abstract="", **fields):
    return Reference(title, abstract, **fields)


def cited(title=TITLE, abstract="", **fields):
    return record(title, abstract, **CITED | {"pages": "100-112"} | fields)


def works(*records, separated=()):
    rulings = Rulings(dict.fromkeys(separated, range(len(records))))
    return find_works(find_matches(records), rulings)


def kept(*records, separated=()):
    return works(*records, separated=separated).kept.tolist()


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (cited(doi="10.1000/a"), cited("Beweidung verkürzt die Blüte", doi="10.1000/a")),
        (cited(), cited(f"{TITLE}: a comparison of sheep and goats")),
        (cited(), cited(f"{TITLE} [Beweidung verkürzt die Blüte]")),
        (cited(), cited("")),
        (cited(), record(authors="A Quill, B Darrow", year="2020", journal="Journal of …")),
        (cited("Beweidung verkürzt die Blüte", TEXT), record(f"[{TITLE}].", TEXT, authors="Quill A")),
        (record(), record(f"{TITLE}.[Erratum appears in J Invented Stud. 2021;7(5):9]")),
        (record(), record(f"{TITLE} (Structured abstract)")),
        (cited("Marsh fever"), cited("[Marsh fever]", authors="Ann Quill and Bo Darrow", pages="100-12")),
        (cited(pages=""), cited(journal="The Journal of Invented Studies : official organ", year="2021")),
        (cited(), cited(authors="QUILL A; DARROW B", pages="e1045")),
        (cited(authors="Müller, K"), cited(authors="Mueller K", pages="")),
        (cited(), cited(authors="Alpine Grazing Study Group")),
        (cited(), cited(pages="200-212")),
        (record(abstract=TEXT * 2), record(abstract=(TEXT * 2)[:300])),
        (record(pmid="12"), record("", pmid="12")),
        (record(doi="10.1000/a", pmid="1"), record(doi="10.1000/typo", pmid="1")),
        (record(), record(f"[{TITLE.upper()}]. [German]")),
        (record(year="2019"), record(TITLE.replace("Randomised", "Randomized"), year="2019")),
        (record(year="2019"), record(year="2020")),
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
    assert len(set(kept(first, second))) == len(set(kept(second, first))) == 1


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (record(""), record("")),
        (record(doi="10.1000/a"), record("Insulin pumps in children", doi="10.1000/a")),
        (cited(pages=""), cited(authors="Tanaka, K", pages="")),
        (record(authors="John Smith"), record(authors="John Tanaka")),
        (cited(), cited(journal="Proc Marsh Soc", volume="31", pages="S14")),
        (cited(issue="12"), cited(issue="9", pages="1514")),
        (
            cited("Editor's comments", issue="1", pages="5-7"),
            cited("Editor's comments", issue="2", pages="5-7"),
        ),
        (cited(f"{TITLE} in spring", pages="S14"), cited(f"{TITLE} in autumn", pages="S14")),
        (cited(pages="100"), cited(f"{TITLE} - Reply", pages="100")),
        (record(journal="Pier Press, 1st edition"), record(journal="Pier Press, 2nd edition")),
        (record("Moss in children <5 years"), record("Moss in children >5 years")),
        (record(), record(f"{TITLE}: law and finance")),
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


def test_a_whole_abstract_is_kept_before_a_cut_one():
    assert kept(record(abstract=TEXT[:120] + "…"), record(abstract=TEXT)) == [1, 1]


@pytest.mark.parametrize(
    ("other", "reason"),
    [
        (record(journal="Clay Quarterly", authors="Quill A"), "Same title and authors, but another journal"),
        (cited(pages="S14"), "Same title, authors, year, journal and volume, but other pages"),
        (
            record(f"{TITLE}: a review", authors="Quill A", year="2020"),
            "Same authors and year, but one title is longer",
        ),
    ],
)
def test_a_doubtful_pair_is_listed_with_its_reason_and_counts_as_two(other, reason):
    found = works(cited(), other)
    assert found.kept.tolist() == [0, 1] and [match.reason for match in found.possible] == [reason]


def test_a_bare_record_never_bridges_two_works():
    assert kept(record(doi="10.1000/a"), record(), record(doi="10.1000/b")) == [0, 1, 2]
    assert kept(record(abstract=TEXT), record(), record(abstract=OTHER)) == [0, 1, 2]


def test_the_doi_of_a_supplement_merges_nothing():
    talks = [record(f"Talk on {topic}", doi="10.1000/suppl") for topic in ("owls", "eels", "moss", "snow")]
    assert kept(*talks) == [0, 1, 2, 3]


def test_chapters_that_all_cite_the_books_editors_and_pages_stay_apart():
    chapters = [cited(topic) for topic in ("Owls at dusk", "Eels in rivers", "Moss on roofs")]
    assert kept(*chapters, cited("OWLS AT DUSK.")) == [0, 1, 2, 0]


def test_items_that_all_carry_their_collections_description_stay_apart():
    titles = ["Church on the hill, Kostroma", "Church on the hill (from the other side), Kostroma", "A river"]
    views = [record(title, TEXT, authors="Quill, A", year="1910") for title in [*titles, "The old convent"]]
    assert kept(*views, views[0]._replace(title=titles[0].upper())) == [0, 1, 2, 3, 0]


def test_papers_that_all_start_on_page_one_are_not_all_compared(monkeypatch):
    comparisons, chance = [], random.Random(0)
    monkeypatch.setattr(citations, "compare_pages", lambda *_: comparisons.append(1) or 0)
    words = ["".join(chance.choices(string.ascii_lowercase, k=12)) for _ in range(600)]
    papers = [cited(words.pop(), authors=words.pop(), pages="1-6") for _ in range(300)]
    assert kept(*papers) == [*range(300)]
    assert not comparisons


def test_a_translation_is_found_among_many_papers_on_its_page():
    others = [record(f"{letter * 9} study", volume="7", pages="100-103") for letter in string.ascii_lowercase]
    assert kept(cited(), cited("Beweidung verkürzt die Blüte"), *others) == [0, 0, *range(2, 28)]


def test_a_placeholder_for_a_pubmed_id_merges_nothing():
    assert kept(*(record(topic, pmid="1") for topic in ("Owls", "Eels", "Moss"))) == [0, 1, 2]


def test_a_series_under_one_title_is_not_in_doubt():
    assert not works(*(record(doi=f"10.1000/{number}") for number in range(30))).possible


def test_a_separated_record_stands_alone():
    assert kept(record(), record(), record(), separated={0}) == [0, 1, 1]


def test_no_records():
    assert kept() == []


def test_thousands_under_one_title_take_few_comparisons(monkeypatch):
    comparisons = []
    monkeypatch.setattr(string_similarity.Wording, "agrees", lambda *_, **__: comparisons.append(1))
    records = [record(abstract=f"Plot {number}") for number in range(1000)]
    assert kept(*records, *records) == [*range(1000)] * 2
    assert len(comparisons) < 20 * 1000


FIELDS = {
    "title": [TITLE, f"{TITLE}: a review", TITLE.upper(), "Editorial", ""],
    "abstract": [TEXT, OTHER, ""],
    "authors": ["Quill, A", "Tanaka, K", ""],
    "year": ["2019", "2020", "2021", ""],
    "doi": ["a", "b", "", ""],
    "journal": ["Owl Notes", ""],
    "volume": ["7", ""],
    "pages": ["100-112", "S14", ""],
}
RECORDS = st.lists(
    st.builds(Reference, **{name: st.sampled_from(values) for name, values in FIELDS.items()}), max_size=12
)


@given(RECORDS, st.randoms())
def test_the_order_of_the_records_changes_no_work(records, chance):
    def contents(given):
        found = works(*given)
        copies = found.kept.tolist()
        assert all(copies[copy] == copy for copy in copies)
        return sorted(
            sorted(one for one, its in zip(given, copies, strict=True) if its == copy) for copy in set(copies)
        )

    assert contents(chance.sample(records, len(records))) == contents(records)
