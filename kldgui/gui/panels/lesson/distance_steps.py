"""Steps 3 and 4: a distance in its parts, and the nearest category."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from kldgui.gui.panels.lesson.count_table import CountTable
from kldgui.gui.panels.lesson.probability_steps import PairStep
from kldgui.gui.panels.lesson.step import Step
from kldgui.gui.tasks.session import Session
from kldgui.gui.views.bars import Bar, Bars
from kldgui.gui.views.formula import Math, Now, Over, Under, number
from kldgui.gui.views.widgets import button, counted
from kldgui.presenters.distances import CASES
from kldgui.presenters.lesson.measuring import Categorising, Comparing, categorising, comparing
from kldgui.presenters.lesson.texts import LETTERS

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
    title = "A distance is a sum over words"
    sentences = (
        "Each word is in both texts, in one of them, or in neither, and the words' parts add up to "
        "the distance. Swap P and Q, and KL changes. "
        "The four symmetric forms do not, and the first two are always equal."
    )

    def __init__(self, session: Session) -> None:
        super().__init__(session, comparing)
        self.add_pair()
        self.swap = button("Swap P and Q", self._swap)
        self.controls.addWidget(self.swap)
        self.measure = self.add_setting_choice("Distance", "measure", _FORMULAS)
        self.parts, self.forms = (
            Bars("Parts of the distance", spread=True),
            Bars("Forms of the distance", 0.55, spread=True),
        )
        self.add_figures((self.parts, 4), (self.forms, 5))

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
            parts = [(found.words[term], explained.parts[term]) for term in terms.tolist()]
            bars += [Bar(word, part, number(part), case) for word, part in parts if part]
        self.formula.show_lines((formula, " = ", *sums, " = ", Now(explained.distance, "text")))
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
        "A category is its texts' counts added up, and the new text d goes to the nearest. "
        "To be fair to large and small categories, each distance is divided by the category's distance to "
        "the empty document ∅, which has ε on every word. Try another new text."
    )

    def __init__(self, session: Session) -> None:
        super().__init__(session, categorising)
        self.table, self.bars = (
            CountTable("Counts of the categories"),
            Bars("Distance to each category", spread=True),
        )
        self.add_figures((self.table, 7), (self.bars, 3))

    def roles(self) -> Mapping[int, str]:
        return {len(LETTERS): "d"}

    def show_answer(self, found: Categorising) -> None:
        best, names = found.best, found.categories
        self.formula.show_lines(
            (
                (Under("argmin", "c"), Over("D(c, d)", "D(c, ∅)"), " = ", Now(names[best]), "            "),
                (Over(("D(", Now(names[best]), ", d)"), ("D(", Now(names[best]), ", ∅)")), " = "),
                (Over(Now(found.to_text[best]), Now(found.to_empty[best])), " = ", Now(found.ratios[best])),
            )
        )
        table = np.vstack([found.category_counts, found.counts])
        shared = [
            (row, int(term)) for row in (best, len(names)) for term in np.flatnonzero(table[best] * table[-1])
        ]
        self.table.show_counts([*names, "New"], found.words, table, shared)
        bars = []
        for heading, values in [
            ("To d", found.to_text),
            ("To ∅", found.to_empty),
            ("Their ratio", found.ratios),
        ]:
            bars.append(Bar(heading, heading=True))
            for place, value in enumerate(values):
                tone = "accent" if values is found.ratios else "faint"
                bars.append(Bar(names[place], value, number(value), tone))
        self.bars.show_bars(bars, len(bars) - len(names) + best)
