"""What is kept out of the analysis, and what must stay in."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kldgui.engine.text.cleaning import analysis_text

BODY = "Owls hunt at night. Voles hide."


def cleaned(abstract):
    return " ".join(analysis_text("", abstract).split())


@pytest.mark.parametrize(
    "text",
    [
        f"{BODY} © 2020 A Press Ltd. All rights reserved.",
        f"{BODY} © The Author(s) 2024.",
        f"{BODY} (C) 2010 A Press B.V.",
        f"{BODY}Copyright 2003 A Press.",
        f"{BODY} This article is protected by copyright. All rights reserved.",
        f"{BODY} (PsycInfo Database Record (c) 2022 APA, all rights reserved)",
        f"{BODY} [ABSTRACT FROM AUTHOR]\nCopyright of Birds is the property of A Press. {'More terms. ' * 30}"
        "(Copyright applies to all Abstracts.)",
        f"© 2018 A Press Ltd. {BODY}",
        f"© 2018 A Press Ltd {BODY}",
        f"© 2018, The Author(s). {BODY}",
        "BACKGROUND AND AIMS: Owls hunt at night. Main outcome measure(s): Voles hide.",
        "Hintergrund: Owls hunt at night.\nErgebnisse: Voles hide.",
        "Abstract Background Owls hunt at night. Results Voles hide.",
        "OBJECTIVE--Owls hunt at night. METHODS AND RESULTS. Voles hide.",
        "<jats:sec><jats:title>Purpose</jats:title><jats:p>Owls <i>hunt</i> at night.</jats:p>Voles hide.",
        '&lt;p class="a"&gt;Owls&amp;nbsp;hunt at night.&lt;br/&gt;Voles hide. https://example.org/a_b',
        r"\textbf{Owls} hunt $\alpha_{i}^2$ at night\cite{owl99}. {\em Voles} hide.",
    ],
)
def test_only_the_subject_is_left(text):
    assert cleaned(text) == BODY


@pytest.mark.parametrize(
    "text",
    [
        "Copyright law protects maps. Libraries reserved the right to copy.",
        "We used the Owl Scale© in two barns. It worked.",
        "We test (a) owls, (b) voles and (c) 20 mice.",
        "Prices rose from $5 to $12 a share at Acme <ACM>, where x<y and z>0.",
        "We draw one conclusion: owls hunt. Results show that voles hide.",
        "Background noise hides voles. Methods that listen fail.",
        f"© {'owls and voles ' * 30}hunt. They hide.",
        "OWL: a language for ontologies.",
    ],
)
def test_prose_that_looks_like_clutter_stays(text):
    assert cleaned(text) == text


def test_the_title_stands_on_the_first_line():
    assert analysis_text("CO<sub>2</sub> in barns", "Results: It rose.") == "CO2 in barns\nIt rose."


@given(st.lists(st.sampled_from(["owl", "Vole", "naïve", "猫", "3.5", "(see", "it)", "and,"])).map(" ".join))
def test_plain_text_is_untouched(text):
    assert analysis_text(text, text) == f"{text}\n{text}"
