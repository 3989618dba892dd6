"""The review's title and criteria, in view while screening, and the dialog that edits them."""

from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QFormLayout,
    QFrame,
    QLineEdit,
    QPlainTextEdit,
    QSizePolicy,
    QWidget,
)

from kldgui.gui.tasks.session import Session
from kldgui.gui.tasks.storing import make_and_store
from kldgui.gui.views.widgets import STRETCH, Line, button, column, label, no_mnemonic, open_dialog, row
from kldgui.project.review import Review, count_own, plain_name, set_review
from kldgui.wording import counted

_SHOWN_LINES = 7


class Criteria(QFrame):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._shown = session, Review(title="\0")
        self.setProperty("role", "card")
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.title = Line(role="heading")
        self.screener = button("", self._ask_for_name, "Decisions and the report carry this name", "link")
        self.text = QPlainTextEdit(readOnly=True)
        self.text.setAccessibleName("The review's criteria")
        self.text.setStyleSheet("border: none")
        self.edit = button(
            "Edit…",
            lambda: open_dialog(ReviewDialog(session, self)),
            "Title, criteria, reasons and your name",
            "link",
        )
        self.setLayout(column(row(self.title, self.screener, self.edit), self.text, margin=6))
        session.changed.connect(self._show)
        self._show()

    def _ask_for_name(self) -> None:
        dialog = ReviewDialog(self._session, self)
        open_dialog(dialog)
        dialog.screener.setFocus()

    def resizeEvent(self, event: object) -> None:
        metrics, room = self.fontMetrics(), max(self.width() - 40, 1)
        lines = sum(1 + metrics.horizontalAdvance(line) // room for line in self._shown.criteria.splitlines())
        self.text.setFixedHeight(min(lines, _SHOWN_LINES) * metrics.lineSpacing() + 12)

    def _show(self) -> None:
        if (review := Review.of(self._session.state)) != self._shown:
            self._shown = review
            self.title.setText(review.title or "Your review's title and criteria")
            self.screener.setText(no_mnemonic(review.screener[:24]) or "Give your name…")
            self.text.setPlainText(review.criteria)
            self.text.setVisible(bool(review.criteria))
            self.resizeEvent(None)


class ReviewDialog(QDialog):
    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("The review")
        self._session, review = session, Review.of(session.state)
        self._earlier, self._own = review.screener, count_own(session.state)
        self.title, self.screener = QLineEdit(review.title), QLineEdit(review.screener)
        self.screener.setPlaceholderText("For your decisions and the report")
        self.criteria = QPlainTextEdit(
            tabChangesFocus=True, placeholderText="What a record needs to be included"
        )
        self.reasons = QPlainTextEdit(tabChangesFocus=True)
        self.criteria.setPlainText(review.criteria)
        self.reasons.setPlainText("\n".join(review.reasons))
        self.claim = QCheckBox(f"I am the one who decided the {counted(self._own, 'record')} so far")
        self.claim.setChecked(not review.screener)
        form = QFormLayout()
        form.addRow("Title", self.title)
        form.addRow("Your name", self.screener)
        form.addRow("", self.claim)
        form.addRow("Criteria", self.criteria)
        form.addRow("Reasons for exclusion", self.reasons)
        form.addRow(
            "",
            label(
                "One a line. The first nine have keys. A record keeps the reason that it was given.", "faint"
            ),
        )
        self.confirm = button("OK", self.accept, role="primary")
        self.confirm.setDefault(True)
        self.setLayout(column(form, row(STRETCH, button("Cancel", self.reject), self.confirm), margin=12))
        self.screener.textChanged.connect(self._offer_claim)
        self.accepted.connect(self._store)
        self._offer_claim()
        self.resize(680, 480)

    def _offer_claim(self) -> None:
        self.claim.setVisible(self._own > 0 and plain_name(self.screener.text()) != self._earlier)

    def _store(self) -> None:
        reasons, claim = self.reasons.toPlainText().splitlines(), self.claim.isChecked()
        review = Review(self.title.text(), self.criteria.toPlainText(), reasons, self.screener.text())
        make_and_store(self._session, lambda analysis: (set_review(analysis.snapshot, review, claim), ""))
