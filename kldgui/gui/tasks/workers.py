"""Work on other threads, with its progress and its outcome handed back to the window's thread."""

import gc
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any
from weakref import WeakSet

from PySide6.QtCore import QCoreApplication, QObject, Qt, QTimer, Signal

from kldgui.engine.numeric.compiling import Compiler
from kldgui.engine.numeric.kernels import KERNELS
from kldgui.errors import Cancelled, KldError, OutOfMemory
from kldgui.gui.tasks.memory import give_back, map_large_arrays
from kldgui.progress import Progress


@dataclass(eq=False)
class Job:
    """At most one of its callbacks is called, on the window's thread."""

    on_done: Callable[[Any], object]
    on_failed: Callable[[Exception], object] | None
    on_dropped: Callable[[Any], object] | None
    """Takes a result that came after the job was cancelled, and has to be cleaned up."""
    stop: threading.Event = field(default_factory=threading.Event)
    status: tuple[str, float] = ("", 0.0)

    def cancel(self) -> None:
        self.stop.set()


class Workers(QObject):
    """The window's threads. Progress is polled, so that busy work cannot flood the event loop."""

    progressed = Signal(str, float)
    """What is being done and the share done; an empty text when nothing is."""
    cancelled = Signal()
    """The user stopped everything."""
    failed = Signal(Exception)
    """A KldError of a job that has no `on_failed`."""
    _ended = Signal(Job, object, object)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._jobs: list[Job] = []
        self._closed = False
        self._held_until = 0.0
        self._last_users: WeakSet[Job] | None = None
        # Most jobs only wait for a stage that another is computing, so there are more threads than cores.
        self._pool = ThreadPoolExecutor(24, "kldgui-worker")
        self._compiler = Compiler()
        self._ended.connect(self._deliver, Qt.ConnectionType.QueuedConnection)
        # Each call from Qt into Python waits this long for the GIL while a worker runs Python.
        sys.setswitchinterval(0.0002)
        # A collection on a worker's thread could delete widgets there, and frequent full ones would stall.
        gc.disable()
        map_large_arrays()
        self._timer = QTimer(self, interval=80)
        self._timer.timeout.connect(self._tick)
        self._timer.start()

    @property
    def busy(self) -> bool:
        return bool(self._jobs)

    def start(
        self,
        work: Callable[[Progress], Any],
        on_done: Callable[[Any], object],
        on_failed: Callable[[Exception], object] | None = None,
        on_dropped: Callable[[Any], object] | None = None,
    ) -> Job:
        job = Job(on_done, on_failed, on_dropped)
        if not self._closed:
            self._jobs.append(job)
            self._pool.submit(self._run, job, work)
        return job

    def hold(self) -> None:
        """Pause the workers while the window builds a panel, which takes thrice as long beside them."""
        self._held_until = time.monotonic() + 0.08

    def warm_up(self) -> None:
        """Load numba while the user is still choosing a file. On the first run this starts the compiling.

        Not while one is being opened: no `hold` pauses an import, and the first panel would stall the window.
        """
        if not self.busy:
            self.start(lambda _: next(iter(KERNELS.values())).load(), lambda _: None)

    def collect_soon(self) -> None:
        """Collect all garbage, once the jobs that run now have ended and let go of theirs."""
        self._last_users = WeakSet(self._jobs)

    def cancel_all(self) -> None:
        for job in self._jobs:
            job.cancel()
        self.cancelled.emit()
        self.progressed.emit("", 0)

    def close(self) -> None:
        """Stop every job and wait for its thread."""
        self._closed = True
        self._timer.stop()
        self.cancel_all()
        self._compiler.close()
        self._pool.shutdown()
        QCoreApplication.sendPostedEvents(self)
        gc.enable()

    def _run(self, job: Job, work: Callable[[Progress], Any]) -> None:
        paused, began = 0.0, time.thread_time()

        def report(label: str, done: float) -> None:
            nonlocal paused
            job.status = label, done
            # A thread that drops and retakes the GIL very often, as in writing a file, never has to yield it.
            if time.monotonic() - paused > 0.015:
                time.sleep(max(self._held_until - time.monotonic(), 0.0001))
                paused = time.monotonic()

        progress = Progress(report, job.stop)
        try:
            progress(0)
            progress.check()
            self._ended.emit(job, work(progress), None)
        except (Cancelled, KldError) as error:
            self._ended.emit(job, None, error.with_traceback(None))
        except MemoryError:
            self._ended.emit(job, None, OutOfMemory())
        except Exception as error:
            self._ended.emit(job, None, error)
        if time.thread_time() - began > 0.3:
            give_back()

    def _deliver(self, job: Job, value: Any, error: Exception | None) -> None:
        self._jobs.remove(job)
        if job.stop.is_set():
            if error is None and job.on_dropped:
                job.on_dropped(value)
        elif error is None:
            job.on_done(value)
        elif job.on_failed:
            job.on_failed(error)
        elif isinstance(error, KldError):
            self.failed.emit(error)
        if error is not None and not isinstance(error, Cancelled | KldError):
            raise error

    def _tick(self) -> None:
        statuses = [job.status for job in self._jobs if job.status[0]]
        if self._compiler.awaited and not all(job.stop.is_set() for job in self._jobs):
            statuses = [("Preparing for this computer (first run only)", self._compiler.share_done)]
        self.progressed.emit(*(statuses[0] if statuses else ("", 0)))
        if self._last_users is not None and self._last_users.isdisjoint(self._jobs):
            self._last_users = None
            gc.collect()
            self._pool.submit(give_back)
        gc.collect(1)
