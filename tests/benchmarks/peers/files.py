"""The reading and writing of a peer that runs from file to file."""

import csv
import sys
from pathlib import Path


def texts(rows):
    """What a peer reads of each row."""
    return [". ".join(filter(None, (row["title"], row["abstract"]))) for row in rows]


def add_column(compute):
    """Copy the CSV file named first on the command line to the second, with `compute(texts)` as "result"."""
    with Path(sys.argv[1]).open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    results = compute(texts(rows))
    with Path(sys.argv[2]).open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow([*rows[0], "result"])
        writer.writerows([*row.values(), result] for row, result in zip(rows, results, strict=True))
