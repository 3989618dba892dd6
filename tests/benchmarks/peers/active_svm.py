"""ASReview 3's default model, rebuilt on scikit-learn and refitted every five records."""

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.svm import LinearSVC

from tests.benchmarks.peers.files import texts

BALANCE = 9.8


def reading_order(rows, relevant, start):
    """The rows in the order in which they are read, until every relevant one is found."""
    vectors = TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True, max_df=0.95).fit_transform(texts(rows))
    read = list(start)
    while relevant[read].sum() < relevant.sum():
        labels = relevant[read]
        weights = np.where(labels, 1, labels.sum() / (BALANCE * (~labels).sum()))
        model = LinearSVC(C=0.11, random_state=0).fit(vectors[read], labels, weights / weights.mean())
        scores = model.decision_function(vectors)
        scores[read] = -np.inf
        read += np.argsort(-scores)[: min(5, len(rows) - len(read))].tolist()
    return read
