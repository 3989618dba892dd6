"""The entry point of `kldgui` and `python -m kldgui`."""

import io
import os
import sys
from pathlib import Path

from kldgui.project import compiling


def main() -> None:
    # The engine runs its own slices on every core, and BLAS's threads would only spin beside them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if app := getattr(sys, "_MEIPASS", None):
        from kldgui.project.shipped_kernels import use_shipped_kernels

        use_shipped_kernels(Path(app))
    if sys.argv[1:] == [compiling.FLAG]:
        compiling.serve()
    else:
        from kldgui.cli import commands

        # On Windows a pipe has the system's code page, which lacks some characters of the help.
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="replace")
        commands(prog_name="kldgui")


if __name__ == "__main__":
    main()
