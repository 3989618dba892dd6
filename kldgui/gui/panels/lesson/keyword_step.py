"""Step 7: keywords grow from the empty document."""

from typing import Any

import numpy as np

from kldgui.figures.plot import Axis, Series
from kldgui.gui.panels.lesson.step import Step
from kldgui.gui.tasks.session import Session
from kldgui.gui.views.bars import Bar, Bars
from kldgui.gui.views.charts import Plot
from kldgui.gui.views.formula import Math, Now, Over, number
from kldgui.gui.views.widgets import counted, set_choices
from kldgui.presenters.lesson.growing import Growing, growing

_STOPS = 40
_LONGEST_SUM = 6


class KeywordStep(Step):
    short = "Keywords"
    title = "Keywords grow from the empty document"
    sentences = (
        "A word gains when it is more frequent here (P) than in the other texts (B). "
        "Start from the empty document, and add each word whose share of the total gain reaches "
        "the threshold. Lower the threshold: the list only grows, and the distance builds up."
    )

    def __init__(self, session: Session) -> None:
        super().__init__(session, growing)
        self.subject = self.add_choice("Keywords of", [])
        self.threshold = self.add_slider("Threshold", _STOPS, self.redraw)
        self.threshold.setValue(_STOPS)
        self.bars = Bars("Shares of the total gain", spread=True)
        self.plot = Plot(
            "Distance built up", Axis("Keywords", whole=True), Axis("Distance built up", least=0)
        )
        self.add_figures((self.bars, 1), (self.plot, 1))

    def choices(self) -> tuple[Any, ...]:
        return (max(self.subject.currentIndex(), 0),)

    def show_answer(self, found: Growing) -> None:
        set_choices(self.subject, enumerate(found.subjects))
        self.subject.setCurrentIndex(found.subject)
        gains, shares = found.ranking.gains, found.ranking.strengths
        # The slider ends just above the best word, where the document is empty.
        threshold = 1.05 * float(shares[0]) * self.threshold.value() / _STOPS
        kept = found.kept(threshold)
        last = max(kept - 1, 0)
        p, background = Now(found.p[last]), Now(found.background[last])
        added: list[Math] = [(" + ", Now(float(gain))) for gain in gains[: min(kept, _LONGEST_SUM)]]
        self.formula.show_lines(
            (
                ("gain(", Now(found.words[last]), ") = (P − B) ln ", Over("P", "B"), " = "),
                ("(", p, " − ", background, ") ln ", Over(p, background), " = ", Now(float(gains[last]))),
            ),
            (
                "distance = ",
                ("0", *added, " + …" * (kept > _LONGEST_SUM), " = ") if kept else "",
                Now(found.built[kept]),
            ),
        )
        bars = [
            Bar(word, float(share), f"{share:.1%}", "accent" if place < kept else "faint")
            for place, (word, share) in enumerate(zip(found.words, shares, strict=True))
        ]
        above = Bar(counted(kept, "keyword") if kept else "The empty document", heading=True)
        below = Bar(f"Below the threshold of {number(100 * threshold)}%", heading=True)
        self.bars.show_bars([above, *bars[:kept], below, *bars[kept:]])
        steps = np.arange(len(found.built), dtype=float)
        self.plot.show_series(
            [
                Series(steps, found.built, tone="faint", line=False, points=True),
                Series(steps[: kept + 1], found.built[: kept + 1], points=True),
            ]
        )
