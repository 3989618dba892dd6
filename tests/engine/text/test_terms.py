import subprocess
import sys
from collections import Counter

import numpy as np
import pytest
from hypothesis import given

from tests.engine.texts import collections, terms_of


def counted(terms, row=0):
    return {terms.labels[term]: count for term, count in enumerate(terms.counts.toarray()[row]) if count}


def test_counts_leave_out_stop_words_numbers_and_letters():
    terms = terms_of(["The galaxies and a galaxy, 3.5 x galaxies", "", "the of"])
    assert counted(terms) == {"galaxies": 3}
    assert terms.counts.shape == (3, 1)
    assert (terms.counts.dtype, terms.counts.indices.dtype) == (np.float32, np.int32)
    assert terms.spellings(0) == [("galaxies", 2), ("galaxy", 1)]


def test_labels_keep_the_case_of_running_text():
    titles = ["Neural Networks For DNA\n", "NEURAL NETWORKS IN PARIS\n"]
    terms = terms_of([title + "Networks help. We use neural networks on DNA in Paris." for title in titles])
    assert {"neural", "networks", "DNA", "Paris"} <= set(terms.labels)


def test_acronyms_keep_their_plurals_and_are_no_pronouns():
    terms = terms_of(["An LLM, two LLMs, GPUs and a GPU. IT staff like it, and who is in the WHO?"])
    assert counted(terms) == {"LLM": 2, "GPUs": 2, "IT": 1, "staff": 1, "WHO": 1}
    assert list(terms_of(["IT staff"], ignored={"it"}).labels) == ["staff"]


def test_english_accents_are_optional():
    assert counted(terms_of(["the naïve and the naive, naive"])) == {"naive": 3}


def test_ignoring_and_merging_take_whole_terms():
    texts = ["tumours tumor neoplasm cancer cancer cells cell"]
    merged = {"tumour": "tumor", "tumor": "neoplasm", "neoplasm": "cancers", "cancer": "tumour"}
    terms = terms_of(texts, merged=merged, ignored={"cells"})
    assert counted(terms) == {"cancer": 5}
    assert (terms.find("Tumors"), terms.find("cell")) == (0, -1)
    assert counted(terms_of(texts, merged=merged, ignored={"cancer"})) == {"cells": 2}


def test_new_texts_and_highlights():
    terms = terms_of(["dark galaxies"])
    assert terms.count(["Galaxy of the unknown galaxy", ""]).toarray().tolist() == [[0, 2], [0, 0]]
    assert terms.spans("😀 Dark, the galaxy's") == [(2, 6, 0), (12, 20, 1)]
    assert terms_of([]).count(["anything"]).shape == (1, 0)


@pytest.mark.parametrize(("stemmer", "size"), [("snowball", 3), ("porter", 2), ("none", 4)])
def test_stemmers(stemmer, size):
    assert len(terms_of(["general generate cats cat"], stemmer=stemmer).labels) == size


def lemmas_in_a_new_process(data):
    """nltk keeps WordNet once it is loaded, so each case needs a process of its own."""
    code = (
        "import nltk, sys; nltk.data.path[:] = sys.argv[1:]\n"
        "from kldgui.engine.text.stemming import stem\n"
        "from kldgui.errors import MissingData\n"
        "try: print(*stem(['mice', 'ran', 'studies'], 'wordnet', 'english'))\n"
        "except MissingData as error: print('missing', error.package)"
    )
    command = [sys.executable, "-c", code, str(data)]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout.strip()


def test_wordnet_lemmas(shared):
    assert lemmas_in_a_new_process(shared / "nltk_data") == "mouse run study"


def test_missing_wordnet_is_reported_and_not_fetched(tmp_path):
    assert lemmas_in_a_new_process(tmp_path) == "missing wordnet"
    assert not list(tmp_path.iterdir())


@given(collections)
def test_counts_agree_with_the_highlights(texts):
    terms = terms_of(texts)
    assert terms.counts.has_canonical_format
    assert (terms.count(texts) != terms.counts).nnz == 0
    for row, text in enumerate(texts):
        assert Counter(terms.labels[term] for _, _, term in terms.spans(text)) == counted(terms, row)


def test_many_short_texts_with_many_terms():
    size = 70_000
    counts = terms_of([f"w{number}" for number in range(size)]).counts
    assert np.array_equal(counts.indices, np.arange(size))
    assert np.array_equal(counts.indptr, np.arange(size + 1))
