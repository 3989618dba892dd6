"""When to stop screening a corpus."""

from typing import TYPE_CHECKING, Any, NamedTuple

from kldgui.api.arguments import File, Records
from kldgui.engine.classify.forecast import SURE
from kldgui.engine.numeric.arrays import Ints
from kldgui.formats.writing import check_ending
from kldgui.pipeline import export
from kldgui.pipeline.collection import record_ids
from kldgui.pipeline.triage.forecast import forecast, statement
from kldgui.pipeline.triage.simulation import Simulation, simulate

if TYPE_CHECKING:
    from kldgui.api.corpus import Corpus


class Prospect(NamedTuple):
    """What Triage shows beside the record. Duplicates count once, and a maybe counts as relevant."""

    found: int
    unread: int
    remaining: int | None
    """The estimate of the relevant records among the unread (a median), where the reading allows one."""
    at_most: int | None
    """Its 80% upper limit."""
    p_value: float | None
    """Callaghan and Müller-Hansen's, against a recall below the setting `recall`."""
    advice: str
    """The stronger ground for stopping: test, estimate, or empty for none."""
    statement: str
    """The same in prose."""


class Replay(NamedTuple):
    order: Ints
    """(N,) as from `Corpus.simulate`."""
    stop: list[str]
    """Beside `order`: empty until stopping is first advised, then estimate, and test once that is met."""


class Stopping:
    """The methods take settings, of which `recall` is the share of the relevant records that is wanted."""

    def __init__(self, corpus: "Corpus") -> None:
        self._corpus = corpus

    def now(self, **settings: Any) -> Prospect:
        """From the verdicts of a project that was `read`, in the order in which they were given."""
        found = forecast(self._corpus._analysis(settings))
        likely, most = (found.estimate.quantile(share) if found.estimate else None for share in (0.5, SURE))
        return Prospect(
            found.found, found.unread, likely, most, found.p_value, found.advice, statement(found)
        )

    def replay(self, start: Records, **settings: Any) -> Replay:
        """`Corpus.simulate`, with what Triage would have advised after each record."""
        done = self._simulate(start, settings)
        return Replay(self._corpus._positions(done.order), [done.stop[record] for record in done.order])

    def write_replay(self, file: File | None, start: Records, **settings: Any) -> None:
        """Export the records in the order of `replay`, with kld_duplicate_of and kld_stop."""
        analysis, path = self._corpus._analysis(settings), self._corpus._output(file)
        check_ending(path)
        done = self._simulate(start, settings)
        columns = export.duplicate_columns(analysis) | {"kld_stop": done.stop}
        export.export_records(analysis, path, columns, done.order)

    def _simulate(self, start: Records, settings: dict[str, Any]) -> Simulation:
        corpus, ids = self._corpus, record_ids(self._corpus._analysis())
        return simulate(corpus._analysis(settings), [ids[place] for place in corpus._places(start)])
