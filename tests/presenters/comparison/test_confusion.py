"""The confusion matrix counts each labelled record once, and its cells list them."""

import numpy as np
import pytest

from kldgui.formats.record import Record
from kldgui.pipeline.analysis import Analysis
from kldgui.presenters.comparison.confusion import MOST_DRAWN, NO_ANSWER, accuracy, confusion
from tests.reviews import labelled, project_of, records


@pytest.mark.parametrize("method", ["recommended", "bigi", "cosine"])
def test_a_misfiled_record_and_one_without_terms_are_the_only_mistakes(method):
    made = labelled(records(36, own=0.9), 30)
    made[3] = made[3]._replace(category="stars")
    analysis = Analysis(project_of([*made, made[0], Record("bare", "Of the", category="ships")]).state)
    found = confusion(analysis, method)
    assert found.headings == ["bees", "ships", "stars", NO_ANSWER]
    assert found.matrix.tolist() == [[9, 0, 0, 0], [0, 10, 0, 1], [1, 0, 10, 0]]
    assert accuracy(analysis, method) == 29 / 31
    assert list(found.listing.rows())[:2] == [["ships", NO_ANSWER, 1], ["stars", "bees", 1]]
    assert (found.cell(2, 0).title, found.cell(2, 0).listing.items.tolist()) == ("stars taken for bees", [3])
    assert found.pair(found.pair_at(1, 3)).listing.items.tolist() == [37]
    assert (found.pair_at(0, 1), len(found.cell(0, 1).listing.items)) == (-1, 0)


def test_the_smallest_of_hundreds_of_categories_share_a_row_and_stay_apart_in_the_list():
    made = [
        record._replace(category=f"c{n:03}" if n >= 30 else "large") for n, record in enumerate(records(330))
    ]
    found = confusion(Analysis(project_of(made).state), "bigi")
    assert found.matrix.shape == (MOST_DRAWN, MOST_DRAWN)
    assert found.headings[-2:] == ["large", "277 others"]
    assert found.matrix.sum(axis=1)[-2:].tolist() == [30, 277]
    for place, size in np.ndenumerate(found.matrix):
        assert len(found.cell(*place).listing.items) == size
    listed = np.concatenate([found.pair(item).listing.items for item in found.listing.items])
    assert sorted(listed) == list(range(330))
