"""What each token may be in a phrase.

English tells nouns and their modifiers by `tagging`, and German by its capitals. In other languages every
term counts as a noun, and in Chinese every one that `segmenting` takes for a word.
"""

from collections.abc import Callable, Collection
from typing import TypeAlias

import numpy as np

from kldgui.engine.numeric.arrays import Bools, Ints
from kldgui.engine.phrases.capitals import marks_nouns
from kldgui.engine.phrases.segmenting import Segmenter
from kldgui.engine.phrases.tagging import CLASSES, Tagger
from kldgui.engine.text.terms import Terms
from kldgui.engine.text.tokenizer import HYPHEN, PAUSE, SENTENCE, SPACE
from kldgui.engine.text.tokens import among, fold, read_words
from kldgui.engine.text.word_lists import words_for
from kldgui.progress import Progress

BARRED = 0
"""In no phrase: a word that the user ignores."""
PART = 1
"""Only inside a hyphenated compound: verbs, adverbs, stop words, numbers."""
LINK = 2
"""Only between two words: "analyse de données", "type 2 diabetes", or a pair that straddles two."""
LEAD = 3
"""May stand before a phrase that is whole without it: "novel", and "mining" in "for mining rules"."""
MODIFIER = 4
"""Anywhere but last."""
NOUN = 5

RolesIn: TypeAlias = Callable[[slice], tuple[Ints, Ints]]
"""From a part of the token stream to its tokens' roles, and the gaps before them. Both are uint8."""

_DIGITS = frozenset("123456789")
_CAPITALS = frozenset("BCDEFGHJKLMNOPQRSTUVWXYZ")
"""As in "hepatitis B" and "T cells". A and I are words."""


def find_roles(terms: Terms, progress: Progress) -> RolesIn:
    """Prepare the roles of a collection's tokens."""
    tokens = terms.tokens
    is_term = terms.of_spelling >= 0
    roles = np.where(is_term, NOUN, np.where(terms.ignored, BARRED, PART)).astype(np.uint8)
    roles[is_term & tokens.are(words_for("filler_modifiers.tsv", terms.language))] = LEAD
    if terms.language == "english":
        return _english_roles(terms, roles, progress)
    if terms.language == "german":
        return _german_roles(terms, roles)
    if terms.language == "chinese":
        return _chinese_roles(terms, roles)
    roles[~is_term & tokens.are(words_for("linking_words.tsv", terms.language))] = LINK
    before_verb = tokens.are(words_for("before_verbs.tsv", terms.language))

    def roles_in(part: slice) -> tuple[Ints, Ints]:
        found: Ints = roles.take(tokens.stream[part])
        verbs = before_verb.take(tokens.stream[part][:-1]) & (tokens.gaps[part][1:] <= SPACE)
        found[1:][verbs & (found[1:] > PART)] = PART
        return found, tokens.gaps[part]

    return roles_in


def without_runs(roles_in: RolesIn, terms: Terms, runs: Collection[str]) -> RolesIn:
    """The roles, but BARRED wherever one of these runs of several words stands, in any inflection."""
    tokens, found = terms.tokens, []
    for words in (words for run in runs if len(words := read_words(run)[1]) > 1):
        same = [
            terms.of_spelling == term if term >= 0 else tokens.are({word, fold(word.upper())})
            for word, term in zip(words, terms.find_all(words).tolist(), strict=True)
        ]
        starts = np.flatnonzero(same[0][tokens.stream[: max(len(tokens.stream) - len(words) + 1, 0)]])
        for step in range(1, len(words)):
            starts = starts[same[step][tokens.stream[starts + step]] & (tokens.gaps[starts + step] <= PAUSE)]
        found.append(np.add.outer(starts, np.arange(len(words))).ravel())
    if not found:
        return roles_in
    barred = np.unique(np.concatenate(found))

    def barring(part: slice) -> tuple[Ints, Ints]:
        roles, gaps = roles_in(part)
        first, last = np.searchsorted(barred, [part.start, part.stop])
        roles[barred[first:last] - part.start] = BARRED
        return roles, gaps

    return barring


