"""Every setting, declared once for the window and the command line."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any

from kldgui.engine.text.languages import LANGUAGES
from kldgui.engine.vocabulary.selection import parse_amount
from kldgui.errors import KldError

FEW_RECORDS = 20
"""Under this many records, the words that only one of them holds are most of what tells them apart."""


@dataclass(frozen=True)
class Option:
    """How a setting is offered: plain words for its control, and the technical ones for help."""

    label: str
    help: str
    choices: Mapping[str, str] = field(default_factory=dict)
    """The plain words for each value."""
    least: float = 0
    most: float = math.inf
    zero: str = ""
    """What a number means when it is 0."""


def _option(default: Any, label: str, help: str, **details: Any) -> Any:
    return field(default=default, metadata={"option": Option(label, help, **details)})


@dataclass(frozen=True)
class Settings:
    """The defaults are the recommended preset's."""

    preset: str = _option(
        "recommended",
        "Preset",
        "recommended: records back off to their neighbours. paper: the plain distances of Pinto and Bigi.",
        choices={"recommended": "Recommended", "paper": "As in the paper"},
    )
    language: str = _option(
        "auto",
        "Language",
        "The language of the stop words and the stemmer. It is detected by default.",
        choices={"auto": "Detect"} | {name: name.capitalize() for name in LANGUAGES},
    )
    stemmer: str = _option(
        "snowball",
        "Join word forms",
        "How the forms of a word become one term. Porter and WordNet are for English.",
        choices={
            "snowball": "Snowball stems",
            "porter": "Porter stems",
            "wordnet": "WordNet lemmas",
            "none": "Keep them apart",
        },
    )
    term_score: str = _option(
        "frequency",
        "Rank terms by",
        "Document frequency, term strength, transition point or KL contribution.",
        choices={
            "frequency": "Number of records",
            "strength": "Term strength",
            "transition": "Transition point",
            "kl": "KL contribution",
        },
    )
    similarity: float = _option(
        0.0,
        "Similarity threshold",
        "For term strength: the tf-idf cosine from which two records count as related. "
        "By default the median cosine of a record with its tenth-nearest.",
        most=1,
        zero="Automatic",
    )
    terms: str = _option(
        "all", "Keep", "How many of the ranked terms to keep: all, a number, or a share (40%)."
    )
    min_records: int = _option(
        0,
        "Ignore terms in fewer records than",
        f"The least document frequency of a term. By default 2, or 1 under {FEW_RECORDS} records.",
        most=100_000,
        zero="Automatic",
    )
    epsilon: float = _option(
        0.0,
        "Back-off ε",
        "The probability of a term that a text lacks. By default 0.1 / max(terms, tokens).",
        most=1,
        zero="Automatic",
    )
    measure: str = _option(
        "jeffreys",
        "Distance",
        "jeffreys: Σ (P − Q)·ln(P/Q). jensen-shannon: the mean KL to (P + Q)/2. max: the greater KL. "
        "kl: Σ P·ln(P/Q), not for trees. cosine: 1 − the cosine of tf-idf.",
        choices={
            "jeffreys": "Jeffreys (KLD1, KLD2)",
            "jensen-shannon": "Jensen-Shannon (KLD3)",
            "max": "Greater KL (KLD4)",
            "kl": "One-way KL",
            "cosine": "Cosine of tf-idf",
        },
    )
    method: str = _option(
        "tree",
        "Cluster by",
        "Agglomerative clustering, or k-means.",
        choices={"tree": "Tree", "kmeans": "K-means"},
    )
    linkage: str = _option(
        "ward",
        "Link clusters by",
        "The link: how the distance between two clusters follows from their records'.",
        choices={
            "ward": "Least spread (Ward)",
            "average": "Average link",
            "complete": "Farthest pair (complete)",
            "single": "Nearest pair (single)",
        },
    )
    kmeans_start: str = _option(
        "profiles",
        "Start from",
        "Where k-means starts. profiles: groups of similar records, found beforehand. "
        "random: centres on random records, to watch it converge.",
        choices={"profiles": "Groups of similar records", "random": "Random records"},
    )
    clusters: int = _option(
        0,
        "Clusters",
        "The number of clusters. One is suggested by default.",
        most=1_000_000,
        zero="Suggested",
    )
    keyword_style: str = _option(
        "authors",
        "Style",
        "authors: phrases as authors choose them, none within another. specific: longer phrases, as indexers "
        "take them from the text. words: single words by their gain, as in the paper.",
        choices={
            "authors": "As authors choose",
            "specific": "Specific phrases",
            "words": "The paper's words",
        },
    )
    keyword_method: str = _option(
        "grow",
        "Choose by",
        "grow: add terms to the empty document in order of gain. swap: keep those that survive resampling.",
        choices={"grow": "Grow", "swap": "Swap"},
    )
    background: str = _option(
        "collection",
        "Compared with",
        "The background B in a term's gain, (P − B)·ln(P/B).",
        choices={
            "collection": "The rest of the collection",
            "category": "Its own category",
            "others": "The other categories",
            "english": "General English",
        },
    )
    top: int = _option(
        0, "Keywords", "Keep this many keywords, whatever their strength.", most=10_000, zero="By threshold"
    )
    threshold: float | None = _option(
        None,
        "Threshold",
        "Keep the keywords whose strength reaches this, from 0 to 1: in the default style, the chance that "
        "an author would list them. One is suggested by default.",
        most=1,
    )
    sample: int = _option(10, "Sample size", "How many keywords Swap holds at a time.", least=1, most=10_000)
    subject_top: int = _option(
        0, "Subjects", "Keep this many subjects, whatever their chance.", most=30, zero="By threshold"
    )
    subject_threshold: float | None = _option(
        None,
        "Threshold for subjects",
        "Keep the subjects whose chance reaches this, from 0 to 1. By default 0.2.",
        most=1,
    )
    categoriser: str = _option(
        "recommended",
        "Categoriser",
        "recommended: own words, neighbours and prior. bigi: least D(c, d) / D(c, empty). cosine: tf-idf.",
        choices={"recommended": "Recommended", "bigi": "Bigi's KL distance", "cosine": "Cosine of tf-idf"},
    )
    recall: float = _option(
        0.95,
        "Recall wanted",
        "The share of the relevant records that screening should find before it advises stopping.",
        least=0.5,
        most=1,
    )
    seed: int = _option(
        0, "Random seed", "Seeds k-means, Swap and random samples. A tree has no use for it.", most=2**31 - 1
    )

    def __post_init__(self) -> None:
        for name, option in OPTIONS.items():
            value = getattr(self, name)
            if option.choices and value not in option.choices:
                raise KldError(f"“{value}” is no {name}. Choose one of: {', '.join(option.choices)}.")
            if isinstance(value, int | float) and not option.least <= value <= option.most:
                raise KldError(f"{name} is {value}. Give a number from {option.least:,} to {option.most:,}.")
        parse_amount(self.terms)

    @property
    def keyword_scale(self) -> str:
        """Each style and method has strengths on a scale of its own, and so its own threshold."""
        return f"{self.keyword_style} {self.keyword_method}"


OPTIONS: Mapping[str, Option] = {setting.name: setting.metadata["option"] for setting in fields(Settings)}

_PAPER = {"min_records": 1, "linkage": "complete", "categoriser": "bigi", "keyword_style": "words"}


def with_implied(changes: Mapping[str, Any]) -> dict[str, Any]:
    """The changes, with those that they bring along: a preset's values, and a threshold's end to `top`."""
    implied: dict[str, Any] = {}
    if "preset" in changes:
        implied = {
            name: getattr(Settings, name)
            for name in (*_PAPER, "measure", "terms", "term_score", "similarity")
        }
        if changes["preset"] == "paper":
            implied |= _PAPER
    if "threshold" in changes:
        implied["top"] = 0
    if "subject_threshold" in changes:
        implied["subject_top"] = 0
    return implied | dict(changes)
