"""Keeps glibc from hoarding what the workers have freed. Other systems give it back unasked."""

import ctypes
import sys

_LIBRARY = ctypes.CDLL(None) if sys.platform == "linux" else None
_TRIM_THRESHOLD, _MMAP_THRESHOLD, _ARENA_MAX = -1, -3, -8


def map_large_arrays() -> None:
    """Let an array of 4 MB or more return to the system when it is freed, and the threads share the rest.

    By default that size grows to 32 MB, and each thread's arena keeps its own: 0.9 GB at 74,000 records.
    """
    if mallopt := getattr(_LIBRARY, "mallopt", None):
        mallopt(_MMAP_THRESHOLD, 4 << 20)
        mallopt(_ARENA_MAX, 1)
        mallopt(_TRIM_THRESHOLD, 4 << 20)


def give_back() -> None:
    """Return the small blocks too. It takes some milliseconds."""
    if trim := getattr(_LIBRARY, "malloc_trim", None):
        trim(0)
