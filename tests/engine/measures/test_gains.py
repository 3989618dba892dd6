from math import log

import numpy as np
import pytest
from numpy.testing import assert_allclose

from kldgui.engine.measures.gains import gains, smoothed


def test_only_a_term_above_its_background_gains():
    assert_allclose(gains(np.array([0.4, 0.1, 0.05, 0]), np.full(4, 0.1)), [0.3 * log(4), 0, 0, 0])


def test_a_smoothed_background_sums_to_one_and_has_no_zero():
    background = smoothed(np.array([3.0, 0, 0, 1]), 4, 4)
    assert_allclose(background, np.array([3.5, 0.5, 0.5, 1.5]) / 6)
    assert background.sum() == pytest.approx(1)
