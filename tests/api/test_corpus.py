"""The Python interface gives one result a record, whatever the records and however they are passed."""

import csv
from unittest.mock import Mock

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster.hierarchy import cut_tree, is_monotonic, is_valid_linkage, linkage
from scipy.spatial.distance import squareform

import kldgui
from kldgui import Corpus, KldError
from kldgui.pipeline import stages
from kldgui.pipeline.topics import grouping
from kldgui.project import edits
from kldgui.project.deciding import decide
from kldgui.project.file.opening import read_files, start_untitled
from kldgui.resources import resource

SMALL = ["honey bee", "bee wax", "wax comb"]


class NotAvailable:
    """Compares as pandas' NA does."""

    def __eq__(self, other):
        return self

    def __bool__(self):
        raise TypeError


@pytest.fixture(scope="module")
def bees():
    return kldgui.example()


@pytest.fixture(scope="module")
def untidy(bees):
    """Record 0 is blank, 41 and 43 repeat 1, and 42 has only stop words."""
    places = [*range(40), 0]

    def column(values, blank, stop):
        return [blank, *(values[place] for place in places), stop, values[0]]

    return Corpus(
        column(bees.texts, np.nan, "of the"),
        titles=column(bees.titles, None, ""),
        categories=column(bees.categories, None, None),
    )


@pytest.mark.parametrize("preset", ["recommended", "paper"])
def test_results_line_up_with_blank_and_duplicate_records(bees, untidy, preset):
    corpus = untidy.with_settings(preset=preset, clusters=4)
    assert corpus.duplicates().tolist() == [-1] * 41 + [1, -1, 1]
    found, (suggested, confidence) = corpus.clusters(), corpus.categorize()
    blanks = [
        (found.labels, -1),
        (found.record_names, ""),
        (corpus.keywords(), []),
        (suggested, ""),
        (confidence, np.nan),
        (corpus.categories, ""),
        (corpus.counts().toarray(), 0),
        (corpus.probabilities(), np.nan),
        (corpus.distances(), np.nan),
        (corpus.tree_distances(), np.nan),
    ]
    for values, blank in blanks:
        assert len(values) == 44
        np.testing.assert_equal(
            [values[41], values[43], values[0], values[42]], [values[1]] * 2 + [blank] * 2
        )
    assert found.sizes.sum() == 42
    assert corpus.categories[1:41] == bees.categories[:40]


@given(st.sampled_from(["recommended", "paper"]), st.integers(1, 12))
def test_scipy_cuts_the_linkage_into_the_same_clusters(untidy, preset, count):
    matrix, leaves = untidy.linkage(preset=preset)
    assert is_valid_linkage(matrix, throw=True)
    assert is_monotonic(matrix)
    assert leaves.tolist() == [*range(1, 42), 43]
    assert matrix[-1, 3] == 42
    own = untidy.clusters(count, preset=preset).labels[leaves]
    assert len(set(zip(own, cut_tree(matrix, count).ravel(), strict=True))) == len(set(own)) == count


def test_the_papers_tree_is_scipys_tree_of_the_distances(bees):
    paper = bees.with_settings(preset="paper")
    expected = linkage(squareform(paper.distances()), "complete")
    np.testing.assert_allclose(paper.linkage().matrix[:, 2:], expected[:, 2:], rtol=1e-6)


@given(st.integers(1, 41), st.integers(1, 41), st.sampled_from(["frequency", "kl", "transition"]))
def test_words_counts_probabilities_distances_and_parts_agree(untidy, first, second, score):
    corpus = untidy.with_settings(term_score=score, terms="80%")
    words, (p, q) = corpus.vocabulary(), corpus.probabilities([first, second])
    parts, why = (p - q) * np.log(p / q), corpus.explain(first, second)
    assert (p.sum(), why.distance) == pytest.approx((1, corpus.distances()[first, second]))
    assert dict(zip(why.terms, why.parts, strict=True)) == pytest.approx(dict(zip(words, parts, strict=True)))
    assert (why.p[0], why.q[0]) == pytest.approx((p[place := words.index(why.terms[0])], q[place]))
    assert ((corpus.counts().toarray()[first] > 0) == (p > p.min())).all()


