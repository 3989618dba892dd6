"""Writing a file so that a failure leaves the older one intact."""

import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from kldgui.errors import KldError
from kldgui.formats.locking import lock


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Give a temporary path with the same ending, which takes the place of `path` if nothing is raised."""
    try:
        if path.is_dir():
            raise KldError(f"{path} is a folder. Give the name of a file to write.")
        if path.exists() and not path.is_file():
            # A device or a pipe has no older content, and must not be swapped for a file.
            yield path
        else:
            yield from _swap(Path(os.path.realpath(path)))
    except OSError as error:
        raise KldError(
            f"Could not write {path}: {error.strerror or error}. Check that the folder exists and has room, "
            "that you may write there, and that the file is not open in another program."
        ) from error


def _swap(path: Path) -> Iterator[Path]:
    if path.exists() and not os.access(path, os.W_OK):
        raise PermissionError("it is read-only")
    sweep(path.parent)
    temporary = path.with_name(f".kldgui-{os.urandom(6).hex()}{path.suffix}")
    try:
        with temporary.open("xb") as held:
            lock(held)
            if path.exists():
                shutil.copymode(path, temporary)
            yield temporary
            os.fsync(held.fileno())
            if sys.platform == "win32":
                held.close()
            temporary.replace(path)
    finally:
        with suppress(OSError):
            temporary.unlink()


def sweep(folder: Path) -> None:
    """Delete the temporary files that killed processes left here. One that is being written is locked."""
    with suppress(OSError):
        for path in filter(Path.is_file, folder.glob(f".kldgui-{'[0-9a-f]' * 12}*")):
            with suppress(OSError):
                with path.open("rb") as file:
                    abandoned = lock(file)
                if abandoned:
                    path.unlink()
