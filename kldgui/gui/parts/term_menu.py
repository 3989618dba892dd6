"""The context menu of a term, wherever it appears."""

import re

from PySide6.QtWidgets import QApplication, QMenu

from kldgui.errors import KldError
from kldgui.gui.tasks.session import Session
from kldgui.gui.views.bars import Bars
from kldgui.gui.views.table import Table
from kldgui.gui.views.widgets import ask_for_text, no_mnemonic
from kldgui.presenters.lexicon import records_with
from kldgui.presenters.reading import term_label
from kldgui.project import edits


def add_term_actions(menu: QMenu, session: Session, word: str) -> None:
    """A phrase gets a submenu for each of its words."""
    words = list(dict.fromkeys(re.findall(r"[^\s,;+]+", word)))
    if len(words) > 1:
        for one in words[:10]:
            add_term_actions(menu.addMenu(no_mnemonic(f"“{one}”")), session, one)
    elif words:
        shown, lit = no_mnemonic(word), word.lower() in session.state.highlights
        menu.addAction(f"Ignore “{shown}”", lambda: _change(session, edits.ignore_word(word)))
        menu.addAction(f"Merge “{shown}” into…", lambda: _merge(session, word))
        menu.addAction(
            f"Stop highlighting “{shown}”" if lit else f"Always highlight “{shown}”",
            lambda: _change(session, edits.highlight_word(word, not lit)),
        )
        menu.addAction(
            f"List the records with “{shown}”",
            lambda: session.run(lambda analysis: records_with(analysis, word), session.list_records),
        )


def offer_terms_of_bars(bars: Bars, session: Session) -> None:
    bars.menu_opening.connect(lambda menu, point: add_term_actions(menu, session, bars.word_at(point)))


def offer_terms_of_table(table: Table, session: Session, column: str = "Term") -> None:
    def offer(menu: QMenu, item: int) -> None:
        if item >= 0:
            add_term_actions(
                menu, session, table.listing.columns[table.listing.header.index(column)].text(item)
            )

    table.menu_opening.connect(offer)


def _change(session: Session, edit: edits.Edit) -> None:
    if session.apply(edit):
        session.told.emit(f"Done: {edit.label}. Edit > Undo takes it back.")


def _merge(session: Session, word: str) -> None:
    def merge(term: str) -> None:
        if term:
            _change(session, edits.merge_word(word, term))
        else:
            session.failed.emit(
                KldError(f"“{into}” is not a term of these records. Choose one from Vocabulary.")
            )

    if into := ask_for_text(QApplication.activeWindow(), "Merge terms", f"Count “{word}” as this term:"):
        session.run(lambda analysis: term_label(analysis, into), merge)
