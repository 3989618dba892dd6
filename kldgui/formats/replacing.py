"""Writing a file so that a failure leaves the older one intact."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from kldgui.errors import KldError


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
    temporary = path.with_name(f".kldgui-{os.urandom(6).hex()}{path.suffix}")
    try:
        temporary.touch(exist_ok=False)
        if path.exists():
            shutil.copymode(path, temporary)
        yield temporary
        with temporary.open("r+b") as written:
            os.fsync(written.fileno())
        temporary.replace(path)
    finally:
        with suppress(OSError):
            temporary.unlink()
