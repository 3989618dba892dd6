"""What the methods of a `Corpus` return, where one array is not enough. N counts records, and V terms."""

from typing import NamedTuple

import numpy as np

from kldgui.engine.numeric.arrays import Floats, Ints


class Explanation(NamedTuple):
    """A distance opened into its terms, greatest part first. Each field is one column of a table."""

    terms: list[str]
    parts: Floats
    """(V,) in the distance's unit. Only `kl` and `max` have negative ones."""
    p: Floats
    """(V,) each term's probability in the first text."""
    q: Floats
    """(V,) and in the second."""

    @property
    def distance(self) -> float:
        """The sum of the parts."""
        return float(self.parts.sum())


class Linkage(NamedTuple):
    """A tree in the form of `scipy.cluster.hierarchy`."""

    matrix: Floats
    """(n − 1, 4) each merge's two nodes, height and size. Duplicates join at height 0."""
    leaves: Ints
    """(n,) the record at each leaf, rising: 0 to N − 1, less those that are in no cluster."""


class Clusters(NamedTuple):
    labels: Ints
    """(N,) each record's cluster, from 0; −1 where it shares no words, or fits no kept topic."""
    names: list[str]
    """One a cluster."""

    @property
    def sizes(self) -> Ints:
        """The records in each cluster, duplicates included."""
        return np.bincount(self.labels[self.labels >= 0], minlength=len(self.names))

    @property
    def record_names(self) -> list[str]:
        """(N,) the name of each record's cluster; empty where it has none."""
        return [self.names[label] if label >= 0 else "" for label in self.labels.tolist()]


class Suggestions(NamedTuple):
    categories: list[str]
    """(N,) each record's likeliest category; empty for a record without terms."""
    confidence: Floats
    """(N,) from 0 to 1; NaN where there is no suggestion."""


class DuplicatePair(NamedTuple):
    first: int
    second: int
    sure: bool
    """Whether the two count as one work. Otherwise they are possible duplicates, and count as two."""
    reason: str


class Decision(NamedTuple):
    """What people decided about a record and its duplicates. A field is empty where nobody did."""

    verdict: str
    """include, exclude, maybe or conflict."""
    reason: str
    category: str
    note: str
    by: str
    """The way in which the verdict was given: person, imported, bulk, accepted or copied."""


class Trial(NamedTuple):
    """One way to cluster, and its scores. The scores run from 0 to 1, and are NaN if it makes no tree."""

    preset: str
    term_score: str
    terms: str
    measure: str
    linkage: str
    nmi: float
    f_measure: float
    records: int
    """How many were compared."""


class Comparison(NamedTuple):
    trials: list[Trial]
    """The recommended preset, then the yardstick of one cluster, then the paper's combinations."""
    method: str
    """What was compared, in a sentence."""
    sampled: bool
    """Whether the records are a sample of the corpus."""
