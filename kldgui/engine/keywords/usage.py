"""How a whole collection uses and spells its phrases and terms."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from kldgui.engine.keywords.candidates import Candidates, gather
from kldgui.engine.keywords.thresholds import pair_keys
from kldgui.engine.measures.vectors import document_frequency
from kldgui.engine.numeric.arrays import Bools, Floats, Ints
from kldgui.engine.numeric.ragged import bincount, offsets_of, run_places
from kldgui.engine.phrases.acronyms import Acronyms
from kldgui.engine.phrases.finding import Phrases
from kldgui.engine.text.terms import Terms
from kldgui.engine.text.tokenizer import LINE, SENTENCE
from kldgui.engine.text.word_lists import word_table, words_for
from kldgui.progress import SILENT, Progress

_LONGEST_TITLE = 45
_OPENING = 11
"""So many tokens at most stand in for a title that a record lacks."""

_ENDINGS = "esxyin"
"""Without these last letters, a singular and its plural are mostly alike in several languages."""

_PROCESSES = ("ing", "ion", "ment", "age", "ung")
_STATES = ("ty", "té", "nce", "sis", "ism", "gy", "ia", "ics")


@dataclass(frozen=True, eq=False)
class Usage:
    phrases: Phrases
    acronyms: Acronyms
    whole: Candidates
    """(P,) every phrase, over all records."""
    forms: Ints
    """(S,) for each spelling, a place of the commonest one among its singular and plural."""
    titles: Ints
    """(N,) the length of each record's title, in tokens."""
    in_titles: Ints
    """(P,) the occurrences in titles."""
    occurrences: Floats
    """(T,)"""
    words: dict[str, dict[str, Floats]]
    """(T,) each: what is known of a term, by kind of evidence."""
    is_of: Bools
    """(S,) the words that open a noun's complement: "effect of"."""

    @staticmethod
    def of(phrases: Phrases, progress: Progress = SILENT) -> "Usage":
        terms, tokens = phrases.terms, phrases.terms.tokens
        count, size = len(tokens), len(terms.labels)
        whole = gather(phrases, np.arange(count), np.array([0, count]), 1, progress)
        titles = _title_lengths(tokens.gaps, tokens.offsets)
        ends = np.searchsorted(phrases.starts, (tokens.offsets[:-1] + titles).astype(np.int32))
        _, early = run_places(phrases.offsets[:-1], ends - phrases.offsets[:-1])
        is_of = tokens.are(words_for("linking_words.tsv", terms.language) | {"of"})
        progress.check()

        def per_term(spellings: Ints, weights: Ints | None = None) -> Floats:
            return np.bincount(terms.of_spelling[spellings] + 1, weights, size + 1)[1:].astype(float)

        total = per_term(np.arange(len(is_of)), tokens.frequencies)
        single = whole[np.flatnonzero(phrases.lengths == 1)]
        spelt = tokens.stream[single.starts]
        used = {
            "records": np.log((document_frequency(terms.counts) + 1) / (count + 20)),
            "burstiness": phrases.statistics.burstiness,
            "title rate": phrases.statistics.title_rate,
            "before of": (per_term(tokens.stream[:-1][is_of[tokens.stream[1:]]]) + 0.2) / (total + 2),
            "noun": (per_term(spelt, single.counts) + 0.7) / (total + 1),
            "opens": (per_term(spelt, single.opens) + 0.4) / (total + 1),
            "closes": (per_term(spelt, single.closes) + 0.4) / (total + 1),
        }
        progress.check()
        kinds = {"words": used, "language": _at_large(phrases)}
        return Usage(
            *(phrases, Acronyms.of(phrases, whole.starts), whole, _forms(terms), titles),
            bincount(phrases.numbers[early], len(phrases.lengths)),
            total,
            {
                kind: {name: v.astype(np.float32) for name, v in known.items()}
                for kind, known in kinds.items()
            },
            is_of,
        )

    def spell(self, numbers: Ints, starts: Ints) -> tuple[Ints, Ints]:
        """Some occurrences as the whole collection writes them: the phrase, and a place of it."""
        shown, lengths = self.acronyms.shown[numbers], self.phrases.lengths[numbers]
        stream, spelt = self.phrases.terms.tokens.stream, self.whole.starts[shown]
        # A stem can join words that are not one, as "organ" and "organic", or "product" and "productivity".
        single = (shown == numbers) & (lengths == 1)
        several = np.flatnonzero((shown == numbers) & (lengths > 1) & (spelt != starts))
        own, usual = (self._wording(some[several], lengths[several]) for some in (starts, spelt))
        spelt[several[own != usual]] = starts[several[own != usual]]
        return shown, np.where(single, self.forms[stream[starts]], spelt)

    def alike(self, numbers: Ints, starts: Ints) -> Ints:
        """What `spell` gave for many records, with one place for the singular and plural of each wording."""
        lengths, starts = self.phrases.lengths[numbers], starts.copy()
        odd = np.flatnonzero((lengths > 1) & (starts != self.whole.starts[numbers]))
        wordings = self._wording(starts[odd], lengths[odd])
        _, first, which = np.unique(wordings, return_index=True, return_inverse=True)
        starts[odd] = starts[odd[first]][which]
        return starts

    def _wording(self, starts: Ints, lengths: Ints) -> Ints:
        """A hash of some runs' terms, in which a singular and its plural are alike."""
        terms, (owners, places) = self.phrases.terms, run_places(starts, lengths)
        spellings = terms.tokens.stream[places]
        forms = np.where(terms.stops[spellings], 0, self.forms[spellings])
        return np.add.reduceat(pair_keys(places - starts[owners], forms), offsets_of(lengths)[:-1])


