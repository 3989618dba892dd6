"""Accuracy on the other records, given five labels a class or half of all labels, beside a linear SVM."""

import numpy as np
from sklearn.svm import LinearSVC

from tests.benchmarks.peers.stems import tf_idf
from tests.benchmarks.table import Table


def run(bench):
    table = Table(
        f"Categorising: accuracy, mean of {bench.repeats} draws",
        ["set", "SVM, five", "kldgui, five", "SVM, half", "kldgui, half"],
    )
    for name, rows in bench.corpora("topics"):
        classes, vectors, cells = np.array([row["label"] for row in rows]), tf_idf(rows), []
        for draw in (five_a_class, half):
            draws = [draw(classes, np.random.default_rng(seed)) for seed in range(bench.repeats)]
            cells += np.mean(
                [accuracies(bench, rows, classes, vectors, known) for known in draws], axis=0
            ).tolist()
        table.add(name, *cells)
    yield table.with_mean()


def five_a_class(classes, random):
    known = np.zeros(len(classes), bool)
    for label in np.unique(classes):
        known[random.permutation(np.flatnonzero(classes == label))[:5]] = True
    return known


def half(classes, random):
    return random.permutation(len(classes)) < len(classes) // 2


def accuracies(bench, rows, classes, vectors, known):
    peer = LinearSVC(random_state=0).fit(vectors[known], classes[known]).predict(vectors)
    shown = [row if given else {**row, "label": ""} for row, given in zip(rows, known, strict=True)]
    path = bench.write(shown, ("id", "title", "abstract", "label"))
    ours = np.array([row["kld_suggested"] for row in bench.output(bench.kldgui("categorize", path))])
    return [np.mean(guesses[~known] == classes[~known]) for guesses in (peer, ours)]
