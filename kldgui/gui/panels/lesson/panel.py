"""The Lesson panel: its steps beside the texts, in the window or on the whole screen."""

from collections.abc import Callable
from types import MappingProxyType

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QKeyEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QAbstractItemView, QApplication, QComboBox, QStackedWidget, QTabBar

from kldgui.errors import KldError
from kldgui.gui.file_dialogs import ask_for_file, ask_where_to_save
from kldgui.gui.panels.lesson.chaining_step import ChainingStep
from kldgui.gui.panels.lesson.distance_steps import CategoryStep, DistanceStep
from kldgui.gui.panels.lesson.grouping_steps import KMeansStep, MergingStep
from kldgui.gui.panels.lesson.keyword_steps import GrowStep, SwapStep
from kldgui.gui.panels.lesson.probability_steps import BackOffStep, CountingStep
from kldgui.gui.panels.lesson.selection_step import SelectionStep
from kldgui.gui.panels.lesson.step import Step
from kldgui.gui.panels.lesson.text_editor import TextEditor
from kldgui.gui.panels.panel import Panel
from kldgui.gui.tasks.session import Session
from kldgui.gui.views.figure import ARROWS
from kldgui.gui.views.widgets import Line, box, button, column, label, row
from kldgui.presenters.lesson.texts import (
    FIRST_LESSON,
    SUFFIX,
    Lesson,
    open_lesson,
    remember_lesson,
    remembered_lesson,
    save_lesson,
)

_STEPS = (
    CountingStep,
    SelectionStep,
    BackOffStep,
    DistanceStep,
    CategoryStep,
    MergingStep,
    KMeansStep,
    GrowStep,
    SwapStep,
    ChainingStep,
)
_MOVING_KEYS = {*ARROWS, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown}
_ENLARGED, _LARGE_ENOUGH = 1.2, 15
"""In the window, the type is enlarged by this factor, but not beyond this many pixels."""
_LINES_ON_SCREEN = 42
"""On the whole screen, the type is this part of the screen's height."""


