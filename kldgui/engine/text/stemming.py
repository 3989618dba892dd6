"""The ways to reduce a word to what its inflections share."""

import unicodedata
from collections.abc import Callable, Sequence
from functools import cache
from threading import Lock

import Stemmer

from kldgui.errors import MissingData

_wordnet_lock = Lock()
"""nltk loads WordNet on first use, which is not safe from two threads at once."""


def stem(words: Sequence[str], stemmer: str, language: str) -> list[str]:
    """The stem or lemma of each lower-case word. Snowball leaves a language that it lacks as it is."""
    if stemmer == "none":
        return list(words)
    if language == "english":
        words = [word if word.isascii() else _without_accents(word) for word in words]
    if stemmer == "porter":
        return list(map(_porter(), words))
    if stemmer == "wordnet":
        with _wordnet_lock:
            return list(map(_wordnet(), words))
    if language not in Stemmer.algorithms():
        return list(words)
    # A Stemmer serves one thread, and its cache only slows words that come once each.
    stems: list[str] = Stemmer.Stemmer(language, 0).stemWords(words)
    return stems


def _without_accents(word: str) -> str:
    """English writes "naïve" and "naive" alike. Words of other scripts keep their marks."""
    bare = "".join(c for c in unicodedata.normalize("NFD", word) if not unicodedata.combining(c))
    return bare if bare.isascii() else word


@cache
def _porter() -> Callable[[str], str]:
    from nltk.stem import PorterStemmer

    porter: Callable[[str], str] = PorterStemmer().stem
    return porter


@cache
def _wordnet() -> Callable[[str], str]:
    """Lemmas without a tagger: the noun's if it differs from the word, else the verb's."""
    from nltk.stem import WordNetLemmatizer

    lemmatize: Callable[[str, str], str] = WordNetLemmatizer().lemmatize
    try:
        lemmatize("words", "n")
    except LookupError:
        raise MissingData("wordnet") from None
    return lambda word: noun if (noun := lemmatize(word, "n")) != word else lemmatize(word, "v")
