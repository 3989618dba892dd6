"""How well each member of a group stands for it."""

import numpy as np

from kldgui.engine.measures.vectors import damped, row_sums, with_values
from kldgui.engine.neighbours.graph import normalised
from kldgui.engine.numeric.arrays import Floats, Ints, Sparse

SHORT_TEXT = 5
"""A record with this many terms gets half its score: a word or two that fit prove little."""


def typicality(counts: Sparse, members: Ints) -> Floats:
    """(len(members),) in nats: higher for a member whose terms the other members favour; 0 without terms.

    It is how much nearer by KL the record lies to the other members, backed off to the collection, than to
    the collection alone.
    """
    own = normalised(damped(counts[members]))
    group = np.ones(len(members)) @ own
    collection = np.ones(counts.shape[0], np.float32) @ counts
    others = np.maximum(group[own.indices] - own.data, 0) / max(len(members) - 1, 1)
    logs = np.log1p(others * collection.sum() / collection[own.indices])
    lengths = np.diff(own.indptr)
    return np.asarray(row_sums(with_values(own, own.data * logs)) * lengths / (lengths + SHORT_TEXT))
