"""What every job needs: corpora, scratch files, and whole processes under a stopwatch."""

import csv
import gzip
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from statistics import median

import click

HERE = Path(__file__).parent


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float

    def __str__(self):
        return f"{self.seconds:.2f} s, {self.megabytes:,.0f} MB"


@dataclass(frozen=True)
class Bench:
    folder: Path
    scratch: Path
    repeats: int
    most: int | None = None

    def corpus(self, name, count=None):
        """The first `count` rows of a corpus such as "other/arxiv_75k", as dicts."""
        path = self.folder / f"{name}.csv.gz"
        if not path.is_file():
            raise click.ClickException(f"{path} is missing. Add it, or choose other jobs with --only.")
        with gzip.open(path, "rt", encoding="utf-8", newline="") as file:
            return list(csv.DictReader(file))[:count][: self.most]

    def corpora(self, kind):
        """Yield the name and rows of each corpus in a subfolder."""
        paths = sorted((self.folder / kind).glob("*.csv.gz"))
        if not paths:
            raise click.ClickException(f"{self.folder / kind} holds no .csv.gz file. Add one, or use --only.")
        for path in paths:
            name = path.name.removesuffix(".csv.gz")
            yield name, self.corpus(f"{kind}/{name}")

    def write(self, rows, columns=("id", "title", "abstract")):
        """These columns of the rows as a CSV file, which the next call replaces."""
        path = self.scratch / "input.csv"
        with path.open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, columns, extrasaction="ignore")
            writer.writeheader()
            writer.writerows(rows)
        return path

    def kldgui(self, *arguments):
        """The command that runs kldgui, for `output` or `costs`."""
        return [sys.executable, "-m", "kldgui", *map(str, arguments), "-o", str(self._output)]

    def peer(self, name, path):
        """The command that runs one of peers/ on a file."""
        return [sys.executable, "-m", f"{__package__}.peers.{name}", str(path), str(self._output)]

    def output(self, command):
        """Run a command once, and return the rows that it wrote."""
        _run(command)
        return self.written()

    def written(self):
        """The rows that the last command wrote."""
        with self._output.open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))

    def costs(self, *commands):
        """Each command's median wall time and peak memory. They take turns, after a run that warms caches."""
        rounds = [[_run(command) for command in commands] for _ in range(1 + self.repeats)][1:]
        return [
            Cost(median(run.seconds for run in runs), median(run.megabytes for run in runs))
            for runs in zip(*rounds, strict=True)
        ]

    @property
    def _output(self):
        return self.scratch / "output.csv"


def _run(command):
    timed = [sys.executable, "-I", "-S", str(HERE / "stopwatch.py"), *command]
    result = subprocess.run(timed, cwd=HERE.parents[1], capture_output=True, text=True, check=False)
    if result.returncode:
        raise click.ClickException(f"{' '.join(command)} failed:\n{result.stderr}")
    return Cost(*map(float, result.stdout.split()))
