"""Steps 1 and 3: from words to probabilities, and back-off."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from PySide6.QtCore import QSignalBlocker

from kldgui.engine.measures.explanation import NEITHER
from kldgui.gui.panels.lesson.count_table import CountTable
from kldgui.gui.panels.lesson.step import GAP, Step
from kldgui.gui.panels.lesson.working import Working
from kldgui.gui.tasks.session import Session
from kldgui.gui.views.bars import Bar, Bars
from kldgui.gui.views.formula import Cases, Now, Over, Under, number
from kldgui.presenters.lesson.measuring import BackOff, Counting, backing_off, counting
from kldgui.presenters.lesson.texts import EPSILONS, LETTERS, Lesson


class CountingStep(Step):
    short = "Counts"
    title = "Words become probabilities"
    sentences = (
        "Little words such as “the” are dropped, and the forms of a word count as one term. "
        "Dividing the count tf of each term t by the text's total turns the text into a probability "
        "distribution, P. "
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
        return {self.text.currentIndex(): "P"}

    def show_answer(self, found: Counting) -> None:
        term, letter, counts = found.term, LETTERS[found.text], found.table[found.text]
        self.formula.show_lines(
            (
                ("P(t) = ", Over("tf(t)", "sum of all tf"), GAP, "P(", Now(found.words[term]), ") = "),
                (Over(Now(float(counts[term])), Now(found.tokens)), " = ", Now(found.probabilities[term])),
            )
        )
        self.table.show_counts(LETTERS, found.words, found.table, [(found.text, term)])
        own = np.flatnonzero(counts).tolist()
        bars = [
            Bar(
                found.words[n],
                found.probabilities[n],
                f"{counts[n]:.0f}/{found.tokens} = {number(found.probabilities[n])}",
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
        return {p: "P = Q"} if p == q else {p: "P", q: "Q"}


class BackOffStep(PairStep):
    short = "Back-off"
    title = "Without back-off, the distance is infinite"
    sentences = (
        "The Kullback-Leibler divergence, KL, says how far Q is from P. A term that Q lacks means dividing "
        "by zero. So each missing term gets a small probability ε, and the text's own terms shrink by β to "
        "pay for it. The ε that you choose holds in the next four steps."
    )

    def __init__(self, session: Session) -> None:
        super().__init__(session, backing_off)
        self.add_pair()
        self.epsilon = self.add_slider(
            "ε", len(EPSILONS) - 1, lambda: self.epsilon_chosen.emit(EPSILONS[self.epsilon.value()])
        )
        self.working = Working("Working of KL")
        self.add_figures((self.working, 1))

    def choices(self) -> tuple[Any, ...]:
        return self.p.currentIndex(), self.q.currentIndex()

    def show_lesson(self, lesson: Lesson) -> None:
        with QSignalBlocker(self.epsilon):
            self.epsilon.setValue(EPSILONS.index(lesson.epsilon))
        super().show_lesson(lesson)

    def show_answer(self, found: BackOff) -> None:
        epsilon = Now(found.q.epsilon, "bad")
        cases = Cases((("β · tf / sum of all tf", "if the text has t"), ("ε", "otherwise")))
        betas = [
            (
                f"for {name}: 1 − ",
                Now(int((~vector.seen).sum())),
                " · ",
                epsilon,
                " = ",
                Now(f"{vector.beta:.4g}"),
                GAP,
            )
            for name, vector in (("P", found.p), ("Q", found.q))
        ]
        most = ", the most that these texts allow" * (found.q.epsilon < self.lesson.epsilon)
        self.formula.show_lines(
            (
                ("P(t) = ", cases, GAP, "KL(P ‖ Q) = ", Under("∑", "t"), "P ln ", Over("P", "Q")),
                (" = ", Now(found.kl.distance)),
            ),
            ("β ", *betas, "ε = ", epsilon, most),
        )
        columns = {
            "tf in P": found.counts[0],
            "tf in Q": found.counts[1],
            "Part if ε = 0": found.unsmoothed.parts,
            "P": found.p.probabilities,
            "Q": found.q.probabilities,
            "Part: P ln(P/Q)": found.kl.parts,
        }
        self.working.show_terms(found.words, found.kl.cases != NEITHER, columns)
