"""Subjects as an indexer's suggestions, each with its reasons."""

from collections.abc import Sequence
from dataclasses import dataclass
from zlib import crc32

import numpy as np

from kldgui.engine.numeric.arrays import Ints
from kldgui.engine.subjects.evidence import Evidence
from kldgui.engine.subjects.suggesting import Suggestions, suggest
from kldgui.engine.text.terms import Terms
from kldgui.engine.text.tokens import join_words, read_words
from kldgui.pipeline.analysis import Analysis, stage
from kldgui.pipeline.collection import Collection, collection
from kldgui.pipeline.indexing.indexer import Indexer, Reason, Scale, Suggested
from kldgui.pipeline.stages import terms
from kldgui.pipeline.subjects.headings import Headings, given_labels, headings, own_headings
from kldgui.pipeline.subjects.stages import evidence, habits

SCALE = Scale(
    "Chance",
    "The chance that an indexer would give the record this subject, estimated from the thesaurus's labels in "
    "its text and from the other records' subjects.",
    0.2,
)
_SHOWN_RECORDS, _SHOWN_WORDS = 5, 4


@dataclass(frozen=True, eq=False)
class _Found:
    ranked: Suggestions
    evidence: Evidence
    headings: Headings
    terms: Terms
    rows: Collection

    def write(self, places: Ints) -> list[str]:
        return [self.headings.labels[subject][0] for subject in self.ranked.subjects[places].tolist()]

    def find(self, labels: Sequence[str]) -> Ints:
        """A label that is no heading is known by its letters."""
        found = zip(map(self.headings.find, labels), labels, strict=True)
        return np.array([n if n >= 0 else -1 - crc32(one.casefold().encode()) for n, one in found], np.int64)

    def explain(self, place: int) -> list[Reason]:
        row, subject = self._pair(place)
        return [*self._in_text(row, subject), *self._in_others(row, subject)]

    def locate(self, places: Ints, text: str) -> list[tuple[int, int, int]]:
        scan, words = read_words(text)
        starts: dict[str, list[int]] = {}
        for at, word in enumerate(words):
            starts.setdefault(word, []).append(at)
        tokens, spans = self.terms.tokens, []
        for which, place in enumerate(places.tolist()):
            runs = self._runs(*self._pair(place))
            for run in {tuple(tokens.words[word] for word in tokens.stream[run].tolist()) for run in runs}:
                spans += [
                    (int(scan.starts[at]), int(scan.ends[at + len(run) - 1]), which)
                    for at in starts.get(run[0], ())
                    if tuple(words[at : at + len(run)]) == run
                ]
        return spans

    def _pair(self, place: int) -> tuple[int, int]:
        return int(self.ranked.offsets.searchsorted(place, "right")) - 1, int(self.ranked.subjects[place])

    def _runs(self, row: int, subject: int) -> list[slice]:
        """Where the row's tokens match a label."""
        matches = self.evidence.texts.matches.of_rows(np.array([row]))
        own = matches.pick(matches.subjects == subject)
        return list(map(slice, own.starts.tolist(), own.ends.tolist()))

    def _in_text(self, row: int, subject: int) -> list[Reason]:
        tokens, texts = self.terms.tokens, self.evidence.texts
        if not (runs := self._runs(row, subject)):
            shared = texts.labels.shared_terms(self.terms.counts[[row]].indices, subject)
            words = ", ".join(f"“{self.terms.labels[term]}”" for term in shared[:_SHOWN_WORDS].tolist())
            return [_heading(f"In the text: only {words}" if words else "Its label is not in the text")]
        written: dict[str, list[str]] = {}
        for run in runs:
            words = join_words(
                [tokens.spellings[one] for one in tokens.stream[run]], tokens.gaps[run].tolist()
            )
            written.setdefault(words.casefold(), []).append(words)
        commonest = sorted(written.values(), key=len, reverse=True)[:_SHOWN_WORDS]
        parts = {"title" if run.start < texts.title_ends[row] else "text" for run in runs}
        reasons = [
            _heading(f"In the {' and the '.join(sorted(parts, reverse=True))}"),
            *(Reason(f"“{same[-1]}”", text=f"{len(same)}×") for same in commonest),
        ]
        right, judged = self.evidence.track_record(row, subject)
        if judged:
            reasons.append(Reason("Such a match was right in", text=f"{right:,} of {judged:,}"))
        return reasons

    def _in_others(self, row: int, subject: int) -> list[Reason]:
        others, similarities, holders, refusals = self.evidence.holders_near(row, subject)
        reasons = []
        if len(others):
            reasons.append(_heading("Similar records that have it", f"{len(others):,}"))
        elif holders:
            reasons.append(_heading("Other records that have it, none similar", f"{holders:,}"))
        for other, similarity in zip(others[:_SHOWN_RECORDS].tolist(), similarities.tolist(), strict=False):
            record, place = self.rows.record(other), int(self.rows.record_of[other])
            title = record.title or record.abstract[:200]
            reasons.append(Reason(title, similarity, f"{similarity:.2f}", record=place))
        return [*reasons, *[_heading("Rejected for other records", f"{refusals:,}")] * bool(refusals)]


def _heading(label: str, text: str = "") -> Reason:
    return Reason(label, text=text, heading=True)


@stage("Suggesting subjects")
def _suggest(analysis: Analysis) -> Suggested:
    known, own = evidence(analysis), own_headings(analysis)
    ranked = suggest(known, habits(analysis, own), progress=analysis.progress)
    found = _Found(ranked, known, headings(analysis, own), terms(analysis), collection(analysis))
    return Suggested(
        *(ranked.offsets, ranked.chances, ranked.subjects, SCALE, found.write, found.find),
        explain=found.explain,
        locate=found.locate,
        unit="subjects",
    )


SUBJECTS = Indexer(
    "subject",
    "indexers",
    _suggest,
    given_labels,
    "subjects",
    "headings",
    "subject_threshold",
    "subject_top",
    learns=True,
)
