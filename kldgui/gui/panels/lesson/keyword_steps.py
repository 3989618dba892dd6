"""Steps 8 and 9: keywords by Grow and by Swap."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from kldgui.engine.keywords.extraction import DRAWS
from kldgui.figures.plot import Axis, Series
from kldgui.gui.panels.lesson.step import GAP, Step, Stepped
from kldgui.gui.panels.lesson.working import Working
from kldgui.gui.tasks.session import Session
from kldgui.gui.views.charts import Plot
from kldgui.gui.views.formula import Math, Now, Over, number
from kldgui.gui.views.widgets import set_choices
from kldgui.presenters.lesson.growing import Growing, Swapping, growing, swapping
from kldgui.wording import counted

_STOPS = 40
_LONGEST_SUM = 8
_GAIN: Math = ("gain = (P − R) ln ", Over("P", "R"))


class GrowStep(Step):
    short = "Grow"
    title = "Keywords grow from the empty document"
    sentences = (
        "A term gains when it is more frequent here (P) than in the rest of the texts (R). In place of ε, "
        "R adds half a count to every term, so that none is 0. Grow adds each term whose share of the total "
        "gain reaches the threshold. Lower the threshold: the list only grows."
    )

    def __init__(self, session: Session) -> None:
        super().__init__(session, growing)
        self.subject = self.add_choice("Keywords of", [])
        self.threshold = self.add_slider("Threshold", _STOPS, self.redraw)
        self.threshold.setValue(_STOPS)
        self.working = Working("Gains of the terms")
        self.plot = Plot(
            "Distance built up", Axis("Keywords", whole=True), Axis("Distance built up", least=0)
        )
        self.add_figures((self.working, 5), (self.plot, 3))

    def choices(self) -> tuple[Any, ...]:
        return (max(self.subject.currentIndex(), 0),)

    def show_answer(self, found: Growing) -> None:
        set_choices(self.subject, enumerate(found.subjects))
        self.subject.setCurrentIndex(found.subject)
        gains, shares = found.ranking.gains, found.ranking.strengths
        # The slider ends just above the best word, where the document is empty.
        threshold = round(1.05 * float(shares[0]) * self.threshold.value() / _STOPS, 3)
        kept = found.kept(threshold)
        (here, rest), size = found.tokens, Now(found.size)
        added: list[Math] = [(" + ", Now(float(gain))) for gain in gains[: min(kept, _LONGEST_SUM)]]
        self.formula.show_lines(
            (
                ("P = ", Over("tf here", Now(here)), GAP),
                ("R = ", Over("tf in the rest + ½", (Now(rest), " + ½ · ", size, " terms")), GAP, _GAIN),
            ),
            (
                ("Threshold ", Now(f"{threshold:.1%}"), ":  ", counted(kept, "keyword"), ",  distance = "),
                ("0", *added, " + …" * (kept > _LONGEST_SUM), " = ") if kept else "",
                Now(found.built[kept]),
            ),
        )
        values = np.column_stack([found.here, found.elsewhere, found.here / here, found.background, gains])
        rows = [
            [word, *map(number, row), f"{share:.1%}"]
            for word, row, share in zip(found.words, values, shares, strict=True)
        ]
        headings = ["Term", "Here", "Rest", "P", "R", "Gain", "Share"]
        self.working.show_rows(
            [headings, *rows, ["Sum", "", "", "", "", number(found.built[-1]), "100%"]],
            {(1 + row, column) for row in range(kept) for column in range(len(headings))},
            summed=True,
        )
        steps = np.arange(len(found.built), dtype=float)
        self.plot.show_series(
            [
                Series(steps, found.built, tone="faint", line=False, points=True),
                Series(steps[: kept + 1], found.built[: kept + 1], points=True),
            ]
        )


class SwapStep(Stepped):
    short = "Swap"
    title = "Keywords survive being swapped"
    sentences = (
        "Swap holds a sample of terms, and trades its weakest for any term with a greater gain. "
        f"It does so {DRAWS} times, each on the text's words drawn anew at random. Each column has a draw's "
        "counts, with its final sample shaded. Keywords stay in at least half of the draws."
    )

    def __init__(self, session: Session) -> None:
        super().__init__(session, swapping)
        self.subject = self.add_choice("Keywords of", [])
        self.sample = self.add_choice("Sample", [(size, counted(size, "term")) for size in range(1, 6)], 2)
        self.add_stepper("Draw")
        self.working = Working("Draws of Swap")
        self.add_figures((self.working, 1))

    def choices(self) -> tuple[Any, ...]:
        return max(self.subject.currentIndex(), 0), self.sample.currentData()

    def show_answer(self, found: Swapping) -> None:
        grown, draw, words = found.grown, self.place_among(DRAWS), found.words
        set_choices(self.subject, enumerate(grown.subjects))
        self.subject.setCurrentIndex(grown.subject)
        swaps = [
            (";  ", Now(words[new]), " replaces ", Now(words[old], "bad")) for old, new in found.swaps(draw)
        ]
        keywords = [
            term
            for term in np.argsort(-found.strengths, kind="stable").tolist()
            if found.strengths[term] >= 0.5
        ]
        self.formula.show_lines(
            ("P = ", Over("tf in the draw", Now(grown.tokens[0])), GAP, _GAIN, "  if P > R, else 0"),
            (
                f"Draw {draw + 1} starts on Grow’s best, ",
                _listed(words[: found.size]),
                tuple(swaps) or ";  no swap",
            ),
            ("Keywords by Swap:  ", _listed([words[term] for term in keywords])),
        )
        rows = [
            [
                word,
                number(found.background[term]),
                number(found.gains[draw, term]),
                *map(str, found.counts[:, term]),
                f"{found.sampled[:, term].sum()}/{DRAWS}",
            ]
            for term, word in enumerate(words)
        ]
        numbers = [f"{place:2}".replace(" ", "\N{FIGURE SPACE}") for place in range(1, DRAWS + 1)]
        marked = {(1 + term, 3 + place) for place, term in np.argwhere(found.sampled).tolist()}
        marked |= {(0, 3 + draw), *((1 + term, 3 + DRAWS) for term in keywords)}
        self.working.show_rows([["Term", "R", f"Gain {draw + 1}", *numbers, "Stays"], *rows], marked)


def _listed(words: Sequence[str]) -> Math:
    return tuple((", " * bool(place), Now(word)) for place, word in enumerate(words)) or "none"
