"""Snowball stems, and the tf-idf vectors on which the peers' quality is measured."""

import re

import Stemmer
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, TfidfVectorizer

from tests.benchmarks.peers.files import texts

_STEMMER = Stemmer.Stemmer("english")


def stems(text, without=frozenset()):
    return _STEMMER.stemWords([word for word in re.findall(r"\w+", text.lower()) if word not in without])


def tf_idf(rows):
    """Sublinear tf-idf of the stems that occur in two or more records, without stop words and numbers."""

    def analyse(text):
        return [stem for stem in stems(text, ENGLISH_STOP_WORDS) if len(stem) > 1 and stem[0].isalpha()]

    return TfidfVectorizer(analyzer=analyse, min_df=2, sublinear_tf=True).fit_transform(texts(rows))
