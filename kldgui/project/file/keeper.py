"""Keeps an open project in a file: through Save As, a change of format, and the loss of that file."""

import json
import os
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from kldgui.errors import Cancelled, KldError
from kldgui.formats.record import Record
from kldgui.formats.replacing import replacing
from kldgui.progress import SILENT, Progress
from kldgui.project.file.backups import backup_path, discard_backups, keep_format_1, rotate
from kldgui.project.file.home import discard_untitled, is_untitled, new_untitled
from kldgui.project.file.store import Contents, Lost, Store, is_open

RECOVERED = " (recovered)"
"""Ends the name of a recovered project."""


def discard(path: Path) -> None:
    """Delete a closed untitled project and its backups. Any other file is left alone."""
    if is_untitled(path) and not is_open(path):
        discard_untitled(path)
        discard_backups(path)


class Keeper:
    """Every new file is written from memory, so it holds all the work whatever became of the last one.

    `contents` gives that memory, and it changes only under `lock`. Without a store, nothing is written.
    """

    def __init__(self, store: Store | None, contents: Callable[[], Contents]) -> None:
        self.store = store
        self.lock = threading.RLock()
        self.lost = ""
        """What became of the file, until the work is in another."""
        self.recovered = ""
        """Why the work had to move to a recovered file, until it is saved under a name."""
        self.notice = ""
        """What the user has yet to be told about the file."""
        self._contents = contents
        self._closed = False
        self._saves = 0
        self._saving = threading.RLock()

    def write(self, write: Callable[[Store], None]) -> None:
        """Once the file is lost, the work is in memory alone until `secure` has recovered it."""
        with self.lock:
            if self.store and self._closed:
                raise KldError(f"{self.store.path.name} is closed. Open it again.")
            try:
                if self.store and not self.lost:
                    write(self.store)
            except Lost as error:
                self.lost = str(error)

    def write_records(self, source: int, records: Sequence[Record], progress: Progress) -> None:
        """Store records that are in `contents` already, so that any file that takes over has them too."""
        with self.lock:
            store = None if self.lost else self.store
        try:
            if store:
                store.write_records(source, records, progress)
        except KldError as error:
            with self.lock:
                if self._closed:
                    raise Cancelled from error
                if store is self.store:
                    if not isinstance(error, Lost):
                        raise
                    self.lost = str(error)

    def is_lost(self) -> bool:
        """Look whether the file has gone, or no longer holds the work."""
        with self.lock:
            if not self._closed:
                self.write(Store.check)
            return bool(self.lost) and not self._closed

    def secure(self, progress: Progress = SILENT) -> None:
        """Recover the work if its file is lost. Edits go on meanwhile."""
        if self.is_lost():
            with self._still_open(), self._saving:
                if self.store and self.is_lost():
                    self._recover(self.store, self.lost, progress.part(0, 1, "Recovering your work"))

    def save_as(self, path: Path, progress: Progress) -> None:
        with self._still_open(), self._saving:
            if self.store and os.path.realpath(path) == os.path.realpath(self.store.path):
                self.secure(progress)
                return
            _check_free(path)
            earlier = self._move(path, progress.part(0, 1, f"Saving {path.name}"))
            self.recovered = self.notice = ""
            if earlier and earlier.path.parent != path.parent:
                discard(earlier.path)

    def upgrade(self, progress: Progress) -> None:
        """Replace a file of format 1, once the new one has been read back and the old one has been copied."""
        old = self.store
        assert old

        def verify(copy: Store) -> None:
            wanted, found = self._contents(), copy.read(progress.part(0.6, 1))
            # A tuple comes back from JSON as a list.
            if json.dumps(found[1:]) != json.dumps(wanted[1:]) or any(
                found.records.get(source, []) != list(records) for source, records in wanted.records.items()
            ):
                raise KldError(f"{old.path.name} could not be brought up to date, and is left as it was.")
            self.notice = (
                f"{old.path.name} now has this version's format, which kldgui 0.1 cannot open. "
                f"The file as it was is kept as {keep_format_1(old.path)}."
            )
            old.check()
            old.close()

        self._move(old.path, progress.part(0, 0.6), verify)

    def back_up(self, progress: Progress = SILENT) -> None:
        """Write a backup, unless nothing has changed since the last. It also works after `close`."""
        with self.lock:
            if not self.store:
                return
            project, revision, contents = self.store.path, self.store.revision, self._contents()
        path = backup_path(project, revision)
        if not path.exists():
            with replacing(path) as temporary, closing(Store(temporary, draft=True)) as copy:
                _write_records(copy, contents, progress)
                copy.write_edits(0, contents.edits, contents.done)
            rotate(path)

    def close(self) -> None:
        """Raises KldError if the file is lost and the work could not be recovered. It closes all the same."""
        try:
            self.secure()
        finally:
            with self.lock:
                self._closed = True
                self._release()

    def _release(self) -> None:
        if self.store and self._closed and not self._saves:
            self.store.close()

    @contextmanager
    def _still_open(self) -> Iterator[None]:
        """Put off closing the file, so that nobody takes up an untitled project that is about to go."""
        with self.lock:
            self._saves += 1
        try:
            yield
        finally:
            with self.lock:
                self._saves -= 1
                self._release()

    def _recover(self, store: Store, lost: str, progress: Progress) -> None:
        path = None
        try:
            path = new_untitled(store.path.stem.removesuffix(RECOVERED)[:40] + RECOVERED)
            self._move(path, replace(progress, stop=None))
        except KldError as error:
            if path:
                discard_untitled(path)
            raise KldError(f"{lost} Your work is in no file now: use Save as. {error}") from error
        self.recovered = self.notice = (
            f"{lost} kldgui no longer writes to it. All your work is in “{path.stem}”, "
            "which the start page offers until you save it under a name."
        )

    def _move(
        self, path: Path, progress: Progress, verify: Callable[[Store], None] = lambda _: None
    ) -> Store | None:
        """Go on in a new file, and return the closed store of the earlier one."""
        with ExitStack() as locked:
            with replacing(path) as temporary, closing(Store(temporary, draft=True)) as copy:
                # Edits and imports go on while the records are copied, and wait only for the log.
                while True:
                    locked.enter_context(self.lock)
                    contents = self._contents()
                    if contents.records.keys() <= copy.sources:
                        break
                    locked.close()
                    _write_records(copy, contents, progress)
                copy.write_edits(0, contents.edits, contents.done)
                verify(copy)
                _check_free(path)
                # SQLite would play the journal of a deleted namesake into the new file.
                with suppress(FileNotFoundError):
                    Path(f"{os.path.realpath(path)}-journal").unlink()
            earlier, self.store = self.store, Store(path)
            self.store.sources, self.lost = copy.sources, ""
            if earlier:
                earlier.close()
        return earlier


def _write_records(copy: Store, contents: Contents, progress: Progress) -> None:
    for source, records in contents.records.items():
        copy.write_records(source, records, progress)


def _check_free(path: Path) -> None:
    if is_open(path):
        raise KldError(f"{path.name} is open in another window. Close it there, or choose another name.")
