"""Play, pause, step and scrub through numbered steps."""

from PySide6.QtCore import QSignalBlocker, Qt, QTimer, Signal
from PySide6.QtWidgets import QSlider, QWidget

from kldgui.gui.views.widgets import button, row

_QUICK, _SLOW = 140, 500
"""Milliseconds a step."""
_SLOW_STEPS = 30


class Replay(QWidget):
    """Playing slows down towards the end, where the steps matter most."""

    moved = Signal(int)

    def __init__(self, name: str) -> None:
        super().__init__()
        self.back = button("‹", lambda: self._step(-1), "One step back")
        self.play = button("Replay", self._toggle, "Play the merges in order of height")
        self.forward = button("›", lambda: self._step(1), "One step forward")
        self.back.setAccessibleName("One step back")
        self.forward.setAccessibleName("One step forward")
        self.play.setMinimumWidth(self.play.sizeHint().width())
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setMaximum(0)
        self.slider.setAccessibleName(name)
        self.slider.setMinimumWidth(60)
        self.setLayout(row(self.back, self.play, self.forward, self.slider))
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._advance)
        self.slider.valueChanged.connect(self.moved)
        self.slider.actionTriggered.connect(self._pause)

    @property
    def at_end(self) -> bool:
        return self.slider.value() == self.slider.maximum()

    def reset(self, steps: int) -> None:
        """Stand at the end of so many steps."""
        with QSignalBlocker(self.slider):
            self.slider.setMaximum(steps)
            self.slider.setValue(steps)
        self.moved.emit(steps)
        self._pause()

    def _toggle(self) -> None:
        if self._timer.isActive():
            self._pause()
            return
        if self.at_end:
            self.slider.setValue(0)
        self.play.setText("Pause")
        self._timer.start(_QUICK)

    def _pause(self) -> None:
        self._timer.stop()
        self.play.setText("Replay" if self.at_end else "Play")

    def _step(self, steps: int) -> None:
        self.slider.setValue(self.slider.value() + steps)
        self._pause()

    def _advance(self) -> None:
        self.slider.setValue(self.slider.value() + 1)
        if self.at_end:
            self._pause()
        else:
            self._timer.start(_QUICK if self.slider.maximum() - self.slider.value() > _SLOW_STEPS else _SLOW)
