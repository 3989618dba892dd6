"""Fit the network that weighs a subject's evidence, on the indexed corpora in FOLDER/subjects.

python -m scripts.fit_subjects FOLDER            prints resources/weights/subjects.tsv
python -m scripts.fit_subjects FOLDER --held-out scores each corpus with a network fitted on the others

Only the `train` split is fitted on. It needs scikit-learn.
"""

import sys
import warnings
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

from kldgui.engine.subjects.suggesting import Network
from kldgui.pipeline.subjects.stages import evidence
from tests.benchmarks.bench import Bench
from tests.benchmarks.jobs.subjects import SHAPES, held_out, shaped

UNITS = 32
ROWS = {"thesaurus and records": 2000}
"""The records that each shape contributes."""
OTHER_ROWS = 500
WRONG_KEPT = 0.25
"""Most candidates are wrong, and a sample of those teaches as much."""

Examples = tuple[list[str], np.ndarray, np.ndarray]


def examples(bench: Bench, name: str, rows: list[dict[str, str]]) -> Iterator[Examples]:
    """The features' names, their values and which candidates are right, for each shape of one corpus."""
    random, rows = np.random.default_rng(0), [row for row in rows if row["split"] == "train"]
    for shape in SHAPES:
        analysis, truth, _ = shaped(bench, name, rows, shape)
        chosen = np.sort(random.permutation(len(truth))[: ROWS.get(shape, OTHER_ROWS)])
        pairs = evidence(analysis).of_rows(chosen)
        right = np.array([place in truth[row] for row, place in zip(pairs.rows, pairs.subjects, strict=True)])
        kept = right | (random.random(len(right)) < WRONG_KEPT)
        yield list(pairs.features), np.array([*pairs.features.values()], np.float32).T[kept], right[kept]


def fit(parts: list[Examples]) -> Network:
    names, values, right = (
        parts[0][0],
        np.vstack([p[1] for p in parts]),
        np.concatenate([p[2] for p in parts]),
    )
    mean, spread = values.mean(axis=0), np.maximum(values.std(axis=0), 0.3)
    model = MLPClassifier((UNITS,), alpha=0.05, batch_size=512, warm_start=True, random_state=0)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        for rate, rounds in ((0.003, 12), (0.0004, 4)):
            model.set_params(learning_rate_init=rate, max_iter=rounds).fit((values - mean) / spread, right)
    (first, second), (intercepts, last) = model.coefs_, model.intercepts_
    first = first / spread[:, None]
    table = np.vstack([first, intercepts - mean @ first, second.T]).T
    constant = [*[0] * len(names), 1, last[0] + np.log(WRONG_KEPT)]
    units = [unit for unit in table if abs(unit[-1]) > 0.005]
    return {
        str(number): dict(zip([*names, "intercept", "output"], np.round(unit, 3).tolist(), strict=True))
        for number, unit in enumerate([constant, *units])
    }


def main(folder: Path, score: bool) -> None:
    bench = Bench(folder, folder, 1)
    corpora = dict(bench.corpora("subjects"))
    parts = {name: list(examples(bench, name, rows)) for name, rows in corpora.items()}
    if score:
        networks = {
            name: fit([p for other in parts if other != name for p in parts[other]]) for name in parts
        }
        print(held_out(bench, corpora, networks).markdown())
        return
    network = fit([part for own in parts.values() for part in own])
    print("# Each hidden unit's weights, for the log odds of a subject. scripts/fit_subjects.py refits them.")
    print("feature", *network, sep="\t")
    for feature in network["0"]:
        print(feature, *(f"{unit[feature]:g}" for unit in network.values()), sep="\t")


if __name__ == "__main__":
    main(Path(sys.argv[1]), "--held-out" in sys.argv)
