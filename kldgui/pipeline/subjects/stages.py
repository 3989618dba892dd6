"""The stages that suggest subjects."""

import numpy as np
from scipy import sparse

from kldgui.engine.numeric.arrays import Sparse
from kldgui.engine.numeric.ragged import offsets_of
from kldgui.engine.subjects.evidence import Evidence, Indexing, Texts
from kldgui.engine.subjects.labels import Labels
from kldgui.engine.subjects.matching import find_matches
from kldgui.engine.subjects.roots import LabelRoots, Roots, compact
from kldgui.engine.subjects.similar import text_vectors
from kldgui.engine.subjects.suggesting import Habits, learn_habits
from kldgui.errors import KldError
from kldgui.pipeline.analysis import Analysis, stage
from kldgui.pipeline.collection import collection
from kldgui.pipeline.stages import terms
from kldgui.pipeline.subjects.headings import given_labels, headings, own_headings, pair_matrix


@stage("Splitting compounds")
def _roots(analysis: Analysis) -> tuple[Roots, Sparse]:
    roots = Roots.of(terms(analysis), analysis.progress.part(0, 0.8))
    return roots, text_vectors(terms(analysis).counts, roots, analysis.progress.part(0.8, 1))


@stage("Looking for the thesaurus's labels")
def _texts(analysis: Analysis, own: tuple[str, ...]) -> Texts:
    found, known, (roots, vectors) = terms(analysis), headings(analysis, own), _roots(analysis)
    first, second, third = analysis.progress.steps(3)
    labels = Labels.of(known.labels, first)
    matches = find_matches(found, labels, second)
    return Texts(found.tokens, vectors, matches, LabelRoots.of(found, roots, labels, third), known.broader)


@stage()
def _imported(analysis: Analysis, own: tuple[str, ...]) -> Sparse:
    """(rows, S) the subjects that the records came with, but for those that the thesaurus lacks."""
    known, found, sizes = headings(analysis, own), list[int](), list[int]()
    for labels in analysis.progress.over(given_labels(analysis), 1000):
        places = sorted(set(map(known.find, labels)) - {-1})
        found += places
        sizes.append(len(places))
    entries = np.ones(len(found)), np.array(found, np.int32), offsets_of(np.array(sizes))
    return compact(sparse.csr_array(entries, (len(sizes), len(known.labels))))


def _imported_indexing(analysis: Analysis, own: tuple[str, ...]) -> Indexing:
    given = _imported(analysis, own)
    return Indexing(given, pair_matrix([], *given.shape), np.diff(given.indptr) > 0)


@stage("Learning the indexers' habits")
def habits(analysis: Analysis, own: tuple[str, ...]) -> Habits:
    """From the records that came indexed: a few corrections do not say what else a record lacks."""
    return learn_habits(_texts(analysis, own), _imported_indexing(analysis, own), progress=analysis.progress)


@stage("Learning from the indexed records")
def evidence(analysis: Analysis) -> Evidence:
    own, rows = own_headings(analysis), collection(analysis)
    known = headings(analysis, own)
    if not known.labels:
        raise KldError(
            "Subjects come from a thesaurus, or from records that have some already. Load a thesaurus, or "
            "add a file with a subjects column, MeSH or MARC 650."
        )
    verdicts = {
        (row, place): kept
        for record, said in analysis.state.subjects.items()
        for label, kept in said.items()
        if (row := rows.row(record)) >= 0 and (place := known.find(label)) >= 0
    }
    imported, _, complete = _imported_indexing(analysis, own)
    accepted, rejected = (
        pair_matrix([pair for pair, kept in verdicts.items() if kept == side], *imported.shape)
        for side in (True, False)
    )
    given = compact((imported + accepted - 2 * rejected) > 0)
    return Evidence(_texts(analysis, own), Indexing(given, rejected, complete), analysis.progress)
