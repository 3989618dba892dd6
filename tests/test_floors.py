"""The least quality on real text. Each floor lies a little under the figure in docs/performance.md."""

import csv
import gzip
import io
from statistics import fmean

import numpy as np
import pytest
import Stemmer
from click.testing import CliRunner

from kldgui.cli import commands
from kldgui.engine.clusters.evaluation import nmi
from kldgui.pipeline.analysis import Analysis
from kldgui.pipeline.collection import collection
from kldgui.pipeline.topics.clusters import clusters
from kldgui.project.file.opening import open_in_memory
from kldgui.project.state import State
from tests.benchmarks.bench import Bench
from tests.benchmarks.jobs import subjects


@pytest.fixture
def run(shared):
    def run(command, name, *options):
        path = shared / "corpora" / f"{name}.csv.gz"
        result = CliRunner().invoke(
            commands, [command, str(path), *map(str, options)], catch_exceptions=False
        )
        return list(csv.DictReader(io.StringIO(result.stdout, newline="")))

    return run


def numbered(rows, column):
    return np.unique([row[column] for row in rows], return_inverse=True)[1]


def test_clusters(run):
    classes = {"arxiv_cs7": 7, "cstr": 4, "hep_inspire": 5, "ohsumed": 23, "reuters8": 8}
    tables = [run("cluster", f"topics/{name}", "--clusters", count) for name, count in classes.items()]
    assert fmean(nmi(numbered(rows, "label"), numbered(rows, "kld_cluster")) for rows in tables) > 0.51


def test_a_collection_on_one_subject_is_divided(run):
    rows = run("cluster", "screening/kitchenham", "--clusters", 20)
    assert np.bincount(numbered(rows, "kld_cluster")).max() < len(rows) / 4


def test_clusters_hold_still_when_records_are_left_out(shared):
    def labels(records, count):
        analysis = Analysis(State(records=records, options={"clusters": count}))
        return clusters(analysis).labels[collection(analysis).row_of]

    def pairs(labels):
        return labels[:, None] == labels

    agreements = []
    for name, count in {
        "topics/arxiv_cs7": 7,
        "topics/ohsumed": 23,
        "other/de_tib10": 10,
        "other/zh_csl": 10,
    }.items():
        records = open_in_memory([shared / "corpora" / f"{name}.csv.gz"], {}).state.records
        kept = np.random.default_rng(0).permutation(len(records))[len(records) // 100 :]
        whole, part = (
            pairs(labels(records, count)[kept]),
            pairs(labels(tuple(records[n] for n in kept), count)),
        )
        # The adjusted Rand index is Cohen's kappa over pairs.
        chance = whole.mean() * part.mean()
        agreements.append(((whole & part).mean() - chance) / ((whole.mean() + part.mean()) / 2 - chance))
    assert fmean(agreements) > 0.87


@pytest.mark.parametrize(
    ("name", "style", "top", "floor"),
    [
        ("keywords/inspec", "specific", 10, 0.40),
        ("keywords/pubmed2021", "authors", 5, 0.29),
        ("other/taln_french", "authors", 5, 0.21),
    ],
)
def test_keywords(run, name, style, top, floor):
    stem = Stemmer.Stemmer("english").stemWords

    def phrases(joined):
        return {tuple(stem(phrase.lower().replace("-", " ").split())) for phrase in joined.split(";")} - {()}

    rows = run("keywords", name, "--keyword-style", style, "--top", top)
    pairs = [(phrases(row["keywords"]), phrases(row["kld_keywords"])) for row in rows]
    assert fmean(2 * len(gold & found) / (len(gold) + len(found)) for gold, found in pairs if gold) > floor


@pytest.mark.parametrize(("shape", "floor"), [("thesaurus and records", 0.37), ("thesaurus alone", 0.28)])
def test_subjects(shared, shape, floor):
    bench, name = Bench(shared / "corpora", shared, 1), "inspec_controlled"
    assert subjects.mean_f1(bench, name, bench.corpus(f"subjects/{name}"), shape)[0] > floor


def test_screening(run, shared):
    shares, stops = [], []
    for name in ("screening/cohen_triptans", "screening/accident_locations", "screening/menon"):
        with gzip.open(shared / "corpora" / f"{name}.csv.gz", "rt", encoding="utf-8", newline="") as file:
            start = {row["label"]: row["id"] for row in csv.DictReader(file)}.values()
        rows = run("simulate", name, "--start", ",".join(start))
        found = np.cumsum([row["label"] == "1" for row in rows])
        stop = [row["kld_stop"] for row in rows].count("")
        assert found[stop] >= 0.95 * found[-1]
        stops.append(stop / len(found))
        shares.append((np.searchsorted(found, 0.95 * found[-1]) + 1) / len(found))
    assert fmean(shares) < 0.36
    assert fmean(stops) < 0.62


def test_duplicates(run):
    missed = wrong = 0
    for name in ("cytology_screening", "haematology", "digital_work"):
        rows = run("convert", f"duplicates/{name}")
        pairs = {(row["group"], row["kld_duplicate_of"] or row["id"]) for row in rows}
        missed += len(pairs) - len({group for group, _ in pairs})
        wrong += len(pairs) - len({kept for _, kept in pairs})
    assert missed <= 22 and wrong <= 1
