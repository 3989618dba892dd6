"""Fit the default keywords to authors' own in the corpora of FOLDER, and write keyword_chance.tsv.

python -m scripts.fit_keywords FOLDER

`python -m tests.benchmarks FOLDER keywords` scores each corpus with a model that is fitted without it.
"""

import sys
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression

from kldgui.engine.keywords.chance import Model, curve_features
from kldgui.engine.keywords.extraction import weigh_evidence
from kldgui.engine.keywords.keys import stream_keys, text_keys
from kldgui.engine.keywords.thresholds import pair_keys
from kldgui.engine.numeric.arrays import Bools, Floats, Ints
from kldgui.engine.numeric.ragged import offsets_of, run_owners, run_places
from kldgui.formats.record import Record
from kldgui.pipeline.collection import collection
from kldgui.pipeline.indexing.keywords import extractor
from kldgui.resources import resource
from tests.benchmarks.bench import Bench
from tests.reviews import analysis_of

Rows = Sequence[Mapping[str, str]]

CORPORA = {
    "keywords/agronomy": 1.0,
    "keywords/kdd": 0.35,
    "keywords/pubmed2021": 1.0,
    "other/taln_french": 0.3,
}
"""With their weights."""
NETWORKS, UNITS, STEPS, BATCH, RATE, PENALTY = 4, 12, 900, 32, 0.01, 5e-3


class Examples(NamedTuple):
    names: list[tuple[str, str]]
    features: Floats
    """(C, features)"""
    sizes: Ints
    """Each record's number of candidates."""
    right: Bools


def examples(rows: Rows) -> Examples:
    """The candidates of one collection."""
    analysis = analysis_of([Record(str(n), row["title"], row["abstract"]) for n, row in enumerate(rows)])
    chosen, records = extractor(analysis), collection(analysis).record_of
    assert chosen.phrases
    evidence = weigh_evidence(
        chosen, chosen.background.of_records()(0, len(records)), np.arange(len(records))
    )
    given = [rows[record]["keywords"].split(";") for record in records]
    owners = run_owners(offsets_of(np.array([len(own) for own in given])))
    wanted = pair_keys(owners, text_keys(chosen.terms, [phrase for own in given for phrase in own]))
    found = evidence.found
    keys = stream_keys(chosen.terms, found.starts, chosen.phrases.lengths[found.numbers])
    right = np.isin(pair_keys(found.groups, keys), wanted)
    return Examples(evidence.names, evidence.features.T, np.bincount(found.groups), right)


def shapes(rows: Rows) -> Iterator[list[Examples]]:
    """A corpus as users have it: whole, as small collections, as lone texts, and as titles."""
    rows = [row for row in rows if row["keywords"].strip()]
    yield [examples(rows)]
    yield [
        examples(rows[first:last])
        for first, last in ((0, 20), (20, 40), (40, 100), (100, 300))
        if rows[first:]
    ]
    yield [
        examples([{**row, "title": "", "abstract": f"{row['title']}. {row['abstract']}"}])
        for row in rows[-60:]
    ]
    yield (
        [examples([{**row, "abstract": ""} for row in titled])]
        if (titled := [r for r in rows if r["title"]])
        else []
    )


SHAPES = 1.0, 0.4, 0.1, 0.2
"""The weight of each of the `shapes`."""


