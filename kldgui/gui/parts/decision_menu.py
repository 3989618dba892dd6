"""The menu that decides one record, or many at once."""

from functools import partial

from PySide6.QtWidgets import QApplication, QMenu

from kldgui.engine.numeric.arrays import Ints
from kldgui.gui.tasks.session import Session
from kldgui.gui.tasks.storing import make_and_store
from kldgui.gui.views.widgets import ask_for_text, no_mnemonic
from kldgui.pipeline.triage.bulk import decide_together
from kldgui.project.judgements import VERDICTS
from kldgui.project.review import Review
from kldgui.wording import counted


def add_decision_actions(menu: QMenu, session: Session, records: Ints, name: str = "") -> None:
    """`name` is offered for a new category."""
    if not len(records):
        return

    def decide(way: str = "bulk", **values: str) -> None:
        make_and_store(session, decide_together, records, values, way)

    def new_category() -> None:
        if given := ask_for_text(QApplication.activeWindow(), "New category", "Name of the category:", name):
            decide(category=given)

    these = "this record" if len(records) == 1 else counted(len(records), "record")
    for verdict, text in zip(VERDICTS, ["Include {}", "Exclude {}", "Mark {} as maybe"], strict=True):
        menu.addAction(text.format(these), partial(decide, verdict=verdict))
    reasons = menu.addMenu(f"Exclude {these} for a reason")
    for reason in Review.of(session.state).reasons[:30]:
        reasons.addAction(no_mnemonic(reason), partial(decide, verdict="exclude", reason=reason))
    filing = menu.addMenu(f"Move {these} to category")
    for category in list(session.state.categories)[-30:]:
        filing.addAction(no_mnemonic(category), partial(decide, category=category))
    filing.addAction("New category…", new_category)
    clear = partial(decide, verdict="", reason="", category="")
    menu.addAction(
        "Clear the decision" if len(records) == 1 else f"Clear the bulk decisions of {these}", clear
    )
    if len(records) > 1:
        menu.addAction(f"Clear the imported decisions of {these}", partial(clear, "imported"))
