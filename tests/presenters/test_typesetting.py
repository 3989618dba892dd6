"""LaTeX and markup in the reader."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kldgui.engine.text.cleaning import without_markup
from kldgui.engine.text.tokens import read_words
from kldgui.formats.record import Record
from kldgui.pipeline.analysis import Analysis
from kldgui.pipeline.stages import terms
from kldgui.presenters.reading import headline, mark_terms, reading_text
from kldgui.presenters.typesetting import typeset
from tests.reviews import project_of


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("at $z=4-9$", "at z=4-9"),
        (r"[OIII]$\lambda$5007 at $ z = 5 $, for $5-$10", "[OIII]λ5007 at z = 5, for $5-$10"),
        (r"$10^{-3} M_\odot$ and 4$\times$4 H$_2$O", "10⁻³ M_⊙ and 4×4 H₂O"),
        (r"$1\frac{1}{2}$, $\frac{a+b}{2}$, $\sqrt{s} \not= 5\,\mu m$", "1 1/2, (a+b)/2, √s ≠ 5 μm"),
        (r"\emph{in situ}, 5\% of Garc\'{\i}a's \own{x}", r"in situ, 5% of García's \own{x}"),
        ("10<sup>6</sup> <i>E. coli</i>, p &lt; 0.05", "10⁶ E. coli, p < 0.05"),
        ("<jats:title>Aim</jats:title>\n  <jats:p>To\n  know.</jats:p>", "Aim\nTo know."),
        ("<mml:math><mml:mfrac><mml:mn>1</mml:mn><mml:mn>4</mml:mn></mml:mfrac></mml:math>", "1/4"),
    ],
)
def test_markup_becomes_characters(written, shown):
    assert typeset(written) == shown


@pytest.mark.parametrize(
    "text",
    ["$5-$10, or $5 million (US$)", "costs ($) and gains ($)", "x<y and z>0", r"C:\temp {a} R&D; &notes;"],
)
def test_what_only_looks_like_markup_stays(text):
    assert typeset(text) == text


@given(
    st.lists(st.sampled_from([*"${}^_\\ <>&;~1", r"\frac", r"\sqrt", r"\'", r"\unicode", "<sup>", "</sup>"]))
)
def test_broken_markup_raises_nothing_and_spares_the_words_before_it(pieces):
    shown = typeset(f"Owls {''.join(pieces)} . . then hunt")
    assert shown.startswith("Owls")


def test_a_formula_with_an_index_is_the_same_word_when_analysed_and_when_shown():
    text = "CO$_2$ and H$_{2}$O"
    assert read_words(without_markup(text))[1] == read_words(typeset(text))[1] == ["co2", "and", "h2o"]


def test_highlights_land_on_the_typeset_text():
    record = Record(title="<p>$\\alpha$ owls</p><p>at night</p>", abstract="In $10^3$ woods, owls hunt.")
    text = reading_text(record)
    assert text == f"{headline(record)}\nIn 10³ woods, owls hunt." and headline(record) == "α owls at night"
    analysis = Analysis(project_of([record, Record(title="Eels glow")]).state)
    marks = mark_terms(analysis, 0, {terms(analysis).find("owls"): ("warn", 1.0)})
    assert [text[mark.start : mark.end] for mark in marks] == ["owls"] * 2
