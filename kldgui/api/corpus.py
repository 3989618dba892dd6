"""A corpus, and everything that can be asked of it."""

import copy
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, Self, TypeVar

import numpy as np

from kldgui.api import results
from kldgui.api.arguments import (
    Cells,
    File,
    Records,
    check_outputs,
    check_search,
    check_settings,
    find_places,
    make_records,
    to_path,
    with_changes,
)
from kldgui.api.indexing import Index
from kldgui.api.plots import Plots
from kldgui.api.stopping import Stopping
from kldgui.api.subjects import Subjects
from kldgui.api.topics import Subtopics, Topics, find_subtopics
from kldgui.engine.measures.explanation import explain
from kldgui.engine.measures.vectors import has_terms
from kldgui.engine.numeric.arrays import Floats, Ints, Sparse
from kldgui.errors import KldError
from kldgui.formats.writing import TABLE_ENDINGS, check_ending, write_table
from kldgui.pipeline import export, stages
from kldgui.pipeline.analysis import Analysis, Cache
from kldgui.pipeline.collection import categories, collection, decisions, record_ids
from kldgui.pipeline.distances import distance_matrix, summed_counts
from kldgui.pipeline.duplicates import works
from kldgui.pipeline.indexing import keywords
from kldgui.pipeline.indexing.stages import corrected_for
from kldgui.pipeline.recipes import RECIPES, experiment
from kldgui.pipeline.records import corrected_records, is_removed, kept_sources
from kldgui.pipeline.searching import choose_records
from kldgui.pipeline.suggestions import categorize
from kldgui.pipeline.topics import clusters
from kldgui.pipeline.triage.agreement import Agreement, agreements
from kldgui.pipeline.word_files import kept_words, save_vocabulary
from kldgui.progress import SILENT, Progress
from kldgui.project.edits import Edit
from kldgui.project.project import Project
from kldgui.project.state import Source, State
from kldgui.wording import counted

T = TypeVar("T")

MAX_PROBABILITIES = 150_000_000
"""The most records times terms in one dense array."""

_COLUMNS = {
    "clusters": export.cluster_columns,
    "keywords": export.keyword_columns,
    "subjects": export.subject_columns,
    "suggestions": export.suggestion_columns,
    "duplicates": export.duplicate_columns,
}