def test_counts_stand_under_their_words():
    corpus = Corpus(["wax hive hive", "bee hive", "bee bees hive"])
    assert corpus.vocabulary() == ["hive", "bee", "wax"]
    assert corpus.counts().toarray().tolist() == [[2, 0, 1], [1, 1, 0], [1, 2, 0]]


def test_any_iterable_and_any_missing_cell_will_do():
    assert Corpus("honey bee").texts == ["honey bee"]
    assert Corpus(SMALL, ignore="bee").vocabulary() == ["wax", "honey", "comb"]
    cells = [None, np.float32("nan"), NotAvailable(), np.datetime64("NaT", "s"), np.str_("wax")]
    corpus = Corpus(iter(cells), ids=range(5), categories=np.array([1, np.nan, 2, 2, 1.5]))
    assert (corpus.texts, corpus.ids) == ([""] * 4 + ["wax"], list("01234"))
    assert corpus.categories == ["1", "", "2", "2", "1.5"]


def test_records_are_named_by_position_id_or_mask(bees):
    named = [1, np.int32(1), "bee-002", ["bee-002"], np.arange(120) == 1]
    assert [list(bees.keyword_strengths(one))[:3] for one in named] == [bees.keywords(top=3)[1]] * 5


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: Corpus([]), KldError, "no text"),
        (lambda: Corpus([None, " "]), KldError, "no text"),
        (lambda: Corpus(SMALL, titles="one"), KldError, "3 texts, but 1 titles"),
        (lambda: Corpus([["honey", "bee"]]), TypeError, "one string"),
        (lambda: Corpus(np.array([SMALL])), TypeError, "one column"),
        (lambda: Corpus({"a": "honey"}), TypeError, "not a dict"),
        (lambda: Corpus(resource("example.csv")), TypeError, "kldgui.read"),
        (lambda: Corpus(SMALL, mesure="kl"), TypeError, "Did you mean “measure”"),
        (lambda: Corpus(SMALL, measure="euclid"), KldError, "Choose one of"),
        (lambda: Corpus(SMALL, terms=0.4), KldError, "amount of terms"),
        (lambda: Corpus(SMALL, merge=["a"]), TypeError, "dict"),
        (lambda: Corpus(SMALL).clusters(2.5), TypeError, "whole number"),
        (lambda: Corpus(SMALL).clusters(-1), KldError, "from 0"),
        (lambda: Corpus(SMALL).keywords(threshold=np.nan), KldError, "from 0 to 1"),
        (lambda: Corpus(SMALL).keywords(top=2, threshold=0.1), KldError, "not both"),
        (lambda: Corpus(SMALL).explain(0, -1), KldError, "from 0 to 2"),
        (lambda: Corpus(SMALL).explain(0, "x"), KldError, "No record has the id"),
        (lambda: Corpus(SMALL).explain(0, []), KldError, "No record is chosen"),
        (lambda: Corpus(SMALL).explain(0, [True]), KldError, "mask"),
        (lambda: Corpus(SMALL).scores(), KldError, "categories"),
        (lambda: Corpus(SMALL).write(None, "topics"), KldError, "no result"),
        (lambda: Corpus(SMALL).plot.tree(method="kmeans"), KldError, "no tree"),
        (lambda: kldgui.read(Mock(columns=["abstract"])), TypeError, "kldgui.Corpus"),
        (lambda: kldgui.read([]), KldError, "no file"),
        (lambda: kldgui.read("absent.csv"), KldError, "absent.csv"),
        (lambda: kldgui.example(columns={"Summary": "abstract"}), KldError, "no field"),
    ],
)
def test_bad_input_gets_its_cause(call, error, message):
    with pytest.raises(error, match=message):
        call()


def test_too_many_probabilities_are_refused(bees, monkeypatch):
    monkeypatch.setattr("kldgui.api.corpus.MAX_PROBABILITIES", 10_000)
    assert len(bees.probabilities([0, 1])) == 2
    with pytest.raises(KldError, match="limit"):
        bees.probabilities()


