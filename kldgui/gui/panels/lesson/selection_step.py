"""Step 2: three scores that choose a vocabulary."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from kldgui.gui.panels.lesson.count_table import CountTable
from kldgui.gui.panels.lesson.step import GAP, Step
from kldgui.gui.tasks.session import Session
from kldgui.gui.views.bars import Bar, Bars
from kldgui.gui.views.formula import Math, Now, Over, number
from kldgui.gui.views.widgets import label
from kldgui.presenters.lesson.selecting import Selecting, selecting
from kldgui.presenters.lesson.texts import LETTERS

_NAMES = {"frequency": "Document frequency", "strength": "Term strength", "transition": "Transition point"}
_SENTENCES = {
    "frequency": "A term that few texts hold can link few texts. Its document frequency, df, counts them.",
    "strength": "A strong term turns up again in a related text. Two texts are related if their weights, "
    "tf · ln(8 / df), have a high cosine: their dot product, at length 1. A pair counts both ways round.",
    "transition": "A text's telling terms are neither its rarest nor its commonest, but near its transition "
    "point, TP. Each text keeps its best.",
}
_ALWAYS = "Ties go to the commoner term. Click a cell to work it out. Later steps keep all terms."


class SelectionStep(Step):
    short = "Terms"
    title = "Only the best terms are kept"

    def __init__(self, session: Session) -> None:
        super().__init__(session, selecting)
        self.score = self.add_choice("Score", _NAMES.items())
        self.similarity = self.add_choice("", [(n / 10, f"Cosine ≥ {n / 10}") for n in range(1, 7)], 2)
        self.similarity.setAccessibleName("Least cosine of related texts")
        self.share = self.add_slider("Keep", 10, self.ask)
        self._percent = label()
        self.controls.addWidget(self._percent)
        self.table, self.bars = CountTable("Counts of the terms"), Bars("Scores of the terms", spread=True)
        self.add_figures((self.table, 7), (self.bars, 3))
        self._text, self._word = 0, "star"
        self.table.matrix.clicked.connect(self._choose)
        self.share.setMinimum(1)
        self.share.setValue(4)

    def choices(self) -> tuple[Any, ...]:
        percent = 10 * self.share.value()
        return self.score.currentData(), self._text, self._word, self.similarity.currentData(), percent

    def ask(self) -> None:
        self.introduction.setText(f"{_SENTENCES[self.score.currentData()]} {_ALWAYS}")
        self.similarity.setVisible(self.score.currentData() == "strength")
        self._percent.setText(f"{self.choices()[-1]}%")
        super().ask()

    def roles(self) -> Mapping[int, str]:
        return {self._text: ""} if self.score.currentData() == "transition" else {}

    def show_answer(self, found: Selecting) -> None:
        words, table, term = found.counting.words, found.counting.table, found.counting.term
        kept: list[Math] = [(", " * bool(place), Now(words[n])) for place, n in enumerate(found.kept[:12])]
        kept.append(", …" * (len(found.kept) > 12))
        self.formula.show_lines(*_worked(found), (f"Kept, {len(found.kept)} of {len(words)}:  ", *kept))
        by_text = found.score == "transition"
        texts = [found.counting.text] if by_text else np.flatnonzero(table[:, term]).tolist()
        self.table.show_counts(LETTERS, words, table, [(text, term) for text in texts])
        ranked = found.ranked.tolist()
        bars = [
            Bar(words[n], found.scores[n], number(found.scores[n]), "accent" if n in found.kept else "faint")
            for n in ranked
        ]
        heading = Bar(f"Scores in text {LETTERS[texts[0]]}" if by_text else "Scores", heading=True)
        self.bars.show_bars([heading, *bars], ranked.index(term) + 1)

    def _choose(self, text: int, term: int) -> None:
        self._text, self._word = text, self.table.matrix.grid.columns[term]
        self.ask()


def _worked(found: Selecting) -> list[Math]:
    table, text, term = found.counting.table, found.counting.text, found.counting.term
    word, score = Now(found.counting.words[term]), Now(found.scores[term])
    if found.score == "frequency":
        holders = ", ".join(LETTERS[place] for place in np.flatnonzero(table[:, term]))
        return [("df(", word, ") = the number of texts that hold it (", Now(holders), ") = ", score)]
    if found.score == "strength":
        pairs = [Now(f"{LETTERS[a]}{LETTERS[b]} {cosine:.2f}   ") for (a, b), cosine in found.related.items()]
        both, first = found.pairs
        return [
            ("Related:  ", tuple(pairs) or "none"),
            (
                (
                    "strength(",
                    word,
                    ") = ",
                    Over("pairs with it in both texts", "pairs with it in the first"),
                ),
                (" = ", Over(Now(both), Now(first)), " = " if first else ", which counts as ", score),
            ),
        ]
    point = Now(found.transition_point)
    return [
        (
            "Text ",
            Now(LETTERS[text]),
            " has I₁ = ",
            Now(found.once),
            f" term{'s' * (found.once != 1)} with tf = 1",
        ),
        (
            ("TP = ", Over("√(8 I₁ + 1) − 1", "2"), " = ", point, GAP, "score(", word, ") = "),
            (
                Over("1", "|TP − tf| + 1"),
                " = ",
                Over("1", ("|", point, " − ", Now(float(table[text, term])), "| + 1")),
            ),
            (" = ", score),
        ),
    ]
