"""Step 10: why the paper preset chains on real abstracts, and what neighbours change."""

from typing import Any

from PySide6.QtWidgets import QLabel

from kldgui.figures.palette import CATEGORY
from kldgui.gui.panels.lesson.chaining_working import work_scores, work_terms, work_themes
from kldgui.gui.panels.lesson.step import GAP, Step
from kldgui.gui.panels.lesson.working import Working
from kldgui.gui.tasks.session import Session
from kldgui.gui.views.formula import Math, Now
from kldgui.gui.views.tree.figure import TreeFigure
from kldgui.gui.views.tree.strips import Strip
from kldgui.gui.views.widgets import Line, box, column, label, scrolling
from kldgui.presenters.lesson.chaining import OPENING, Chaining, real_texts
from kldgui.presenters.lesson.pairing import PAIRS, Pair

_PRESETS = ("Paper's distances", "Recommended preset")
_SIDES = ("Left", "Right")
_VIEWS = {
    "trees": (
        "The two trees",
        "Two short texts share so few terms that their distance mostly measures each one alone, and the "
        "tree tends to add them one by one to a chain. The remedy is to back off to a text's neighbours. "
        "The other views under Show work out each distance, and the score.",
    ),
    "terms": (
        "A pair, by terms",
        "Only a term that both texts have brings them nearer than their two distances to the empty "
        "document ∅. That saving is the overlap. As before, a text pays ε for each term that it lacks.",
    ),
    "themes": (
        "A pair, by themes",
        "A theme is a set of terms that go together, and m is its share of all texts. How far a text leans "
        "to it, y, is measured from the text and its neighbours: take y as given, like a count. The right "
        "tree rests on these distances, which need no shared term.",
    ),
    "scores": (
        "The scores",
        "NMI (normalised mutual information) is 1 where the clusters are the known categories, and 0 where "
        "they tell nothing about them. Each table counts the texts of a category in each cluster. The "
        "entropy H says how evenly some counts are spread.",
    ),
}


