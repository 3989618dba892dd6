"""What each record keeps, with what a catalogue wants to know of it: its URI, and who vouches for it."""

from collections.abc import Collection, Mapping, Sequence
from itertools import pairwise

import numpy as np

from kldgui.formats.writers.marc import Term
from kldgui.pipeline.analysis import Analysis
from kldgui.pipeline.collection import collection
from kldgui.pipeline.indexing.corrections import ACCEPTED
from kldgui.pipeline.indexing.indexer import Indexer
from kldgui.pipeline.indexing.keywords import KEYWORDS
from kldgui.pipeline.indexing.stages import corrected, kept_entries, kept_labels
from kldgui.pipeline.subjects.headings import headings, own_headings
from kldgui.pipeline.subjects.indexer import SUBJECTS

_INDEXERS = {"kld_subjects": SUBJECTS, "kld_keywords": KEYWORDS}


def catalogue_terms(analysis: Analysis, columns: Collection[str]) -> list[Mapping[str, Sequence[Term]]]:
    """For each record, the terms behind those of the columns that hold subjects or keywords."""
    by_row = {name: _terms(analysis, indexer) for name, indexer in _INDEXERS.items() if name in columns}
    return [
        {name: terms[row] for name, terms in by_row.items() if row >= 0}
        for row in collection(analysis).row_of.tolist()
    ]


def _terms(analysis: Analysis, indexer: Indexer) -> list[list[Term]]:
    found, entries = corrected(analysis, indexer), kept_entries(analysis, indexer)
    known = headings(analysis, own_headings(analysis)) if indexer is SUBJECTS else None
    accepted, strengths = (found.verdicts[entries] == ACCEPTED).tolist(), found.strengths[entries].tolist()
    is_chance = found.suggested.scale.name == "Chance"
    spans = pairwise(np.searchsorted(entries, found.offsets).tolist())
    return [
        [
            Term(label, known.uri(label) if known else "", accepted[at], strengths[at] if is_chance else None)
            for label, at in zip(labels, range(*span), strict=True)
        ]
        for labels, span in zip(
            analysis.progress.over(kept_labels(analysis, indexer), 500), spans, strict=True
        )
    ]
