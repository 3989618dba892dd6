"""The entry point of `kldgui` and `python -m kldgui`."""

import sys

from kldgui.project import compiling


def main() -> None:
    if sys.argv[1:] == [compiling.FLAG]:
        compiling.serve()
    else:
        from kldgui.cli import commands

        commands(prog_name="kldgui")


if __name__ == "__main__":
    main()
