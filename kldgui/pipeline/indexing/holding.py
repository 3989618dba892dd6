"""Suggestions that learn from corrections take a while. Until the new ones come, the last ones serve."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from kldgui.pipeline.analysis import Analysis, holds
from kldgui.pipeline.indexing.indexer import Indexer, Suggested


@dataclass(frozen=True, eq=False)
class _Held:
    suggested: Suggested
    reads: Mapping[str, Any]
    """All that they rest on, but for the corrections."""
    suggest: Callable[[Analysis], Suggested]

    def __call__(self, analysis: Analysis) -> Suggested:
        if not holds(self.reads, analysis.snapshot):
            return self.suggest(analysis)
        analysis.reads.add(self.reads)
        return self.suggested


def held(analysis: Analysis, indexer: Indexer) -> Indexer:
    """The indexer with its present suggestions, which later corrections apply to but do not change."""
    suggested = indexer.suggest(analysis)
    reads = {name: value for name, value in analysis.reads.items() if name != indexer.table}
    return replace(indexer, suggest=_Held(suggested, reads, indexer.suggest))
