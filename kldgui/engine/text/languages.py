"""The languages on offer, their stop words, and which of them a collection is written in."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache

import numpy as np

from kldgui.engine.numeric.arrays import Bools, Ints
from kldgui.engine.numeric.ragged import bincount
from kldgui.engine.text.tokenizer import SENTENCE, script_of
from kldgui.engine.text.tokens import Tokens, among
from kldgui.engine.text.word_lists import word_list, word_table
from kldgui.progress import SILENT, Progress

_CODES = dict(word_table("languages.tsv"))
LANGUAGES: tuple[str, ...] = tuple(_CODES)
"""Those with a stop list. Tamil has none, but is told by its script and stemmed."""

_BY_SCRIPT = {script: language for language, scripts in word_table("scripts.tsv") for script in scripts}
_LEAD = 1.4
"""The script's usual language wins a close race. This also makes up for our English list being short."""

_MOST_LANGUAGES = 8

_PARTICLES = frozenset("的了是与及或也这那们于和在并")
"""Chinese function words. A pair of characters with one of them in it mostly straddles two words."""

_INFLECTION = re.compile("[ぁ-ゖ]{1,6}")
"""A short run of hiragana is an ending or a particle."""


def language_codes(language: str) -> list[str]:
    """Its codes in ISO 639-1."""
    return _CODES.get(language, [])


@cache
def stop_words(language: str) -> frozenset[str]:
    """The language's function words, in lower case. Single Latin letters are not listed: none is a term."""
    if language == "english":
        return word_list("stop_words.txt")
    import stopwordsiso

    listed = stopwordsiso.stopwords(_CODES.get(language, [])) - word_list("subject_words.txt")
    return frozenset(word for word in listed if len(word) > 1 or not word.isascii())


def detect_language(tokens: Tokens) -> str:
    """The language whose stop words cover most of the text, else the script's usual one, else English."""
    commonest = np.argsort(-tokens.frequencies, kind="stable")[:3000]
    words = [tokens.words[spelling] for spelling in commonest]
    frequencies = tokens.frequencies[commonest]
    total = frequencies.sum()
    if frequencies[among(words, stop_words("english"))].sum() >= 0.25 * total:
        return "english"
    usual, listed = _by_script(words, frequencies), _listed(words)
    covered = (frequencies @ listed).astype(float) * (listed.sum(axis=0) >= 2)
    if usual in LANGUAGES:
        covered[LANGUAGES.index(usual)] = _LEAD * frequencies[listed[:, LANGUAGES.index(usual)]].sum()
    return LANGUAGES[int(covered.argmax())] if covered.max() >= 0.04 * total else usual


def _by_script(words: Sequence[str], frequencies: Ints) -> str:
    scripts: Counter[str] = Counter()
    for word, frequency in zip(words, frequencies.tolist(), strict=True):
        if word[:1].isalpha():
            scripts[_BY_SCRIPT.get(script_of(word[0]), "english")] += frequency
    if scripts["japanese"] > scripts["chinese"] / 10:
        scripts["japanese"] += scripts.pop("chinese", 0)
    return max(scripts, key=scripts.__getitem__, default="english")


def are_stop_words(words: Sequence[str], language: str) -> Bools:
    """Which of the folded words are stop words. English ones are in every language: titles quote it."""
    stops = among(words, stop_words(language) | stop_words("english"))
    if language == "chinese":
        stops |= np.array([not _PARTICLES.isdisjoint(word) for word in words], bool)
    if language == "japanese":
        stops |= np.array([bool(_INFLECTION.fullmatch(word)) for word in words], bool)
    return stops


def foreign_stop_words(tokens: Tokens, stops: Bools, progress: Progress = SILENT) -> tuple[Bools, list[str]]:
    """(S,) the spellings that are mostly another language's stop words, and those languages that are common.

    `stops` marks those of the collection's own. So "die" goes from a collection with German records in it,
    unless its English records use the word more often than they do.
    """
    spellings, sentences = _unexplained_sentences(tokens, stops, progress.part(0, 0.5))
    foreign = np.zeros(len(stops), bool)
    languages: list[str] = []
    if not len(spellings):
        return foreign, languages
    met = np.flatnonzero(bincount(spellings, len(stops)) * ~stops)
    listed = _listed([tokens.words[spelling] for spelling in met.tolist()])
    met, listed = met[listed.any(axis=1)], listed[listed.any(axis=1)]
    places = np.full(len(stops), -1, np.int32)
    places[met] = np.arange(len(met))
    lengths, words = bincount(sentences, int(sentences[-1]) + 1), places[spellings]
    words, sentences = words[words >= 0], sentences[words >= 0]
    mostly_there = bincount(words, len(met)) >= 0.5 * tokens.frequencies[met]
    # One language at a time, best first, since each explains many words of its relatives.
    for _ in progress.part(0.5, 1).over(range(_MOST_LANGUAGES)):
        language = int((bincount(words, len(met)) @ listed).argmax())
        own = listed[:, language]
        hit = own[words]
        hits = bincount(sentences[hit], len(lengths))
        sure = bincount(words[hit & ((hits >= 2) & (hits >= 0.2 * lengths))[sentences]], len(met))
        if np.count_nonzero(sure) >= 3:
            # A stray sentence vouches for its own words, and a real share of the collection for the list.
            common = sure.sum() >= 0.01 * len(tokens.stream)
            foreign[met[mostly_there & (own if common else sure > 0)]] = True
            if common:
                languages.append(LANGUAGES[language])
        words, sentences = words[~hit], sentences[~hit]
    return foreign, languages


def _unexplained_sentences(tokens: Tokens, stops: Bools, progress: Progress) -> tuple[Ints, Ints]:
    """The tokens of the sentences that have hardly any of `stops`, and the number of each one's sentence."""
    spellings: list[Ints] = [np.empty(0, np.int32)]
    lengths: list[Ints] = [np.empty(0, np.int64)]
    for first, last in tokens.batches(progress):
        part = slice(tokens.offsets[first], tokens.offsets[last])
        starts = np.flatnonzero(tokens.gaps[part] >= SENTENCE)
        sizes = np.diff(starts, append=part.stop - part.start)
        unexplained = np.add.reduceat(stops.take(tokens.stream[part]), starts, dtype=np.int32) <= sizes // 10
        spellings.append(tokens.stream[part][np.repeat(unexplained, sizes)])
        lengths.append(sizes[unexplained])
    sizes = np.concatenate(lengths)
    return np.concatenate(spellings), np.repeat(np.arange(len(sizes), dtype=np.int32), sizes)


def _listed(words: Sequence[str]) -> Bools:
    """(words, languages) whether each language's list holds each word."""
    places = np.flatnonzero(among(words, _all_stop_words()))
    some, table = [words[place] for place in places.tolist()], np.zeros((len(words), len(LANGUAGES)), bool)
    table[places] = np.column_stack([among(some, stop_words(language)) for language in LANGUAGES])
    return table


@cache
def _all_stop_words() -> frozenset[str]:
    return frozenset().union(*map(stop_words, LANGUAGES))
