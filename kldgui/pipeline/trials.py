"""Other settings tried on a collection or on a sample of it, apart from the open analysis."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from kldgui.pipeline.analysis import Analysis, Cache
from kldgui.pipeline.collection import categories, collection
from kldgui.pipeline.stages import terms
from kldgui.pipeline.topics.ordering import fixed_order, wordings
from kldgui.progress import Progress
from kldgui.project.settings import with_implied
from kldgui.project.state import State

_INHERITED = ("language", "stemmer", "epsilon", "seed")


@dataclass(frozen=True, eq=False)
class Bench:
    """Records with the user's way of making terms, and a cache that only trials fill."""

    state: State
    cache: Cache

    @classmethod
    def of(cls, analysis: Analysis, most: int) -> "Bench":
        """The whole collection, or a seeded sample of `most` rows. Rows with a category are drawn first."""
        rows, known = collection(analysis), categories(analysis)
        options = {name: getattr(analysis.settings, name) for name in _INHERITED}
        if len(rows) <= most:
            # The trials then share the terms, and the analysis notes what those depend on.
            terms(analysis)
            return cls(replace(analysis.snapshot, options=options, vocabulary={}), analysis.cache.fork())
        drawn = np.random.default_rng(options["seed"]).permutation(fixed_order(analysis).rows)
        chosen = np.sort(drawn[np.argsort(known.classes[drawn] < 0, kind="stable")[:most]])
        names, records = (*known.names, ""), wordings(analysis)
        state = State(
            records=tuple(records[row]._replace(category=names[known.classes[row]]) for row in chosen),
            options=options,
            ignored=analysis.state.ignored,
            merged=analysis.state.merged,
            separated=dict.fromkeys(range(most), True),
        )
        return cls(state, Cache())

    def under(self, progress: Progress, **settings: Any) -> Analysis:
        options = {**self.state.options, **with_implied(settings)}
        return Analysis(replace(self.state, options=options), self.cache, progress)