def _german_roles(terms: Terms, roles: Ints) -> RolesIn:
    tokens = terms.tokens
    lower = (roles == NOUN) & np.fromiter(map(str.islower, tokens.spellings), bool, len(roles))
    if marks_nouns(terms):
        declined = np.array([word.endswith(("e", "em", "en", "er", "es")) for word in tokens.words], bool)
        roles[lower] = np.where(declined[lower], MODIFIER, PART)

    def roles_in(part: slice) -> tuple[Ints, Ints]:
        found, gaps = roles.take(tokens.stream[part]), tokens.gaps[part].copy()
        # Any word has a capital at the start of a sentence, and an adjective has one in a name.
        usual = roles.take(terms.usual.take(tokens.stream[part]))
        before_noun = np.roll((found == NOUN) & (gaps == SPACE), -1) & (usual == MODIFIER)
        np.minimum(found, usual, out=found, where=(gaps >= SENTENCE) | before_noun)
        # An adjective after a noun belongs to the next phrase.
        gaps[1:][(found[:-1] == NOUN) & (found[1:] == MODIFIER) & (gaps[1:] == SPACE)] = PAUSE
        return found, gaps

    return roles_in


def _chinese_roles(terms: Terms, roles: Ints) -> RolesIn:
    tokens, segmenter = terms.tokens, Segmenter.of(terms)

    def roles_in(part: slice) -> tuple[Ints, Ints]:
        found: Ints = roles.take(tokens.stream[part])
        straddles, lengthens = segmenter.segment(tokens.stream[part], tokens.gaps[part])
        np.minimum(found, LINK, out=found, where=straddles)
        # A word of three characters is two tokens, which stay together as a compound's do.
        return found, np.where(lengthens, np.uint8(HYPHEN), tokens.gaps[part])

    return roles_in


def _english_roles(terms: Terms, roles: Ints, progress: Progress) -> RolesIn:
    tokens, tagger = terms.tokens, Tagger.of(terms.tokens, progress)
    roles[among(tokens.spellings, _DIGITS)] = LINK
    roles[among(tokens.spellings, _CAPITALS)] = NOUN
    bound = _bound_leads(terms, roles == LEAD, progress.part(1, 1))
    of_class = np.full(len(CLASSES), PART, np.uint8)
    of_class[_classes("number")] = LINK
    of_class[_classes("adjective", "participle")] = MODIFIER
    of_class[_classes("noun", "plural", "gerund")] = NOUN
    # An -ing form is a verb where it has an object and stands inside no noun phrase itself.
    before_noun = _classes("determiner", "adjective", "participle", "noun")
    opens_object = ~_classes("preposition", "auxiliary", "and", "verb", "verb-s", "past", "to")

    def roles_in(part: slice) -> tuple[Ints, Ints]:
        tags, gaps = tagger.tag(part), tokens.gaps[part]
        found: Ints = np.minimum(roles.take(tokens.stream[part]), of_class.take(tags))
        gerunds = np.flatnonzero(tags[:-1] == CLASSES.index("gerund"))
        inside = (gaps[gerunds] < SPACE) | (before_noun[tags[gerunds - 1]] & (gaps[gerunds] == SPACE))
        verbs = gerunds[~inside & opens_object[tags[gerunds + 1]] & (gaps[gerunds + 1] == SPACE)]
        found[verbs] = np.minimum(found[verbs], LEAD)
        first, last = np.searchsorted(bound, [part.start, part.stop])
        found[bound[first:last] - part.start] = MODIFIER
        return found, gaps

    return roles_in


def _bound_leads(terms: Terms, leads: Bools, progress: Progress) -> Ints:
    """The places of leading words that stand before most occurrences of the next word."""
    tokens, found = terms.tokens, [np.empty(0, np.int64)]
    for first, last in tokens.batches(progress):
        start, stop = tokens.offsets[first], min(tokens.offsets[last], len(tokens.stream) - 1)
        found.append(start + np.flatnonzero(leads.take(tokens.stream[start:stop])))
    places = np.concatenate(found)
    places = places[tokens.gaps[places + 1] == SPACE]
    lead, following = terms.of_spelling[tokens.stream[places]], terms.of_spelling[tokens.stream[places + 1]]
    _, pairs, counts = np.unique(
        (lead.astype(np.int64) << 32) + following, return_inverse=True, return_counts=True
    )
    totals = np.bincount(terms.of_spelling + 1, tokens.frequencies)[following + 1]
    # Once proves nothing, except in a place name.
    named = among(tokens.spellings, {"New"})[tokens.stream[places]] & (tokens.gaps[places] == SPACE)
    bound: Ints = places[(following >= 0) & (counts[pairs] > 0.5 * totals) & ((counts[pairs] > 1) | named)]
    return bound


def _classes(*names: str) -> Bools:
    return np.isin(CLASSES, names)
