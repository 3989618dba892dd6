"""The subjects of a corpus."""

from typing import TYPE_CHECKING, Any, NamedTuple

from kldgui.api.arguments import Records
from kldgui.api.indexing import Index
from kldgui.errors import KldError
from kldgui.pipeline.analysis import Analysis
from kldgui.pipeline.export import subject_columns
from kldgui.pipeline.indexing import stages
from kldgui.pipeline.subjects.headings import headings, own_headings, unknown_labels
from kldgui.pipeline.subjects.indexer import SUBJECTS

if TYPE_CHECKING:
    from kldgui.api.corpus import Corpus


class Subject(NamedTuple):
    """One suggestion for one record."""

    label: str
    uri: str
    """Empty where the thesaurus has none."""
    chance: float
    """That an indexer would give it, from 0 to 1. A `threshold` is compared with this."""
    reasons: list[str]


class Subjects(Index):
    """From the `thesaurus` setting, from the records that have subjects, or from both.

    A record's own subjects never inform what is suggested for it.
    """

    def __init__(self, corpus: "Corpus") -> None:
        super().__init__(corpus, SUBJECTS)

    def __call__(
        self, top: int | None = None, threshold: float | None = None, **settings: Any
    ) -> list[list[str]]:
        """(N,) each record's preferred labels, best first: the `top`, or those that reach the `threshold`."""
        joined = subject_columns(self._analysis(top, threshold, settings))["kld_subjects"]
        return [found.split("; ") if found else [] for found in self._corpus._each(joined)]

    def explain(self, record: Records, **settings: Any) -> list[Subject]:
        """Every candidate of one record, likeliest first."""
        if len(rows := self._corpus._rows(record)) > 1:
            raise KldError("Subjects are suggested for one record at a time. Give one position or id.")
        analysis = self._corpus._analysis(settings)
        found, known = stages.corrected(analysis, SUBJECTS), headings(analysis, own_headings(analysis))
        entries = found.of_row(rows[0])[found.places[found.of_row(rows[0])] >= 0]
        return [
            Subject(
                *(label, known.uri(label), float(found.strengths[entry])),
                [f"{why.label} {why.text}".strip() for why in found.suggested.explain(found.places[entry])],
            )
            for entry, label in zip(entries, found.write(entries), strict=True)
        ]

    def scores(
        self, top: int | None = None, threshold: float | None = None, **settings: Any
    ) -> dict[str, float]:
        """The `precision`, `recall` and `f1` of the suggestions for the `records` that have subjects."""
        analysis = self._analysis(top, threshold, settings)
        if not (agreed := stages.agreement(analysis, SUBJECTS)):
            raise KldError("Suggestions are scored against the records' own subjects, and none has any.")
        values = agreed.at(*stages.cut(analysis.settings, SUBJECTS, SUBJECTS.suggest(analysis).scale))
        return dict(
            zip(("precision", "recall", "f1"), map(float, values), strict=True), records=agreed.records
        )

    def unknown(self, **settings: Any) -> list[str]:
        """The records' subjects that the thesaurus lacks, and that are never suggested."""
        return list(unknown_labels(self._corpus._analysis(settings)))

    def _analysis(self, top: int | None, threshold: float | None, settings: dict[str, Any]) -> Analysis:
        return self._corpus._analysis({"subject_top": top, "subject_threshold": threshold} | settings)
