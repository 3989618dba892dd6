"""How well each member of a group stands for it."""

import numpy as np

from kldgui.engine.arrays import Floats, Ints, Sparse


def typicality(counts: Sparse, members: Ints) -> Floats:
    """(len(members),): higher for a member whose terms are more like the group's."""
    own = counts[members]
    group, background = own.sum(axis=0), counts.sum(axis=0)
    ratio = (group / max(group.sum(), 1)) / np.maximum(background / max(background.sum(), 1), 1e-12)
    return np.asarray(own @ np.log1p(ratio) / np.maximum(own.sum(axis=1), 1))
