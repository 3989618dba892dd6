"""The words behind a distance between profiles.

A profile has no part for each word, since it mixes a record with its neighbours. But each word has a
*pull*: the mean direction of the records that hold it. A text's words, weighed by their pulls along the line
between two branches, summarise where its profile lies. They do not add up to the distance.
"""

from dataclasses import dataclass

import numpy as np

from kldgui.engine.measures.vectors import damped
from kldgui.engine.neighbours.graph import normalised
from kldgui.engine.neighbours.profiles import Profiles
from kldgui.engine.neighbours.spherical_kmeans import unit
from kldgui.engine.numeric.arrays import Floats, Ints, Sparse
from kldgui.engine.numeric.matmul import membership, multiply


@dataclass(frozen=True, eq=False)
class Pulls:
    own: Sparse
    """(N, V) each record's distribution over its terms, weighed as the profiles weigh them."""
    profiles: Profiles

    @classmethod
    def of(cls, counts: Sparse, topicality: Floats, profiles: Profiles) -> "Pulls":
        return cls(normalised(damped(counts, topicality)), profiles)

    def centre(self, rows: Ints) -> Floats:
        """(1, T) the rows' mean direction, at length 1."""
        return unit(self.profiles.directions[rows].sum(axis=0, keepdims=True))

    def distance(self, rows: Ints, others: Ints, measure: str) -> float:
        return float(self.profiles.distances(self.centre(rows), self.centre(others), measure)[0, 0])

    def distances(self, row: int, labels: Ints, measure: str) -> Floats:
        """(clusters,) from one row's profile to each cluster's."""
        centres = unit(multiply(membership(labels), self.profiles.directions))
        return np.asarray(self.profiles.distances(self.profiles.directions[[row]], centres, measure)[0])

    def parting(self, upper: Ints, lower: Ints) -> Floats:
        """(V,) above 0 for a term that is commoner in `upper` and pulls its way; below 0 for `lower`."""
        pulls = self._along(self.centre(upper) - self.centre(lower))
        excess = self._mean(upper) - self._mean(lower)
        return np.asarray(np.maximum(excess * pulls, 0) * np.sign(excess))

    def joining(self, upper: Ints, lower: Ints) -> Floats:
        """(V,) above 0 for a term that both have, and that pulls towards both."""
        pulls = np.minimum(self._along(self.centre(upper)), self._along(self.centre(lower)))
        return np.asarray(np.minimum(self._mean(upper), self._mean(lower)) * np.maximum(pulls, 0))

    def placing(self, row: int, here: Ints, there: Ints) -> Floats:
        """(V,) above 0 for a row's term that pulls it `here`, and below 0 for `there`, by the other rows."""
        return np.asarray(
            self._mean(np.array([row])) * self._along(self.centre(here) - self.centre(there), row)
        )

    def _mean(self, rows: Ints) -> Floats:
        return np.asarray(np.full(len(rows), 1 / len(rows)) @ self.own[rows])

    def _along(self, line: Floats, without: int = -1) -> Floats:
        """(V,) each term's pull along a direction. One more holder without any weakens a rare term's."""
        counted = np.arange(self.own.shape[0]) != without
        along = self.profiles.directions @ line[0]
        # From the collection's mean, or else every common word would side with the larger cluster.
        total = ((along - along.mean()) * counted) @ self.own
        return np.asarray(total / (counted @ self.own + self.own.data.mean()))
