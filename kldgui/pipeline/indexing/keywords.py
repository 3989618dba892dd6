"""Stages that choose keywords, for every record or for a group of them."""

from functools import partial
from itertools import pairwise

import numpy as np

from kldgui.engine.keywords.backgrounds import Background, Language
from kldgui.engine.keywords.extraction import DRAWS, LEADING, Extractor, Ranking, rank_group, rank_records
from kldgui.engine.keywords.locating import locate
from kldgui.engine.keywords.thresholds import keeping
from kldgui.engine.keywords.usage import Usage
from kldgui.engine.numeric.arrays import Ints
from kldgui.engine.text.terms import can_be_terms
from kldgui.engine.text.tokens import tokenize
from kldgui.errors import KldError
from kldgui.pipeline.analysis import Analysis, stage
from kldgui.pipeline.collection import categories, collection
from kldgui.pipeline.indexing.corrections import REJECTED
from kldgui.pipeline.indexing.indexer import Indexer, Scale, Suggested
from kldgui.pipeline.indexing.keyword_reasons import explain
from kldgui.pipeline.indexing.stages import corrected_for, kept_labels
from kldgui.pipeline.stages import phrases, terms, vocabulary


@stage("Counting general English")
def _language(analysis: Analysis) -> Language:
    return Language.of(terms(analysis), analysis.progress)


@stage("Studying the phrases")
def _usage(analysis: Analysis) -> Usage:
    return Usage.of(phrases(analysis), analysis.progress)


@stage()
def extractor(analysis: Analysis) -> Extractor:
    found, settings = terms(analysis), analysis.settings
    paper = settings.keyword_style == "words"
    # A word of one record is no help to clustering, but may be its best keyword. So the recommended
    # preset takes every term, unless the user has narrowed the vocabulary.
    if (paper and settings.preset == "paper") or settings.terms != "all" or analysis.state.vocabulary:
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
        _usage(analysis) if settings.keyword_style == "authors" else None,
    )


def _classes(analysis: Analysis) -> Ints:
    """The categories, if the background needs them. A background that cannot be had is refused."""
    background = analysis.settings.background
    if background == "english" and terms(analysis).language != "english":
        raise KldError(
            f"These records are in {terms(analysis).language.capitalize()}, so general English is no "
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
    return rank_records(extractor(analysis), analysis.progress)


@stage("Choosing keywords")
def _suggest(analysis: Analysis) -> Suggested:
    ranked = ranking(analysis)
    return _suggested(ranked, _scale(ranked))


def _suggest_group(analysis: Analysis, rows: Ints) -> Suggested:
    ranked = rank_group(extractor(analysis), rows, analysis.progress)
    scale = _suggest(analysis).scale
    if ranked.extractor.usage and not ranked.extractor.sample:
        scale = scale._replace(name="Of the best", help="Its weighted gain, as a share of the best phrase's.")
    return _suggested(ranked, scale, rows)


def _suggested(ranked: Ranking, scale: Scale, group: Ints | None = None) -> Suggested:
    return Suggested(
        *(ranked.offsets, ranked.strengths, ranked.keys, scale, ranked.write, ranked.find),
        explain=partial(explain, ranked, group),
        locate=partial(locate, ranked),
        unit="phrases" if ranked.extractor.phrases else "words",
        gains=ranked.gains,
    )


def _scale(ranked: Ranking) -> Scale:
    if ranked.extractor.sample:
        return Scale("Survives", f"In how many of {DRAWS} redrawn texts it is chosen.", 0.5)
    sizes = np.diff(ranked.offsets)
    roots = np.sqrt(np.minimum(sizes, LEADING))
    if ranked.extractor.usage:
        help = "The estimated chance that an author would list it as a keyword."
        return Scale("Chance", help, keeping(ranked.strengths, np.minimum(sizes, 1 + 0.7 * roots).sum()))
    suggested = keeping(ranked.strengths, np.minimum(sizes, 1.3 * roots).sum())
    if ranked.extractor.phrases:
        help = f"Its gain times a weight for its form and place, as a share of the {LEADING} best phrases'."
        return Scale("Score share", help, suggested, log=True)
    return Scale("Gain share", "Its (P − B)·ln(P/B), as a share of all words'.", suggested, log=True)


@stage()
def _given(analysis: Analysis) -> list[list[str]]:
    """The authors' keywords; word by word where the candidates are single words."""
    rows = collection(analysis)
    given = [rows.record(row).keywords for row in range(len(rows))]
    if extractor(analysis).phrases:
        return [[phrase.strip() for phrase in text.split(";") if phrase.strip()] for text in given]
    tokens = tokenize(given, analysis.progress)
    is_term, stream = can_be_terms(tokens.words, terms(analysis).language).tolist(), tokens.stream.tolist()
    return [
        [tokens.spellings[word] for word in stream[start:stop] if is_term[word]]
        for start, stop in pairwise(tokens.offsets.tolist())
    ]


KEYWORDS = Indexer(
    "keyword", "authors", _suggest, _given, "keywords", "phrases", "threshold", "top", _suggest_group
)


def record_keywords(analysis: Analysis) -> list[str]:
    """Each row's keywords, best first, joined by "; "."""
    return list(map("; ".join, kept_labels(analysis, KEYWORDS)))


def group_keywords(analysis: Analysis, rows: Ints, count: int) -> list[str]:
    """The `count` best keywords of these rows together."""
    found, row = corrected_for(analysis, KEYWORDS, rows)
    entries = found.of_row(row)
    return found.write(entries[found.verdicts[entries] != REJECTED][:count])
