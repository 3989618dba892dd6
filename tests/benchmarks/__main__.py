"""Run the jobs, and print their tables as Markdown."""

import compileall
import importlib
import os
import pkgutil
import platform
import tempfile
from pathlib import Path

import click

import kldgui
from tests.benchmarks import jobs
from tests.benchmarks.bench import Bench

JOBS = sorted(module.name for module in pkgutil.iter_modules(jobs.__path__))


@click.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path))
@click.option("--only", type=click.Choice(JOBS), multiple=True, help="Run this job alone. May be repeated.")
@click.option(
    "--repeats", type=click.IntRange(1), default=3, show_default=True, help="Runs or draws a figure."
)
@click.option(
    "--most", type=click.IntRange(50), help="Take at most this many records of a corpus, for a trial."
)
def main(folder, only, repeats, most):
    """Measure kldgui and its peers on FOLDER, with topics/, keywords/, subjects/, screening/ and other/.

    The peers come with `pip install -e ".[benchmark]"`.
    """
    click.echo(
        f"{os.cpu_count()} cores, {platform.platform(terse=True)}, Python {platform.python_version()}\n"
    )
    # pip has done this for the peers, and does it for kldgui unless it runs from a checkout.
    compileall.compile_dir(Path(kldgui.__file__).parent, quiet=2)
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(folder, Path(scratch), repeats, most)
        for job in only or JOBS:
            for table in importlib.import_module(f"{jobs.__name__}.{job}").run(bench):
                click.echo(table.markdown())


if __name__ == "__main__":
    main()
