"""Steps 4 and 5: a distance in its parts, and the nearest category."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from kldgui.gui.panels.lesson.probability_steps import PairStep
from kldgui.gui.panels.lesson.step import GAP, Step, with_epsilon
from kldgui.gui.panels.lesson.working import Working
from kldgui.gui.tasks.session import Session
from kldgui.gui.views.bars import Bar, Bars
from kldgui.gui.views.formula import Math, Now, Over, Under, number
from kldgui.gui.views.widgets import button, set_choices
from kldgui.presenters.distances import CASES
from kldgui.presenters.lesson.measuring import Categorising, Comparing, categorising, comparing
from kldgui.presenters.lesson.texts import LETTERS
from kldgui.wording import counted

_SUM = Under("∑", "t")
_FORMULAS: dict[str, tuple[str, Math]] = {
    "kl": ("KL(P‖Q)", ("KL(P ‖ Q) = ", _SUM, "P ln ", Over("P", "Q"))),
    "jeffreys": ("KLD2", ("KLD2 = ", _SUM, "(P − Q) ln ", Over("P", "Q"))),
    "jensen-shannon": ("KLD3", ("KLD3 = ", Over("KL(P ‖ M) + KL(Q ‖ M)", "2"))),
    "max": ("KLD4", "KLD4 = max(KL(P ‖ Q), KL(Q ‖ P))"),
}
"""Each measure's name among the forms, and its formula."""

_DEFINITIONS = {
    "KLD1": "both ways, added",
    "KLD2": "Σ (P − Q) ln (P/Q)",
    "KLD3": "to M = (P + Q)/2",
    "KLD4": "the greater way",
}


class DistanceStep(PairStep):
    short = "Distance"
    title = "A distance is a sum over terms"
    sentences = (
        "Each term, shown with its P and Q, is in both texts, in one, or in neither, and the parts add up to "
        "the distance. Swap P and Q, and KL changes. The four symmetric forms, KLD1 to KLD4, do not, and "
        "the first two are always equal. From here on, “dist” is KLD2."
    )

    def __init__(self, session: Session) -> None:
        super().__init__(session, comparing)
        self.add_pair()
        self.swap = button("Swap P and Q", self._swap)
        self.controls.addWidget(self.swap)
        self.measure = self.add_setting_choice("Distance", "measure", _FORMULAS)
        self.parts, self.forms = (
            Bars("Parts of the distance", 0.6, spread=True),
            Bars("Forms of the distance", 0.55, spread=True),
        )
        self.add_figures((self.parts, 1), (self.forms, 1))

    def choices(self) -> tuple[Any, ...]:
        return self.p.currentIndex(), self.q.currentIndex(), self.measure.currentData()

    def show_answer(self, found: Comparing) -> None:
        explained, (chosen, formula) = found.explanation, _FORMULAS[found.measure]
        sums: list[Math] = []
        bars = []
        for case, total in enumerate(explained.case_sums):
            sums += [" − " if total < 0 else " + " * bool(sums), Now(abs(total), case)]
            terms = np.flatnonzero(explained.cases == case)
            bars.append(
                Bar(f"{CASES[case]}: {counted(len(terms), 'term')}", text=number(total), heading=True)
            )
            for term in terms[explained.parts[terms] != 0].tolist():
                p, q, part = found.p.probabilities[term], found.q.probabilities[term], explained.parts[term]
                bars.append(Bar(f"{found.words[term]} ({number(p)}, {number(q)})", part, number(part), case))
        self.formula.show_lines(
            (formula, " = ", *sums, " = ", Now(explained.distance, "text"), with_epsilon(found.p.epsilon))
        )
        self.parts.show_bars(bars)
        forms = [
            Bar(
                f"{_DEFINITIONS[name]}: {name}" if name in _DEFINITIONS else name,
                value,
                number(value),
                "faint",
            )
            for name, value in found.forms.items()
        ]
        place = list(found.forms).index(chosen)
        self.forms.show_bars(
            [Bar("One way", heading=True), *forms[:2], Bar("Symmetric", heading=True), *forms[2:]],
            place + (1 if place < 2 else 2),
        )

    def _swap(self) -> None:
        p, q = self.p.currentIndex(), self.q.currentIndex()
        self.p.setCurrentIndex(q)
        self.q.setCurrentIndex(p)


class CategoryStep(Step):
    short = "Category"
    title = "A text finds its category"
    sentences = (
        "A category P is its texts' counts added up, and the new text Q goes to the nearest. "
        "To be fair to large and small categories, each distance is divided by the category's distance to "
        "the empty document ∅, which has ε on every term. The least ratio wins."
    )

    def __init__(self, session: Session) -> None:
        super().__init__(session, categorising)
        self.category = self.add_choice("Work out", [(-1, "The nearest")])
        self.working, self.bars = (
            Working("Working of a ratio"),
            Bars("Distance to each category", spread=True),
        )
        self.add_figures((self.working, 7), (self.bars, 3))

    def roles(self) -> Mapping[int, str]:
        return {len(LETTERS): "Q"}

    def show_answer(self, found: Categorising) -> None:
        best, names = found.best, found.categories
        set_choices(self.category, [(-1, "The nearest"), *enumerate(names)])
        shown = best if self.category.currentData() < 0 else self.category.currentData()
        p, q = found.vectors[shown], found.vectors[-1]
        self.formula.show_lines(
            (
                ("ratio(", Now(names[shown]), ") = ", Over("dist(P, Q)", "dist(P, ∅)"), " = "),
                (
                    Over(Now(found.to_text[shown]), Now(found.to_empty[shown])),
                    " = ",
                    Now(found.ratios[shown]),
                ),
                (GAP, "nearest = ", Now(names[best]), with_epsilon(p.epsilon)),
            ),
            (
                "part = (P − Q) ln(P/Q)",
                (GAP, "β for P = ", Now(f"{p.beta:.4g}"), GAP, "β for Q = ", Now(f"{q.beta:.4g}")),
            ),
        )
        columns = {
            "tf in P": found.category_counts[shown],
            "tf in Q": found.counts,
            "P": p.probabilities,
            "Q": q.probabilities,
            "To Q": found.parts[shown][0],
            "To ∅": found.parts[shown][1],
        }
        self.working.show_terms(found.words, p.seen | q.seen, columns)
        bars = []
        for heading, values in [
            ("To Q", found.to_text),
            ("To ∅", found.to_empty),
            ("Their ratio", found.ratios),
        ]:
            bars.append(Bar(heading, heading=True))
            for place, value in enumerate(values):
                tone = "accent" if values is found.ratios else "faint"
                bars.append(Bar(names[place], value, number(value), tone))
        self.bars.show_bars(bars, len(bars) - len(names) + best)
