"""Step 10: why the paper preset chains on real abstracts, and what neighbours change."""

from typing import Any

from kldgui.engine.neighbours.profiles import REACH, SMOOTHING_STEPS
from kldgui.figures.palette import CATEGORY
from kldgui.gui.panels.lesson.step import GAP, Step
from kldgui.gui.tasks.session import Session
from kldgui.gui.views.formula import Now, number
from kldgui.gui.views.tree.figure import TreeFigure
from kldgui.gui.views.tree.strips import Strip
from kldgui.gui.views.widgets import Line, box, column
from kldgui.presenters.lesson.chaining import OPENING, Chaining, chaining

_PRESETS = ("Paper's distances", "Recommended preset")


class ChainingStep(Step):
    short = "Real texts"
    title = "Short texts need their neighbours"
    sentences = (
        "Two short texts share so few terms that their distance mostly measures each one alone, and the "
        "tree tends to add them one by one to a chain. The remedy is to back off to a text's neighbours. "
        "NMI (normalised mutual information) is 1 where the clusters are the known categories, and 0 where "
        "they tell nothing about them."
    )
    uses_texts = False

    def __init__(self, session: Session) -> None:
        super().__init__(session, chaining)
        self.part = self.add_choice("Use", [(True, "Titles only"), (False, "Titles and abstracts")])
        self.linkage = self.add_setting_choice("Link", "linkage", ["average", "complete", "single", "ward"])
        self.source = Line(role="faint")
        self.controls.addWidget(self.source, 1)
        self.verdict = Line()
        self.below.addWidget(self.verdict)
        self.captions = [Line(role="heading") for _ in _PRESETS]
        self.trees = [TreeFigure(f"{preset} tree") for preset in _PRESETS]
        self.add_figures(*((box(column(*pair)), 1) for pair in zip(self.captions, self.trees, strict=True)))

    def choices(self) -> tuple[Any, ...]:
        return self.linkage.currentData(), self.part.currentData()

    def show_answer(self, found: Chaining) -> None:
        known = found.categories
        source = f"{found.records:,} records of the {'example' if found.is_example else 'collection'}."
        if len(known.classes) < found.records:
            source = f"{len(known.classes):,} of the {source}"
        if self.part.currentData() and not found.has_titles:
            source += f" The first {OPENING} words stand in for titles."
        self.source.setText(f"{source} Merges are drawn in order, not to scale.")
        apart, distance = round(found.mean_apart, 2), round(found.mean_distance, 2)
        self.formula.show_lines(
            (
                "Paper, on average:  dist(P, Q) = dist(P, ∅) + dist(Q, ∅) − overlap = ",
                (Now(f"{apart:.2f}"), " − ", Now(f"{apart - distance:z.2f}", "bad"), " = "),
                (Now(f"{distance:.2f}"), ",  with the automatic ε = ", Now(found.epsilon, "bad")),
            ),
            (
                "Recommended:  z = the mix of themes (sets of terms that go together) in the text and its ",
                (Now(found.neighbours), " neighbours,  m = that in all texts"),
            ),
            (
                (GAP, "y = √z − √m, averaged over the neighbours ", Now(SMOOTHING_STEPS), " more times, "),
                ("at length 1;  profile ∝ m · exp(", Now(2 * REACH), " y / √m)"),
            ),
            (
                (
                    GAP,
                    "like texts form groups and link by ",
                    "½ scaled dist(profiles) + ½ (1 − similarity of terms);",
                ),
                "  groups link by their centres",
            ),
        )
        self.verdict.setText(_verdict(found))
        strips = [
            Strip("Category", known.classes, known.names, range(CATEGORY, CATEGORY + len(known.names)), 1.5)
        ]
        outcomes = found.plain, found.smoothed
        for preset, outcome, caption, figure in zip(
            _PRESETS, outcomes, self.captions, self.trees, strict=True
        ):
            agreement = "" if outcome.nmi is None else f", NMI {outcome.nmi:.2f}"
            aside = len(known.classes) - outcome.tree.leaves
            left_out = f", {aside} in none" * bool(aside)
            caption.setText(f"{preset}: largest {outcome.largest:.0%}{agreement}{left_out}")
            figure.show_tree(outcome.tree)
            figure.count, figure.strips = len(outcome.names), strips if known.names else []
            figure.names = dict(zip(outcome.tree.branches(figure.count).tolist(), outcome.names, strict=True))
            figure.title_of = lambda _: ""


def _verdict(found: Chaining) -> str:
    """What these two trees show, which is not always a chain."""
    plain, smoothed = found.plain, found.smoothed
    told = (
        f"Two texts share {number(found.mean_shared_terms)} of their {number(found.mean_terms)} terms, "
        f"and with this link the left tree {'chains' if plain.chains else 'does not chain'}."
    )
    if plain.nmi is None or smoothed.nmi is None:
        return f"{told} There are no categories to score the clusters against."
    gain = round(smoothed.nmi, 2) - round(plain.nmi, 2)
    if abs(gain) < 0.05:
        return f"{told} The two score about the same."
    return f"{told} The recommended preset's NMI is {abs(gain):.2f} {'higher' if gain > 0 else 'lower'}."
