"""Terms: the words that are left without stop words and numbers, grouped by stem and counted."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import compress, count
from types import MappingProxyType

import numpy as np
from scipy.sparse import csr_array

from kldgui.engine.numeric.arrays import Bools, Ints, Sparse
from kldgui.engine.numeric.ragged import run_places
from kldgui.engine.text.languages import are_stop_words, foreign_stop_words
from kldgui.engine.text.stemming import stem
from kldgui.engine.text.tokenizer import LINE, SENTENCE, Scan, is_unspaced
from kldgui.engine.text.tokens import ACRONYMS, Tokens, among, fold, read_words, tokenize
from kldgui.progress import SILENT, Progress

_STEMMED_AT_ONCE = 1000
_NUMBERED_AT_ONCE = 20_000
_LONGEST_WORD = 80
"""Anything longer is a checksum, a sequence or a table that lost its spaces."""


@dataclass(frozen=True, eq=False)
class Terms:
    """The T terms of a collection of N texts, numbered in order of first appearance."""

    counts: Sparse
    """(N, T) how often each text holds each term."""
    labels: Sequence[str]
    """(T,) each term's commonest spelling."""
    language: str
    other_languages: Sequence[str]
    """Those in which a fair share of the sentences is written."""
    stemmer: str
    tokens: Tokens
    stops: Bools
    """(S,) which spellings of `tokens` are stop words."""
    ignored: Bools
    """(S,) which belong to a term that the user has dropped."""
    usual: Ints
    """(S,) int32: for each spelling, the one that has the same letters in their usual case."""
    of_spelling: Ints
    """(S,) int32: the term of each spelling of `tokens`, or -1."""
    words: Mapping[str, int]
    """A number for each folded word of the collection."""
    of_word: Ints
    """The term of each of those, or -1."""
    of_stem: Mapping[str, int]
    """The term of each stem, which finds that of an inflection that the collection lacks."""

    def spellings(self, term: int) -> list[tuple[str, int]]:
        """The term's spellings with their counts, commonest first."""
        found = np.flatnonzero(self.of_spelling == term)
        totals: dict[str, int] = {}
        for spelling in found.tolist():
            written = self.tokens.spellings[spelling]
            totals[written] = totals.get(written, 0) + int(self.tokens.frequencies[spelling])
        return sorted(totals.items(), key=lambda item: -item[1])

    def find(self, word: str) -> int:
        """The term of a word in any case or inflection, or -1."""
        return int(self.find_all([fold(word.strip())])[0])

    def count(self, texts: Sequence[str], progress: Progress = SILENT) -> Sparse:
        """(len(texts), T) counts of other texts. Words that the collection lacks are left out."""
        tokens = tokenize(texts, progress.part(0, 0.5))
        return _count(tokens, self.find_all(tokens.words), len(self.labels), progress.part(0.5, 1))

    def read(self, text: str) -> tuple[Scan, Ints]:
        """The words of any text, and the term of each or -1."""
        found, words = read_words(text)
        return found, self.find_all(words)

    def spans(self, text: str) -> list[tuple[int, int, int]]:
        """(start, end, term) for each term in any text, in order. Pairs of unspaced characters overlap."""
        found, terms = self.read(text)
        return list(
            zip(*(column[terms >= 0].tolist() for column in (found.starts, found.ends, terms)), strict=True)
        )

    def find_all(self, words: Sequence[str]) -> Ints:
        """The term of each folded word, or -1."""
        terms = np.array([self.words.get(word, -1) for word in words], np.int32)
        unknown = np.flatnonzero(terms < 0)
        terms[terms >= 0] = self.of_word[terms[terms >= 0]]
        unknown = unknown[can_be_terms([words[place] for place in unknown.tolist()], self.language)]
        stems = stem([words[place] for place in unknown.tolist()], self.stemmer, self.language)
        terms[unknown] = [self.of_stem.get(root, -1) for root in stems]
        return terms


