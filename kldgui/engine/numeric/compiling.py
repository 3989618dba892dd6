"""Compile the kernels in other processes: they use every core, and a thread would stall the window."""

import importlib
import os
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress

from kldgui.engine.numeric.kernels import KERNELS, Kernel
from kldgui.engine.numeric.parallel import THREADS
from kldgui.errors import Cancelled

FLAG = "--compile-kernels"
"""The argument that makes a kldgui process `serve`."""
_LAST = ("kldgui.engine.classify", "kldgui.engine.measures", "kldgui.engine.vocabulary")
"""A first clustering does without their kernels."""


def serve() -> None:
    """Compile each kernel that standard input names, and answer with a line."""
    if sys.platform != "win32":
        # These processes take every core, and the window has to come first.
        os.nice(10)
    for line in sys.stdin:
        name = line.strip()
        importlib.import_module(name.rpartition(".")[0])
        KERNELS[name].load()
        print(name, flush=True)


class Compiler:
    """Until it is closed, the first kernel that the cache lacks starts the compiling of them all."""

    def __init__(self, on_start: Callable[[], object] = lambda: None) -> None:
        self.awaited: list[str] = []
        """The kernel that each waiting thread needs. These are compiled first."""
        self._on_start = on_start
        self._changed = threading.Condition()
        self._begun: set[str] = set()
        self._done: set[str] = set()
        self._feeders: dict[subprocess.Popen[str], threading.Thread] = {}
        self._feeding = self._closed = False
        Kernel.compile_elsewhere = self._wait

    @property
    def share_done(self) -> float:
        return len(self._done) / len(KERNELS)

    def close(self) -> None:
        """Stop compiling. Threads that wait for a kernel are cancelled."""
        Kernel.compile_elsewhere = None
        with self._changed:
            self._closed = True
            self._changed.notify_all()
        for process, feeder in self._feeders.items():
            process.kill()
            feeder.join()

    def _wait(self, name: str) -> None:
        with self._changed:
            self.awaited.append(name)
            if not (self._feeding or name in self._done or self._closed):
                self._start()
            self._changed.wait_for(lambda: name in self._done or self._closed)
            self.awaited.remove(name)
            if self._closed:
                raise Cancelled

    def _start(self) -> None:
        self._on_start()
        self._feeding = True
        arguments = [] if getattr(sys, "frozen", False) else ["-P", "-m", "kldgui"]
        for _ in range(min(THREADS, 4)):
            process = subprocess.Popen(
                [sys.executable, *arguments, FLAG],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                text=True,
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
            self._feeders[process] = threading.Thread(target=self._feed, args=[process], name="kldgui-feeder")
            self._feeders[process].start()

    def _feed(self, process: "subprocess.Popen[str]") -> None:
        """A kernel counts as done even if the process failed: it is then compiled where it is called."""
        assert process.stdin and process.stdout
        with suppress(OSError), process:
            while name := self._next():
                with suppress(OSError):
                    print(name, file=process.stdin, flush=True)
                    process.stdout.readline()
                with self._changed:
                    self._done.add(name)
                    self._changed.notify_all()

    def _next(self) -> str:
        with self._changed:
            names = [*self.awaited, *sorted(KERNELS, key=lambda name: name.startswith(_LAST))]
            name = next((name for name in names if name not in self._begun and not self._closed), "")
            self._begun.add(name)
            self._feeding = bool(name)
            return name
