"""A message across the top of the window, which blocks nothing."""

from collections.abc import Callable
from time import monotonic

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame

from kldgui.gui.views.widgets import button, label, row

_READING = 5
"""Seconds in which a problem has been seen."""


class Banner(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.message = label(wrap=True)
        self.message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._offer: Callable[[], object] = self.hide
        self._since = 0.0
        self.offer = button("", self._accept)
        layout = row(self.message, self.offer, button("Dismiss", self.hide, role="link"))
        layout.setContentsMargins(14, 4, 10, 4)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self.hide()

    def show_message(
        self, text: str, role: str, offer: tuple[str, Callable[[], object]] | None = None
    ) -> None:
        """`role` is problem or news. `offer` is a button's text and action."""
        self.message.setText(text[:800])
        self.offer.setVisible(offer is not None)
        if offer:
            self.offer.setText(offer[0])
            self._offer = offer[1]
        self.setProperty("role", role)
        self.style().unpolish(self)
        self.style().polish(self)
        self._since = monotonic()
        self.show()

    def drop_problem(self) -> None:
        """The user has gone on, as with another file. One that offers a remedy stays."""
        if (
            self.property("role") == "problem"
            and self.offer.isHidden()
            and monotonic() - self._since >= _READING
        ):
            self.hide()

    def drop_offer(self, action: Callable[[], object]) -> None:
        """The user has come to what is offered by another way."""
        if not self.offer.isHidden() and self._offer == action:
            self.hide()

    def _accept(self) -> None:
        self.hide()
        self._offer()
