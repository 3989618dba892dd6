"""Each record's first ten phrases against its gold phrases, and the time that they take, beside YAKE."""

from statistics import fmean

from tests.benchmarks.peers.stems import stems
from tests.benchmarks.table import Table


def run(bench):
    quality = Table("Keywords: mean F1@10, phrases matched whole after stemming", ["set", "YAKE", "kldgui"])
    for name, rows in bench.corpora("keywords"):
        peer, ours = commands(bench, rows)
        quality.add(
            name,
            mean_f1(rows, bench.output(peer), "result"),
            mean_f1(rows, bench.output(ours), "kld_keywords"),
        )
    yield quality

    rows = bench.corpus("other/arxiv_75k", 3_000)
    peer, ours = bench.costs(*commands(bench, rows))
    speed = Table("Keywords, as whole processes", ["records", "kldgui", "YAKE", "times faster"])
    speed.add(len(rows), ours, peer, f"{peer.seconds / ours.seconds:.1f}")
    yield speed


def commands(bench, rows):
    path = bench.write(rows)
    return bench.peer("yake_keywords", path), bench.kldgui("keywords", path, "--top", 10)


def mean_f1(rows, results, column):
    pairs = [
        (phrases(row["keywords"]), phrases(found[column])) for row, found in zip(rows, results, strict=True)
    ]
    return fmean(2 * len(gold & found) / (len(gold) + len(found)) for gold, found in pairs if gold)


def phrases(joined):
    return {tuple(stems(phrase)) for phrase in joined.split(";")} - {()}
