"""Pinto's experiment: how well each term score, share kept, measure and link recovers the categories."""

import inspect
import math
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from kldgui.engine.clusters.clustering import check_matrix, paper_distances
from kldgui.engine.clusters.evaluation import f_measure, nmi, one_cluster_score
from kldgui.engine.clusters.hierarchy import LINKAGES, link
from kldgui.engine.clusters.tree import Tree
from kldgui.engine.measures.divergence import SYMMETRIC_MEASURES
from kldgui.engine.measures.vectors import document_frequency
from kldgui.engine.numeric.arrays import Floats, Ints
from kldgui.engine.numeric.parallel import in_slices
from kldgui.engine.vocabulary.selection import SCORES
from kldgui.errors import KldError
from kldgui.pipeline.analysis import Analysis, stage
from kldgui.pipeline.collection import categories, collection
from kldgui.pipeline.stages import space, terms, vocabulary
from kldgui.pipeline.topics.clusters import scores
from kldgui.pipeline.topics.ordering import fixed_order
from kldgui.pipeline.trials import Bench
from kldgui.progress import Progress
from kldgui.project import edits
from kldgui.project.settings import OPTIONS, with_implied
from kldgui.project.state import State

SHARES = tuple(range(20, 100, 10))
"""In per cent."""
SAMPLE = 2000
"""The most records that are compared."""
SHARED_TERMS = 60_000_000
"""The most terms that all pairs of compared records may share: long texts make the sample smaller."""


class Recipe(NamedTuple):
    """One row of the experiment. Only those of the paper preset have the later fields."""

    preset: str
    term_score: str = ""
    terms: str = ""
    measure: str = ""
    linkage: str = ""

    def words(self, name: str) -> str:
        """One field as the window calls it."""
        value: str = getattr(self, name)
        return "One cluster" if value == "one-cluster" else OPTIONS[name].choices.get(value, value)

    def __str__(self) -> str:
        return ", ".join(map(self.words, self._fields[1:])) if self.measure else self.words("preset")


RECOMMENDED, ONE_CLUSTER, FIRST_PAPER = range(3)
RECIPES = (
    Recipe("recommended"),
    Recipe("one-cluster"),
    *(
        Recipe("paper", score, f"{share}%", measure, linkage)
        for score, share, measure, linkage in product(SCORES, SHARES, SYMMETRIC_MEASURES, LINKAGES)
    ),
)
GRID = np.arange(FIRST_PAPER, len(RECIPES)).reshape(len(SCORES), len(SHARES), -1, len(LINKAGES))
"""Each paper recipe's place in `RECIPES`, by term score, share, measure and link."""


@dataclass(frozen=True, eq=False)
class Experiment:
    """Its items are places in `RECIPES`."""

    values: Floats
    """(items, 2) NMI and F-measure; NaN where a recipe makes no tree, or has not been tried yet."""
    tried: int
    """How many of the items, from the first on."""
    records: int
    total: int
    """The records in the collection. If there are more than `records`, those are a sample."""
    clusters: int
    """Where the trees were cut."""
    categories: int
    """The collection's. A sample may lack some."""

    @property
    def finished(self) -> bool:
        return self.tried == len(RECIPES)

    @property
    def method(self) -> str:
        """What was compared, in a sentence."""
        records = f"all {self.total:,} records"
        if self.records < self.total:
            records = f"a random sample of {self.records:,} of the {self.total:,} records"
        return f"Each tree is built on {records} and cut into {self.clusters:,} clusters, one a category."

    @property
    def ranked(self) -> Ints:
        """The paper's recipes, best NMI first."""
        return FIRST_PAPER + np.argsort(-self.values[FIRST_PAPER:, 0], kind="stable")

    def edit(self, state: State, item: int) -> edits.Edit:
        """What makes a recipe the project's own. A loaded vocabulary would override it, and is dropped."""
        if item != RECOMMENDED:
            check_matrix(self.total)
        # A preset brings these along, which have no part in clustering.
        others = {name: getattr(state.settings, name) for name in ("categoriser", "keyword_style")}
        changes = [*edits.set_settings(state, **self._settings(item), **others).changes]
        if state.vocabulary:
            changes += edits.set_vocabulary(state, ()).changes
        return edits.Edit(f"Use “{RECIPES[item]}”", changes)

    def in_use(self, state: State) -> int:
        """The item whose recipe the project uses, or −1."""
        used = asdict(state.settings)
        recipe = Recipe(*(used[name] for name in Recipe._fields))
        item = RECIPES.index(recipe) if recipe in RECIPES else RECOMMENDED
        return item if not state.vocabulary and self._settings(item).items() <= used.items() else -1

    def _settings(self, item: int) -> dict[str, Any]:
        given = {name: value for name, value in RECIPES[item]._asdict().items() if value}
        settings = with_implied({**given, "method": "tree", "clusters": self.categories})
        del settings["categoriser"], settings["keyword_style"]
        return settings


