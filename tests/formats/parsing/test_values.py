"""Placeholders, and the spellings of a DOI and a year."""

import pytest

from kldgui.formats.parsing.values import plain_abstract, plain_doi, plain_year


@pytest.mark.parametrize(
    "text",
    [
        "[No abstract available]",
        "NO ABSTRACT.",
        "Abstract not available",
        "n/a",
        "-",
        "No abstract. © 2020 A Press",
    ],
)
def test_a_placeholder_is_no_abstract(text):
    assert plain_abstract(text) == ""


@pytest.mark.parametrize("text", ["No abstract art was sold.", "None of the owls flew.", "Nanotubes", "无"])
def test_a_short_abstract_is_one(text):
    assert plain_abstract(text) == text


@pytest.mark.parametrize(
    "text",
    ["10.1000/A(1)", "doi:10.1000/a(1).", "http://dx.doi.org/10.1000%2Fa%281%29", "(10.1000/a(1)) [doi]"],
)
def test_spellings_of_a_doi(text):
    assert plain_doi(text) == "10.1000/a(1)"


@pytest.mark.parametrize(
    "text",
    ["2019", "2019.0", "2019/03//", "3 May 2019", "c2019.", "20190304", "2,019", "\uff12\uff10\uff11\uff19"],
)
def test_spellings_of_a_year(text):
    assert plain_year(text) == "2019"


def test_other_text_is_no_doi_and_no_year():
    assert (plain_doi("n/a"), plain_doi("110.1000/a"), plain_year("12019"), plain_year("in press")) == (
        "",
    ) * 4
