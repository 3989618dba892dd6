"""Controls that show a setting and change it, built from its one declaration."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import (
    QComboBox,
    QFormLayout,
    QLineEdit,
    QMenu,
    QPushButton,
    QSpinBox,
    QWidget,
    QWidgetAction,
)

from kldgui.engine.measures.vectors import check_epsilon
from kldgui.errors import KldError
from kldgui.gui.tasks.session import Session
from kldgui.gui.views.widgets import box, label, row, set_choices, tip
from kldgui.pipeline.stages import safe_epsilon
from kldgui.project.settings import OPTIONS, Settings


def setting_control(session: Session, name: str) -> QWidget:
    """Its objectName is the setting's name."""
    option, default = OPTIONS[name], getattr(Settings, name)
    control = (
        _Choice(session, name)
        if option.choices
        else _Whole(session, name)
        if isinstance(default, int)
        else _Epsilon(session, name)
        if name == "epsilon"
        else _Typed(session, name)
    )
    control.setObjectName(name)
    control.setAccessibleName(option.label)
    control.setToolTip(tip(option.help))
    session.changed.connect(control.follow)
    control.follow()
    return control


def labelled_setting(session: Session, name: str) -> QWidget:
    caption, control = label(OPTIONS[name].label, "faint"), setting_control(session, name)
    caption.setBuddy(control)
    return box(row(caption, control))


def more_settings(session: Session, names: Sequence[str], **methods: str) -> QPushButton:
    """A button that unfolds expert settings. Those named in `methods` show only under that method."""
    form = QFormLayout()
    for name in (*names, *methods):
        form.addRow(OPTIONS[name].label, setting_control(session, name))
    opener = QPushButton("More")
    opener.setToolTip("Further settings")
    menu = QMenu(opener)
    action = QWidgetAction(menu)
    action.setDefaultWidget(box(form))
    menu.addAction(action)
    opener.setMenu(menu)

    def offer() -> None:
        for place, method in enumerate(methods.values(), len(names)):
            form.setRowVisible(place, method == session.state.settings.method)
        # A menu measures its widget only when the action changes.
        action.setVisible(False)
        action.setVisible(True)

    menu.aboutToShow.connect(offer)
    return opener


class _Choice(QComboBox):
    def __init__(self, session: Session, name: str) -> None:
        super().__init__()
        self._session, self._name = session, name
        set_choices(self, OPTIONS[name].choices.items())
        self.currentIndexChanged.connect(self._chosen)

    def follow(self) -> None:
        with QSignalBlocker(self):
            self.setCurrentIndex(self.findData(getattr(self._session.state.settings, self._name)))

    def _chosen(self) -> None:
        self._session.set(**{self._name: self.currentData()})


class _Whole(QSpinBox):
    def __init__(self, session: Session, name: str) -> None:
        super().__init__()
        self.setKeyboardTracking(False)
        self._session, self._name, option = session, name, OPTIONS[name]
        self.setRange(int(option.least), int(option.most))
        self.setSpecialValueText(option.zero)
        self.valueChanged.connect(self._chosen)

    def follow(self) -> None:
        value = getattr(self._session.state.settings, self._name)
        if value != self.value():
            with QSignalBlocker(self):
                self.setValue(value)

    def _chosen(self) -> None:
        self._session.set(**{self._name: self.value()})


class _Typed(QLineEdit):
    """For a text or a real number. Emptying it brings the default back."""

    def __init__(self, session: Session, name: str) -> None:
        super().__init__(placeholderText=OPTIONS[name].zero)
        self._session, self._name = session, name
        self.setMaximumWidth(self.fontMetrics().horizontalAdvance("0") * 12)
        self.editingFinished.connect(self._chosen)

    def follow(self) -> None:
        self.setText(str(getattr(self._session.state.settings, self._name) or ""))

    def _chosen(self) -> None:
        text, default = self.text().strip(), getattr(Settings, self._name)
        try:
            value = (
                default if not text else text if isinstance(default, str) else float(text.replace(",", "."))
            )
        except ValueError:
            self.follow()
            self._session.failed.emit(KldError(f"“{text}” is not a number. Type one such as 0.001 or 1e-6."))
        else:
            self._keep(value)

    def _keep(self, value: Any) -> None:
        self._session.set(**{self._name: value})


class _Epsilon(_Typed):
    """Keeps only a value that suits every panel."""

    def _keep(self, value: Any) -> None:
        keep = partial(super()._keep, value)
        if value in (0, self._session.state.settings.epsilon):
            keep()
            return
        self.follow()
        self._session.run(
            lambda analysis: check_epsilon(value, safe_epsilon(analysis)),
            lambda _: keep(),
            self._session.failed.emit,
        )
