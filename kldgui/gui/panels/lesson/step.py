"""What the lesson's steps have in common."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QComboBox, QHBoxLayout, QLabel, QSlider, QWidget

from kldgui.gui.panels.lesson.working import Working
from kldgui.gui.tasks.query import Query
from kldgui.gui.tasks.session import Session
from kldgui.gui.views.bars import Bars
from kldgui.gui.views.formula import Formula, Math, Now
from kldgui.gui.views.veil import Veil
from kldgui.gui.views.widgets import box, button, choice, column, label, row, scrolling
from kldgui.pipeline.analysis import Analysis
from kldgui.presenters.lesson.texts import FIRST_LESSON, LETTERS, Lesson
from kldgui.project.settings import OPTIONS

GAP = " " * 8
"""Between two formulas on a line."""


class Step(QWidget):
    """A few sentences, controls, a formula and figures. Only the step on show is computed."""

    short = ""
    title = ""
    sentences = ""
    uses_texts = True

    roles_changed = Signal()
    epsilon_chosen = Signal(float)

    def __init__(self, session: Session, compute: Callable[..., Any]) -> None:
        """`compute(lesson, *self.choices())` runs on a worker, and `show_answer` gets its result.

        A step that does not use the texts gets the analysis of the open collection in their place.
        """
        super().__init__()
        self.lesson = FIRST_LESSON
        self.slider: QSlider | None = None
        self.formula = Formula(f"Formula for {self.short}")
        self.controls, self.figures = row(), QHBoxLayout()
        self.below = column()
        self._body = box(column(self.formula, self.figures, self.below))
        self.introduction = label(self.sentences, wrap=True)
        layout = column(self.introduction, self.controls)
        layout.addWidget(self._body, 1)
        self.setLayout(layout)
        uses_texts = self.uses_texts

        def answer(analysis: Analysis, lesson: Lesson, *choices: Any) -> Any:
            return compute(lesson if uses_texts else analysis, *choices)

        self.query = Query(session, self._body, answer, self.show_answer)
        self.veil = Veil(self.query, self._body)

    def choices(self) -> tuple[Any, ...]:
        """What the controls say."""
        return ()

    def show_answer(self, answer: Any) -> None:
        raise NotImplementedError

    def roles(self) -> Mapping[int, str]:
        """What to write beside the texts that this step singles out. The new text is number 8."""
        return {}

    def show_lesson(self, lesson: Lesson) -> None:
        if lesson != self.lesson or self.query.answer is None:
            self.lesson = lesson
            self.ask()

    def ask(self) -> None:
        self.query.ask(self.lesson, *self.choices())
        self.roles_changed.emit()

    def redraw(self) -> None:
        """Show the answer again, after a change that needs no new one."""
        if self.query.answer is not None:
            self.show_answer(self.query.answer)

    def nudge(self, stops: int) -> None:
        """Move the step's slider, if it has one."""
        if self.slider:
            self.slider.setValue(self.slider.value() + stops)

    def add_choice(self, name: str, items: Iterable[tuple[object, str]], chosen: int = 0) -> QComboBox:
        """A labelled list that asks anew when the user picks from it."""
        widget = choice(name, items)
        widget.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        widget.setCurrentIndex(chosen)
        widget.currentIndexChanged.connect(self.ask)
        self.controls.addLayout(row(_caption(name, widget), widget))
        self.controls.addSpacing(8)
        return widget

    def add_text_choice(self, name: str, letter: str) -> QComboBox:
        return self.add_choice(name, enumerate(LETTERS), LETTERS.index(letter))

    def add_setting_choice(self, name: str, setting: str, values: Iterable[str]) -> QComboBox:
        """A list in the words of one of the app's settings. It changes nothing outside the lesson."""
        return self.add_choice(name, [(value, OPTIONS[setting].choices[value]) for value in values])

    def add_slider(self, name: str, most: int, on_move: Callable[[], None]) -> QSlider:
        """The step's one slider, which the Up and Down keys move too."""
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setMaximum(most)
        self.slider.setPageStep(1)
        self.slider.setAccessibleName(name)
        self.slider.setToolTip("Drag, or press ↑ and ↓")
        self.slider.valueChanged.connect(lambda: on_move())
        self.controls.addWidget(_caption(name, self.slider))
        self.controls.addWidget(self.slider, 1)
        return self.slider

    def add_figures(self, *figures: tuple[QWidget, int]) -> None:
        """Figures side by side, with their shares of the width."""
        for figure, share in figures:
            self.figures.addWidget(scrolling(figure) if isinstance(figure, Bars | Working) else figure, share)
        if not any(self.controls.stretch(place) for place in range(self.controls.count())):
            self.controls.addStretch()


class Stepped(Step):
    """A step whose answer is a sequence of frames."""

    def add_stepper(self, name: str) -> None:
        self.frame = self.add_slider(name, 0, self.redraw)
        self.back = button("Back", lambda: self.nudge(-1), "One move back (↓)")
        self.forward = button("Next", lambda: self.nudge(1), "One move on (↑)", "primary")
        for stepper in (self.back, self.forward):
            # Disabled at the end, it would hand the keyboard to a text, and the next key would edit that.
            stepper.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            self.controls.addWidget(stepper)

    def place_among(self, frames: int) -> int:
        self.frame.setMaximum(frames - 1)
        self.back.setEnabled(self.frame.value() > 0)
        self.forward.setEnabled(self.frame.value() < frames - 1)
        return self.frame.value()


def _caption(name: str, control: QWidget) -> QLabel:
    caption = label(name, "faint")
    caption.setBuddy(control)
    return caption


def with_epsilon(epsilon: float) -> Math:
    """The end of a line of formulas that rests on back-off."""
    return GAP, "ε = ", Now(epsilon, "bad")
