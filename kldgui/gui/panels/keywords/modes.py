"""The kinds of suggestion that the panel offers."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtWidgets import QWidget

from kldgui.gui.panels.keywords.subjects import ThesaurusControls, ask_for_heading
from kldgui.gui.parts.controls import labelled_setting, more_settings
from kldgui.gui.tasks.session import Session
from kldgui.gui.views.widgets import STRETCH, ask_for_text, box, row
from kldgui.pipeline.indexing.indexer import Indexer
from kldgui.pipeline.indexing.keywords import KEYWORDS
from kldgui.pipeline.subjects.indexer import SUBJECTS


def _ask_for_words(session: Session, parent: QWidget, title: str, question: str, text: str) -> str | None:
    return ask_for_text(parent, title, question, text)


class Mode(NamedTuple):
    indexer: Indexer
    controls: Callable[[Session], QWidget]
    """Makes the row of its own settings."""
    ask: Callable[[Session, QWidget, str, str, str], str | None] = _ask_for_words
    """Asks for a label, given a dialog's parent, title, question and first text."""


def _keyword_controls(session: Session) -> QWidget:
    shown = (labelled_setting(session, name) for name in ("keyword_style", "keyword_method"))
    return box(row(*shown, STRETCH, more_settings(session, ["background", "top", "sample", "seed"])))


MODES = [Mode(KEYWORDS, _keyword_controls), Mode(SUBJECTS, ThesaurusControls, ask_for_heading)]
