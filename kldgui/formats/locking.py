"""A lock that belongs to one open file, so it ends with that file or the process, and with nothing else."""

import struct
import sys
from contextlib import suppress
from typing import BinaryIO

_SQLITE_BYTES = 0x40000000, 512
"""Where SQLite locks a file, so that every program that uses it sees this lock too."""


def lock(file: BinaryIO) -> bool:
    """Lock a file, alone if it is open for writing. False if it is locked already.

    It does nothing on Windows, where an open file cannot be deleted and SQLite's own lock is of this kind.
    """
    if sys.platform != "win32":
        import fcntl

        # Some network disks have no locks.
        with suppress(OSError):
            try:
                if sys.platform == "linux":
                    # On a Windows share, Linux's flock would also shut out this process's other handles.
                    kind = fcntl.F_WRLCK if file.writable() else fcntl.F_RDLCK
                    fcntl.fcntl(file, fcntl.F_OFD_SETLK, struct.pack("hhqqi4x", kind, 0, *_SQLITE_BYTES, 0))
                else:
                    fcntl.flock(file, (fcntl.LOCK_EX if file.writable() else fcntl.LOCK_SH) | fcntl.LOCK_NB)
            except (BlockingIOError, PermissionError):
                return False
    return True
