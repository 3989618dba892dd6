"""The entry point of `kldgui` and `python -m kldgui`."""

import atexit
import gc
import io
import os
import sys
from contextlib import closing, suppress
from pathlib import Path

from kldgui.engine.numeric import compiling
from kldgui.errors import OutOfMemory


def main() -> None:
    # The engine runs its own slices on every core, and BLAS's threads would only spin beside them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if app := getattr(sys, "_MEIPASS", None):
        from kldgui.shipped_kernels import use_shipped_kernels

        use_shipped_kernels(Path(app))
    # Searching libraries and records for cycles, up to the exit, is slow and frees next to nothing.
    gc.disable()
    atexit.register(gc.freeze)
    if sys.argv[1:] == [compiling.FLAG]:
        compiling.serve()
    else:
        from kldgui.cli import commands

        # On Windows a pipe has the system's code page, which lacks some characters of the help.
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="replace")
        with closing(compiling.Compiler(_explain_wait)):
            with suppress(MemoryError):
                commands(prog_name="kldgui")
            # A command that ends in any other way exits. By now its records have been let go.
            sys.exit(f"Error: {OutOfMemory()}")


def _explain_wait() -> None:
    from tqdm import tqdm

    tqdm.write("Compiling the numeric code for this computer. Later runs will be faster.", sys.stderr)


if __name__ == "__main__":
    main()
