"""Stages that choose keywords, for every record or for a group of them."""

from itertools import pairwise

import numpy as np

from kldgui.engine.keywords.backgrounds import Background, Language
from kldgui.engine.keywords.extraction import Extractor, Ranking, rank_group, rank_records
from kldgui.engine.keywords.thresholds import Agreement, Effect
from kldgui.engine.numeric.arrays import Ints
from kldgui.errors import KldError
from kldgui.pipeline.analysis import Analysis, stage
from kldgui.pipeline.collection import categories, collection
from kldgui.pipeline.stages import phrases, terms, vocabulary

_WRITTEN_AT_ONCE = 300


@stage("Counting general English")
def _language(analysis: Analysis) -> Language:
    return Language.of(terms(analysis), analysis.progress)


@stage()
def _extractor(analysis: Analysis) -> Extractor:
    found, settings = terms(analysis), analysis.settings
    paper = settings.preset == "paper"
    # A word of one record is no help to clustering, but may be its best keyword. So the recommended
    # preset takes every term, unless the user has narrowed the vocabulary.
    if paper or settings.terms != "all" or analysis.state.vocabulary:
        counts, kept = vocabulary(analysis).counts, vocabulary(analysis).kept
    else:
        counts, kept = found.counts, np.arange(len(found.labels))
    language = None
    if not paper or settings.background == "english":
        language = Language(_language(analysis).counts[kept], _language(analysis).total)
    return Extractor(
        found,
        kept,
        Background(settings.background, counts, _classes(analysis), language),
        None if paper else phrases(analysis),
        (settings.top or settings.sample) if settings.keyword_method == "swap" else 0,
        settings.seed if settings.keyword_method == "swap" else 0,
    )


def _classes(analysis: Analysis) -> Ints:
    """The categories, if the background needs them. A background that cannot be had is refused."""
    background = analysis.settings.background
    if background == "english" and terms(analysis).language != "english":
        raise KldError(
            f"These texts are in {terms(analysis).language.capitalize()}, so general English is no "
            "background for them. Compare them with the rest of the collection."
        )
    if background not in ("category", "others"):
        return np.full(len(collection(analysis)), -1)
    known = categories(analysis)
    if len(known.names) < (2 if background == "others" else 1):
        raise KldError(
            f"This background needs {'two categories' if background == 'others' else 'categories'}. Open a "
            "file with a label or category column, give categories in Triage, or choose another background."
        )
    return known.classes


@stage("Choosing keywords")
def ranking(analysis: Analysis) -> Ranking:
    """Every row's candidates. No threshold has been applied."""
    return rank_records(_extractor(analysis), analysis.progress)


def group_ranking(analysis: Analysis, rows: Ints) -> Ranking:
    """The candidates of these rows as one text."""
    return rank_group(_extractor(analysis), np.asarray(rows, np.int64), analysis.progress)


@stage()
def effect(analysis: Analysis) -> Effect:
    return Effect.of(ranking(analysis))


@stage("Comparing with the authors' keywords")
def agreement(analysis: Analysis) -> Agreement | None:
    rows = collection(analysis)
    given = [rows.records[record].keywords for record in rows.record_of.tolist()]
    return Agreement.of(ranking(analysis), given, analysis.progress)


def threshold(analysis: Analysis) -> float:
    """The user's threshold, else the suggested one."""
    chosen = analysis.settings.threshold
    return effect(analysis).suggested if chosen is None else chosen


@stage("Writing keywords")
def record_keywords(analysis: Analysis) -> list[str]:
    """Each row's keywords, best first, joined by "; "."""
    ranked, top = ranking(analysis), analysis.settings.top
    places = np.flatnonzero(ranked.keep(0 if top else threshold(analysis), top))
    ends = np.searchsorted(places, ranked.offsets)
    joined = []
    for first in analysis.progress.over(range(0, len(ends) - 1, _WRITTEN_AT_ONCE)):
        some = ends[first : first + _WRITTEN_AT_ONCE + 1]
        written = ranked.write(places[some[0] : some[-1]])
        joined += ["; ".join(written[start:stop]) for start, stop in pairwise((some - some[0]).tolist())]
    return joined


def group_keywords(analysis: Analysis, rows: Ints, count: int) -> list[str]:
    """The `count` best keywords of these rows together."""
    ranked = group_ranking(analysis, rows)
    return ranked.write(ranked.of(0)[:count])
