"""An impatient user changes things at random while work is running. KLDGUI_WALKS sets the number of walks."""

import os
import random

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSlider,
    QApplication,
    QComboBox,
    QFileDialog,
    QLineEdit,
    QMenu,
    QTabBar,
)

from kldgui.errors import KldError
from kldgui.formats.thesauri.reading import listed_headings
from kldgui.gui.panels.clusters.actions import shape
from kldgui.gui.shell.workspace import PANELS
from kldgui.gui.tasks.storing import make_and_store
from kldgui.gui.views.figure import Figure
from kldgui.gui.views.table import Table
from kldgui.pipeline import tidying
from kldgui.pipeline.analysis import Analysis
from kldgui.pipeline.subjects.headings import load_thesaurus
from kldgui.pipeline.topics import shaping
from kldgui.pipeline.topics.clusters import cluster_names, clusters
from kldgui.pipeline.triage.bulk import decide_together
from kldgui.pipeline.triage.status import draw_sample, set_aside
from kldgui.progress import SILENT
from kldgui.project import duplicates, edits, indexing
from kldgui.project.deciding import decide
from kldgui.project.review import Review, set_review
from kldgui.project.thesaurus import drop_thesaurus, set_thesaurus
from kldgui.resources import resource
from tests.gui.staleness import check_answers, check_reads
from tests.stored_edits import add_category, name_cluster

SETTINGS = {
    "preset": ["recommended", "paper"],
    "stemmer": ["snowball", "none"],
    "term_score": ["frequency", "strength", "transition", "kl"],
    "terms": ["all", "40%", "2"],
    "measure": ["jeffreys", "jensen-shannon", "max", "kl", "cosine"],
    "method": ["tree", "tree", "kmeans"],
    "kmeans_start": ["profiles", "random"],
    "linkage": ["ward", "single", "average"],
    "clusters": [0, 1, 5, 500],
    "keyword_style": ["authors", "specific", "words"],
    "keyword_method": ["grow", "swap"],
    "background": ["collection", "category", "others", "english"],
    "epsilon": [0.0, 0.0, 1e-7, 0.5],
    "similarity": [0.0, 0.2, 1.0],
    "recall": [0.5, 0.95, 1.0],
    "categoriser": ["recommended", "bigi", "cosine"],
    "subject_top": [0, 2],
}
FILES = {
    "one.txt": "Honey bees dance.",
    "empty.csv": "",
    "few.csv": "title,label,subjects\nwax comb,1,Wax\nwax moth,0,Wax; Moths\nthe,,\n",
    # A second screener's verdicts on copies of those, which conflict with most of what the walk decides.
    "kim.csv": "title,kld_decision,kld_decided_by\nwax comb,include,person\nwax moth,maybe,person\n",
}
TYPED = ["", "bees", "wax OR honey", "mite* NOT varroa", 'title:"honey', "Wax", "1999", "0.5", "<b>&"]
DIALOGS = ["export", "duplicates", "imports", "correct", "categories", "paste", "report", "flow"]
KEYS = [Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_Left, Qt.Key.Key_Right, Qt.Key.Key_Plus]