def _forms(terms: Terms) -> Ints:
    tokens = terms.tokens
    places = np.zeros(len(tokens.words), np.int32)
    places[tokens.stream] = np.arange(len(tokens.stream), dtype=np.int32)
    totals = np.bincount(terms.usual, tokens.frequencies, len(places))
    if terms.language == "german":
        # A genitive is no keyword where the texts have the plain noun too.
        for ending in ("s", "es"):
            longer = np.flatnonzero([word.endswith(ending) for word in tokens.words])
            plain = np.array(
                [terms.words.get(tokens.words[n][: -len(ending)], -1) for n in longer.tolist()], int
            )
            totals[longer[(plain >= 0) & (terms.of_word[plain] == terms.of_spelling[longer])]] = -1
    order = np.argsort(totals, kind="stable").tolist()
    roots = [
        f"{term} {word.rstrip(_ENDINGS)}"
        for term, word in zip(terms.of_spelling.tolist(), tokens.words, strict=True)
    ]
    commonest = dict(zip(map(roots.__getitem__, order), order, strict=True))
    return places[list(map(commonest.__getitem__, roots))]


def _title_lengths(gaps: Ints, offsets: Ints) -> Ints:
    def up_to(gap: int) -> Ints:
        breaks = np.append(np.flatnonzero(gaps >= gap), [len(gaps)] * 2)
        ends: Ints = np.minimum(breaks[np.searchsorted(breaks, offsets[:-1]) + 1], offsets[1:])
        return ends - offsets[:-1]

    line = up_to(LINE)
    return np.where(line <= _LONGEST_TITLE, line, np.minimum(up_to(SENTENCE), _OPENING))


def _at_large(phrases: Phrases) -> dict[str, Floats]:
    """What a term's letters say, and what English abstracts of many fields do."""
    labels, language = phrases.terms.labels, phrases.terms.language
    lines, table = _abstract_words()
    lower = [label.lower() for label in labels]
    known = (
        [lines.get(word.removesuffix("s"), 0) for word in lower]
        if language == "english"
        else [0] * len(lower)
    )
    records, occurrences, titles, before_of = table[known].T
    return {
        "known": np.log1p(records / 10),
        "known burstiness": np.log((occurrences + 3) / (records + 2)),
        "known title rate": np.log((titles + 0.6) / (records + 3) / 0.2),
        "known before of": before_of / (occurrences + 3),
        "filler": phrases.statistics.fillers.astype(float),
        "capital": np.array([*map(str.istitle, labels)], float) * (language != "german"),
        "process": np.array([word.endswith(_PROCESSES) for word in lower], float),
        "state": np.array([word.endswith(_STATES) for word in lower], float),
        "plural": np.array([word[-1] == "s" and word[-2:-1] not in "sui" for word in lower], float),
    }


@cache
def _abstract_words() -> tuple[dict[str, int], Floats]:
    """Each word's line of the counts. Line 0 is for those that they lack."""
    table = word_table("english_abstracts.tsv")
    counts = np.array([["0"] * 4, *(numbers for _, numbers in table)], float)
    return {word: line for line, (word, _) in enumerate(table, 1)}, counts
