"""The entry point of `kldgui` and `python -m kldgui`."""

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

        commands(prog_name="kldgui")


if __name__ == "__main__":
    main()
