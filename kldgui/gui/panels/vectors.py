"""The Vectors panel: a text's probabilities, and its distances opened into their terms."""

from collections.abc import Sequence

from PySide6.QtWidgets import QTabWidget, QWidget

from kldgui.engine.numeric.arrays import Floats, Ints
from kldgui.gui.panels.panel import Panel
from kldgui.gui.parts.controls import labelled_setting, more_settings
from kldgui.gui.parts.scope_picker import ScopePicker
from kldgui.gui.parts.term_menu import offer_terms_of_bars, offer_terms_of_table
from kldgui.gui.tasks.session import Session
from kldgui.gui.views.bars import Bar, Bars
from kldgui.gui.views.table import Table
from kldgui.gui.views.widgets import Line, box, button, column, label, row, scrolling, split
from kldgui.presenters.distances import (
    CASES,
    Comparison,
    Nearness,
    Profile,
    comparison,
    nearness,
    profile,
    vector_marks,
)
from kldgui.presenters.scopes import Scope
from kldgui.wording import counted, written

_OWN_BARS = 20
_BARS_A_CASE = 6
_CATEGORY_BARS = 40
_FAVOURING_BARS = 10
_PLAIN = (
    "This is the plain distance. The recommended tree compares profiles instead: see Why merged, in Clusters."
)


class _Page(QWidget):
    """A sentence, above bars and a table of the same numbers."""

    def __init__(self, session: Session, name: str) -> None:
        super().__init__()
        self.caption, self.bars, self.table = label(wrap=True), Bars(name), Table(name, session.workers)
        self.top = row(self.caption)
        self.top.setStretch(0, 1)
        self.scrolled = scrolling(self.bars)
        self.halves = split((self.scrolled, 1), (self.table, 1))
        self.setLayout(column(self.top, self.halves))


