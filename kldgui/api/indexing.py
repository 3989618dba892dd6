"""The index of a corpus's keywords or subjects, and corrections to it."""

from typing import TYPE_CHECKING, Any

from kldgui.api.arguments import Records
from kldgui.errors import KldError
from kldgui.pipeline.collection import collection
from kldgui.pipeline.indexing import stages
from kldgui.pipeline.indexing.indexer import Indexer
from kldgui.project import indexing
from kldgui.project.edits import Edit

if TYPE_CHECKING:
    from kldgui.api.corpus import Corpus


class Index:
    """A correction returns a new corpus, in which it holds under every threshold and method."""

    def __init__(self, corpus: "Corpus", indexer: Indexer) -> None:
        self._corpus, self._indexer = corpus, indexer

    def records(self, **settings: Any) -> dict[str, list[int]]:
        """Every term in use, commonest first, with its records' positions. Duplicates are left out."""
        found = stages.index(self._corpus._analysis(settings), self._indexer)
        positions = self._corpus._positions(range(len(self._corpus._state.records))).tolist()
        return {label: [positions[record] for record in records] for label, records in found.items()}

    def agreement(self, **settings: Any) -> dict[str, float]:
        """The `precision`, `recall` and `f1` of the suggestions against the records' own terms."""
        analysis, indexer = self._corpus._analysis(settings), self._indexer
        if not (found := stages.agreement(analysis, indexer)):
            raise KldError(f"No record has {indexer.noun}s of its own to compare with.")
        scores = found.at(*stages.cut(analysis.settings, indexer, indexer.suggest(analysis).scale))
        return dict(zip(("precision", "recall", "f1"), map(float, scores), strict=True))

    def accept(self, records: Records, term: str) -> "Corpus":
        """Give these records a term, whether or not it is suggested."""
        return self._correct(records, (term, True))

    def reject(self, records: Records, term: str) -> "Corpus":
        """Never give these records this term, in any of its forms."""
        return self._correct(records, (term, False))

    def edit(self, records: Records, term: str, new: str) -> "Corpus":
        """Reject one term for these records, and accept another."""
        return self._correct(records, (term, False), (new, True))

    def ban(self, term: str) -> "Corpus":
        """Take a term from every record."""
        return self._everywhere(term, "")

    def replace(self, term: str, new: str) -> "Corpus":
        """Write a term as another in every record."""
        return self._everywhere(term, _term(new))

    def restore(self, term: str) -> "Corpus":
        """End a term's ban or replacement."""
        return self._everywhere(term, None)

    def _everywhere(self, term: str, by: str | None) -> "Corpus":
        tables = self._indexer.table, self._indexer.everywhere
        return self._corpus._after(indexing.replace_everywhere(self._corpus._state, *tables, _term(term), by))

    def _correct(self, records: Records, *given: tuple[str, bool]) -> "Corpus":
        verdicts = {_term(term): verdict for term, verdict in given}
        rows = collection(self._corpus._analysis())
        works = [rows.work(row) for row in self._corpus._rows(records).tolist()]
        made = (
            indexing.correct(self._corpus._state, self._indexer.table, copies, verdicts) for copies in works
        )
        return self._corpus._after(Edit("", [change for one in made for change in one.changes]))


def _term(term: object) -> str:
    if not isinstance(term, str):
        raise TypeError(f"A term is one string, not {term!r}.")
    return term