def test_a_changed_setting_reuses_the_stages_before_it_and_does_not_stick(monkeypatch):
    monkeypatch.setattr(stages, "find_terms", count := Mock(wraps=stages.find_terms))
    monkeypatch.setattr(grouping, "recommended_tree", grow := Mock(wraps=grouping.recommended_tree))
    corpus = kldgui.example(clusters=5, ignore=["bee"])
    found = [corpus.clusters(np.int64(3)), corpus.with_settings(clusters=4).clusters(), corpus.clusters()]
    assert [len(one.names) for one in found] == [3, 4, 5]
    corpus.linkage(linkage="Average")
    assert (count.call_count, grow.call_count) == (1, 2)
    assert repr(corpus) == "<Corpus of 120 records, clusters=5>"


def test_changing_a_result_changes_no_later_one():
    corpus = Corpus(SMALL, clusters=2)

    def ask():
        return [*corpus.clusters(), *corpus.linkage(), corpus.ids, corpus.vocabulary(), corpus.counts().data]

    before = [list(map(str, result)) for result in ask()]
    for result in ask():
        result[0] = 77
    assert [list(map(str, result)) for result in ask()] == before


def test_a_project_brings_its_settings_and_decisions():
    project = start_untitled(read_files([resource("example.csv")], {}))
    project.apply(edits.set_settings(clusters=4))
    project.apply(decide(project.state, [1], verdict="include", note="good"))
    project.close()
    corpus = kldgui.read(str(project.path))
    assert len(corpus.clusters().names) == 4
    assert corpus.decisions()[:2] == [("",) * 5, ("include", "", "", "good", "person")]


def test_an_export_holds_the_results_and_replaces_no_input(untidy, tmp_path):
    path = tmp_path / "out.csv"
    untidy.write(str(path), clusters=3, top=2)
    rows = list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))
    assert [row["kld_cluster_name"] for row in rows] == untidy.clusters(3).record_names
    assert [row["kld_keywords"] for row in rows] == list(map("; ".join, untidy.keywords(top=2)))
    with pytest.warns(kldgui.ReadWarning, match="1 with a problem"):
        again = kldgui.read([path])
    assert (again.ids, again.texts, again.categories) == (untidy.ids, untidy.texts, untidy.categories)
    for write in (again.write, again.write_distances, again.write_vocabulary):
        with pytest.raises(KldError, match="also an input"):
            write(path)


def test_figures_show_the_results(untidy):
    def texts(figure):
        assert figure._repr_png_()[0].startswith(b"\x89PNG")
        return {text.get_text() for text in figure.texts}

    assert set(map(str, untidy.clusters(3).sizes)) < texts(untidy.plot.tree(3))
    assert set(untidy.explain(1, 2).terms[:15]) < texts(untidy.plot.explain(1, 2))
    assert set(untidy.keywords(top=4)[1]) < texts(untidy.plot.keywords(1, 4))
    small = Corpus(SMALL, preset="paper", measure="kl")
    assert {f"{value:.2f}" for value in small.distances().ravel()} < texts(small.plot.distances())


@pytest.mark.parametrize("missing", [None, np.nan, NotAvailable()])
def test_a_missing_value_in_a_mask_is_false(missing):
    corpus = Corpus(SMALL)
    assert corpus.keyword_strengths([missing, True, False]) == corpus.keyword_strengths(1)


def test_half_a_character_can_be_written(tmp_path):
    Corpus(["honey bee \ud83d"]).write(tmp_path / "out.csv", [])
    assert kldgui.read(tmp_path / "out.csv").texts == ["honey bee \ufffd"]


def test_a_wrong_type_is_named():
    with pytest.raises(TypeError, match="A term is one string"):
        Corpus(SMALL).keyword_index.accept(0, ["bee", "wax"])
    with pytest.raises(TypeError, match="columns takes a dict"):
        kldgui.read(resource("example.csv"), columns="title")
    with resource("example.csv").open() as file, pytest.raises(TypeError, match="names of files"):
        kldgui.read(file)
