"""How far the screeners agreed, by what each said before any conflict was settled."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import combinations

from kldgui.pipeline.analysis import Analysis, stage
from kldgui.pipeline.collection import decisions
from kldgui.project.judgements import RANKS, VERDICTS, Judgement

KNOWN = "the list of known records"
"""The source of verdicts that are nobody's screening."""
UNNAMED = "This project's screener"


@dataclass(frozen=True)
class Agreement:
    """Two screeners, on the works that both judged."""

    first: str
    second: str
    table: Counter[tuple[str, str]]
    """The number of works for each pair of their verdicts."""

    @property
    def both(self) -> int:
        return self.table.total()

    @property
    def same(self) -> int:
        return sum(self.table[verdict, verdict] for verdict in VERDICTS)

    @property
    def kappa(self) -> float | None:
        """Cohen's, over the three verdicts. None where both always gave one and the same."""
        firsts, seconds = (Counter(pair[side] for pair in self.table.elements()) for side in (0, 1))
        chance = sum(firsts[verdict] * seconds[verdict] for verdict in VERDICTS)
        spare = self.both**2 - chance
        return (self.same * self.both - chance) / spare if spare else None

    @property
    def summary(self) -> str:
        kappa = "is undefined, as only one verdict was used" if self.kappa is None else f"{self.kappa:z.2f}"
        return (
            f"{self.first} and {self.second} agreed on {self.same:,} of the {self.both:,} "
            f"record{'s' * (self.both != 1)} that both screened (Cohen's kappa {kappa})."
        )


def author(one: Judgement) -> str:
    return one.screener or one.source or UNNAMED


@stage()
def own_verdicts(analysis: Analysis) -> dict[str, dict[int, str]]:
    """Each screener's verdict by row, in alphabetical order. Bulk decisions and settlements are left out."""
    found: dict[str, dict[int, str]] = defaultdict(dict)
    for row, decision in decisions(analysis).items():
        given = [
            (author(one), one.value)
            for one in (*decision.overruled, *decision.verdicts)
            if RANKS[one.way] == RANKS["person"] and one.way != "settled" and one.source != KNOWN
        ]
        for name, verdict in given:
            # Whoever judged two copies differently has no one verdict to compare.
            if all(other == verdict for who, other in given if who == name):
                found[name][row] = verdict
    return dict(sorted(found.items()))


@stage()
def agreements(analysis: Analysis) -> list[Agreement]:
    """Every two screeners who judged a work in common, those with the most first."""
    pairs = [
        Agreement(first, second, Counter((ours[row], theirs[row]) for row in ours.keys() & theirs.keys()))
        for (first, ours), (second, theirs) in combinations(own_verdicts(analysis).items(), 2)
    ]
    return sorted((pair for pair in pairs if pair.both), key=lambda pair: -pair.both)
