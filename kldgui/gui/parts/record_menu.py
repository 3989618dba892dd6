"""The menu entries that correct, remove and restore records."""

from functools import partial

from PySide6.QtWidgets import QMenu

from kldgui.engine.numeric.arrays import Ints
from kldgui.gui.tasks.session import Session
from kldgui.gui.tasks.storing import make_and_store
from kldgui.pipeline.tidying import remove, remove_works, restore
from kldgui.wording import counted


def add_record_actions(menu: QMenu, session: Session, records: Ints, *, works: bool = False) -> None:
    """With `works`, each record stands for its duplicates too, as in a list that shows a work once."""
    if not len(records):
        return

    def correct() -> None:
        session.read(records[0])
        session.command_wanted.emit("correct")

    these = "this record" if len(records) == 1 else counted(len(records), "record")
    menu.addSeparator()
    if records[0] in session.state.removed:
        menu.addAction(f"Restore {these}", partial(make_and_store, session, restore, records))
        return
    if len(records) == 1:
        menu.addAction("Correct this record…", correct)
    text = f"Remove {these}{', with any duplicates' * works}"
    menu.addAction(text, partial(make_and_store, session, remove_works if works else remove, records))
