"""Where keywords stand in any text."""

import numpy as np

from kldgui.engine.keywords.extraction import Ranking
from kldgui.engine.keywords.phrases import MOST_TOKENS
from kldgui.engine.numeric.arrays import Ints
from kldgui.engine.text.tokenizer import SPACE


def locate(ranking: Ranking, places: Ints, text: str) -> list[tuple[int, int, int]]:
    """(start, end, which of `places`) for each occurrence of those candidates, in any inflection."""
    terms, phrases = ranking.extractor.terms, ranking.extractor.phrases
    found, read = terms.read(text)
    owners, held = ranking.terms_of(places)
    present = np.bincount(owners, ~np.isin(held, read), len(places)) == 0
    wanted: dict[tuple[int, ...], int] = {}
    for which in np.flatnonzero(present).tolist():
        number, start = ranking.numbers[places[which]], int(ranking.starts[places[which]])
        if phrases:
            spellings = terms.tokens.stream[start : start + int(phrases.lengths[number])]
            wanted.setdefault(tuple(terms.of_spelling[spellings].tolist()), which)
        else:
            wanted[(int(number),)] = which
    sequence, gaps = read.tolist(), found.gaps.tolist()
    spans = []
    for first in range(len(sequence)):
        for last in range(first, min(first + MOST_TOKENS, len(sequence))):
            if last > first and gaps[last] > SPACE:
                break
            if (key := tuple(sequence[first : last + 1])) in wanted:
                spans.append((int(found.starts[first]), int(found.ends[last]), wanted[key]))
    return spans
