"""The stand-alone app's kernels, which are compiled when it is built.

Left alone, numba would key a frozen app's cache on the working directory, on the program's file and on the
exact model of the processor, so that the app would compile again and again.
"""

import os
import shutil
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from kldgui.project.file.home import home

FOLDER = "kernels"
"""In the app and in the user's own folder. It holds a folder of machine code, named after its build."""


def numba_variables(cache: Path) -> dict[str, str]:
    """The environment in which numba keeps its cache in `cache`, for a whole family of processors."""
    simd: Any = np.show_config("dicts")["SIMD Extensions"]
    has = {*simd.get("baseline", ()), *simd.get("found", ())}
    return {
        "NUMBA_CACHE_DIR": str(cache),
        "NUMBA_CACHE_LOCATOR_CLASSES": f"{__name__}.{Locator.__name__}",
        "NUMBA_CPU_NAME": "generic",
        "NUMBA_CPU_FEATURES": "+avx2,+fma" if "X86_V3" in has or {"AVX2", "FMA3"} <= has else "",
    }


def use_shipped_kernels(app: Path) -> None:
    """Call it before numba is imported. numba gets a copy, to which it can add what this computer needs."""
    shipped = next((app / FOLDER).iterdir())
    own = home() / FOLDER / shipped.name
    if not own.is_dir():
        # Another process may get there first, and a user's folder that is full must not stop the commands.
        with suppress(OSError):
            own.parent.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=own.parent) as scratch:
                copy = Path(scratch) / own.name
                copy.mkdir()
                # Contents only: the app's own files may be read-only.
                for file in shipped.iterdir():
                    shutil.copyfile(file, copy / file.name)
                copy.rename(own)
    os.environ.update(numba_variables(own if own.is_dir() else shipped))


class Locator:
    """What numba asks a class of NUMBA_CACHE_LOCATOR_CLASSES about the place of a function's machine code."""

    @classmethod
    def from_function(cls, function: Callable[..., Any], file: str) -> "Locator":
        return cls()

    def get_cache_path(self) -> str:
        return os.environ["NUMBA_CACHE_DIR"]

    def ensure_cache_path(self) -> None:
        Path(self.get_cache_path()).mkdir(parents=True, exist_ok=True)

    def get_source_stamp(self) -> str:
        """The folder's name stands for the source already."""
        return ""

    def get_disambiguator(self) -> str:
        """No two kernels share their file's name and their own."""
        return ""