class Impatient:
    def __init__(self, app, seed, files, folder):
        self.app, self.window, self.chance, self.files = app, app.window, random.Random(seed), files
        self.folder, self.patience = folder, 0
        # A dialog may run an event loop of its own, in which only a timer can act.
        self.timer = QTimer(self.window, interval=5)
        self.timer.timeout.connect(self.answer)
        self.timer.start()

    def act(self):
        acts = [self.set, self.set, self.switch, self.switch, self.edit, self.history, self.cancel, self.open]
        acts += [self.drag, self.drag, self.click_row, self.pick, self.press, self.shape, self.index]
        acts += [self.screen, self.screen, self.tidy, self.type, self.dialog]
        acts += [self.push, self.push, self.push, self.right_click, self.right_click]
        (self.chance.choice(acts) if self.window.workspace else self.open)()
        self.leave_dialogs()
        if self.chance.random() < 0.3:
            check_reads(self.app)
        QApplication.processEvents()

    def one(self, kind):
        within = QApplication.activeModalWidget() or self.window.workspace
        shown = [w for w in within.findChildren(kind) if w.isVisible() and w.isEnabled()]
        return self.chance.choice(shown) if shown else None

    def some(self, most):
        count = len(self.app.session.state.records)
        return np.array(sorted(self.chance.sample(range(count), min(count, self.chance.randint(1, most)))))

    def answer(self):
        """One act in the dialog on top, which is closed after a few."""
        if not (dialog := QApplication.activeModalWidget()):
            self.patience = 6
        elif isinstance(dialog, QFileDialog):
            saving = dialog.acceptMode() == QFileDialog.AcceptMode.AcceptSave
            wanted = [f"out {self.chance.random():.9f}"[6:]] if saving else [*FILES, "thesaurus.txt"]
            dialog.selectFile(str(self.folder / self.chance.choice(wanted)))
            # Later, since it may ask a question, and a timer does not fire while its own slot runs.
            QTimer.singleShot(0, dialog, lambda: (dialog.accept(), dialog.isVisible() and dialog.reject()))
        elif self.patience <= 0:
            dialog.reject()
        elif not self.window.workers.busy or self.chance.random() < 0.1:
            self.patience -= 1
            act = self.chance.choice([self.push, self.push, self.type, self.pick, self.click_row])
            QTimer.singleShot(0, dialog, act)

    def leave_dialogs(self):
        self.app.qtbot.waitUntil(lambda: not QApplication.activeModalWidget())

    def dialog(self):
        self.window.run_command(self.chance.choice(DIALOGS))

    def push(self):
        """Any button: verdicts, reasons, corrections, rulings, Export."""
        if not (button := self.one(QAbstractButton)) or button is self.app.reader.doi:
            return
        if menu := getattr(button, "menu", lambda: None)():
            self.choose_from(menu)
        elif "Download" not in button.text():
            button.click()

    def right_click(self):
        if widget := self.one(self.chance.choice([Table, Table, Figure])):
            target = widget.viewport() if isinstance(widget, Table) else widget
            point = self.point(target)
            event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, point, target.mapToGlobal(point))
            QApplication.sendEvent(target, event)
            if isinstance(menu := QApplication.activePopupWidget(), QMenu):
                self.choose_from(menu)

    def choose_from(self, menu):
        if not menu.isVisible():
            menu.aboutToShow.emit()
        menus = [menu, *menu.findChildren(QMenu)]
        actions = [
            action for one in menus for action in one.actions() if action.isEnabled() and action.text()
        ]
        menu.close()
        if actions:
            self.chance.choice(actions).trigger()

    def type(self):
        """Searches, notes, names and corrections."""
        if (line := self.one(QLineEdit)) and not line.isReadOnly():
            line.selectAll()
            QTest.keyClick(line, Qt.Key.Key_Delete)
            QTest.keyClicks(line, self.chance.choice(TYPED))
            QTest.keyClick(line, Qt.Key.Key_Return)

    def screen(self):
        """Several screeners judge the same few records, so that conflicts arise and are settled."""
        session, choice = self.app.session, self.chance.choice
        review = Review(choice(["", "Mites on bees"]), screener=choice(["", "Ann", "Kim"]))
        session.apply(set_review(session.state, review, claim=self.chance.random() < 0.2))
        values = choice(
            [{"verdict": "include"}, {"verdict": "exclude", "reason": "Off topic"}, {"verdict": ""}]
        )
        session.apply(decide(session.state, choice([range(1), self.some(20)]), **values))
        make_and_store(
            session, *choice([(draw_sample, 5), (set_aside,), (decide_together, self.some(9), values)])
        )

    def tidy(self):
        choices = [
            (tidying.remove, self.some(5)),
            (tidying.remove_works, self.some(5)),
            (tidying.restore, self.some(100)),
            (tidying.remove_file, 0, self.chance.random() < 0.5),
            (tidying.correct, int(self.some(1)[0]), {"title": "Wax comb", "year": "1999"}),
            (tidying.rename_categories, ["A", "Nutrition"], self.chance.choice(["", "B", "Food"])),
        ]
        make_and_store(self.app.session, *self.chance.choice(choices))

    def index(self):
        session, verdicts = self.app.session, {"Wax": self.chance.choice([True, False, None])}
        choices = [
            load_thesaurus(self.folder / "thesaurus.txt", SILENT),
            drop_thesaurus(),
            indexing.correct(session.state, "subjects", self.some(3).tolist(), verdicts),
        ]
        session.apply(self.chance.choice(choices))
        self.window.run_command("Keywords")
        self.window.workspace.panel.show_mode(self.chance.randrange(2))

    def point(self, widget):
        return QPoint(
            self.chance.randint(1, max(widget.width(), 1)), self.chance.randint(1, max(widget.height(), 1))
        )

    def set(self):
        name = self.chance.choice(list(SETTINGS))
        self.app.session.set(**{name: self.chance.choice(SETTINGS[name])})

    def switch(self):
        self.window.run_command(self.chance.choice(PANELS).title)
        if self.chance.random() < 0.2:
            self.window.run_command("reader")

    def edit(self):
        state = self.app.session.state
        record = self.chance.randrange(len(state.records))
        choices = [
            edits.ignore_word(self.chance.choice(["bees", "honey", "mites"])),
            decide(state, [record], verdict=self.chance.choice(["include", "exclude"])),
            decide(state, [record], category=self.chance.choice("AB")),
            name_cluster(state, "Mine", range(record + 1)),
            indexing.correct(state, "keywords", [record], {"honey bees": self.chance.random() < 0.5}),
            indexing.replace_everywhere(
                state, "keywords", "phrases", "colony", self.chance.choice(["", "hive"])
            ),
            indexing.correct(state, "subjects", [record], {"Honey": self.chance.random() < 0.5}),
            self.chance.choice([drop_thesaurus(), set_thesaurus("few", listed_headings(["Honey", "Mites"]))]),
            add_category("C"),
            duplicates.tell_apart(state, [(record, 0)], self.chance.random() < 0.5),
            duplicates.part(state, [record]),
            duplicates.join(state, [(record, 0)]),
            duplicates.prefer(record, []),
        ]
        self.app.session.apply(self.chance.choice(choices))

    def shape(self):
        records = np.array([self.chance.randrange(len(self.app.session.state.records)) for _ in range(3)])
        choices = [(shaping.keeping,), (shaping.afresh,), (shaping.parting, records)]
        choices += [
            (shaping.moving, records, self.app.session.selection),
            (shaping.renaming, records, "Mine"),
        ]
        shape(
            self.app.session, *self.chance.choice([*choices, (shaping.splitting, self.app.session.selection)])
        )

    def history(self):
        self.window.run_command(self.chance.choice(["undo", "undo", "redo"]))

    def cancel(self):
        self.window.workers.cancel_all()

    def open(self):
        files = self.window.files
        self.chance.choice([files.open, files.add, files.add])([self.chance.choice(self.files)])

    def drag(self):
        if figure := self.one(Figure):
            QTest.mousePress(figure, Qt.MouseButton.LeftButton, pos=self.point(figure))
            QTest.mouseMove(figure, end := self.point(figure))
            QTest.mouseRelease(figure, Qt.MouseButton.LeftButton, pos=end)

    def click_row(self):
        if table := self.one(Table):
            target = self.chance.choice(
                [table.viewport(), table.viewport(), table.horizontalHeader().viewport()]
            )
            QTest.mouseClick(target, Qt.MouseButton.LeftButton, pos=self.point(target))

    def pick(self):
        if (widget := self.one(self.chance.choice([QComboBox, QTabBar]))) and widget.count():
            widget.setCurrentIndex(self.chance.randrange(widget.count()))

    def press(self):
        if widget := self.one(self.chance.choice([Figure, QAbstractSlider, Table])):
            # In Keywords, + opens a dialog that waits for an answer.
            asks = self.window.workspace.panel.title == "Keywords"
            QTest.keyClick(widget, self.chance.choice(KEYS[:-1] if asks else KEYS))


