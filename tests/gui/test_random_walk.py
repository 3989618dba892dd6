"""An impatient user changes things at random while work is running."""

import random

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractSlider, QApplication, QComboBox, QTabBar

from kldgui.errors import KldError
from kldgui.formats.thesauri.reading import listed_headings
from kldgui.gui.panels.clusters.actions import shape
from kldgui.gui.shell.workspace import PANELS
from kldgui.gui.tasks.query import Query
from kldgui.gui.views.figure import Figure
from kldgui.gui.views.table import Table
from kldgui.pipeline.analysis import Analysis
from kldgui.pipeline.clusters import cluster_names, clusters
from kldgui.pipeline.topics import shaping
from kldgui.project import duplicates, edits, indexing
from kldgui.project.deciding import decide
from kldgui.project.thesaurus import drop_thesaurus, set_thesaurus
from kldgui.resources import resource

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
}
KEYS = [Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_Left, Qt.Key.Key_Right, Qt.Key.Key_Plus]


class Impatient:
    def __init__(self, app, seed, files):
        self.app, self.window, self.chance, self.files = app, app.window, random.Random(seed), files

    def act(self):
        acts = [self.set, self.set, self.switch, self.switch, self.edit, self.history, self.cancel, self.open]
        acts += [self.drag, self.drag, self.click_row, self.pick, self.press, self.shape, self.index]
        (self.chance.choice(acts) if self.window.workspace else self.open)()
        if self.chance.random() < 0.3:
            self.app.settle()
        QApplication.processEvents()

    def one(self, kind):
        shown = [w for w in self.window.workspace.findChildren(kind) if w.isVisible() and w.isEnabled()]
        return self.chance.choice(shown) if shown else None

    def point(self, widget):
        return QPoint(
            self.chance.randint(1, max(widget.width(), 1)), self.chance.randint(1, max(widget.height(), 1))
        )

    def index(self):
        self.window.run_command("Keywords")
        self.window.workspace.panel.show_mode(self.chance.randrange(2))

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
            edits.name_cluster(state, "Mine", range(record + 1)),
            indexing.correct(state, "keywords", [record], {"honey bees": self.chance.random() < 0.5}),
            indexing.replace_everywhere(
                state, "keywords", "phrases", "colony", self.chance.choice(["", "hive"])
            ),
            indexing.correct(state, "subjects", [record], {"Honey": self.chance.random() < 0.5}),
            self.chance.choice([drop_thesaurus(), set_thesaurus("few", listed_headings(["Honey", "Mites"]))]),
            edits.Edit("Remove", [edits.Change("removed", [record] * bool(record), True)]),
            edits.Edit("Correct", [edits.Change("corrections", [record], {"title": "Wax", "year": "1999"})]),
            duplicates.part(state, [record]),
            duplicates.join(state, [(record, 0)]),
            duplicates.prefer(record, []),
        ]
        self.app.session.apply(self.chance.choice(choices))

    def shape(self):
        records = np.array([self.chance.randrange(len(self.app.session.state.records)) for _ in range(3)])
        choices = [(shaping.keeping,), (shaping.afresh,), (shaping.parting, records)]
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


@pytest.mark.parametrize("seed", range(4))
def test_no_exception_and_no_stale_result(example, tmp_path, seed):
    files = {
        "one.txt": "Honey bees dance.",
        "empty.csv": "",
        "few.csv": "title,label\nwax comb,1\nwax moth,0\nthe,\n",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    user = Impatient(example, seed, [resource("example.csv")] * 2 + [tmp_path / name for name in files])
    for _ in range(100):
        user.act()
    example.settle()
    for kind in PANELS:
        panel, state = example.panel(kind.title), example.session.state
        assert state is example.session.project.state
        for query in panel.findChildren(Query):
            assert not query.parent().isVisible() or query._reads is None or query._reads.hold_for(state)
    panel, fresh = example.panel("Clusters"), Analysis(state)
    example.session.changed.emit()
    example.settle()
    try:
        expected = clusters(fresh)
    except KldError as error:
        assert example.notices() == [str(error)]
    else:
        assert np.array_equal(panel.shown.clusters.labels, expected.labels)
        assert panel.shown.names == cluster_names(fresh)
        assert not expected.tree or panel.dendrogram.count == len(expected.sizes)
