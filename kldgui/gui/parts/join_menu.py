"""Joining any records as one work."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from kldgui.engine.numeric.arrays import Ints
from kldgui.gui.parts.record_choice import RecordChoice
from kldgui.gui.tasks.session import Session
from kldgui.gui.tasks.storing import make_and_store
from kldgui.gui.views.widgets import open_dialog, shortened
from kldgui.presenters.duplicates import join_records
from kldgui.presenters.reading import headline

_MOST = 20
"""More records than this were selected for something else."""


def add_join_action(menu: QMenu, parent: QWidget, session: Session, records: Ints) -> None:
    if len(records) == 1:
        menu.addAction(
            "Join with its duplicate…", partial(ask_for_duplicate, parent, session, int(records[0]))
        )
    elif 1 < len(records) <= _MOST:
        join = partial(make_and_store, session, join_records, records.tolist())
        menu.addAction(f"Join {len(records)} records as one work", lambda: join())


def ask_for_two(parent: QWidget, session: Session) -> None:
    _ask(parent, session, "Choose the first of the two records", partial(ask_for_duplicate, parent, session))


def ask_for_duplicate(parent: QWidget, session: Session, record: int) -> None:
    title = f"Choose the duplicate of “{shortened(headline(session.state.record(record)))}”"
    _ask(parent, session, title, lambda other: make_and_store(session, join_records, [record, other]))


def _ask(parent: QWidget, session: Session, title: str, then: Callable[[int], None]) -> None:
    dialog = RecordChoice(session, parent)
    dialog.setWindowTitle(title)
    table = dialog.records.table
    dialog.accepted.connect(lambda: then(table.current_item) if table.current_item >= 0 else None)
    session.closed.connect(dialog.reject)
    open_dialog(dialog)