def walk(app, folder, seed, steps=100):
    for name, text in FILES.items():
        (folder / name).write_text(text)
    (folder / "thesaurus.txt").write_text("Honey bees\nWax\nVarroa\nPollen\n")
    user = Impatient(app, seed, [resource("example.csv")] * 2 + [folder / name for name in FILES], folder)
    for _ in range(steps):
        user.act()
    user.leave_dialogs()
    # The panel on show comes first and untouched, since showing a panel makes it ask again.
    check_answers(app)
    for kind in PANELS:
        app.panel(kind.title)
        check_answers(app)
    panel = app.panel("Clusters")
    if panel._overview.cancelled:
        app.click(panel._veil._resume)
    fresh = Analysis(app.session.state)
    try:
        expected = clusters(fresh)
    except KldError as error:
        assert str(error) in app.notices()
    else:
        assert np.array_equal(panel.shown.clusters.labels, expected.labels)
        assert panel.shown.names == cluster_names(fresh)
        assert not expected.tree or panel.dendrogram.count == len(expected.sizes)


@pytest.mark.parametrize("seed", range(int(os.environ.get("KLDGUI_WALKS", "3"))))
def test_no_exception_and_no_stale_result(example, tmp_path, seed):
    walk(example, tmp_path, seed)


def test_the_check_finds_a_query_that_misses_a_change(example):
    example.session.changed.disconnect(example.panel("Vocabulary")._lexicon.refresh)
    example.session.apply(edits.ignore_word("bees"))
    with pytest.raises(AssertionError, match="lexicon"):
        check_answers(example)


def test_the_check_finds_a_query_that_reads_the_state_unwatched(example):
    def ignored_words(analysis):
        return list(analysis.snapshot.ignored)

    example.panel("Vocabulary").watch(ignored_words, lambda _: None).ask()
    check_answers(example)
    example.session.apply(edits.ignore_word("bees"))
    with pytest.raises(AssertionError, match="ignored_words"):
        check_answers(example)
