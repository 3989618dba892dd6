"""The entry point of `kldgui` and `python -m kldgui`."""

import os
import sys

from kldgui.project import compiling


def main() -> None:
    # The engine runs its own slices on every core, and BLAS's threads would only spin beside them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if sys.argv[1:] == [compiling.FLAG]:
        compiling.serve()
    else:
        from kldgui.cli import commands

        commands(prog_name="kldgui")


if __name__ == "__main__":
    main()
