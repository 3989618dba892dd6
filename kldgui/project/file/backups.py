"""Where each project's backups are, and which of them are kept."""

import hashlib
import os
import shutil
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from kldgui.errors import KldError
from kldgui.formats.replacing import replacing
from kldgui.project.file.home import home
from kldgui.project.file.store import SUFFIX

KEPT = 5
"""Backups of one project."""
ROOM = 2 * 10**9
"""Bytes for the backups of all projects."""

_ROTATED = "backup-"
_START = 1 << 17
"""A project's revision is among its first bytes."""


def is_backup(path: Path) -> bool:
    return path.resolve().parent.parent == (home() / "backups").resolve()


def project_name(backup: Path) -> str:
    return backup.resolve().parent.name.rpartition("-")[0]


def backups_of(project: Path) -> list[Path]:
    """Newest first.

    Those of a file that was moved or renamed are known by the revision that it still shows, or else by its
    number on the disk. Later ones in their folder may hold the work of another copy.
    """
    every, folder = list(_sizes((home() / "backups").glob(f"*/[!.]*{SUFFIX}"))), _folder(project)
    own = [path for path in every if path.parent == folder]
    start, number = b"", ""
    with suppress(OSError), project.open("rb") as file:
        start, number = file.read(_START), _number(project)
    rotated = {path: path.stem.split("-")[1:] for path in every if path.name.startswith(_ROTATED)}
    found = [path for path, (revision, *_) in rotated.items() if revision and revision.encode() in start]
    if not found and not own:
        found = [path for path, (_, *numbers) in rotated.items() if number in numbers]
    if not found or not set(own).isdisjoint(found):
        return own
    return [path for path in every[every.index(found[0]) :] if path.parent == found[0].parent]


def backup_path(project: Path, revision: str) -> Path:
    """One that exists, if this revision has been backed up."""
    folder = _made_folder(project)
    name = "-".join(filter(None, [f"{_ROTATED}{revision}", _number(project)]))
    return next(folder.glob(f"{_ROTATED}{revision}[-.]*"), folder / f"{name}{SUFFIX}")


def _number(project: Path) -> str:
    """It stays the same when the file is moved on its disk. Some network disks have none."""
    with suppress(OSError):
        status = project.stat()
        return f"{status.st_dev:x}_{status.st_ino:x}" if status.st_ino else ""
    return ""


def keep_format_1(project: Path) -> Path:
    """Copy the file as it is, to a backup that is never deleted."""
    with project.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()
    kept = _made_folder(project) / f"format-1-{digest[:12]}{SUFFIX}"
    with replacing(kept) as temporary:
        shutil.copyfile(project, temporary)
    return kept


def rotate(newest: Path) -> None:
    """Delete the oldest backups beyond `KEPT` and `ROOM`. A project's last one goes last, and this never."""
    older: list[tuple[bool, Path, int]] = []
    ranks: dict[Path, int] = {}
    for path, size in _sizes(newest.parent.parent.glob(f"*/{_ROTATED}*")).items():
        rank = ranks[path.parent] = ranks.get(path.parent, 0) + 1
        if rank > KEPT and path != newest:
            _delete(path)
        else:
            older.append((rank > 1, path, size))
    used = 0
    for _, path, size in sorted(older, key=lambda backup: backup[0]):
        used += size
        if used > ROOM and path != newest:
            _delete(path)


def discard_backups(project: Path) -> None:
    for path in list(_folder(project).glob(f"{_ROTATED}*")):
        _delete(path)


def _delete(path: Path) -> None:
    with suppress(OSError):
        path.unlink()
        path.parent.rmdir()


def _sizes(paths: Iterable[Path]) -> dict[Path, int]:
    """Newest first, without those that another window has just deleted."""
    found = {}
    for path in paths:
        with suppress(OSError):
            found[path] = path.stat()
    return {path: found[path].st_size for path in sorted(found, key=lambda path: -found[path].st_mtime_ns)}


def _folder(project: Path) -> Path:
    real = Path(os.path.normcase(os.path.realpath(project)))
    return home() / "backups" / f"{real.stem[:40]}-{hashlib.sha256(bytes(real)).hexdigest()[:12]}"


def _made_folder(project: Path) -> Path:
    folder = _folder(project)
    try:
        folder.mkdir(0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise KldError(
            f"Cannot keep a backup in {folder.parent}: {error.strerror}. Make room, or allow writing there."
        ) from error
    return folder
