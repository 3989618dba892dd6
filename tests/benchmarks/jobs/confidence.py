"""Whether confidence comes true: in sorting from a few examples, and in screening in the ranked order."""

from collections import Counter

import numpy as np

from kldgui.engine.classify.calibration import suggest_verdicts
from kldgui.engine.classify.confidence import WEIGHTS
from kldgui.engine.classify.screening import fit_screener, replay
from kldgui.formats.record import Record
from kldgui.pipeline.collection import categories, collection
from kldgui.pipeline.suggestions import category_suggestions
from kldgui.pipeline.triage.screening import screening_evidence
from tests.benchmarks.table import Table
from tests.reviews import analysis_of

EXAMPLES = (1, 2, 5, 30)
DECISIONS = (2, 4, 10, 50, 200, 400)
OTHERS = ("de_tib10", "zh_csl", "reuters21578", "arxiv_75k")


def run(bench):
    sets = dict(bench.corpora("topics"))
    sets |= {name: common(bench.corpus(f"other/{name}", 2000)) for name in OTHERS}
    sets["de_tib10, titles"] = [{**row, "abstract": ""} for row in sets["de_tib10"]]
    for method in WEIGHTS:
        table = Table(
            f"Sorting by {method}: shown as 90% sure or more (and right), over {bench.repeats} draws",
            ["set", *(f"{count} a class" for count in EXAMPLES)],
        )
        for name, rows in sets.items():
            table.add(name, *(cell(*sorted_by(rows, method, count, bench.repeats)) for count in EXAMPLES))
        yield table
    table = Table(
        f"Screening: the unread of all reviews together, mean of {bench.repeats} starts",
        ["decisions", "relevant: expected", "found", "shown under 1%", "relevant: expected", "found"],
    )
    reviews = [screened(rows, bench.repeats) for _, rows in bench.corpora("screening")]
    for count, totals in zip(DECISIONS, np.sum(reviews, axis=0), strict=True):
        table.add(count, *(round(total) for total in totals))
    yield table


def common(rows):
    """The rows whose label has six or more."""
    sizes = Counter(row["label"] for row in rows)
    return [row for row in rows if sizes[row["label"]] >= 6]


def drawn(rows, count, random):
    """Which rows are examples: a number or a share of each class, up to two thirds; of several, any one."""
    labels, known = np.array([row["label"] for row in rows]), np.zeros(len(rows), bool)
    for label in np.unique(labels):
        own = random.permutation(np.flatnonzero(labels == label))
        size = count * len(own) if isinstance(count, float) else random.choice(np.atleast_1d(count))
        known[own[: max(1, min(int(size), 2 * len(own) // 3))]] = True
    return known


def sorting(rows, known, method):
    """The analysis with the known labels, and each of its rows' true class."""
    made = [
        Record(str(number), row["title"], row["abstract"], category=row["label"] if known[number] else "")
        for number, row in enumerate(rows)
    ]
    analysis = analysis_of(made, categoriser=method)
    places = {name: place for place, name in enumerate(categories(analysis).names)}
    return analysis, np.array([places.get(rows[n]["label"], -1) for n in collection(analysis).record_of])


def sorted_by(rows, method, count, draws):
    """Each suggestion's confidence and whether it is right, over all draws."""
    confidence, right = [], []
    for seed in range(draws):
        analysis, truth = sorting(rows, drawn(rows, count, np.random.default_rng(seed)), method)
        found, unlabelled = category_suggestions(analysis), categories(analysis).classes < 0
        confidence.append(found.confidence[unlabelled, 0])
        right.append((found.best[:, 0] == truth)[unlabelled])
    return np.concatenate(confidence), np.concatenate(right)


def cell(confidence, right):
    sure = confidence >= 0.9
    return f"{sure.mean():.0%} ({right[sure].mean():.0%})" if sure.any() else "none"


def screened(rows, starts):
    """For each of DECISIONS, the figures of one line of the table."""
    analysis = analysis_of([Record(str(n), row["title"], row["abstract"]) for n, row in enumerate(rows)])
    relevant = np.array([row["label"] == "1" for row in rows])[collection(analysis).record_of]
    evidence, totals = screening_evidence(analysis), np.zeros((len(DECISIONS), 5))

    def learn(classes):
        decided = np.flatnonzero(classes >= 0)
        return fit_screener(evidence, decided, classes[decided] == 1).scores()

    for seed in range(starts if relevant.any() else 0):
        random, classes = np.random.default_rng(seed), np.full(len(relevant), -1)
        start = [int(random.choice(np.flatnonzero(kind))) for kind in (relevant, ~relevant)]
        order = replay(evidence, start, relevant.__getitem__)
        for count, row in zip(range(1, DECISIONS[-1] + 1), order, strict=False):
            classes[row] = relevant[row]
            if count in DECISIONS:
                found, unread = suggest_verdicts(learn, learn(classes), classes), classes < 0
                chance, truth = found.confidence[found.best == 1][unread], relevant[unread]
                sure = chance < 0.01
                line = chance.sum(), truth.sum(), sure.sum(), chance[sure].sum(), truth[sure].sum()
                totals[DECISIONS.index(count)] += line
    return totals / starts
