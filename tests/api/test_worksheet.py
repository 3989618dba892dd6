"""The answers of docs/worksheet.py are right, and its handout runs without them."""

import runpy
import sys
from pathlib import Path

import pytest

from kldgui.presenters.lesson.texts import FIRST_LESSON

WORKSHEET = Path(__file__).parents[2] / "docs" / "worksheet.py"


def test_the_answers_are_right_and_the_handout_has_none(tmp_path, monkeypatch, capsys):
    handout = tmp_path / "handout.py"
    monkeypatch.setattr(sys, "argv", ["worksheet.py", str(handout)])
    names = runpy.run_path(str(WORKSHEET), run_name="__main__")
    assert capsys.readouterr().out.count(": right") == 7
    assert list(names["texts"].values()) == [text.words for text in FIRST_LESSON.texts]
    assert names["epsilon"] == FIRST_LESSON.epsilon
    names["check"]("Wrong", 1, 2)
    assert "not yet" in capsys.readouterr().out

    runpy.run_path(str(handout), run_name="__main__")
    assert capsys.readouterr().out.count(": to do") == 7
    assert "np.log" not in handout.read_text("utf-8")
    with pytest.raises(SystemExit, match="exists already"):
        runpy.run_path(str(WORKSHEET), run_name="__main__")
