"""The Keywords panel: the choice of a kind of suggestion, its settings, and its tuner."""

from types import MappingProxyType

from PySide6.QtWidgets import QButtonGroup, QSizePolicy, QStackedWidget

from kldgui.gui.panels.keywords.modes import MODES
from kldgui.gui.panels.keywords.tuner import Tuner
from kldgui.gui.panels.panel import Panel
from kldgui.gui.tasks.session import Session
from kldgui.gui.views.widgets import button, column, row


class KeywordsPanel(Panel):
    title = "Keywords"
    help = "Keywords of a record or a group, tuned by eye"
    shortcuts = MappingProxyType(
        {
            "Left, Right": "Lower or raise the threshold; Page Down and Page Up take larger steps",
            "Home, End": "Every candidate, or none",
            "Up, Down": "Choose a keyword in the list",
            "N, P": "The next or the previous record",
            "A, R": "Accept or reject the chosen keyword for this record; again to take that back",
            "Shift+A": "Accept all that this record keeps",
            "E, +": "Edit the chosen keyword, or add one",
        }
    )

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._tuners: dict[int, Tuner] = {}
        self._controls, self._stack = QStackedWidget(), QStackedWidget()
        self._controls.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.modes = QButtonGroup(self)
        for place, mode in enumerate(MODES):
            one = button(f"{mode.indexer.noun.capitalize()}s", lambda: self.show_mode(self.modes.checkedId()))
            one.setCheckable(True)
            self.modes.addButton(one, place)
        self.setLayout(column(row(*self.modes.buttons(), self._controls), self._stack))
        # Whoever has loaded a thesaurus comes back for its subjects.
        self.show_mode(1 if session.state.thesaurus else 0)

    @property
    def tuner(self) -> Tuner:
        return self._tuners[self.modes.checkedId()]

    def show_mode(self, place: int) -> None:
        """Its widgets are made when it is first shown."""
        self.modes.button(place).setChecked(True)
        if place not in self._tuners:
            self._tuners[place] = Tuner(self.session, MODES[place])
            self._controls.addWidget(MODES[place].controls(self.session))
            self._stack.addWidget(self._tuners[place])
        self._stack.setCurrentWidget(self.tuner)
        self._controls.setCurrentIndex(self._stack.currentIndex())
        self.setFocusProxy(self.tuner)
        found = f"{MODES[place].indexer.noun}s"
        self.set_main_action(f"Export with {found}…", f"export_{found}")
