"""Where keywords stand in any text."""

import numpy as np

from kldgui.engine.keywords.extraction import Ranking
from kldgui.engine.numeric.arrays import Ints
from kldgui.engine.phrases.finding import MOST_TOKENS
from kldgui.engine.text.tokenizer import SPACE


def locate(ranking: Ranking, places: Ints, text: str) -> list[tuple[int, int, int]]:
    """(start, end, which of `places`) for each occurrence of those candidates, in any form."""
    terms, phrases, usage = ranking.extractor.terms, ranking.extractor.phrases, ranking.extractor.usage
    found, read = terms.read(text)
    whiches, numbers, starts = np.arange(len(places)), ranking.numbers[places], ranking.starts[places]
    if usage:
        which_of = dict(zip(numbers.tolist(), whiches.tolist(), strict=True))
        others = [other for other in usage.acronyms.moved.tolist() if usage.acronyms.shown[other] in which_of]
        whiches = np.array([*whiches, *(which_of[usage.acronyms.shown[other]] for other in others)], int)
        numbers, starts = (
            np.array([*numbers, *others], int),
            np.array([*starts, *usage.whole.starts[others]], int),
        )
    owners, held = phrases.terms_of(numbers, starts) if phrases else (whiches, numbers)
    wanted: dict[tuple[int, ...], int] = {}
    for at in np.flatnonzero(np.bincount(owners, ~np.isin(held, read), len(numbers)) == 0).tolist():
        if phrases:
            spellings = terms.tokens.stream[starts[at] : starts[at] + int(phrases.lengths[numbers[at]])]
            wanted.setdefault(tuple(terms.of_spelling[spellings].tolist()), int(whiches[at]))
        else:
            wanted[(int(numbers[at]),)] = at
    sequence, gaps = read.tolist(), found.gaps.tolist()
    spans = []
    for first in range(len(sequence)):
        for last in range(first, min(first + MOST_TOKENS, len(sequence))):
            if last > first and gaps[last] > SPACE:
                break
            if (key := tuple(sequence[first : last + 1])) in wanted:
                spans.append((int(found.starts[first]), int(found.ends[last]), wanted[key]))
    return spans
