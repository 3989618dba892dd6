"""Fit the weights of specific phrases to corpora in FOLDER, and print their column of keywords.tsv.

python -m scripts.fit_specific_phrases FOLDER [CORPUS...]
"""

import sys
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy.optimize import minimize

from kldgui.engine.keywords.candidates import gather, phrase_features
from kldgui.engine.keywords.extraction import eligible
from kldgui.engine.numeric.arrays import Bools, Floats, Ints
from kldgui.formats.record import Record
from kldgui.pipeline.collection import collection
from kldgui.pipeline.indexing.keywords import extractor as keywords_extractor
from kldgui.pipeline.stages import phrases
from tests.benchmarks.bench import Bench
from tests.benchmarks.jobs import keywords
from tests.reviews import analysis_of

CORPORA = ("keywords/inspec", "keywords/kdd", "other/taln_french")


def examples(rows: Sequence[dict[str, str]]) -> tuple[dict[str, Floats], Ints, Bools]:
    """Every candidate's features with ln(gain) first, its record, and whether it is a keyword of that."""
    analysis = analysis_of([Record(str(n), row["title"], row["abstract"]) for n, row in enumerate(rows)])
    extractor, known, records = (
        keywords_extractor(analysis),
        phrases(analysis),
        collection(analysis).record_of,
    )
    texts = extractor.background.of_records()(0, len(records))
    found = gather(known, np.arange(len(records)), np.arange(len(records) + 1))
    found, portions = eligible(known, found, extractor.kept, texts.counts)
    gains = portions @ texts.gains(texts.counts.data)
    found, gains = found[np.flatnonzero(gains)], gains[gains > 0]
    given = [keywords.phrases(rows[record]["keywords"]) for record in records]
    written = map(keywords.phrases, known.write(found.numbers, found.starts))
    right = np.array([bool(own & given[row]) for own, row in zip(written, found.groups, strict=True)])
    return {"gain": np.log(gains)} | phrase_features(known, found), found.groups, right


def fit(corpora: Sequence[Sequence[dict[str, str]]]) -> dict[str, float]:
    """Make each record's keywords likeliest in a softmax over its candidates. The gain's weight becomes 1."""
    sets = [examples(rows) for rows in corpora]
    names = list(sets[0][0])
    tables = [(np.column_stack(list(features.values())), owners, right) for features, owners, right in sets]

    def loss(weights: Floats) -> tuple[float, Floats]:
        total, gradient = 0.0, np.zeros(len(weights))
        for table, owners, right in tables:
            odds = np.exp(table @ weights)
            chances, wanted = odds / np.bincount(owners, odds)[owners], np.bincount(owners, right)[owners]
            total -= np.log(chances[right]).mean()
            gradient += (chances * wanted - right) @ table / right.sum()
        return total, gradient

    weights = minimize(loss, np.zeros(len(names)), jac=True).x
    return dict(zip(names[1:], (weights[1:] / weights[0]).tolist(), strict=True))


if __name__ == "__main__":
    bench = Bench(Path(sys.argv[1]), Path(sys.argv[1]), 1)
    for name, weight in fit([bench.corpus(corpus) for corpus in sys.argv[2:] or CORPORA]).items():
        print(f"{name}\t{weight:.2f}")
