"""Edits that take a worker to make."""

from collections.abc import Callable
from typing import Any

from kldgui.gui.tasks.session import Session
from kldgui.project.edits import Edit


def make_and_store(
    session: Session,
    make: Callable[..., tuple[Edit, str]],
    *arguments: Any,
    then: Callable[[str], None] | None = None,
) -> None:
    """Apply the edit of `make(analysis, *arguments)`, and tell its text or hand it to `then`.

    A stale edit is made again.
    """
    state = session.state

    def store(made: tuple[Edit, str]) -> None:
        edit, told = made
        if session.state is not state:
            make_and_store(session, make, *arguments, then=then)
        elif not edit.changes or session.apply(edit):
            (then or session.told.emit)(told)

    session.run(lambda analysis: make(analysis, *arguments), store)
