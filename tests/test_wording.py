import pytest

from kldgui.wording import counted, written


@pytest.mark.parametrize(
    ("value", "form", "text"),
    [
        (-1e-9, ".3f", "0.000"),
        (-1e-9, "+.3f", "0.000"),
        (1e-9, "+.3f", "0.000"),
        (-0.0, ",.6g", "0"),
        (-1e-9, ".0%", "0%"),
        (-0.002, "+.3f", "-0.002"),
        (0.1, "+.3f", "+0.100"),
        (1000, ",.0f", "1,000"),
    ],
)
def test_what_rounds_to_zero_has_no_sign(value, form, text):
    assert written(value, form) == text


def test_only_one_is_singular():
    assert [counted(number, "copy", "copies") for number in (0, 1, 1000)] == [
        "0 copies",
        "1 copy",
        "1,000 copies",
    ]


def test_a_whole_number_takes_its_own_format():
    assert (written(1200, "d"), written(1200, ",d")) == ("1200", "1,200")
