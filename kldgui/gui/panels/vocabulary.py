"""The Vocabulary panel: the terms, their ranking, and where it is cut off."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from PySide6.QtWidgets import QLineEdit, QMenu

from kldgui.engine.numeric.arrays import Ints
from kldgui.figures.plot import Axis, Rule, Series
from kldgui.gui.file_dialogs import ask_for_file, ask_where_to_save
from kldgui.gui.panels.panel import Panel
from kldgui.gui.parts.controls import labelled_setting, more_settings
from kldgui.gui.parts.term_menu import offer_terms_of_table
from kldgui.gui.tasks.session import Session
from kldgui.gui.views.charts import Plot
from kldgui.gui.views.table import Table
from kldgui.gui.views.widgets import STRETCH, Line, box, column, menu_button, no_mnemonic, row, split
from kldgui.pipeline.word_files import read_vocabulary, save_vocabulary
from kldgui.presenters.lexicon import (
    Lexicon,
    Transition,
    lexicon,
    records_with,
    transition,
    vocabulary_marks,
)
from kldgui.project import edits
from kldgui.project.settings import OPTIONS
from kldgui.wording import counted, written


class VocabularyPanel(Panel):
    title = "Vocabulary"
    help = "The terms that count, and those that do not"
    main_action = ("Export the terms…", "export_table")

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.plot = Plot("Scores by rank", Axis(), Axis())
        self.plot.setToolTip("Drag the line to keep more or fewer terms")
        self.zipf = Plot("Transition point of the record", Axis(), Axis())
        self._of_record = box(column(self.zipf))
        self._of_record.hide()
        self.effect, self.left_out = Line(), Line(role="faint")
        self._labels: object = None
        self.search = QLineEdit(placeholderText="Find a term", clearButtonEnabled=True)
        self.search.setAccessibleName("Find a term")
        self.search.setMaximumWidth(220)
        self.table = Table(
            "Vocabulary", session.workers, "No terms. Clear the search, or check the language under More."
        )
        self.lists = menu_button("Word lists", self._fill_lists_menu)
        score, self._related, amount = (
            labelled_setting(session, name) for name in ("term_score", "similarity", "terms")
        )
        self._ranking = box(row(score, self._related, amount))
        self._related.hide()
        more = more_settings(session, ["min_records", "language", "stemmer"])
        lower = box(column(row(self.effect, self.search), self.left_out, self.table))
        content = box(
            column(split((split((self.plot, 1), (self._of_record, 1)), 2), (lower, 4), vertical=True))
        )
        self.setLayout(column(row(self._ranking, STRETCH, self.lists, more), content))
        self.setFocusProxy(self.search)
        self._lexicon = self.watch(lexicon, self._show, content)
        self._holders = self.watch(records_with, self._read_holder)
        self._transition = self.watch(transition, self._show_transition, self._of_record)
        session.current_changed.connect(self._ask_for_transition)
        self.search.textChanged.connect(self._lexicon.ask)
        self.plot.dragged.connect(lambda rank: self._show_cut(max(round(rank), 1)))
        self.plot.dropped.connect(self._cut)
        self.table.item_chosen.connect(self._choose)
        offer_terms_of_table(self.table, session)
        self._lexicon.ask("")
        self._ask_for_transition()
        self.highlight_with(vocabulary_marks, "")

    def _show(self, found: Lexicon) -> None:
        state = self.session.state
        self._ranking.setEnabled(not state.vocabulary)
        score = "frequency" if state.vocabulary else state.settings.term_score
        self._of_record.setVisible(score == "transition")
        if score == "transition" and self.session.current < 0:
            self.session.read(next((n for n in range(len(state.records)) if n not in state.removed), -1))
        self._related.setVisible(score == "strength")
        if found.similarity is not None and (typed := self._related.findChild(QLineEdit)):
            typed.setPlaceholderText(f"Auto: {written(found.similarity, '.3f')}")
        self.left_out.setText(found.left_out)
        self.left_out.setVisible(bool(found.left_out))
        axes = (
            Axis("Terms, best first", log=True, least=1),
            Axis(
                "Best standing in any record"
                if score == "transition"
                else OPTIONS["term_score"].choices[score],
                least=0,
            ),
        )
        self.plot.show_series([Series(np.arange(1.0, len(found.scores) + 1), found.scores)], axes=axes)
        self.table.show_listing(found.listing, renumbered=found.labels is not self._labels)
        self._labels = found.labels
        self._show_cut(found.kept)

    def _ask_for_transition(self) -> None:
        self._transition.ask(self.session.current)

    def _show_transition(self, found: Transition) -> None:
        ranks, once = np.arange(1.0, len(found.times) + 1), found.times == 1
        name = f"I₁ = {counted(found.once, 'term')} with a count of 1"
        point = f"TP = (√(8·{found.once} + 1) − 1) / 2 = {written(found.point, '.2f')}"
        self.zipf.show_series(
            [
                Series(ranks, found.times, points=True),
                Series(ranks[once], found.times[once], name, "warn", points=True),
            ],
            [Rule("y", found.point, point, "bad")],
            (
                Axis("The terms of the record being read, commonest first", log=True, least=1),
                Axis("Times", least=0, most=1.25 * max(found.times[0], found.point), whole=True),
            ),
        )

    def _show_cut(self, kept: int) -> None:
        if not (found := self._lexicon.answer):
            return
        kept, loaded = min(kept, len(found.scores)), bool(self.session.state.vocabulary)
        self.plot.show_handle(Rule("x", kept, f"Keep {kept:,}", "bad") if kept and not loaded else None)
        self.effect.setText(
            f"{kept:,} of {counted(len(found.labels), 'term')} kept{' by the loaded list' * loaded} · "
            f"{counted(found.bare_at(kept), 'record')} left without terms · {found.language.capitalize()}"
        )

    def _cut(self, rank: float) -> None:
        if found := self._lexicon.answer:
            self.session.set(terms="all" if rank >= len(found.scores) else str(max(round(rank), 1)))

    def _choose(self, term: int) -> None:
        word = self.table.listing.columns[1].text(term)
        self.highlight_with(vocabulary_marks, word)
        self._holders.ask(word)

    def _read_holder(self, records: Ints) -> None:
        self._holders.forget()
        if len(records):
            self.session.read(records[0])

    def _fill_lists_menu(self, menu: QMenu) -> None:
        state = self.session.state
        menu.addAction("Save the vocabulary…", self._save)
        menu.addAction("Load a vocabulary…", self._load)
        menu.addAction("Stop using the loaded vocabulary", partial(self._use, ())).setEnabled(
            bool(state.vocabulary)
        )
        menu.addSeparator()
        undoing = [edits.ignore_word(word, False) for word in state.ignored]
        undoing += [edits.merge_word(word, None) for word in state.merged]
        undoing += [edits.highlight_word(word, False) for word in state.highlights]
        for edit in undoing:
            menu.addAction(no_mnemonic(edit.label), partial(self._apply, edit))
        if not undoing:
            menu.addAction("Right-click any word to ignore or merge it").setEnabled(False)

    def _apply(self, edit: edits.Edit) -> None:
        self.session.apply(edit)

    def _save(self) -> None:
        if path := ask_where_to_save(self, "Save the vocabulary", "Vocabulary", {".txt": "One word a line"}):
            self.session.run(
                lambda analysis: save_vocabulary(analysis, path),
                lambda _: self.session.told.emit(f"Saved {path.name}."),
            )

    def _load(self) -> None:
        if path := ask_for_file(self, "Load a vocabulary", "One word a line (*.txt *.csv *)"):
            self.session.run(lambda _: read_vocabulary(path), self._use)

    def _use(self, words: Sequence[str]) -> None:
        self._apply(edits.set_vocabulary(self.session.state, words))