def find_terms(
    tokens: Tokens,
    *,
    language: str,
    stemmer: str,
    ignored: Collection[str] = (),
    merged: Mapping[str, str] = MappingProxyType({}),
    progress: Progress = SILENT,
) -> Terms:
    """Drop stop words, numbers and single letters, stem each distinct word once, and count.

    `merged` joins the term of each key to the term of its value. `ignored` drops the whole term of each
    of its words, after merging. Both hold lower-case words, so that they outlive a change of stemmer.
    """
    stops = are_stop_words(tokens.words, language)
    foreign, other_languages = foreign_stop_words(tokens, stops, progress.part(0, 0.2))
    stops |= foreign
    words, word_numbers = _number(tokens.words, progress.part(0.2, 0.3))
    # A word is a stop word in all of its spellings or in none.
    votes = np.bincount(word_numbers, np.where(stops, tokens.frequencies, -tokens.frequencies))
    stops = (votes >= 0)[word_numbers]
    distinct = list(words)
    usable = _look_like_terms(distinct) & (votes < 0)
    singulars = _acronym_plurals(tokens) if language == "english" and stemmer != "none" else {}

    def stems_of(chosen: Sequence[str], progress: Progress = SILENT) -> list[str]:
        stems: list[str] = []
        for first in progress.over(range(0, len(chosen), _STEMMED_AT_ONCE)):
            some = chosen[first : first + _STEMMED_AT_ONCE]
            stems += stem(list(map(singulars.get, some, some)), stemmer, language)
        return stems

    kept = np.flatnonzero(usable)
    stems = stems_of(list(compress(distinct, usable.tolist())), progress.part(0.3, 0.6))
    roots = _roots(stems_of(_meant(merged)), stems_of(_meant(merged.values())))
    dropped = {roots.get(root, root) for root in stems_of(_meant(ignored))}
    if roots or dropped:
        stems = [roots.get(root, root) for root in stems]
        kept = kept[~among(stems, dropped)]
        stems = [root for root in stems if root not in dropped]
    of_stem, terms = _number(stems, progress.part(0.6, 0.65))
    size = len(of_stem)
    of_stem.update([(root, of_stem.get(target, -1)) for root, target in roots.items()])
    of_word = np.full(len(words), -1, np.int32)
    of_word[kept] = terms
    of_spelling = of_word[word_numbers]
    usual = _usual_case(tokens, word_numbers, progress.part(0.65, 0.7))
    return Terms(
        counts=_count(tokens, of_spelling, size, progress.part(0.7, 0.95)),
        labels=_labels(tokens, of_spelling, usual),
        language=language,
        other_languages=other_languages,
        stemmer=stemmer,
        tokens=tokens,
        stops=stops,
        ignored=usable[word_numbers] & (of_spelling < 0),
        usual=usual,
        of_spelling=of_spelling,
        words=words,
        of_word=of_word,
        of_stem=of_stem,
    )


def can_be_terms(words: Sequence[str], language: str) -> Bools:
    """Which folded words are neither stop words, nor numbers, nor single letters."""
    return _look_like_terms(words) & ~are_stop_words(words, language)


def _look_like_terms(words: Sequence[str]) -> Bools:
    lengths = np.fromiter(map(len, words), np.int64, len(words))
    shaped: Bools = np.fromiter(map(str.isalpha, words), bool, len(words)) & (lengths > 1)
    odd = np.flatnonzero(~shaped & (lengths > 0))
    shaped[odd] = [
        any(map(str.isalpha, word)) if len(word) > 1 else is_unspaced(word)
        for word in map(words.__getitem__, odd.tolist())
    ]
    return shaped & (lengths <= _LONGEST_WORD)


def _meant(words: Iterable[str]) -> list[str]:
    """The user's words, folded. Whoever ignores or merges "it" means IT, since the pronoun is no term."""
    return [ACRONYMS.get(word.upper()) or fold(word) for word in words]


def _number(strings: Sequence[str], progress: Progress) -> tuple[dict[str, int], Ints]:
    """Numbers for the different strings in order of first appearance, and each string's number."""
    numbers: defaultdict[str, int] = defaultdict(count().__next__)
    places = np.empty(len(strings), np.int32)
    for first in progress.over(range(0, len(strings), _NUMBERED_AT_ONCE)):
        some = slice(first, first + _NUMBERED_AT_ONCE)
        places[some] = list(map(numbers.__getitem__, strings[some]))
    numbers.default_factory = None
    return numbers, places


