"""The subjects that can be suggested: a thesaurus's, or without one those that the records have."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy import sparse

from kldgui.engine.numeric.arrays import Sparse
from kldgui.engine.subjects.roots import compact
from kldgui.engine.text.languages import language_codes
from kldgui.formats.thesauri.concept import Concept
from kldgui.formats.thesauri.reading import read_thesaurus
from kldgui.pipeline.analysis import Analysis, stage
from kldgui.pipeline.collection import collection
from kldgui.pipeline.stages import language
from kldgui.progress import SILENT, Progress
from kldgui.project.edits import Edit
from kldgui.project.marks import find_marks, marked_terms
from kldgui.project.thesaurus import set_thesaurus, stored_concepts


@dataclass(frozen=True, eq=False)
class Headings:
    """S subjects, each known by its place."""

    labels: Sequence[Sequence[str]]
    """Each one's preferred label, then its others."""
    uris: Sequence[str]
    broader: Sparse | None
    """(S, S). None if these are not a thesaurus's."""
    places: Mapping[str, int]
    """By preferred label as it is spelt, and by any label or URI in lower case."""

    def find(self, label: str) -> int:
        """The subject that a label in any language, or a URI, stands for; −1 for none."""
        return self.places.get(label, self.places.get(_key(label), -1))

    def uri(self, label: str) -> str:
        return self.uris[place] if (place := self.find(label)) >= 0 else ""


def load_thesaurus(path: Path, progress: Progress = SILENT) -> Edit:
    """Read a file, and return the edit that makes it the project's thesaurus."""
    concepts = read_thesaurus(path, progress.part(0, 0.9, f"Reading {path.name}"))
    return set_thesaurus(path.name, concepts, progress.part(0.9, 1, f"Storing {path.name}"))


@stage()
def given_labels(analysis: Analysis) -> list[list[str]]:
    """The subjects that each row came with, in any of its copies."""
    rows = collection(analysis)
    given: list[list[str]] = [[] for _ in range(len(rows))]
    for record in analysis.progress.over(range(len(rows.records)), 2000):
        if (subjects := rows.records[record].subjects) and (row := rows.row(record)) >= 0:
            given[row] += filter(None, map(str.strip, subjects.split(";")))
    return given


def own_headings(analysis: Analysis) -> tuple[str, ...]:
    """What stands in for a thesaurus: the subjects given or accepted, each in its commonest spelling."""
    if analysis.state.thesaurus:
        return ()
    accepted = (label for own in analysis.state.subjects.values() for label, kept in own.items() if kept)
    spelt = {**{_key(label): label for label in accepted}, **_given_spellings(analysis)}
    return tuple(spelt[key] for key in sorted(spelt))


@stage()
def _given_spellings(analysis: Analysis) -> dict[str, str]:
    counts: Counter[str] = Counter()
    for own in analysis.progress.over(given_labels(analysis), 2000):
        counts.update(own)
    return {_key(label): label for label, _ in reversed(counts.most_common())}


@stage("Opening the thesaurus")
def headings(analysis: Analysis, own: tuple[str, ...]) -> Headings:
    """`own` is `own_headings`. As an argument, it spares this the corrections that add no heading."""
    if not analysis.state.thesaurus:
        places = {_key(label): place for place, label in enumerate(own)}
        return Headings([(label,) for label in own], [""] * len(own), None, places)
    concepts = stored_concepts(analysis.state.thesaurus, analysis.progress.part(0, 0.4))
    return _in_language(concepts, language_codes(language(analysis)), analysis.progress.part(0.4, 1))


def unknown_labels(analysis: Analysis) -> list[str]:
    """The records' subjects that are no heading."""
    known = headings(analysis, own_headings(analysis))
    return [label for label in _given_spellings(analysis).values() if known.find(label) < 0][::-1]


def uses_subjects(analysis: Analysis) -> bool:
    """Whether the user has worked on subjects, so that an export should have them."""
    state, settings = analysis.state, analysis.settings
    is_set = settings.subject_top or settings.subject_threshold is not None
    if state.thesaurus or state.headings or is_set:
        return True
    # Corrections that only came in with an export are no reason to replace its subjects.
    marks = find_marks([state.records[record] for record in state.subjects])
    return any(
        own != marked_terms(marks.get(place, {}), "subjects")
        for place, own in enumerate(state.subjects.values())
    )


def _in_language(concepts: Sequence[Concept], codes: Iterable[str], progress: Progress) -> Headings:
    """A concept without a label in the texts' language takes an English one, or any. Namesakes are one."""
    wanted = (*codes, "", "en")
    labels: list[tuple[str, ...]] = []
    uris: list[str] = []
    preferred: dict[str, int] = {}
    others: dict[str, int] = {}
    of_concept = []
    for uri, by_language, _ in progress.over(concepts, 1000):
        own = by_language[next((code for code in wanted if code in by_language), min(by_language))]
        place = preferred.setdefault(own[0], len(labels))
        if place == len(labels):
            labels.append(())
            uris.append(uri)
        labels[place] += tuple(own)
        of_concept.append(place)
        for names in ([uri], *by_language.values()):
            for name in names:
                others.setdefault(_key(name), place)
    of_uri = {concept.uri: place for concept, place in zip(concepts, of_concept, strict=True)}
    links = [
        (place, of_uri[uri])
        for concept, place in zip(progress.part(1, 1).over(concepts, 2000), of_concept, strict=True)
        for uri in concept.broader
        if uri in of_uri
    ]
    others |= {_key(label): place for label, place in reversed(preferred.items())} | preferred
    return Headings(labels, uris, pair_matrix(links, len(labels), len(labels)), others)


def pair_matrix(pairs: Sequence[tuple[int, int]], height: int, width: int) -> Sparse:
    """1 at each of the pairs."""
    matrix = sparse.csr_array((np.ones(len(pairs)), np.array(pairs, int).reshape(-1, 2).T), (height, width))
    matrix.data[:] = 1
    return compact(matrix)


def _key(label: str) -> str:
    return label.casefold().strip("<>. ")