class VectorsPanel(Panel):
    title = "Vectors"
    help = "The terms behind any distance"
    main_action = ("Export the figure…", "export_figure")

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.p, self.q = ScopePicker(session, "P"), ScopePicker(session, "Q", leading=False)
        self.vector, self.compared, self.nearest = (
            _Page(session, name)
            for name in ("Probabilities", "Parts of the distance", "Distance to each category")
        )
        swap = button("Exchange", self._swap, "Exchange P and Q")
        against = row(label("Q", "heading"), self.q, swap, labelled_setting(session, "measure"))
        self.paste = button("Paste a text…", lambda: session.command_wanted.emit("paste"), "Try another text")
        self.nearest.top.addWidget(self.paste)
        self.favouring = Bars("What favours the nearest category")
        self.nearest.halves.addWidget(
            split((self.nearest.scrolled, 1), (self.nearest.table, 1), vertical=True)
        )
        self.nearest.halves.addWidget(scrolling(self.favouring))
        self.nearest.halves.setSizes([1000, 1000])
        self.plain = Line(_PLAIN, "faint")
        self.tabs = QTabWidget()
        self.tabs.addTab(self.vector, "Its terms")
        self.tabs.addTab(box(column(against, self.compared, self.plain)), "Compared with another")
        self.tabs.addTab(self.nearest, "Nearest categories")
        self.setLayout(
            column(row(label("P", "heading"), self.p, more_settings(session, ["epsilon"])), self.tabs)
        )
        self._profile = self.watch(profile, self._show_profile, self.vector)
        self._comparison = self.watch(comparison, self._show_comparison, self.compared)
        self._nearness = self.watch(nearness, self._show_nearness, self.nearest)
        for page in (self.vector, self.compared):
            offer_terms_of_bars(page.bars, session)
            offer_terms_of_table(page.table, session)
        offer_terms_of_bars(self.favouring, session)
        self.nearest.bars.clicked.connect(self._set_against)
        self.p.changed.connect(self._ask)
        self.q.changed.connect(self._ask)
        self.tabs.currentChanged.connect(self._highlight)
        session.nearness_wanted.connect(self._turn_to_nearest)
        self.q.show_scope(Scope("cluster"))
        self._ask()

    def _ask(self) -> None:
        self._profile.ask(self.p.scope)
        self._comparison.ask(self.p.scope, self.q.scope)
        self._nearness.ask(self.p.scope)
        self._highlight()

    def _highlight(self) -> None:
        self.highlight_with(
            vector_marks, self.p.scope, self.q.scope if self.tabs.currentIndex() == 1 else None
        )

    def _swap(self) -> None:
        p, q = self.p.scope, self.q.scope
        if q.kind != "empty":
            self.p.show_scope(q)
            self.q.show_scope(p)

    def _turn_to_nearest(self) -> None:
        self.p.show_scope(Scope("record", self.session.current))
        self.tabs.setCurrentWidget(self.nearest)

    def _set_against(self, place: int) -> None:
        self._nearness.ask(self.p.scope, self.nearest.bars.bars[place].label)

    def _show_profile(self, found: Profile) -> None:
        vector = found.vector
        own, absent = found.listing.items[: found.own], len(vector.seen) - found.own
        self.vector.caption.setText(
            f"β = {vector.beta:.6g} for its own {counted(found.own, 'term')}, "
            f"and ε = {vector.epsilon:.3g} for each term that it lacks ({absent:,}). Together that makes 1."
        )
        bars = [Bar("Its own terms", text=written(vector.beta, ".4f"), heading=True)]
        bars += _term_bars(found.labels, vector.probabilities, own, _OWN_BARS, "accent")
        backed_off = absent * vector.epsilon
        bars += [
            Bar("From back-off", text=written(backed_off, ".4f"), heading=True),
            Bar(f"{absent:,} × ε", backed_off, f"{backed_off:.2g}", "warn"),
        ]
        self.vector.bars.show_bars(bars)
        self.vector.table.show_listing(found.listing)

    def _show_comparison(self, found: Comparison) -> None:
        explained, unit = (
            found.explanation,
            "" if self.session.state.settings.measure == "cosine" else " nats",
        )
        sums = " + ".join(written(part, ".4f") for part in explained.case_sums).replace("+ -", "− ")
        self.compared.caption.setText(f"Distance {written(explained.distance, '.4f')}{unit} = {sums}")
        bars = []
        for case, terms in enumerate(found.by_case):
            name = f"{CASES[case]}: {counted(len(terms), 'term')}"
            bars.append(Bar(name, text=written(explained.case_sums[case], ".4f"), heading=True))
            if explained.parts[terms].any():
                bars += _term_bars(found.labels, explained.parts, terms, _BARS_A_CASE, case)
        self.compared.bars.show_bars(bars)
        self.compared.table.show_listing(found.listing)

    def _show_nearness(self, found: Nearness) -> None:
        order, tones = found.listing.items[:_CATEGORY_BARS].tolist(), found.tones
        without = " P is left out of its own category." * bool(found.left_out)
        self.nearest.caption.setText(
            f"Nearest: {found.names[order[0]]}.{without} Click a bar to compare it with the nearest."
        )
        self.favouring.show_bars(_favouring_bars(found, order[0]) if found.rival >= 0 else [])
        self.nearest.bars.show_bars(
            [
                Bar(found.names[n], found.distances[n], written(found.distances[n], ".4f"), tones[n])
                for n in order
            ]
        )
        self.nearest.table.show_listing(found.listing)


def _favouring_bars(found: Nearness, nearest: int) -> list[Bar]:
    """The nearest category's lead, and three headings that add up to it."""
    leads, own = found.leads, found.own
    bars = [Bar(f"Its lead over {found.names[found.rival]}", text=written(leads.sum(), ".4f"), heading=True)]
    for category, sign, terms in [(nearest, 1, own), (found.rival, -1, own[::-1])]:
        terms = terms[sign * leads[terms] > 0]
        bars.append(
            Bar(f"Terms for {found.names[category]}", text=written(leads[terms].sum(), "+.4f"), heading=True)
        )
        bars += _term_bars(found.labels, sign * leads, terms, _FAVOURING_BARS, found.tones[category])
    return [
        *bars,
        Bar("Terms that P lacks", text=written(leads.sum() - leads[own].sum(), "+.4f"), heading=True),
    ]


def _term_bars(labels: Sequence[str], values: Floats, terms: Ints, most: int, tone: int | str) -> list[Bar]:
    """The first terms, and a line for the rest, so that what is shown adds up."""
    bars = [
        Bar(labels[n], values[n], written(values[n], ".4f"), tone, word=labels[n])
        for n in terms[:most].tolist()
    ]
    if len(terms) > most:
        bars.append(
            Bar(f"{len(terms) - most:,} more", text=f"{written(values[terms[most:]].sum(), '.4f')} together")
        )
    return bars