class Corpus:
    """N records with their settings. It never changes, and keeps what it has computed.

    `texts` is a list of strings, a pandas column or any other iterable; a lone string is one text. `titles`,
    `ids`, `categories` and `subjects` (joined by "; ") have one value a text, matched by position. None and
    NaN count as empty.

    Results have one entry for each record, in the order given. A record and its duplicates are analysed as
    one, and get the same result. Where a method takes records, give positions from 0, ids (strings), or a
    mask of N bools.

    `settings` are the command line's options with underscores, such as `preset="paper"`, `terms="40%"` or
    `min_records=3`, and `ignore` (words), `merge` (a dict from word to term), `vocabulary` (words, or a
    file) and `thesaurus` (headings, or a file). A method takes them too, for that call alone. Bad input
    raises `KldError`; an unknown setting or a value of the wrong type raises `TypeError`.
    """

    def __init__(
        self,
        texts: Cells,
        *,
        titles: Cells | None = None,
        ids: Cells | None = None,
        categories: Cells | None = None,
        subjects: Cells | None = None,
        **settings: Any,
    ) -> None:
        checked = check_settings(settings)
        records = make_records(texts, titles=titles, ids=ids, categories=categories, subjects=subjects)
        self._start(with_changes(State(records), checked), [], SILENT)

    def _start(self, state: State, files: list[Path], progress: Progress) -> None:
        self._state, self._files, self._progress, self._cache = state, files, progress, Cache()

    def _analysis(self, settings: Mapping[str, Any] | None = None) -> Analysis:
        state = with_changes(self._state, check_settings(settings)) if settings else self._state
        return Analysis(state, self._cache, self._progress)

    def _after(self, edit: Edit) -> Self:
        project, changed = Project(), copy.copy(self)
        project.state = self._state
        project.apply(edit)
        changed._state = project.state
        return changed

    def _places(self, records: Records) -> Ints:
        return self._present[find_places(records, self.ids)]

    @property
    def _present(self) -> Ints:
        """(N,) each record's place in the state. A project's removed records are not among the N."""
        return np.flatnonzero(~is_removed(self._analysis()))

    def _positions(self, places: Any) -> Ints:
        return np.asarray(np.searchsorted(self._present, places))

    def _each(self, values: Sequence[T]) -> list[T]:
        """One value a place becomes N values."""
        return [values[place] for place in self._present.tolist()]

    def _rows(self, records: Records) -> Ints:
        if not len(places := self._places(records)):
            raise KldError("No record is chosen. Give at least one position or id.")
        return collection(self._analysis()).rows(places)

    def _output(self, file: File | None) -> Path | None:
        path = None if file is None else to_path(file)
        check_outputs(self._files, path)
        return path

    def __len__(self) -> int:
        return len(self._state.records) - len(self._state.removed)

    def __repr__(self) -> str:
        changed = (f", {k}={v!r}" for k, v in self.settings.items() if v != getattr(State().settings, k))
        return f"<Corpus of {counted(len(self), 'record')}{''.join(changed)}>"

    def with_settings(self, **settings: Any) -> Self:
        """The same records under changed settings. Only the stages that read those are computed again.

        A preset brings its own defaults along. `ignore` and `merge` add to the earlier words.
        """
        changed = copy.copy(self)
        changed._state = self._analysis(settings).snapshot
        return changed

    @property
    def settings(self) -> dict[str, Any]:
        """Every setting but the lists of words. 0 and None leave the choice to kldgui."""
        return asdict(self._state.settings)

    @property
    def ids(self) -> list[str]:
        """(N,) each record's own id, else its number from 1. One that is taken gets -2, -3 and so on."""
        return self._each(record_ids(self._analysis()))

    @property
    def titles(self) -> list[str]:
        return [record.title for record in self._each(corrected_records(self._analysis()))]

    @property
    def texts(self) -> list[str]:
        """(N,) the abstracts. They are analysed together with the titles."""
        return [record.abstract for record in self._each(corrected_records(self._analysis()))]

    @property
    def categories(self) -> list[str]:
        """(N,) the categories that were given, empty where none was. Bees and bees are one."""
        known = categories(self._analysis())
        names = (*known.names, "")
        return [names[place] for place in known.classes[_row_of(self._analysis())].tolist()]

    @property
    def sources(self) -> list[Source]:
        """The files that were read, each with its `name`, `size` and `problems` as (line, reason)."""
        return kept_sources(self._analysis())

    @property
    def plot(self) -> Plots:
        """Its figures, such as `corpus.plot.tree()`."""
        return Plots(self)

    @property
    def keyword_index(self) -> Index:
        """The keywords with their records, and corrections such as `corpus.keyword_index.ban("study")`."""
        return Index(self, keywords.KEYWORDS)

    @property
    def topics(self) -> Topics:
        """Shaping the clusters by hand, such as `corpus.topics.split(0)`, and the reasons for them."""
        return Topics(self)

    @property
    def stopping(self) -> Stopping:
        """When to stop screening: the estimate and the test."""
        return Stopping(self)

    @property
    def subjects(self) -> Subjects:
        """`corpus.subjects(top=5)` suggests each record's subjects. It also has `explain` and `scores`."""
        return Subjects(self)

    def duplicates(self) -> Ints:
        """(N,) the position of the copy that is kept in each record's place; −1 if it is kept itself."""
        rows = collection(self._analysis())
        return np.where(rows.is_duplicate, self._positions(rows.kept), -1)[rows.present]

    def duplicate_pairs(self) -> list[results.DuplicatePair]:
        """The pairs of positions that were matched, and why: the duplicates, then the possible ones."""
        found = works(self._analysis())
        return [
            results.DuplicatePair._make(
                [*sorted(self._positions(match[:2]).tolist()), match.sure, match.reason]
            )
            for match in (*found.links, *found.possible)
        ]

    def decisions(self) -> list[results.Decision]:
        """(N,) what people decided, in a project or in an export of one."""
        made, fields = decisions(self._analysis()), results.Decision._fields
        return [
            results.Decision._make(getattr(made[row], name) if row in made else "" for name in fields)
            for row in _row_of(self._analysis()).tolist()
        ]

    def agreement(self) -> list[Agreement]:
        """For each two screeners, `first` and `second`: the works `both` judged, the `same`, `kappa`."""
        return agreements(self._analysis())

    def find(
        self,
        search: str = "",
        *,
        decision: str | Iterable[str] | None = None,
        without_duplicates: bool = False,
    ) -> Ints:
        """The positions of the records that match a query such as `title:migrain* NOT "case report"`.

        `decision` is one or more of include, exclude, maybe, conflict and undecided. `without_duplicates`
        gives each work once. Pass the result to `write`, or wherever else records are taken.
        """
        wanted = check_search(search, decision)
        return self._positions(
            choose_records(self._analysis(), search, wanted, duplicates=not without_duplicates)
        )

    def vocabulary(self, **settings: Any) -> list[str]:
        """(V,) the kept terms, best first by `term_score`, each in its commonest spelling."""
        return kept_words(self._analysis(settings))

    def counts(self, **settings: Any) -> Sparse:
        """(N, V) `scipy.sparse.csr_array`: how often each record holds each term of `vocabulary`."""
        analysis = self._analysis(settings)
        counts = stages.vocabulary(analysis).counts[_row_of(analysis)][:, _best_first(analysis)]
        return counts.astype(np.int64).sorted_indices()

    def probabilities(self, records: Records | None = None, **settings: Any) -> Floats:
        """(records, V) P(term, record) with back-off, by default for all N, in the order of `vocabulary`.

        A term that a record lacks has ε, and each row sums to 1. A record without terms has a row of NaN.
        """
        analysis = self._analysis(settings)
        rows = _row_of(analysis)[slice(None) if records is None else find_places(records, self.ids)]
        counts, space = stages.vocabulary(analysis).counts[rows], stages.space(analysis)
        if len(rows) * space.size > MAX_PROBABILITIES:
            raise KldError(
                f"{len(rows):,} records of {space.size:,} terms do not fit in one array: the limit is "
                f"{MAX_PROBABILITIES:,} numbers. Ask for fewer records or terms, or for the sparse counts."
            )
        vectors: Floats = space.probabilities(counts)[:, _best_first(analysis)].toarray()
        vectors[vectors == 0] = space.epsilon
        vectors[~has_terms(counts)] = np.nan
        return vectors

    def distances(self, **settings: Any) -> Floats:
        """(N, N) D(row‖column) between the `probabilities`, in nats; NaN for a record without terms.

        The default `measure` is Jeffreys' Σ (P − Q)·ln(P/Q). `cosine` is 1 − the cosine of tf-idf.
        """
        return self._square(distance_matrix(self._analysis(settings), plain=True))

    def tree_distances(self, **settings: Any) -> Floats:
        """(N, N) the distances as the tree sees them, and as `kldgui distances` writes them.

        Under the paper preset they are `distances`. Under the recommended one, each record has first backed
        off to its neighbours, and unrelated records lie about 1 apart.
        """
        return self._square(distance_matrix(self._analysis(settings)))

    def _square(self, by_row: Floats) -> Floats:
        rows = _row_of(self._analysis())
        return by_row if len(rows) == len(by_row) else by_row[np.ix_(rows, rows)]

    def explain(self, p: Records, q: Records, **settings: Any) -> results.Explanation:
        """Each term's part of D(p‖q), as `distances` has it. Several records count as one text."""
        analysis = self._analysis(settings)
        sides, space = [summed_counts(analysis, self._rows(side)) for side in (p, q)], stages.space(analysis)
        parts = explain(space, sides[0], sides[1], analysis.settings.measure).parts
        columns, words = _best_first(analysis), kept_words(analysis)
        order = np.argsort(-np.abs(parts[columns]), kind="stable")
        return results.Explanation(
            [words[term] for term in order.tolist()],
            parts[columns[order]],
            *(space.vector(side).probabilities[columns[order]] for side in sides),
        )

    def linkage(self, **settings: Any) -> results.Linkage:
        """The tree, as (matrix, leaves), for SciPy's `dendrogram`, `fcluster` and `cut_tree`."""
        analysis = self._analysis(settings)
        tree, rows = clusters.shaped_tree(analysis), collection(analysis)
        leaves = rows.copies(tree.rows)
        merges: list[tuple[int, int, float, int]] = []
        sizes = [1] * len(leaves)

        def merge(left: int, right: int, height: float) -> int:
            sizes.append(sizes[left] + sizes[right])
            merges.append((left, right, height, sizes[-1]))
            return len(sizes) - 1

        of_row: dict[int, int] = {}
        for leaf, row in enumerate(rows.row_of[leaves].tolist()):
            of_row[row] = merge(of_row[row], leaf, 0) if row in of_row else leaf
        nodes = [of_row[row] for row in tree.rows.tolist()]
        for left, right, height, _ in tree.linkage.tolist():
            nodes.append(merge(nodes[int(left)], nodes[int(right)], height))
        return results.Linkage(np.array(merges, np.float64), self._positions(leaves))

    def clusters(self, clusters: int | None = None, **settings: Any) -> results.Clusters:
        """Group the records, as (labels, names). Without a number of `clusters`, one is suggested."""
        return _named_clusters(self._analysis({**settings, "clusters": clusters}))

    def subtopics(self, clusters: int | None = None, **settings: Any) -> Subtopics:
        """Divide each of the `clusters` further, as (labels, names, clusters)."""
        return find_subtopics(self._analysis({**settings, "clusters": clusters}))

    def scores(self, **settings: Any) -> dict[str, float]:
        """How well the clusters match the categories: `nmi` and `f_measure`, from 0 to 1.

        `one_cluster` is the F-measure of putting everything in one cluster. Duplicates count once.
        """
        if not (found := clusters.scores(self._analysis(settings))):
            raise KldError("Clusters are scored against known categories, so at least two are needed.")
        return asdict(found)

    def keywords(self, top: int | None = None, **settings: Any) -> list[list[str]]:
        """(N,) each record's keywords, best first: the `top`, or those that reach the `threshold`."""
        joined = export.keyword_columns(self._analysis({**settings, "top": top}))["kld_keywords"]
        return [found.split("; ") if found else [] for found in self._each(joined)]

    def keyword_strengths(self, records: Records, **settings: Any) -> dict[str, float]:
        """Every candidate of a record, or of several as one text, strongest first.

        Strengths lie above 0 and up to 1. They are what a `threshold` is compared with.
        """
        analysis, rows = self._analysis(settings), self._rows(records)
        found, row = corrected_for(analysis, keywords.KEYWORDS, rows)
        entries = found.of_row(row)[found.places[found.of_row(row)] >= 0]
        return dict(zip(found.write(entries), found.strengths[entries].tolist(), strict=True))

    def categorize(self, **settings: Any) -> results.Suggestions:
        """Suggest every record's category, as (categories, confidence), learnt from those that have one."""
        analysis = self._analysis(settings)
        found, rows = categorize(analysis), collection(analysis)
        sure = np.where(list(map(bool, found.suggested)), found.confidence, np.nan)
        return results.Suggestions(self._each(rows.spread(found.suggested)), sure[_row_of(analysis)])

    def simulate(self, start: Records, **settings: Any) -> Ints:
        """(N,) the records' positions in the order in which Triage would show them, beginning with `start`.

        Every record needs a verdict, or a category such as 1 (relevant) or 0. A duplicate follows its copy.
        """
        return self.stopping.replay(start, **settings).order

    def compare(self, **settings: Any) -> results.Comparison:
        """Score every term score, share kept, measure and link against the categories.

        Of the settings, only `language`, `stemmer`, `epsilon`, `seed`, `ignore` and `merge` count.
        """
        found = experiment(self._analysis(settings))
        trials = [
            results.Trial._make([*recipe, *scores, found.records])
            for recipe, scores in zip(RECIPES, found.values.tolist(), strict=True)
        ]
        return results.Comparison(trials, found.method, found.records < found.total)

    def write(
        self,
        file: File | None,
        results: str | Iterable[str] | None = None,
        *,
        records: Records | None = None,
        **settings: Any,
    ) -> None:
        """Export the records with their fields and decisions, as .csv, .tsv, .xlsx, .ris, .mrc or .xml.

        `results` names the kld_ columns to add: "clusters" (numbered from 1), "keywords", "subjects",
        "suggestions" and "duplicates". By default they are the window's: all that can be had but suggestions,
        and subjects only once they were worked on. `records` picks and orders the rows. With `file=None`, CSV
        goes to standard output. A file that was `read` is spared.
        """
        analysis, path = self._analysis(settings), self._output(file)
        check_ending(path)
        chosen = None if records is None else self._places(records).tolist()
        extra = export.every_column(analysis) if results is None else {}
        for name in [results] if isinstance(results, str) else results or ():
            if name not in _COLUMNS:
                raise KldError(f"“{name}” is no result to write. Choose among: {', '.join(_COLUMNS)}.")
            extra |= _COLUMNS[name](analysis)
        export.export_records(analysis, path, extra, chosen)

    def write_distances(self, file: File | None, **settings: Any) -> None:
        """Write `tree_distances` with the ids, as .csv, .tsv or .xlsx."""
        analysis, path, ids = self._analysis(settings), self._output(file), self.ids
        check_ending(path, TABLE_ENDINGS)
        square, rows = distance_matrix(analysis), _row_of(analysis)
        lines = ([name, *square[row, rows].tolist()] for name, row in zip(ids, rows, strict=True))
        write_table(path, ["id", *ids], lines, self._progress)

    def write_vocabulary(self, file: File, **settings: Any) -> None:
        """Write `vocabulary`, one word a line, as the setting of that name reads it."""
        self._output(file)
        save_vocabulary(self._analysis(settings), to_path(file))


def _row_of(analysis: Analysis) -> Ints:
    """(N,) each record's row."""
    rows = collection(analysis)
    return rows.row_of[rows.present]


def _best_first(analysis: Analysis) -> Ints:
    """(V,) the columns of the vocabulary's counts, in the order of its ranking."""
    chosen = stages.vocabulary(analysis)
    return np.searchsorted(chosen.kept, chosen.ranked[: len(chosen.kept)])


def _named_clusters(analysis: Analysis) -> results.Clusters:
    stages.terms(analysis)
    with ThreadPoolExecutor(1) as beside:
        # The names will need the phrases, and clustering leaves the interpreter mostly idle.
        beside.submit(stages.phrases, replace(analysis, progress=SILENT))
        labels = clusters.clusters(analysis).labels
    return results.Clusters(labels[_row_of(analysis)], list(clusters.cluster_names(analysis).shown))