class ChainingStep(Step):
    short = "Real texts"
    title = "Short texts need their neighbours"
    uses_texts = False

    def __init__(self, session: Session) -> None:
        super().__init__(session, real_texts)
        self.view = self.add_choice("Show", [(view, name) for view, (name, _) in _VIEWS.items()])
        self.part = self.add_choice("Use", [(True, "Titles only"), (False, "Titles and abstracts")])
        self.linkage = self.add_setting_choice("Link", "linkage", ["average", "complete", "single", "ward"])
        self.partner = self.add_choice("Q is", [(False, "Any text"), (True, "P's nearest")])
        self.text = self.add_slider("P", PAIRS - 1, self.ask)
        self.controls.addStretch()
        self.verdict = label(wrap=True)
        self.below.addWidget(self.verdict)
        self.captions = [Line(role="heading") for _ in _PRESETS]
        self.trees = [TreeFigure(f"{preset} tree") for preset in _PRESETS]
        self.tables = [Working(f"{preset}: categories by cluster") for preset in _PRESETS]
        self.texts, self.working = [Line(), Line()], Working("Working of a distance")
        self._tables = [scrolling(table) for table in self.tables]
        self._sides = [box(column(*one)) for one in zip(self.captions, self.trees, self._tables, strict=True)]
        self._pair = box(column(*self.texts, scrolling(self.working)))
        self.add_figures(*((figure, 1) for figure in (*self._sides, self._pair)))
        self._pair.hide()
        self.view.currentIndexChanged.connect(self._offer_controls)
        self._offer_controls()

    def choices(self) -> tuple[Any, ...]:
        wanted = (self.text.value(), self.partner.currentData()) if self._is_pair else None
        return self.linkage.currentData(), self.part.currentData(), wanted

    def nudge(self, stops: int) -> None:
        super().nudge(stops * self._is_pair)

    def show_answer(self, answer: tuple[Chaining, Pair | None]) -> None:
        (found, pair), view = answer, self.view.currentData()
        self._pair.setVisible(pair is not None)
        for side in self._sides:
            side.setVisible(pair is None)
        if pair:
            for name, line, text in zip("PQ", self.texts, pair.texts, strict=True):
                line.setText(f"{name}: {text}")
            by_terms = view == "terms"
            lines = (
                work_terms(pair.by_terms, self.working)
                if by_terms
                else work_themes(pair.by_themes, self.working)
            )
        else:
            crossings = [one.crossing for one in (found.plain, found.smoothed) if one.crossing]
            scoring = view == "scores" and bool(crossings)
            for tree, table in zip(self.trees, self._tables, strict=True):
                tree.setVisible(not scoring)
                table.setVisible(scoring)
            lines = self._show_trees(found)
            if scoring:
                lines = work_scores(crossings, found.categories.names, self.tables, _SIDES)
        self.formula.show_lines(*lines)
        self.verdict.setText(_source(found, self.part.currentData()) + _verdict(found) * (pair is None))

    @property
    def _is_pair(self) -> bool:
        return self.view.currentData() in ("terms", "themes")

    def _offer_controls(self) -> None:
        self.introduction.setText(_VIEWS[self.view.currentData()][1])
        self.linkage.setHidden(self._is_pair)
        self.partner.setVisible(self._is_pair)
        self.text.setVisible(self._is_pair)
        for name in self.findChildren(QLabel):
            if name.buddy() in (self.linkage, self.partner, self.text):
                name.setVisible(self._is_pair != (name.buddy() is self.linkage))

    def _show_trees(self, found: Chaining) -> list[Math]:
        known = found.categories
        strips = [
            Strip("Category", known.classes, known.names, range(CATEGORY, CATEGORY + len(known.names)), 1.5)
        ]
        shares: list[Math] = ["The largest cluster’s share of the texts."]
        for preset, side, outcome, caption, figure in zip(
            _PRESETS, _SIDES, (found.plain, found.smoothed), self.captions, self.trees, strict=True
        ):
            agreement = f", NMI {outcome.crossing.nmi:.2f}" if outcome.crossing else ""
            leaves = outcome.tree.leaves
            aside = len(known.classes) - leaves
            caption.setText(f"{preset}{agreement}" + f", {aside} in no cluster" * bool(aside))
            share = (
                Now(outcome.largest),
                " / ",
                Now(leaves),
                " = ",
                Now(f"{outcome.largest / leaves:.0%}", "bad"),
            )
            shares += [GAP, f"{side}: ", share]
            figure.show_tree(outcome.tree)
            figure.count, figure.strips = len(outcome.names), strips if known.names else []
            figure.names = dict(zip(outcome.tree.branches(figure.count).tolist(), outcome.names, strict=True))
            figure.title_of = lambda _: ""
        return [tuple(shares)]


def _source(found: Chaining, titles_only: bool) -> str:
    taken = len(found.categories.classes)
    source = f"{found.records:,} records of the {'example' if found.is_example else 'collection'}."
    opening = f" The first {OPENING} words stand in for titles." * (titles_only and not found.has_titles)
    return f"{taken:,} of the " * (taken < found.records) + source + opening


def _verdict(found: Chaining) -> str:
    """What these two trees show, which is not always a chain."""
    plain, smoothed = found.plain.crossing, found.smoothed.crossing
    told = (
        " Merges are drawn in order, not to scale. "
        f"With this link the left tree {'chains' if found.plain.chains else 'does not chain'}."
    )
    if not (plain and smoothed):
        return f"{told} There are no categories to score the clusters against."
    gain = round(smoothed.nmi, 2) - round(plain.nmi, 2)
    if abs(gain) < 0.05:
        return f"{told} The two score about the same."
    return f"{told} The recommended preset's NMI is {abs(gain):.2f} {'higher' if gain > 0 else 'lower'}."
