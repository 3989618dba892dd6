"""Steps 1 and 2: from words to probabilities, and back-off."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from kldgui.engine.measures.explanation import NEITHER
from kldgui.engine.numeric.arrays import Floats
from kldgui.gui.panels.lesson.count_table import CountTable
from kldgui.gui.panels.lesson.step import Step
from kldgui.gui.tasks.session import Session
from kldgui.gui.views.bars import Bar, Bars
from kldgui.gui.views.formula import Cases, Now, Over, Under, number
from kldgui.presenters.lesson.measuring import BackOff, Counting, backing_off, counting
from kldgui.presenters.lesson.texts import LETTERS

_EPSILON_STOPS = 20


class CountingStep(Step):
    short = "Counts"
    title = "Words become probabilities"
    sentences = (
        "Little words such as “the” are dropped, and the forms of a word count as one term. "
        "Dividing each count by the text's total turns the text into a probability distribution. "
        "Click any cell to work it out."
    )

    def __init__(self, session: Session) -> None:
        super().__init__(session, counting)
        self.text = self.add_text_choice("Text", "A")
        self.table, self.bars = (
            CountTable("Counts of the terms"),
            Bars("Probabilities of a text", spread=True),
        )
        self.add_figures((self.table, 7), (self.bars, 3))
        self._word = ""
        self.table.matrix.clicked.connect(self._choose)

    def choices(self) -> tuple[Any, ...]:
        return self.text.currentIndex(), self._word

    def roles(self) -> Mapping[int, str]:
        return {self.text.currentIndex(): "d"}

    def show_answer(self, found: Counting) -> None:
        term, letter, counts = found.term, LETTERS[found.text], found.table[found.text]
        self.formula.show_lines(
            (
                ("P(t | d) = ", Over("tf(t, d)", (Under("∑", "x"), "tf(x, d)")), "            "),
                ("P(", Now(found.words[term]), " | ", Now(letter), ") = "),
                (Over(Now(float(counts[term])), Now(found.tokens)), " = ", Now(found.probabilities[term])),
            )
        )
        self.table.show_counts(LETTERS, found.words, found.table, [(found.text, term)])
        own = np.flatnonzero(counts).tolist()
        bars = [
            Bar(
                found.words[n],
                found.probabilities[n],
                f"{counts[n]:.0f}/{found.tokens} = {found.probabilities[n]:.2f}",
            )
            for n in own
        ]
        heading = Bar(f"Text {letter}", text=f"sum {number(found.probabilities.sum())}", heading=True)
        self.bars.show_bars([heading, *bars], own.index(term) + 1 if term in own else -1)

    def _choose(self, text: int, term: int) -> None:
        self._word = self.table.matrix.grid.columns[term]
        self.text.setCurrentIndex(text)
        self.ask()


class PairStep(Step):
    """A step about two texts, P and Q."""

    def add_pair(self) -> None:
        self.p, self.q = self.add_text_choice("P is text", "B"), self.add_text_choice("Q is text", "C")

    def roles(self) -> Mapping[int, str]:
        p, q = self.p.currentIndex(), self.q.currentIndex()
        return {p: "P, Q"} if p == q else {p: "P", q: "Q"}


class BackOffStep(PairStep):
    short = "Back-off"
    title = "Without back-off, the distance is infinite"
    sentences = (
        "A word that P has and Q lacks means dividing by zero. "
        "So each missing word gets a small probability ε, and the text's own words shrink by β "
        "to pay for it. Move ε: the distance becomes finite, and the sum stays 1."
    )

    def __init__(self, session: Session) -> None:
        super().__init__(session, backing_off)
        self.add_pair()
        self.reach = self.add_slider("Back-off ε", _EPSILON_STOPS, self.ask)
        self.bars = [
            Bars(name, spread=True) for name in ("Probabilities of P", "Probabilities of Q", "Parts of KL")
        ]
        self.add_figures(*((bars, 1) for bars in self.bars))

    def choices(self) -> tuple[Any, ...]:
        return self.p.currentIndex(), self.q.currentIndex(), self.reach.value() / _EPSILON_STOPS

    def show_answer(self, found: BackOff) -> None:
        epsilon, beta, absent = Now(found.q.epsilon, "bad"), Now(f"{found.q.beta:.4f}"), Now(found.absent)
        cases = Cases((("β · P(t | d)", "if t is in d"), ("ε", "otherwise")))
        self.formula.show_lines(
            (
                ("Q(t) = ", cases, "          KL(P ‖ Q) = ", Under("∑", "t"), "P ln ", Over("P", "Q")),
                (" = ", Now(found.kl.distance)),
            ),
            (
                ("β = 1 − ", absent, " · ", epsilon, " = ", beta, "          "),
                ("sum = ", beta, " + ", absent, " · ", epsilon, " = ", Now(found.total)),
            ),
        )
        either = np.flatnonzero(found.kl.cases != NEITHER)
        others = len(found.words) - len(either)

        def draw(view: Bars, heading: Bar, values: Floats, tones: Any, other: str) -> None:
            bars = [Bar(found.words[n], values[n], number(values[n]), str(tones[n])) for n in either.tolist()]
            view.show_bars([heading, *bars, *[Bar(f"{others} more", text=other)] * bool(others)])

        for view, name, vector in zip(self.bars, "PQ", (found.p, found.q), strict=False):
            heading = Bar(name, text=f"β = {vector.beta:.4f}", heading=True)
            tones = np.where(vector.seen, "accent", "bad")
            draw(view, heading, vector.probabilities, tones, f"{number(vector.epsilon)} each")
        heading = Bar("P ln (P / Q)", text=number(found.kl.distance), heading=True)
        draw(self.bars[2], heading, found.kl.parts, np.where(found.q.seen, "accent", "bad"), "0")
