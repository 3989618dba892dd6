"""Each record's first phrases against its gold phrases, and the time that they take, beside YAKE."""

from dataclasses import replace
from itertools import pairwise, permutations
from statistics import fmean

import numpy as np

from kldgui.engine.keywords.extraction import rank_records
from kldgui.formats.record import Record
from kldgui.pipeline.collection import collection
from kldgui.pipeline.indexing.keywords import extractor
from scripts import fit_keywords
from tests.benchmarks.peers.stems import stems
from tests.benchmarks.table import Table
from tests.reviews import analysis_of


def run(bench):
    corpora = {name: bench.corpus(name) for name in fit_keywords.CORPORA}
    shaped = {name: list(fit_keywords.shapes(rows)) for name, rows in corpora.items()}
    quality = Table(
        "Keywords against the authors': mean F1@5, phrases matched whole after stemming",
        ["set", "YAKE", "specific", "default, fitted without it", "as shipped", "nested", "chance", "right"],
    )
    forms = Table(
        "The same in other shapes: specific phrases / the default, fitted without the set",
        ["set", "collections of 20", "lone texts", "titles only"],
    )
    for name, rows in corpora.items():
        others = [(shaped[other], weight) for other, weight in fit_keywords.CORPORA.items() if other != name]
        model, path = fit_keywords.fit(others), bench.write(rows)
        peer = [found["result"].split("; ")[:5] for found in bench.output(bench.peer("yake_keywords", path))]
        held_out, chance = ranked(rows, model)
        shipped = ranked(rows)[0]
        right = [
            bool(phrases(one) & phrases(row["keywords"]))
            for row, own in zip(rows, held_out, strict=True)
            for one in own
        ]
        scores = [
            mean_f1(rows, found) for found in (peer, ranked(rows, style="specific")[0], held_out, shipped)
        ]
        quality.add(name.partition("/")[2], *scores, fmean(map(has_nested, shipped)), chance, fmean(right))
        if name.startswith("keywords/"):
            forms.add(name.partition("/")[2], *other_shapes(rows, model))
    yield quality
    yield forms

    rows = bench.corpus("keywords/inspec")
    indexers = Table("Keywords against indexers' phrases: mean F1@10", ["set", "specific", "default"])
    indexers.add(
        "inspec", *(mean_f1(rows, ranked(rows, style=style, top=10)[0]) for style in ("specific", "authors"))
    )
    yield indexers

    speed = Table("Keywords, as whole processes", ["records", "kldgui", "YAKE", "times faster"])
    for size in (300, 3_000, 10_000):
        path = bench.write(rows := bench.corpus("other/arxiv_75k", size))
        peer, ours = bench.costs(
            bench.peer("yake_keywords", path), bench.kldgui("keywords", path, "--top", 10)
        )
        speed.add(len(rows), ours, peer, f"{peer.seconds / ours.seconds:.1f}")
    yield speed


def other_shapes(rows, model):
    small = [rows[first : first + 20] for first in range(0, min(len(rows), 300), 20)]
    lone = [[{**row, "title": "", "abstract": f"{row['title']}. {row['abstract']}"}] for row in rows[:100]]
    titles = [{**row, "abstract": ""} for row in rows if row["title"]]
    for collections in (small, lone, [titles] * bool(titles)):
        every = [row for some in collections for row in some]
        found = (
            [own for some in collections for own in ranked(some, model, style)[0]]
            for style in ("specific", "authors")
        )
        yield " / ".join(f"{mean_f1(every, lists):.3f}" for lists in found) if every else "no titles"


def ranked(rows, model=None, style="authors", top=5):
    """Each record's keywords, and their mean strength."""
    records = [Record(str(n), row["title"], row["abstract"]) for n, row in enumerate(rows)]
    analysis = analysis_of(records, keyword_style=style)
    ranking = rank_records(replace(extractor(analysis), model=model))
    places = np.flatnonzero(ranking.keep(0, top))
    written = ranking.write(places)
    lists = [written[start:stop] for start, stop in pairwise(np.searchsorted(places, ranking.offsets))]
    return [lists[row] for row in collection(analysis).row_of], float(ranking.strengths[places].sum()) / max(
        len(places), 1
    )


def mean_f1(rows, lists):
    pairs = [(phrases(row["keywords"]), phrases(";".join(own))) for row, own in zip(rows, lists, strict=True)]
    return fmean(2 * len(gold & found) / (len(gold) + len(found)) for gold, found in pairs if gold)


def has_nested(keywords):
    return any(set(stems(one)) <= set(stems(other)) for one, other in permutations(keywords, 2))


def phrases(joined):
    return {tuple(stems(phrase)) for phrase in joined.split(";")} - {()}
