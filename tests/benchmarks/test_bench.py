import gzip
import sys

import click
import pytest

from tests.benchmarks.bench import Bench
from tests.benchmarks.table import Table

needs_stopwatch = pytest.mark.skipif(sys.platform == "win32", reason="peak memory is read the POSIX way")


@pytest.fixture
def bench(tmp_path):
    return Bench(tmp_path, tmp_path, repeats=1, most=2)


def test_a_table_prints_as_markdown_with_its_mean():
    table = Table("Scores", ["set", "records", "NMI"], [["a", 2000, 0.25], ["b", 30, 0.75]])
    assert table.with_mean().markdown().splitlines()[2:] == [
        "| set | records | NMI |",
        "| --- | --- | --- |",
        "| a | 2,000 | 0.250 |",
        "| b | 30 | 0.750 |",
        "| mean |  | 0.500 |",
    ]


def test_corpora_are_found_and_cut_short(bench):
    with pytest.raises(click.ClickException, match="holds no"):
        list(bench.corpora("topics"))
    (bench.folder / "topics").mkdir()
    (bench.folder / "topics/few.csv.gz").write_bytes(gzip.compress(b"id\n1\n2\n3\n"))
    assert list(bench.corpora("topics")) == [("few", [{"id": "1"}, {"id": "2"}])]


@needs_stopwatch
def test_each_command_has_a_peak_memory_of_its_own(bench):
    large, small = bench.costs(*([sys.executable, "-S", "-c", f"b'x' * {size}"] for size in (60_000_000, 1)))
    assert small.megabytes < 60 < large.megabytes


@needs_stopwatch
def test_a_failed_command_stops_the_run_with_its_message(bench):
    with pytest.raises(click.ClickException, match="no luck"):
        bench.costs([sys.executable, "-S", "-c", "raise SystemExit('no' + ' luck')"])
