"""A process that uses the real window on a file, and prints what it timed as JSON.

Each step gives its seconds and its longest stall: the longest gap between the beats of a 2 ms timer.
"""

import json
import sys
import time
from pathlib import Path
from statistics import quantiles

import numpy as np
from PySide6.QtCore import QEventLoop, QPoint, QPointF, Qt, QTimer
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from kldgui.gui.shell import app as application
from kldgui.gui.shell.workspace import PANELS
from kldgui.gui.tasks.storing import make_and_store
from kldgui.pipeline.triage.bulk import decide_together

LEFT = Qt.MouseButton.LeftButton


class User:
    def __init__(self, window, path):
        self.window, self.path, self.results = window, path, {}
        self._beat = self._stall = 0
        self._timer = QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer, timeout=self._note_beat)

    def _note_beat(self):
        now = time.perf_counter()
        self._stall, self._beat = max(self._stall, now - self._beat), now

    def wait(self, until=None):
        until = until or (lambda: QApplication.sendPostedEvents() or not self.window.workers.busy)
        loop = QEventLoop()
        poll = QTimer(interval=1, timeout=lambda: until() and loop.quit())
        poll.start()
        loop.exec()
        poll.stop()

    def step(self, name, act, until=None):
        self._stall, self._beat = 0, (start := time.perf_counter())
        self._timer.start()
        act()
        self.wait(until)
        QApplication.processEvents()
        self._note_beat()
        self._timer.stop()
        self.results[name] = {"seconds": time.perf_counter() - start, "stall": self._stall}

    def frames(self, name, move, count=60, until=None):
        """The time from each of a run of inputs to its painted result."""
        times = []
        for number in range(count):
            start = time.perf_counter()
            move(number)
            if until:
                self.wait(until)
            QApplication.processEvents()
            times.append(time.perf_counter() - start)
            self.wait((lambda start=start: time.perf_counter() > start + 0.016) if not until else None)
        cuts = quantiles(times, n=20)
        self.results[name] = {"median": cuts[9], "worst": cuts[18]}

    def drag(self, name, widget, start, points):
        QTest.mousePress(widget, LEFT, pos=start)
        self.frames(name, lambda number: QTest.mouseMove(widget, points[number]), len(points))
        QTest.mouseRelease(widget, LEFT, pos=points[0])
        self.wait()

    def panel(self, title):
        self.window.run_command(title)
        self.wait()
        return self.window.workspace.panel

    def open(self):
        self.step("Open the file, to a named tree", lambda: self.window.files.open([self.path]))

    def tour(self):
        window, session = self.window, self.window.files.session
        for title in (kind.title for kind in PANELS if kind.title != "Clusters"):
            self.step(f"First show of {title}", lambda title=title: window.run_command(title))
        self.use_tree(self.panel("Clusters").dendrogram)
        plot = self.panel("Keywords").tuner.one.plots.plot
        points = [plot.point(1, share).toPoint() for share in np.geomspace(0.2, 0.005, 60)]
        self.drag("Drag the threshold", plot, points[0], points)
        self.use_table(self.panel("Corpus").records)
        triage = self.panel("Triage")
        triage.job.setCurrentIndex(triage.job.findData("verdict"))
        self.wait()
        self.frames(
            "Triage: key to next record",
            lambda number: triage.keypad.decided.emit({"verdict": "exclude" if number % 4 else "include"}),
            40,
            lambda: not triage.ranking.busy,
        )
        self.panel("Clusters")
        self.step("Change the link", lambda: session.set(linkage="average"))
        self.step("K-means", lambda: session.set(method="kmeans"))
        session.set(method="tree", linkage="ward")
        for score in ("strength", "transition", "kl", "frequency"):
            self.step(
                f"Term score {score}, to a new tree",
                lambda score=score: session.set(term_score=score, terms="50%"),
            )
        self.cancel(session)
        self.panel("Keywords")
        self.step("Swap keywords for every record", lambda: session.set(keyword_method="swap"))
        session.set(keyword_method="grow")
        self.panel("Clusters")
        self.keep(session)

    def use_tree(self, view):
        # Only a move that changes the number of clusters draws a frame.
        xs = sorted({round(view.shape.frame.x(view.tree.cut_height(count))) for count in range(2, 200)})
        self.drag("Drag the cut", view, QPoint(round(view.cut_x), 100), [QPoint(x, 100) for x in xs])
        at, none = QPointF(200, 200), (Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier)
        wheel = QWheelEvent(at, at, QPoint(), QPoint(0, 40), *none, Qt.ScrollPhase.NoScrollPhase, False)
        self.frames("Zoom the tree", lambda _: view.wheelEvent(wheel))
        view.fit()
        slider = self.panel("Clusters").replay.slider
        self.frames("Replay the merges", lambda number: slider.setValue(number % slider.maximum()))
        slider.setValue(slider.maximum())

    def use_table(self, records):
        table = records.table
        self.frames("Scroll the table", lambda number: table.verticalScrollBar().setValue(4 * number))
        self.step(
            "Sort by title", lambda: table.horizontalHeader().setSortIndicator(1, Qt.SortOrder.AscendingOrder)
        )
        self.step("Search", lambda: records.search.setText("model data"))

    def cancel(self, session):
        self.wait()
        for tenths in range(1, 6):
            session.set(stemmer="none" if session.state.settings.stemmer == "snowball" else "snowball")
            due = (
                time.perf_counter() + self.results["Open the file, to a named tree"]["seconds"] * tenths / 10
            )
            self.wait(lambda due=due: time.perf_counter() > due)
            slowest = self.results.get("Cancel, slowest of 5", {"seconds": 0})
            self.step("Cancel, slowest of 5", self.window.workers.cancel_all)
            self.results["Cancel, slowest of 5"] = max(
                slowest, self.results["Cancel, slowest of 5"], key=lambda r: r["seconds"]
            )
        session.set(stemmer="snowball", terms="all")

    def keep(self, session):
        files, folder, everything = self.window.files, self.path.parent, np.arange(len(session.state.records))
        self.step(
            "Decide every record in bulk",
            lambda: make_and_store(session, decide_together, everything, {"verdict": "maybe"}),
        )
        self.step("Undo that", session.undo)
        for ending in ("csv", "ris", "xlsx"):
            self.step(f"Export {ending}", lambda ending=ending: files.export(folder / f"export.{ending}"))
        self.step("Write the report", lambda: files.report(folder / "report.html"))
        self.step("Save as", lambda: files.save_as(folder / "saved.kldgui"))
        self.panel("Corpus")
        self.step("Close", files.close)

        def listed():
            return self.window.workspace and len(self.window.workspace.panel.records.table.listing.items)

        self.step("Reopen, to the table", lambda: files.open([folder / "saved.kldgui"]), listed)


def main(path, started, plan):
    def use():
        window = next(widget for widget in QApplication.topLevelWidgets() if widget.inherits("QMainWindow"))
        try:
            window.resize(1366, 738)
            user = User(window, path)
            user.wait(window.windowHandle().isExposed)
            user.results["The window appears"] = {"seconds": time.time() - started}
            user.open()
            if plan == "tour":
                user.tour()
            print(json.dumps(user.results))
        finally:
            window.close()
            app.exit()

    app = QApplication([])
    QTimer.singleShot(0, app, use)
    application.run([])


if __name__ == "__main__":
    main(Path(sys.argv[1]), float(sys.argv[2]), sys.argv[3])
