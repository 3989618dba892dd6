"""Step 8: why the plain recipe chains on real abstracts, and what neighbours change."""

from typing import Any

from kldgui.engine.neighbours.profiles import SMOOTHING_STEPS
from kldgui.figures.palette import CATEGORY
from kldgui.gui.panels.lesson.step import Step
from kldgui.gui.tasks.session import Session
from kldgui.gui.views.formula import Now, Raised
from kldgui.gui.views.tree.figure import TreeFigure
from kldgui.gui.views.tree.strips import Strip
from kldgui.gui.views.widgets import Line, box, column
from kldgui.presenters.lesson.chaining import Chaining, chaining

_RECIPES = ("Plain", "Backed off to neighbours")


class ChainingStep(Step):
    short = "Real texts"
    title = "Short texts need their neighbours"
    sentences = (
        "Two short texts share so few words that their distance mostly measures each one alone, "
        "and the plain tree tends to add them one by one to a single chain. "
        "The remedy is more back-off: each text first borrows words from its neighbours, and from theirs."
    )
    uses_texts = False

    def __init__(self, session: Session) -> None:
        super().__init__(session, chaining)
        self.part = self.add_choice("Use", [(False, "Titles and abstracts"), (True, "Titles only")])
        self.linkage = self.add_setting_choice("Link", "linkage", ["average", "complete", "single", "ward"])
        self.source = Line(role="faint")
        self.controls.addWidget(self.source, 1)
        self.captions = [Line(role="heading") for _ in _RECIPES]
        self.trees = [TreeFigure(f"{recipe} tree") for recipe in _RECIPES]
        self.add_figures(*((box(column(*pair)), 1) for pair in zip(self.captions, self.trees, strict=True)))

    def choices(self) -> tuple[Any, ...]:
        return self.linkage.currentData(), self.part.currentData()

    def show_answer(self, found: Chaining) -> None:
        known = found.categories
        source = f"{found.records:,} records of the {'example' if found.is_example else 'collection'}."
        if len(known.classes) < found.records:
            source = f"{len(known.classes):,} of the {source}"
        if found.plain.chains or self.part.currentData():
            self.source.setText(f"{source} Merges are drawn in order, not to scale.")
        else:
            self.source.setText(f"{source} The plain recipe copes here: try titles only.")
        self.formula.show_lines(
            (
                "Plain, on average:  D(P, Q) = D(P, ∅) + D(Q, ∅) − shared = ",
                (Now(found.mean_apart), " − ", Now(found.mean_apart - found.mean_distance, "bad")),
                (" = ", Now(found.mean_distance), ",  since ", Now(found.mean_shared_terms, "bad")),
                (" of ", Now(found.mean_terms), " terms are shared"),
            ),
            (
                (
                    "Backed off:  P′ ≈ W",
                    Raised(Now(1 + SMOOTHING_STEPS)),
                    " P,  where W mixes each text with its ",
                ),
                (Now(found.neighbours), " nearest neighbours"),
            ),
        )
        strips = [
            Strip("Category", known.classes, known.names, range(CATEGORY, CATEGORY + len(known.names)), 1.5)
        ]
        outcomes = found.plain, found.smoothed
        for recipe, outcome, caption, figure in zip(
            _RECIPES, outcomes, self.captions, self.trees, strict=True
        ):
            agreement = "" if outcome.nmi is None else f", NMI {outcome.nmi:.2f}"
            caption.setText(f"{recipe}: largest cluster {outcome.largest:.0%}{agreement}")
            figure.show_tree(outcome.tree)
            figure.count, figure.strips = len(outcome.names), strips if known.names else []
            figure.names = dict(zip(outcome.tree.branches(figure.count).tolist(), outcome.names, strict=True))
            figure.title_of = lambda _: ""
