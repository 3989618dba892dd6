"""Fit the weights of the confidence on the labelled corpora in FOLDER/topics, and print confidence.tsv.

python -m scripts.fit_confidence FOLDER
"""

import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from kldgui.engine.classify.confidence import WEIGHTS, logistic_fit
from kldgui.engine.numeric.weights import fitted
from kldgui.pipeline.suggestions import category_trial
from tests.benchmarks.bench import Bench
from tests.benchmarks.jobs.confidence import drawn, sorting

Rows = list[dict[str, str]]
EXAMPLES = (1, 1, 2, 2, 5, 5, 30, 30, 0.1, 0.1, (1, 1, 3, 20), (1, 1, 3, 20))
"""The `count` of each draw."""
ROWS_A_DRAW = 300


def shapes(rows: Rows, random: np.random.Generator) -> Iterator[Rows]:
    """The corpus, its titles, and small collections of two and of four of its classes."""
    yield rows
    if titles := [{**row, "abstract": ""} for row in rows if row["title"]]:
        yield titles
    for count, most in ((2, 600), (4, 300)):
        labels = random.choice(sorted({row["label"] for row in rows}), count, replace=False)
        yield [row for row in rows if row["label"] in labels][:most]


def main(folder: Path) -> None:
    columns = [["feature", *fitted("confidence")["recommended"]]]
    for method in WEIGHTS:
        random, signs, right = np.random.default_rng(1000), [], []
        for _, corpus in Bench(folder, folder, 1).corpora("topics"):
            for rows in shapes(corpus, random):
                for count in EXAMPLES:
                    analysis, truth = sorting(rows, drawn(rows, count, random), method)
                    trial = category_trial(analysis)
                    some = random.choice(np.flatnonzero(trial.classes < 0), ROWS_A_DRAW)
                    signs.append(trial.signs[some])
                    right.append(trial.best[some, 0] == truth[some])
        parts = np.concatenate(signs)
        weights = logistic_fit(
            parts, np.concatenate(right), np.zeros(len(parts)), np.full(parts.shape[1], 10.0)
        )
        columns.append([method, *weights.round(2)])
    for row in zip(*columns, strict=True):
        print(*row, sep="\t")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
