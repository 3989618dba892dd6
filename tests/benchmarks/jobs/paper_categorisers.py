"""Bigi's categoriser beside the tf-idf cosine, on Reuters-21578 and on four categories of Brown.

The vocabulary, idf and ε come from the training records alone. A record without terms counts as wrong.
"""

import click
import numpy as np

from kldgui.engine.classify.bigi import METHODS, category_distances, nearest_categories
from kldgui.engine.measures.vectors import Space, sum_groups
from kldgui.engine.text.cleaning import analysis_text
from kldgui.engine.text.terms import find_terms
from kldgui.engine.text.tokens import tokenize
from kldgui.engine.vocabulary.selection import rank_terms
from kldgui.errors import MissingData
from kldgui.project.brown import read_brown
from tests.benchmarks.table import Table

AMOUNTS = ("all", "2000")


def run(bench):
    table = Table(
        "The paper's categorisers: accuracy",
        ["set", "records tested", "categories", "terms, by document frequency", *METHODS],
    )
    rows = [row for row in bench.corpus("other/reuters21578") if ";" not in row["label"]]
    texts = [analysis_text(row["title"], row["abstract"]) for row in rows]
    tested = np.array([row["split"] == "test" for row in rows])
    if tested.all():
        tested[::2] = False
        name = "Reuters-21578, a trial on half of some test records"
    else:
        name = "Reuters-21578, single-label, ApteMod split"
    measure(table, name, texts, [row["label"] for row in rows], [tested])
    try:
        records = read_brown().records
    except MissingData:
        click.echo("Brown is left out: set NLTK_DATA to a folder that holds corpora/brown.zip.", err=True)
    else:
        texts, labels = [record.abstract for record in records], [record.category for record in records]
        measure(table, "Brown, leave one out", texts, labels, np.eye(len(records), dtype=bool))
    yield table


def measure(table, name, texts, labels, folds):
    """Add a row for each size of vocabulary. Each fold marks the records that it tests."""
    counts = find_terms(tokenize(texts), language="english", stemmer="snowball").counts
    names, classes = np.unique(labels, return_inverse=True)
    for amount in AMOUNTS:
        hits = np.hstack([right_answers(counts, classes, tested, amount) for tested in folds])
        table.add(name, hits.shape[1], len(names), amount, *hits.mean(axis=1).tolist())


def right_answers(counts, classes, tested, amount):
    """(methods, tested records)"""
    training = counts[~tested]
    vocabulary = rank_terms(training, score="frequency", min_records=1).keep(training, amount)
    space = Space.of(vocabulary.counts)
    groups = sum_groups(vocabulary.counts, classes[~tested], classes.max() + 1)
    asked = counts[tested][:, vocabulary.kept]
    answers = [nearest_categories(category_distances(space, groups, asked, method)) for method in METHODS]
    return np.array(answers) == classes[tested]
