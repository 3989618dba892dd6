import numpy as np
import pytest

from kldgui.engine.subjects.labels import Labels
from kldgui.engine.subjects.matching import find_matches
from kldgui.engine.subjects.roots import LabelRoots, Roots
from kldgui.engine.subjects.similar import Search, text_vectors
from kldgui.engine.text.terms import find_terms
from kldgui.engine.text.tokens import tokenize


def terms_of(texts, language="english"):
    return find_terms(tokenize(texts), language=language, stemmer="snowball")


@pytest.mark.parametrize(
    ("label", "holds", "lacks"),
    [
        ("Hospitals, Rural", "A rural hospital", "Rural. Hospitals"),
        ("Lung Neoplasms", "neoplasms of the lung", "lung, neoplasm"),
        ("AIDS", "living with AIDS", "hearing aids"),
        ("Hepatitis B", "acute hepatitis B", "acute hepatitis C"),
        ("Vitamin A", "given vitamin A", "given a vitamin"),
        ("The Arts", "in the arts", "an art"),
        ("Mercury (planet)", "on Mercury", "a planet"),
        ("Virtual reality (VR)", "in VR", "virtual"),
        ("机器学习", "基于机器学习的方法", "机器的学习"),
    ],
)
def test_where_a_label_matches(label, holds, lacks):
    found = find_matches(terms_of([lacks, holds]), Labels.of([["Something else"], [label]]))
    assert (found.rows.tolist(), found.subjects.tolist()) == ([1], [1])


def test_a_compound_is_covered_by_its_parts():
    terms = terms_of(["Theorie der Kosten", "Kosten", "Theorie und Praxis"] * 3, "german")
    labels = LabelRoots.of(terms, Roots.of(terms), Labels.of([["Kostentheorie"]]))
    assert labels.cover(np.arange(3), np.zeros(3, int))[0] == pytest.approx([1, 0.5, 0.5])


def test_the_weights_are_those_of_ridge_regression_without_the_text_itself():
    random = np.random.default_rng(0)
    words = [f"{first}{second}x" for first in "bcdfgh" for second in "aeiou"]
    terms = terms_of([" ".join(random.choice(words, 8)) for _ in range(12)])
    vectors = text_vectors(terms.counts, Roots.of(terms))
    rows, similarities, weights = (one[0] for one in Search(vectors, np.ones(12, bool)).find(np.array([3])))
    rows, weights, dense = rows[similarities > 0], weights[similarities > 0], vectors.toarray()
    assert set(rows) == set(np.flatnonzero(dense @ dense[3])) - {3}
    expected = np.linalg.solve(dense[rows] @ dense[rows].T + np.eye(len(rows)), dense[rows] @ dense[3])
    assert weights == pytest.approx(expected, abs=1e-3)
