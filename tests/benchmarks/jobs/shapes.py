"""The commands on collections of awkward shapes, each at two sizes, to show how the cost grows."""

from tests.benchmarks.table import Table

COMMANDS = ("cluster", "keywords", "categorize")
SIZES = (5_000, 20_000)


def titles_only(rows):
    return [{**row, "abstract": ""} for row in rows]


def ten_books(rows):
    books = [" ".join(row["abstract"] for row in rows[first::10]) for first in range(10)]
    return [{"abstract": text, "label": number % 2} for number, text in enumerate(books)]


def half_identical(rows):
    """Each copy has a DOI of its own, so that it is no duplicate."""
    copies = [{**rows[0], "doi": f"10.1000/{number}"} for number in range(len(rows) // 2)]
    return rows[: len(copies)] + copies


def with_500_categories(rows):
    return [{**row, "label": number % 500} for number, row in enumerate(rows)]


def run(bench):
    rows = bench.corpus("other/arxiv_75k", max(SIZES))
    table = Table("Awkward shapes, as whole processes", ["shape", "made of", *COMMANDS])
    for shape in (titles_only, ten_books, half_identical, with_500_categories):
        for size in SIZES:
            path = bench.write(shape(rows[:size]), ("title", "abstract", "label", "doi"))
            costs = bench.costs(*(bench.kldgui(command, path) for command in COMMANDS))
            table.add(shape.__name__.replace("_", " "), len(rows[:size]), *costs)
    yield table
