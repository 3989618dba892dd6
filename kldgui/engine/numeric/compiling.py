"""Compile the kernels in other processes, because compiling in a thread stalls the window."""

import importlib
import os
import pkgutil
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

import kldgui.engine
from kldgui.engine.numeric.kernels import KERNELS
from kldgui.engine.numeric.parallel import THREADS
from kldgui.progress import Progress

T = TypeVar("T")

FLAG = "--compile-kernels"
"""The argument that makes a kldgui process `serve`."""


class _NotCached(Exception):
    pass


def kernel_names() -> list[str]:
    """Import the whole engine, and name every kernel in it."""
    for module in pkgutil.walk_packages(kldgui.engine.__path__, "kldgui.engine."):
        importlib.import_module(module.name)
    return list(KERNELS)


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


def load_first_kernel() -> None:
    next(iter(KERNELS.values())).load()


class Compiler:
    """Runs work whose kernels may not be in numba's cache yet, as on the first run after installing."""

    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._listener: Any = None
        self._waiting: list[str] = []
        self._done: set[str] = set()
        self._processes: list[subprocess.Popen[str]] = []
        self._feeders: list[threading.Thread] = []

    def run(self, work: Callable[[], T], progress: Progress) -> T:
        """Return the work's result. If it meets a kernel that is not cached, wait and start it again."""
        if not self._listener:
            self._listen()
        while True:
            try:
                return work()
            except _NotCached as missing:
                self._wait(str(missing), progress.part(0, 1, "Preparing for this computer (first run only)"))

    def close(self) -> None:
        """Call it once no work is running."""
        with self._changed:
            self._waiting.clear()
        for process in self._processes:
            process.kill()
        for feeder in self._feeders:
            feeder.join()
        if self._listener:
            from numba.core import event

            event.unregister("numba:compile", self._listener)
            self._listener = None

    def _listen(self) -> None:
        # Threads that enter a package by different modules at once can each see it half made.
        import numba

        event, done = numba.core.event, self._done

        class Refusal(event.Listener):  # type: ignore[misc, name-defined]
            """numba raises this event only where its cache has nothing."""

            def on_start(self, started: Any) -> None:
                function = started.data["dispatcher"].py_func
                name = f"{function.__module__}.{function.__name__}"
                if (
                    name in KERNELS
                    and name not in done
                    and threading.current_thread().name.startswith("kldgui")
                ):
                    raise _NotCached(name)

            def on_end(self, ended: Any) -> None:
                pass

        with self._changed:
            if not self._listener:
                self._listener = Refusal()
                event.register("numba:compile", self._listener)

    def _wait(self, name: str, progress: Progress) -> None:
        with self._changed:
            if not self._feeders:
                self._start()
            if name in self._waiting:
                self._waiting.remove(name)
                self._waiting.insert(0, name)
            while name not in self._done:
                progress(len(self._done) / len(KERNELS))
                self._changed.wait(0.03)

    def _start(self) -> None:
        self._waiting = kernel_names()
        for _ in range(min(THREADS, 4)):
            self._feeders.append(
                threading.Thread(target=self._feed, args=[self._spawn()], name="kldgui-compiler")
            )
            self._feeders[-1].start()

    def _spawn(self) -> "subprocess.Popen[str]":
        program = (
            [sys.executable] if getattr(sys, "frozen", False) else [sys.executable, "-P", "-m", "kldgui"]
        )
        process = subprocess.Popen(
            [*program, FLAG],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        self._processes.append(process)
        return process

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
            return self._waiting.pop(0) if self._waiting else ""
