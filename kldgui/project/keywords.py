"""Stages that choose keywords."""

import numpy as np

from kldgui.engine.arrays import Ints
from kldgui.engine.naming import name_groups
from kldgui.project.analysis import Analysis, stage
from kldgui.project.stages import phrases


@stage("Choosing keywords")
def record_keywords(analysis: Analysis) -> list[str]:
    found = phrases(analysis)
    count = len(found.offsets) - 1
    return [
        name.replace(", ", "; ") for name in name_groups(found, np.arange(count), count, analysis.progress)
    ]


def group_keywords(analysis: Analysis, rows: Ints, count: int) -> list[str]:
    found = phrases(analysis)
    labels = np.full(len(found.offsets) - 1, -1)
    labels[rows] = 0
    return name_groups(found, labels, 1)[0].split(", ")[:count]
