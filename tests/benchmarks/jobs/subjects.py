"""Each test record's first five subjects against its indexers', with the time and memory that they take."""

from collections import Counter
from functools import cache
from statistics import fmean

import numpy as np

from kldgui.engine.subjects.suggesting import learn_habits, suggest
from kldgui.formats.record import Record
from kldgui.formats.thesauri.reading import listed_headings
from kldgui.pipeline.analysis import Analysis
from kldgui.pipeline.collection import collection
from kldgui.pipeline.subjects.headings import headings, load_thesaurus, own_headings
from kldgui.pipeline.subjects.indexer import SCALE
from kldgui.pipeline.subjects.stages import evidence
from kldgui.project.state import State
from kldgui.project.thesaurus import set_thesaurus
from tests.benchmarks.table import Table

SHAPES = {
    "thesaurus and records": {},
    "records alone": {"thesaurus": False},
    "thesaurus alone": {"indexed": 0},
    "thesaurus and 10 records": {"indexed": 10},
    "thesaurus and 100 records": {"indexed": 100},
    "thesaurus and 600 records": {"indexed": 600},
    "100 records alone": {"indexed": 100, "thesaurus": False},
    "a list of 40 headings alone": {"indexed": 0, "listed": 40},
    "a list of 400 headings alone": {"indexed": 0, "listed": 400},
    "a list of 100 headings and 30 records": {"indexed": 30, "listed": 100},
    "titles only": {"abstracts": False},
    "titles only, thesaurus alone": {"abstracts": False, "indexed": 0},
}
COLUMNS = ("id", "title", "abstract", "subjects")
SIZES = (5_000, 15_000, 50_000)


def run(bench):
    table = Table("Subjects with the shipped weights, as whole processes", ["set", "F1@5", "cost"])
    for name, rows in bench.corpora("subjects"):
        path = bench.write(
            [row | {"subjects": ""} if row["split"] == "test" else row for row in rows], COLUMNS
        )
        command = bench.kldgui("subjects", path, "--thesaurus", thesaurus_of(bench, name), "--top", 5)
        pairs = zip(rows, bench.output(command), strict=True)
        tested = [(row["subjects"], out["kld_subjects"]) for row, out in pairs if row["split"] == "test"]
        score = fmean(f1(set(given.split("; ")), found.split("; ")) for given, found in tested)
        table.add(name, score, *bench.costs(command))
    yield table

    growth = Table("Subjects of arXiv abstracts from all of MeSH, nine in ten indexed", ["records", "cost"])
    for size in SIZES:
        # Only the cost counts here, so the records borrow the subjects of others.
        rows, lent = bench.corpus("other/arxiv_75k", size), bench.corpus("subjects/medline_mesh")
        for place, row in enumerate(rows):
            row["subjects"] = lent[place % len(lent)]["subjects"] if place % 10 else ""
        mesh = thesaurus_of(bench, "medline_mesh")
        growth.add(
            len(rows), *bench.costs(bench.kldgui("subjects", bench.write(rows, COLUMNS), "--thesaurus", mesh))
        )
    yield growth


def thesaurus_of(bench, name):
    return bench.folder / "subjects" / f"{name}.vocab.tsv.gz"


def f1(given, found):
    return 2 * len(given.intersection(found)) / (len(given) + len(found))


@cache
def _stored(path):
    return _values(load_thesaurus(path))


def _values(edit):
    return {change.keys[0]: change.value for change in edit.changes}


def shaped(bench, name, rows, shape):
    """The corpus in one of SHAPES without the test split's subjects, and each row's right subjects.

    Returns its rows too: a list holds the commonest subjects, and leaves only the rows that have one.
    """
    options = {"thesaurus": True, "indexed": None, "abstracts": True, "listed": 0} | SHAPES[shape]
    thesaurus = _stored(thesaurus_of(bench, name)) if options["thesaurus"] else {}
    if options["listed"]:
        used = Counter(
            label for row in rows if row["split"] == "train" for label in row["subjects"].split("; ")
        )
        listed = dict(used.most_common(options["listed"]))
        thesaurus = _values(set_thesaurus("list", listed_headings(list(listed))))
        rows = [
            row | {"subjects": kept}
            for row in rows
            if (kept := "; ".join(label for label in row["subjects"].split("; ") if label in listed))
        ]
    indexed = set([place for place, row in enumerate(rows) if row["split"] == "train"][: options["indexed"]])
    records = tuple(
        Record(row["id"], row["title"], row["abstract"] * options["abstracts"])._replace(
            subjects=row["subjects"] * (place in indexed)
        )
        for place, row in enumerate(rows)
    )
    analysis = Analysis(State(records, thesaurus=thesaurus))
    find = headings(analysis, own_headings(analysis)).find
    truth = [
        {place if (place := find(label)) >= 0 else label for label in rows[record]["subjects"].split("; ")}
        for record in collection(analysis).record_of
    ]
    return analysis, truth, rows


def mean_f1(bench, name, rows, shape, network=None):
    """Of the first five, and of those that reach the suggested threshold."""
    analysis, truth, rows = shaped(bench, name, rows, shape)
    known = evidence(analysis)
    offsets, subjects, chances = suggest(known, learn_habits(known.texts, known.indexing, network), network)
    scores = []
    for row in collection(analysis).row_of[np.array([row["split"] == "test" for row in rows])]:
        own = slice(offsets[row], offsets[row + 1])
        kept = subjects[own][:5], subjects[own][chances[own] >= SCALE.suggested]
        scores.append([f1(truth[row], found.tolist()) for found in kept])
    return np.mean(scores, axis=0).tolist()


def held_out(bench, corpora, networks):
    """The table of scripts/fit_subjects.py."""
    header = ["from", *corpora, "mean", "mean F1 at the suggested threshold"]
    table = Table("Subjects: mean F1@5, each set with weights fitted without it", header)
    for shape in SHAPES:
        scores = [mean_f1(bench, name, rows, shape, networks[name]) for name, rows in corpora.items()]
        table.add(shape, *(first for first, _ in scores), *np.mean(scores, axis=0).tolist())
    return table