class LessonPanel(Panel):
    title = "Lesson"
    help = "The method in ten steps, for a class"
    has_reader = False
    shortcuts = MappingProxyType(
        {
            "Left, Right, Page Up, Page Down": "The previous or next step",
            "Up, Down": "Move the step's slider",
            "F5": "Full screen, and back",
            "Esc": "Leave the text that is being edited, then full screen",
        }
    )

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._steps: dict[int, Step] = {}
        self.tabs, self._pages = QTabBar(drawBase=False, expanding=False), QStackedWidget()
        self.tabs.setAccessibleName("Steps of the lesson")
        self.tabs.setToolTip("← and → move between the steps")
        for place, step in enumerate(_STEPS, 1):
            self.tabs.addTab(f"{place} {step.short}")
        self.heading, self.problem = Line(role="heading"), label(wrap=True)
        self.heading.setObjectName("lesson_heading")
        self._banner = box(row(self.problem, margin=6), "problem")
        self._banner.hide()
        self.full_screen = button("Full screen", self._toggle_full_screen, "Large type, for a projector (F5)")
        self.editor = TextEditor()
        self.open = button("Open…", self._open, "Open texts that were saved")
        self.save = button("Save…", self._save, "Save the texts as a file, to keep or to share")
        self.reset = button("Reset", self._reset, "Bring back the first texts")
        self._texts = box(column(self.editor, row(self.open, self.save, self.reset)))
        self._replaced: Lesson | None = None

        body = row()
        body.addLayout(column(self.heading, self._pages), 5)
        body.addWidget(self._texts, 2)
        body.setSpacing(14)
        top = row(self.full_screen)
        top.insertWidget(0, self.tabs, 1)
        self.stage = box(column(top, self._banner, body))
        self.stage.setWindowTitle("Lesson")
        self.stage.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.stage.installEventFilter(self)
        self._holder = column(self.stage)
        self.setLayout(self._holder)
        self.setFocusProxy(self.stage)
        self._add_shortcuts()
        self._enlarge()

        self._remembering = QTimer(self, singleShot=True, interval=400)
        self._remembering.timeout.connect(self._remember)
        session.closed.connect(self._leave)
        self.editor.show_lesson(remembered_lesson())
        self.editor.edited.connect(self._edited)
        self.tabs.currentChanged.connect(self._show_step)
        self._show_step()

    @property
    def step(self) -> Step:
        """The step on show."""
        return self._steps[self.tabs.currentIndex()]

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """An open list keeps its keys, and the stage closes by going back into the panel."""
        if isinstance(watched, QAbstractItemView):
            overriding = event.type() == QEvent.Type.ShortcutOverride
            if overriding and isinstance(event, QKeyEvent) and event.key() in _MOVING_KEYS:
                event.accept()
                return True
            return False
        if event.type() == QEvent.Type.Close and self.stage.isWindow():
            event.ignore()
            self._toggle_full_screen()
            return True
        if event.type() == QEvent.Type.Show:
            self.stage.setFocus()
        return False

    def _add_shortcuts(self) -> None:
        # A presenter's clicker sends Page Up and Page Down. A text that is being edited keeps its arrows.
        for keys, action in [
            (["Right", "PgDown"], lambda: self.tabs.setCurrentIndex(self.tabs.currentIndex() + 1)),
            (["Left", "PgUp"], lambda: self.tabs.setCurrentIndex(max(self.tabs.currentIndex() - 1, 0))),
            (["Up"], lambda: self.step.nudge(1)),
            (["Down"], lambda: self.step.nudge(-1)),
            (["F5"], self._toggle_full_screen),
            (["Esc"], self._escape),
        ]:
            shortcut = QShortcut(self.stage)
            shortcut.setKeys([QKeySequence(key) for key in keys])
            shortcut.setContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
            shortcut.activated.connect(lambda action=action: QApplication.activePopupWidget() or action())

    def _show_step(self) -> None:
        if (place := self.tabs.currentIndex()) not in self._steps:
            self._steps[place] = _STEPS[place](self.session)
            self._pages.addWidget(self.step)
            self.step.roles_changed.connect(self._show_roles)
            self.step.epsilon_chosen.connect(self.editor.set_epsilon)
            for choice in self.step.findChildren(QComboBox):
                choice.view().installEventFilter(self)
        self.step.show_lesson(self.editor.lesson)
        self._pages.setCurrentWidget(self.step)
        self.heading.setText(self.step.title)
        self._texts.setVisible(self.step.uses_texts)
        self._show_roles()
        self.stage.setFocus()

    def _show_roles(self) -> None:
        self.editor.show_roles(self.step.roles())

    def _edited(self) -> None:
        self._replaced = None
        self.reset.setText("Reset")
        self._banner.hide()
        self._remembering.start()
        self.step.show_lesson(self.editor.lesson)

    def _replace_texts(self, lesson: Lesson) -> None:
        """Until the next edit, the reset button takes this back."""
        replaced = self.editor.lesson
        self.editor.show_lesson(lesson)
        if replaced != lesson:
            self._replaced = replaced
            self.reset.setText("Undo")

    def _reset(self) -> None:
        if self._replaced:
            self.editor.show_lesson(self._replaced)
        else:
            self._replace_texts(FIRST_LESSON)

    def _open(self) -> None:
        if path := ask_for_file(self.stage, "Open texts", f"Lesson (*{SUFFIX})"):
            self._attempt(lambda: self._replace_texts(open_lesson(path)))

    def _save(self) -> None:
        if path := ask_where_to_save(self.stage, "Save texts", "lesson", {SUFFIX: "Lesson"}):
            self._attempt(lambda: save_lesson(self.editor.lesson, path))

    def _remember(self) -> None:
        self._attempt(lambda: remember_lesson(self.editor.lesson))

    def _attempt(self, action: Callable[[], None]) -> None:
        """A failure is told on the stage, since the window may be hidden behind it."""
        try:
            action()
        except KldError as error:
            self.problem.setText(str(error))
            self._banner.show()

    def _escape(self) -> None:
        if self.editor.isAncestorOf(self.stage.focusWidget()) or not self.stage.isWindow():
            self.stage.setFocus()
        else:
            self._toggle_full_screen()

    def _toggle_full_screen(self) -> None:
        entering, screen = not self.stage.isWindow(), self.screen()
        self.full_screen.setText("Leave" if entering else "Full screen")
        self.stage.setContentsMargins(*[14 if entering else 0] * 4)
        if entering:
            self._holder.removeWidget(self.stage)
            self.stage.setWindowFlag(Qt.WindowType.Window)
            height = min(screen.size().height(), screen.size().width() * 9 / 16)
            self._set_type(height / _LINES_ON_SCREEN * 72 / screen.logicalDotsPerInchY())
            self.stage.setGeometry(screen.geometry())
            self.stage.showFullScreen()
        else:
            self.stage.setWindowState(Qt.WindowState.WindowNoState)
            self.stage.setWindowFlag(Qt.WindowType.Window, False)
            self._enlarge()
            self._holder.addWidget(self.stage)
            self.stage.show()
        self.stage.activateWindow()
        self.stage.setFocus()

    def _enlarge(self) -> None:
        factor = min(max(_LARGE_ENOUGH / self.fontInfo().pixelSize(), 1), _ENLARGED)
        self._set_type(self.font().pointSizeF() * factor)

    def _set_type(self, points: float) -> None:
        # Under a style sheet, a font does not pass from a widget to its children.
        self.stage.setStyleSheet(
            f"* {{ font-size: {points:.1f}pt; }} #lesson_heading {{ font-size: {1.5 * points:.1f}pt; }}"
            f" QPlainTextEdit, QLineEdit {{ font-size: {0.92 * points:.1f}pt; }}"
            " QTabBar::tab { padding-left: 6px; padding-right: 6px; }"
        )

    def _leave(self) -> None:
        if self._remembering.isActive():
            self._remembering.stop()
            self._remember()
        if self.stage.isWindow():
            self._toggle_full_screen()