def _acronym_plurals(tokens: Tokens) -> dict[str, str]:
    """Stemmers leave the s on "LLMs" and "GPUs"; the capitals show that it is a plural."""
    return {
        word: word[:-1]
        for spelling, word in zip(tokens.spellings, tokens.words, strict=True)
        if spelling[-1] == "s" and len(word) > 3 and spelling[-2].isupper()
    }


def _roots(sources: Sequence[str], targets: Sequence[str]) -> dict[str, str]:
    """Each merged stem's final target. Chains are followed, and a circle becomes one term."""
    roots: dict[str, str] = {}
    for source, target in zip(sources, targets, strict=True):
        old, new = roots.get(source, source), roots.get(target, target)
        if old != new:
            roots = {key: new if root == old else root for key, root in roots.items()}
            roots[old] = new
    return roots


def _count(tokens: Tokens, of_spelling: Ints, width: int, progress: Progress) -> Sparse:
    """Sorting (text, term) keys puts each pair's tokens side by side, in the order that CSR wants."""
    indices: list[Ints] = [np.empty(0, np.int32)]
    values = [np.empty(0, np.float32)]
    indptr = np.zeros(len(tokens) + 1, np.int32)
    bits = width.bit_length()
    for first, last in tokens.batches(progress):
        offsets = tokens.offsets[first : last + 1]
        terms = of_spelling.take(tokens.stream[offsets[0] : offsets[-1]])
        rows: Ints = np.arange(len(offsets)) << bits
        if rows[-1] < 2**31:
            rows = rows.astype(np.int32)
        # The -1 of a token without a term sets every bit, so that those sort to the front.
        keys = np.sort(np.repeat(rows[:-1], np.diff(offsets)) | terms)
        keys = keys[np.count_nonzero(terms < 0) :]
        starts = np.flatnonzero(np.diff(keys, prepend=keys.dtype.type(-1)) != 0)
        pairs = keys[starts]
        indices.append((pairs & ((1 << bits) - 1)).astype(np.int32, copy=False))
        values.append(np.diff(starts, append=len(keys)).astype(np.float32))
        indptr[first + 1 : last + 1] = indptr[first] + np.searchsorted(pairs, rows[1:])
    return csr_array((np.concatenate(values), np.concatenate(indices), indptr), shape=(len(tokens), width))


def _usual_case(tokens: Tokens, word_numbers: Ints, progress: Progress) -> Ints:
    """The commonest case of each spelling's word. Titles and the starts of sentences only break ties."""
    weights = 16 * tokens.frequencies
    for first, last in tokens.batches(progress):
        offsets = tokens.offsets[first : last + 1]
        starts = offsets[0] + np.flatnonzero(tokens.gaps[offsets[0] : offsets[-1]] >= SENTENCE)
        lines = np.append(starts[tokens.gaps[starts] == LINE], [offsets[-1], offsets[-1]])
        second_lines = lines[np.searchsorted(lines, offsets[:-1]) + 1]
        _, titles = run_places(offsets[:-1], (second_lines - offsets[:-1]) * (second_lines < offsets[1:]))
        np.subtract.at(weights, tokens.stream[np.append(starts, titles[tokens.gaps[titles] < SENTENCE])], 15)
    alone = np.array([len(spelling) == 1 or "'" in spelling for spelling in tokens.spellings], bool)
    usual = _best_of_each(word_numbers, weights * ~alone)
    return np.where(alone, np.arange(len(alone)), usual[word_numbers]).astype(np.int32)


def _labels(tokens: Tokens, of_spelling: Ints, usual: Ints) -> list[str]:
    """Each term's commonest word, in its usual case."""
    used = np.flatnonzero(of_spelling >= 0)
    totals = np.bincount(usual, tokens.frequencies, len(usual)).astype(np.int64)
    chosen = used[_best_of_each(of_spelling[used], totals[used])].tolist()
    return [tokens.spellings[spelling].partition("'")[0] for spelling in chosen]


def _best_of_each(groups: Ints, scores: Ints) -> Ints:
    """For the groups 0, 1, ..., none of them empty, the first place of the highest score (at least 0)."""
    count = int(groups.max(initial=-1)) + 1
    highest = np.zeros(count, scores.dtype)
    np.maximum.at(highest, groups, scores)
    winners = np.flatnonzero(scores == highest[groups])
    first = np.full(count, len(groups))
    np.minimum.at(first, groups[winners], winners)
    return first
