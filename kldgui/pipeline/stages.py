"""The stages from text to counts, on which every result rests."""

import numpy as np

from kldgui.engine.measures.vectors import Space, shared_limit
from kldgui.engine.neighbours.graph import Neighbours, find_neighbours
from kldgui.engine.phrases.finding import Phrases, find_phrases
from kldgui.engine.text.cleaning import analysis_text
from kldgui.engine.text.languages import detect_language
from kldgui.engine.text.terms import Terms, find_terms
from kldgui.engine.text.tokens import Tokens, tokenize
from kldgui.engine.vocabulary.selection import RankedTerms, Vocabulary, fixed_terms, rank_terms
from kldgui.engine.vocabulary.term_strength import usual_similarity
from kldgui.pipeline.analysis import Analysis, stage
from kldgui.pipeline.topics.ordering import fixed_order, wordings
from kldgui.project.settings import FEW_RECORDS


@stage("Reading the words")
def tokens(analysis: Analysis) -> Tokens:
    # Spellings are numbered as they are met, and so are terms, whose numbers break ties.
    order, records = fixed_order(analysis), wordings(analysis)
    kept = [records[row] for row in order.rows.tolist()]
    texts = [
        analysis_text(record.title, record.abstract)
        for record in analysis.progress.part(0, 0.4).over(kept, 500)
    ]
    found = tokenize(texts, analysis.progress.part(0.4, 1))
    del texts
    return found.reordered(order.places, analysis.progress.part(1, 1))


@stage()
def language(analysis: Analysis) -> str:
    chosen = analysis.settings.language
    return detect_language(tokens(analysis)) if chosen == "auto" else chosen


@stage("Counting terms")
def terms(analysis: Analysis) -> Terms:
    return find_terms(
        tokens(analysis),
        language=language(analysis),
        stemmer=analysis.settings.stemmer,
        ignored=analysis.state.ignored.keys(),
        merged=analysis.state.merged,
        progress=analysis.progress,
    )


def least_records(analysis: Analysis) -> int:
    """The least document frequency of a term that can be kept."""
    return analysis.settings.min_records or (1 if terms(analysis).counts.shape[0] < FEW_RECORDS else 2)


@stage("Ranking terms")
def default_similarity(analysis: Analysis) -> float:
    """Term strength's threshold, where none is set."""
    return usual_similarity(terms(analysis).counts[fixed_order(analysis).rows], analysis.progress)


@stage("Ranking terms")
def _ranking(analysis: Analysis) -> RankedTerms:
    counts, settings, similarity = terms(analysis).counts, analysis.settings, None
    if settings.term_score == "strength":
        similarity = settings.similarity or default_similarity(analysis)
    if settings.term_score != "frequency":
        counts = counts[fixed_order(analysis).rows]
    return rank_terms(
        counts,
        score=settings.term_score,
        min_records=least_records(analysis),
        similarity=similarity,
        progress=analysis.progress,
    )


@stage("Choosing the vocabulary")
def vocabulary(analysis: Analysis) -> Vocabulary:
    found = terms(analysis)
    if words := analysis.state.vocabulary:
        kept = {found.find(word) for word in analysis.progress.over(list(words), 500)} - {-1}
        return fixed_terms(found.counts, np.array(sorted(kept), np.int64))
    return _ranking(analysis).keep(found.counts, analysis.settings.terms)


@stage()
def space(analysis: Analysis) -> Space:
    return Space.of(vocabulary(analysis).counts, analysis.settings.epsilon or None, safe_epsilon(analysis))


@stage()
def safe_epsilon(analysis: Analysis) -> float:
    """Any ε below this suits every record and every group of them, in any vocabulary."""
    return shared_limit(terms(analysis).counts)


@stage("Finding neighbours")
def neighbours(analysis: Analysis) -> Neighbours:
    order = fixed_order(analysis)
    return find_neighbours(vocabulary(analysis).counts[order.rows], analysis.progress).reordered(order.places)


@stage("Finding phrases")
def phrases(analysis: Analysis) -> Phrases:
    return find_phrases(terms(analysis), analysis.progress, analysis.state.ignored.keys())