def experiment(analysis: Analysis, enough: int = len(RECIPES)) -> Experiment:
    """Try the recipes until `enough` are, publishing the rows so far. What was tried before is cached."""
    known = categories(analysis)
    if len(known.names) < 2:
        raise KldError(
            "Methods are compared by how well they recover known categories, so at least two are needed. "
            "Open a file with a “category” column, or give records their categories in Triage."
        )
    progress = analysis.progress.part(0, 1, "Comparing methods")
    sampled = categories(_bench(analysis).under(progress))
    values = np.full((len(RECIPES), 2), np.nan)
    values[RECOMMENDED] = _recommended(replace(analysis, progress=progress.part(0, 0.02)))
    values[ONE_CLUSTER] = 0, one_cluster_score(sampled.classes)
    found = Experiment(
        values, FIRST_PAPER, len(sampled.classes), len(known.classes), len(sampled.names), len(known.names)
    )
    for items in GRID.reshape(len(SCORES) * len(SHARES), -1):
        if items[0] >= enough:
            return replace(found, tried=int(items[0]))
        if analysis.publish:
            analysis.publish(replace(found, values=values.copy(), tried=int(items[0])))
        recipe, part = RECIPES[items[0]], progress.part(items[0] / len(RECIPES), items[-1] / len(RECIPES))
        values[items] = _one_vocabulary(replace(analysis, progress=part), recipe.term_score, recipe.terms)
    return replace(found, tried=len(RECIPES))


@stage("Drawing the records to compare")
def _bench(analysis: Analysis) -> Bench:
    bench = Bench.of(analysis, SAMPLE)
    # A forked cache must not keep the bench before it alive, and through that one all earlier ones.
    bench.cache.pop(inspect.unwrap(_bench), None)
    trial = bench.under(analysis.progress)
    df = document_frequency(terms(trial).counts)
    shared = int(df @ (df - 1)) // 2
    if shared > SHARED_TERMS:
        return Bench.of(analysis, int(len(collection(trial)) * math.sqrt(SHARED_TERMS / shared)))
    return bench


@stage()
def _recommended(analysis: Analysis) -> tuple[float, float]:
    bench = _bench(analysis)
    count = len(categories(bench.under(analysis.progress)).names)
    with suppress(KldError):
        if found := scores(bench.under(analysis.progress, preset="recommended", clusters=count)):
            return found.nmi, found.f_measure
    return np.nan, np.nan


@stage(keep=len(SCORES) * len(SHARES))
def _one_vocabulary(analysis: Analysis, score: str, amount: str) -> Floats:
    """(measures × links, 2) NMI and F-measure. The bench's cache holds the ranking from share to share."""
    quiet = Progress(stop=analysis.progress.stop)
    trial = _bench(analysis).under(quiet, preset="paper", term_score=score, terms=amount)
    # Past the terms that two records share, several scores keep the same ones.
    tried, kept = _tried(analysis), vocabulary(trial).kept.tobytes()
    if kept not in tried:
        tried[kept] = _scores(trial, analysis.progress)
    return tried[kept]


@stage()
def _tried(analysis: Analysis) -> dict[bytes, Floats]:
    """The scores by the terms kept, for as long as the bench holds."""
    _bench(analysis)
    return {}


def _scores(trial: Analysis, progress: Progress) -> Floats:
    known, order, shared, quiet = categories(trial), fixed_order(trial).rows, space(trial), trial.progress
    classes, counts = known.classes[order], vocabulary(trial).counts[order]

    def one_matrix(place: int, _: int) -> Floats:
        try:
            rows, square = paper_distances(shared, counts, SYMMETRIC_MEASURES[place], quiet)
        except KldError:
            return np.full((len(LINKAGES), 2), np.nan)
        found, spare = np.empty((len(LINKAGES), 2)), np.empty_like(square)
        for number, linkage in enumerate(LINKAGES):
            # Linking uses up its matrix.
            if (used := square if linkage == LINKAGES[-1] else spare) is spare:
                np.copyto(spare, square)
            labels = Tree.of(link(used, linkage, progress=quiet), rows).labels(len(known.names), len(classes))
            found[number] = nmi(classes, labels), f_measure(classes, labels)
        return found

    return np.concatenate(in_slices(len(SYMMETRIC_MEASURES), 1, one_matrix, progress))
