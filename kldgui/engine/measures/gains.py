"""A term's gain: what it adds to the distance between a text and a fixed background."""

import numpy as np

from kldgui.engine.measures.divergence import JEFFREYS, term_parts
from kldgui.engine.numeric.arrays import Floats

PSEUDOCOUNT = 0.5
"""What every term's count in a background is raised by (the Krichevsky-Trofimov estimate)."""


def gains(probabilities: Floats, background: Floats) -> Floats:
    """(P − B)·ln(P/B) in nats where a term's share P of the text exceeds its B > 0, else 0. Elementwise."""
    return np.where(probabilities > background, term_parts(JEFFREYS, probabilities, background), 0.0)


def smoothed(counts: Floats, total: Floats | float, size: int) -> Floats:
    """A background's probabilities, never 0, from terms' counts among `total` tokens of `size` terms."""
    return (counts + PSEUDOCOUNT) / (total + PSEUDOCOUNT * size)
