"""Whether the clusters hold still when the records are shuffled, and when 1% of them are left out."""

import random
from collections import Counter
from statistics import fmean

from sklearn.metrics import adjusted_rand_score as ari
from sklearn.metrics import normalized_mutual_info_score as nmi

from kldgui.formats.record import Record
from kldgui.pipeline.analysis import Analysis
from kldgui.pipeline.collection import collection
from kldgui.pipeline.topics.clusters import clusters
from kldgui.project.state import State
from tests.benchmarks.table import Table

HEADER = ["set", "classes", "ARI, shuffled", "ARI, 1% left out", "NMI, mean of these runs"]


def run(bench):
    topics = list(bench.corpora("topics"))
    others = [(name, bench.corpus(f"other/{name}")) for name in ("de_tib10", "zh_csl")]
    others += [
        (f"{name}, {count:,}", largest_classes(bench.corpus(f"other/{name}")[-count:]))
        for name, count in (("reuters21578", 3000), ("arxiv_75k", 1000), ("arxiv_75k", 5000))
    ]
    titles = [(name, [{**row, "abstract": ""} for row in rows if row["title"]]) for name, rows in topics]
    for title, sets in (("topics", topics), ("other sets", others), ("titles alone", titles)):
        table = Table(f"Stability at the true number of classes: {title}", HEADER)
        for name, rows in sets:
            if rows:
                table.add(name, *scores(rows, bench.repeats))
        if table.rows:
            yield table.with_mean()


def largest_classes(rows):
    sizes = Counter(row["label"] for row in rows if row["label"] and ";" not in row["label"])
    kept = dict(sizes.most_common(10))
    return [row for row in rows if row["label"] in kept]


def scores(rows, repeats):
    classes = dict(enumerate(row["label"] for row in rows))
    count = len(set(classes.values()))

    def labels(numbers):
        records = [Record(id=str(n), title=rows[n]["title"], abstract=rows[n]["abstract"]) for n in numbers]
        analysis = Analysis(State(records=tuple(records), options={"clusters": count}))
        return dict(zip(numbers, clusters(analysis).labels[collection(analysis).row_of], strict=True))

    def agreement(score, whole, part):
        return score([whole[number] for number in part], list(part.values()))

    draw, numbers = random.Random(0).sample, range(len(rows))
    whole, shuffled = labels(numbers), labels(draw(numbers, len(rows)))
    parts = [labels(draw(numbers, round(0.99 * len(rows)))) for _ in range(repeats)]
    return (
        count,
        agreement(ari, whole, shuffled),
        fmean(agreement(ari, whole, part) for part in parts),
        fmean(agreement(nmi, classes, one) for one in (whole, *parts)),
    )
