import numpy as np
import pytest

import kldgui
from kldgui import KldError


@pytest.fixture(scope="module")
def bees():
    return kldgui.example(clusters=6)


def members(corpus, name):
    return np.flatnonzero(np.array(corpus.clusters().record_names) == name).tolist()


@pytest.mark.parametrize("method", ["tree", "kmeans"])
def test_topics_are_shaped_step_by_step_and_the_first_corpus_stays_as_it_was(bees, method, tmp_path):
    first = bees.with_settings(method=method)
    labels = first.clusters().labels
    merged = first.topics.name(0, " Mine ").topics.merge(labels.max(), "Mine")
    assert members(merged, "Mine") == np.flatnonzero((labels == 0) | (labels == 5)).tolist()
    stranger = int(np.argmax(labels == 2))
    moved = merged.topics.move(first.ids[stranger], "Mine")
    assert members(moved, "Mine") == sorted([*members(merged, "Mine"), stranger])
    assert members(moved.with_settings(terms="50%"), "Mine") == members(moved, "Mine")
    assert [name[:6] for name in moved.topics.split("Mine").clusters().names].count("Mine: ") == 2
    apart = moved.topics.new([0, 50, 100]).clusters().labels
    assert np.flatnonzero(apart == apart[0]).tolist() == [0, 50, 100]
    moved.write(tmp_path / "topics.csv", "clusters")
    assert (tmp_path / "topics.csv").read_text("utf-8").count(",Mine,") == len(members(moved, "Mine"))
    assert np.array_equal(moved.topics.afresh().clusters(6).labels, labels)
    assert np.array_equal(first.clusters().labels, labels)


def test_kept_topics_become_categories(bees):
    corpus = kldgui.Corpus(bees.texts, clusters=3).topics.keep()
    assert corpus.topics.to_categories().categories == corpus.clusters().record_names


@pytest.mark.parametrize("preset", ["recommended", "paper"])
def test_a_record_and_a_merge_open_into_words(preset):
    mites = ["Mites harm the brood of bees", "Brood mites spread", "Mites in sealed brood"]
    honey = ["Honey from clover for bees", "Clover honey is pale", "Sweet clover honey"]
    corpus = kldgui.Corpus([*mites, *honey], clusters=2, preset=preset, linkage="ward", min_records=1)
    labels, here = corpus.clusters().labels, corpus.topics.why_here(1)
    assert (here.cluster, here.runner_up) == (labels[0], labels[3])
    assert here.distances[0] < here.distances[1]
    assert set(list(here.for_cluster)[:2]) == {"mites", "brood"}
    merge = corpus.topics.why_merged([1, 4])
    sides = {tuple(merge.upper): merge.for_upper, tuple(merge.lower): merge.for_lower}
    assert set(list(sides[3, 4, 5])[:2]) == {"honey", "clover"}
    assert merge.height == corpus.linkage().matrix[-1, 2]
    assert sum(merge.for_upper.values()) + sum(merge.for_lower.values()) == pytest.approx(1)
    inner = corpus.topics.why_merged(labels == labels[0])
    assert sorted([*inner.upper, *inner.lower]) == [0, 1, 2]


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda topics: topics.split(6), KldError, "from 0 to 5"),
        (lambda topics: topics.split(-1), KldError, "no topic -1"),
        (lambda topics: topics.split("Wasps"), KldError, "No topic is called “Wasps”"),
        (lambda topics: topics.name(0, "A").topics.name(1, "A").topics.split("A"), KldError, "More than one"),
        (lambda topics: topics.split(1.5), TypeError, "integer"),
        (lambda topics: topics.name(0, None), TypeError, "a string"),
        (lambda topics: topics.move([], 0), KldError, "No record is chosen"),
        (lambda topics: topics.why_here([0, 1]), KldError, "one record"),
        (lambda topics: topics.why_merged(0), KldError, "two or more"),
        (lambda topics: topics.why_merged([0, 1], method="kmeans"), KldError, "no merges"),
    ],
)
def test_bad_arguments_name_their_cause(bees, call, error, message):
    with pytest.raises(error, match=message):
        call(bees.topics)


@pytest.mark.parametrize("method", ["tree", "kmeans"])
@pytest.mark.parametrize("count", [5, 14])
def test_naming_leaves_the_labels_as_they_are(bees, method, count):
    corpus = bees.with_settings(method=method, clusters=count)
    labels, names = corpus.clusters().labels, [f"Topic {label}" for label in range(count)]
    for label, name in enumerate(names):
        corpus = corpus.topics.name(label, name)
    assert np.array_equal(corpus.clusters().labels, labels)
    assert corpus.clusters().names == names