def fit(corpora: Sequence[tuple[Sequence[list[Examples]], float]]) -> Model:
    """From each corpus's shapes and weight. Several small networks are fitted apart, and averaged as one."""
    sets = [
        (one, weight * share / sum(len(other.sizes) for other in shape))
        for corpus, weight in corpora
        for shape, share in zip(corpus, SHAPES, strict=True)
        for one in shape
    ]
    features, sizes, right = (np.concatenate([one[column] for one, _ in sets]) for column in (1, 2, 3))
    weights = np.concatenate([np.full(len(one.sizes), weight) for one, weight in sets])
    mean, spread = features.mean(0, float), features.std(0, float) + 0.01
    standard = ((features - mean) / spread).astype(np.float32)
    networks = [_train(standard, sizes, right, weights, seed) for seed in range(NETWORKS)]
    inner, bias, outer, direct = ([network[part] for network in networks] for part in range(4))
    # A straight line is the difference of two rectifiers.
    line = np.mean(direct, 0)[:, None]
    units = np.hstack([*inner, line, -line]).T / spread
    parts = (
        units,
        np.concatenate([*bias, [0, 0]]) - units @ mean,
        np.append(np.divide(outer, NETWORKS), [1, -1]),
    )
    model = Model(
        parts[0].astype(np.float32), parts[1].astype(np.float32), parts[2].astype(np.float32), np.zeros(4)
    )
    owners = run_owners(offsets_of(sizes))
    curve = LogisticRegression(C=1e4, fit_intercept=False, solver="newton-cholesky").fit(
        curve_features(model.scores(features.T), owners).T, right, weights[owners] / weights.mean()
    )
    return Model(model.inner, model.bias, model.outer, curve.coef_[0])


def _train(features: Floats, sizes: Ints, right: Bools, weights: Floats, seed: int) -> list[Any]:
    """Make each record's keywords likeliest in a softmax over its candidates, by Adam."""
    random, width, offsets = np.random.default_rng(seed), features.shape[1], offsets_of(sizes)
    start = (
        random.normal(0, 0.1, (width, UNITS)),
        np.zeros(UNITS),
        random.normal(0, 0.1, UNITS),
        np.zeros(width),
    )
    inner, bias, outer, direct = parts = [part.astype(np.float32) for part in start]
    means, squares = [0 * part for part in parts], [0 * part for part in parts]
    weights = weights * (np.bincount(run_owners(offsets), right, len(sizes)) > 0)
    for step, batch in enumerate(random.choice(len(sizes), (STEPS, BATCH), p=weights / weights.sum())):
        owners, places = run_places(offsets[batch], sizes[batch])
        given, wanted = features[places], right[places]
        hidden = np.maximum(given @ inner + bias, 0)
        odds = np.exp(hidden @ outer + given @ direct, dtype=float)
        expected = odds * (np.bincount(owners, wanted) / np.bincount(owners, odds))[owners]
        error = ((expected - wanted) / (3 * BATCH)).astype(np.float32)
        back = np.outer(error, outer) * (hidden > 0)
        slopes = given.T @ back, back.sum(0), error @ hidden, error @ given
        for part, slope, mean, square in zip(parts, slopes, means, squares, strict=True):
            penalised = slope + PENALTY * part * (part is not bias)
            mean += 0.1 * (penalised - mean)
            square += 0.01 * (penalised**2 - square)
            part -= RATE * (1 - step / STEPS) * mean / (np.sqrt(square) + 1e-8)
    return parts


def as_table(model: Model, names: Sequence[tuple[str, str]]) -> str:
    columns = np.column_stack([model.inner, model.bias, model.outer]).T
    columns = np.column_stack([columns, np.append(model.curve, np.zeros(len(columns) - len(model.curve)))])
    labels = [*map(": ".join, names), "bias", "output"]
    lines = [
        "# A column for each unit of the network; the last begins with the four weights of its calibration.",
        "# scripts/fit_keywords.py writes this.",
        "\t".join(["feature", *map(str, range(1, len(model.bias) + 1)), "curve"]),
        *(
            "\t".join([label, *(f"{value:.5g}" for value in row)])
            for label, row in zip(labels, columns.round(5), strict=True)
        ),
    ]
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    bench = Bench(Path(sys.argv[1]), Path(sys.argv[1]), 1)
    fitted_on = [(list(shapes(bench.corpus(name))), weight) for name, weight in CORPORA.items()]
    table = as_table(fit(fitted_on), fitted_on[0][0][0][0].names)
    (resource("weights") / "keyword_chance.tsv").write_text(table, encoding="utf-8")
