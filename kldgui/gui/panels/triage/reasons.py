"""The suggestion for the record on show, and the parts of its score."""

from PySide6.QtWidgets import QWidget

from kldgui.gui.parts.term_menu import offer_terms_of_bars
from kldgui.gui.tasks.query import Query
from kldgui.gui.tasks.session import Session
from kldgui.gui.views.bars import Bar, Bars
from kldgui.gui.views.veil import Veil
from kldgui.gui.views.widgets import Line, box, column, scrolling
from kldgui.presenters.triage.advice import Advice, Grounds, NotBegun, advice, grounds
from kldgui.wording import written


class ReasonsTab(QWidget):
    """Its queries run while `panel` is on show, since the reader's highlights need them on any tab."""

    def __init__(self, session: Session, panel: QWidget, invitation: QWidget) -> None:
        super().__init__()
        self._session, self._panel = session, panel
        self._asked = ("", -1)
        self.heading = Line(role="heading")
        self.best = Bars("Suggestions", 0.4)
        self.best.clicked.connect(self._explain_other)
        self.parts = Bars("The parts of the score", 0.4)
        offer_terms_of_bars(self.parts, session)
        top, bottom = box(column(self.best)), box(column(scrolling(self.parts)))
        top.setFixedHeight(round(self.best.unit * 5) + 1)
        self._choices = top
        hint = Line("Right-click a word to ignore it, or to highlight it always.", "faint")
        self.invitation, self._reasons = invitation, box(column(self.heading, top, bottom, hint))
        self.setLayout(column(self._reasons, invitation))
        invitation.hide()
        self.advice = Query(session, panel, advice, self._show_advice)
        self.grounds = Query(session, panel, grounds, self._show_grounds)
        Veil(self.advice, top)
        Veil(self.grounds, bottom)
        self.grounds.status_changed.connect(self._invite)

    def follow(self, job: str, record: int) -> None:
        """Show this record's suggestion, or with −1 none."""
        self._asked = job, record
        if job:
            # While screening, the heading says all that the two bars would.
            self._choices.setHidden(job == "verdict")
        if job != "verdict":
            self._show_invitation(shown=False)
        self.heading.setText("Suggestion")
        self.best.show_bars([])
        self.parts.show_bars([])
        for query in (self.grounds, self.advice):
            query.forget()
            if record >= 0:
                query.ask(job, record)

    def withhold(self) -> None:
        self.follow("", -1)
        self.heading.setText("No suggestion: it would give the first verdict away")

    def _invite(self) -> None:
        if self.grounds.error or self.grounds.answer:
            self._show_invitation(shown=isinstance(self.grounds.error, NotBegun))

    def _show_invitation(self, *, shown: bool) -> None:
        self._reasons.setHidden(shown)
        self.invitation.setVisible(shown)

    def _show_advice(self, found: Advice) -> None:
        tones = {"include": "good", "exclude": "bad"} if self._asked[0] == "verdict" else {}
        # Rounded down, so that one that shows 90% is accepted in bulk at 90%.
        texts = [
            "over 99%" if sure > 0.99 else "under 1%" if sure < 0.01 else f"{int(100 * sure)}%"
            for sure in found.confidence
        ]
        if found.fits_none:
            best = "It fits none of the categories"
        elif tones:
            best = f"The chance that it is relevant: {texts[found.names.index('include')]}"
        else:
            best = f"Suggestion: {found.names[0]}, {texts[0]} sure"
        self.heading.setText(best + " (a first guess)" * found.guess)
        shown = zip(found.names, found.confidence, texts, strict=True)
        self.best.show_bars([Bar(name, sure, text, tones.get(name, "accent")) for name, sure, text in shown])

    def _explain_other(self, place: int) -> None:
        if self._asked[0] == "category":
            self.best.show_bars(self.best.bars, place)
            self.grounds.ask(*self._asked, self.best.bars[place].label)

    def _show_grounds(self, found: Grounds) -> None:
        def bar(name: str, part: float, word: str = "") -> Bar:
            return Bar(name, part, written(part, "+.3f"), "good" if part > 0 else "bad", word=word)

        def total(name: str, part: float) -> Bar:
            return Bar(name, text=written(part, "+.3f"), heading=True)

        reasons = found.reasons
        self.parts.show_bars(
            [
                total("Its own words", reasons.own_words),
                *(bar(word, part, word) for word, part in found.words),
                Bar("all the others", text=written(found.other_words, "+.3f")),
                *[total("Its journal, kind and subjects", reasons.details)] * bool(reasons.details),
                total("Records like it", reasons.neighbours),
                total("Any record (the prior)", reasons.intercept),
                total(f"Sum: the score for “{found.name}”", reasons.score),
            ]
        )
        if self._panel.isVisible():
            self._session.mark(found.record, found.marks)
