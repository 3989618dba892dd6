"""Count the tables of English that ship in resources/words, from the Brown corpus.

    python -m nltk.downloader brown
    python scripts/count_brown.py

The corpus is W. N. Francis and H. Kučera's (Brown University, 1964, tagged in 1979). Only counts are kept.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from itertools import pairwise

from nltk.corpus import brown

from kldgui.engine.phrases.tagging import CANDIDATES, CLASSES, ENDING, SHORT
from kldgui.engine.text.tokens import fold, tokenize
from kldgui.resources import resource

CREDIT = "# Counted from the Brown corpus (Francis and Kučera) by scripts/count_brown.py."

# Brown's tags by their beginning. The first that fits wins, and any other tag is punctuation.
TAGS = {
    "plural": "NNS NPS NRS",
    "noun": "NN NP NR FW",
    "adjective": "JJ OD",
    "past": "VBD",
    "participle": "VBN",
    "gerund": "VBG",
    "verb-s": "VBZ",
    "verb": "VB",
    "adverb": "RB RN RP QL *",
    "determiner": "AT DT AP AB PP$",
    "preposition": "IN",
    "to": "TO MD DO",
    "pronoun": "PP PN EX",
    "auxiliary": "BE HV",
    "and": "CC",
    "that": "CS W",
    "number": "CD",
}
RARE = 5
"""Words seen this often or less show what an unknown word with their ending is likely to be."""

PRIOR = 1.5
"""How many occurrences a word's ending is worth beside its own, so that "query" may be a noun today."""

NEW_VERBS = 0.03
"""A word that the corpus lacks is mostly a new technical term, and seldom the verb that it looks like."""


def word_class(tag: str) -> str:
    return next((name for name, tags in TAGS.items() if tag.startswith(tuple(tags.split()))), "pause")


def write(name: str, legend: str, groups: Mapping[str, Iterable[str]]) -> None:
    lines = [CREDIT, f"# {legend}", *(f"{key}\t{' '.join(values)}" for key, values in groups.items())]
    resource(f"words/{name}").write_text("\n".join(lines) + "\n", encoding="utf-8", newline="\n")


def count_frequencies() -> None:
    tokens = tokenize([" ".join(sentence) for sentence in brown.sents()])
    counts: Counter[str] = Counter()
    for word, frequency in zip(tokens.words, tokens.frequencies.tolist(), strict=True):
        counts[word] += frequency
    groups = defaultdict(list)
    for word, count in sorted(counts.items(), key=lambda item: (-item[1], item[0])):
        if count >= 2 and word.isalpha():
            groups[str(count)].append(word)
    write("english_frequencies.tsv", "A count, then the words that occur so often.", groups)


def in_tenths(weights: Mapping[str, float]) -> str:
    """The likeliest classes with their shares, rounded so that many words have the same line."""
    total = sum(weights.values())
    best = sorted(weights.items(), key=lambda item: (-item[1], item[0]))[:CANDIDATES]
    shares = [(name, weight / total) for name, weight in best if weight >= 0.01 * total]
    return " ".join(f"{name} {round(share, 1) or 0.03}" for name, share in shares)


def count_classes() -> None:
    tagged = [(fold(word), word_class(tag)) for word, tag in brown.tagged_words()]
    # "Data" and "media" modify other nouns as singulars do.
    tagged = [(word, "noun" if name == "plural" and word.endswith("a") else name) for word, name in tagged]
    pairs = Counter(pairwise(name for _, name in tagged))
    rows = {first: [str(pairs[first, second]) for second in CLASSES] for first in CLASSES}
    write("english_class_pairs.tsv", "A word class, then how often each class follows it.", rows)

    words: dict[str, Counter[str]] = defaultdict(Counter)
    for word, name in tagged:
        if word.isalpha():
            words[word][name] += 1
    endings: dict[str, Counter[str]] = defaultdict(Counter)
    for word, names in words.items():
        if names.total() <= RARE and len(word) >= ENDING + 2:
            for length in range(1, ENDING + 1):
                endings["-" + word[-length:]].update(names.keys())
    endings = {ending: names for ending, names in endings.items() if names.total() >= 12}
    lines = {
        ending: in_tenths(
            {name: count * (NEW_VERBS if name == "verb" else 1) for name, count in names.items()}
        )
        for ending, names in endings.items()
    }
    for word, names in words.items():
        ending = next((e for n in range(ENDING, 0, -1) if (e := "-" + word[-n:]) in endings), None)
        guess = endings[ending] if ending else Counter(noun=1)
        line = in_tenths({name: names[name] + PRIOR * guess[name] / guess.total() for name in names | guess})
        if names.total() >= 2 and (len(word) <= SHORT or line != lines.get(ending or "")):
            lines[word] = line
    groups = defaultdict(list)
    for word, line in sorted(lines.items(), key=lambda item: item[::-1]):
        groups[line].append(word)
    write("english_classes.tsv", "Word classes with their shares, then the words and -endings.", groups)


if __name__ == "__main__":
    count_frequencies()
    count_classes()
