"""The records with what kldgui found and the user decided, as kld_ columns."""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TypeVar

from kldgui.errors import KldError
from kldgui.formats.correcting import rewritten
from kldgui.formats.writers import marc
from kldgui.formats.writing import check_ending, write_records
from kldgui.pipeline.analysis import Analysis, stage
from kldgui.pipeline.collection import collection, decisions, record_ids
from kldgui.pipeline.duplicates import possible_column, ruling_columns
from kldgui.pipeline.indexing.keywords import KEYWORDS, record_keywords
from kldgui.pipeline.indexing.stages import kept_labels, rules, verdicts
from kldgui.pipeline.subjects.cataloguing import catalogue_terms
from kldgui.pipeline.subjects.headings import uses_subjects
from kldgui.pipeline.subjects.indexer import SUBJECTS
from kldgui.pipeline.suggestions import categorize
from kldgui.pipeline.topics.clusters import cluster_names, clusters, unfitting
from kldgui.pipeline.topics.outline import subtopics
from kldgui.project.judgements import Decision
from kldgui.project.marks import DECISION_COLUMNS, TERM_COLUMNS, decision_marks, find_marks

T = TypeVar("T")

NO_TOPIC = "(fits no topic)"

Extra = dict[str, list[str]]
"""Columns with one value a record."""


def cluster_columns(analysis: Analysis) -> Extra:
    """Clusters are numbered from 1, and subtopics 1a, 1b. A record in no cluster has none."""
    rows, labels, parts = collection(analysis), clusters(analysis).labels.copy(), subtopics(analysis)
    names = [*cluster_names(analysis).shown, NO_TOPIC, ""]
    numbers = [*map(str, range(1, len(names) - 1)), "", ""]
    labels[unfitting(analysis)] = -2
    columns = {
        "kld_cluster": (numbers, labels),
        "kld_cluster_name": (names, labels),
        "kld_subtopic": ([*parts.numbers, ""], parts.labels),
        "kld_subtopic_name": ([*parts.names, ""], parts.labels),
    }
    return {name: rows.spread([texts[n] for n in own.tolist()]) for name, (texts, own) in columns.items()}


def keyword_columns(analysis: Analysis) -> Extra:
    return {"kld_keywords": collection(analysis).spread(record_keywords(analysis))}


def subject_columns(analysis: Analysis) -> Extra:
    return {
        "kld_subjects": collection(analysis).spread(list(map("; ".join, kept_labels(analysis, SUBJECTS))))
    }


def suggestion_columns(analysis: Analysis) -> Extra:
    rows, found = collection(analysis), categorize(analysis)
    sure = [
        f"{value:.4f}" if name else "" for name, value in zip(found.suggested, found.confidence, strict=True)
    ]
    return {"kld_suggested": rows.spread(found.suggested), "kld_confidence": rows.spread(sure)}


@stage()
def earlier_columns(analysis: Analysis) -> frozenset[str]:
    """The kld_ columns that some record brought along from an earlier export."""
    return frozenset().union(*find_marks(analysis.state.records, analysis.progress).values())


def duplicate_columns(analysis: Analysis) -> Extra:
    kept, ids = collection(analysis).kept.tolist(), record_ids(analysis)
    columns = {"kld_duplicate_of": ["" if copy == record else ids[copy] for record, copy in enumerate(kept)]}
    name, possible = "kld_possible_duplicate_of", possible_column(analysis, ids)
    if any(possible) or name in earlier_columns(analysis):
        columns[name] = possible
    return columns


def decision_columns(analysis: Analysis) -> Extra:
    """What people decided. These also replace the columns of an export that the records came from."""
    rows, ids = collection(analysis), record_ids(analysis)
    marks, decided, blank = cache(decision_marks), decisions(analysis), Decision()
    made = [marks(decided.get(row, blank)) for row in rows.row_of.tolist()]
    columns = {name: [own[name] for own in made] for name in marks(blank)}
    columns |= ruling_columns(analysis, ids) | _term_columns(analysis)
    wanted = earlier_columns(analysis).union(DECISION_COLUMNS if decided else ())
    return {name: values for name, values in columns.items() if name in wanted or any(values)}


def _term_columns(analysis: Analysis) -> Extra:
    """The keywords and subjects that were accepted, and those that were rejected."""
    columns, row_of = {}, collection(analysis).row_of.tolist()
    for indexer in (KEYWORDS, SUBJECTS):
        judged = verdicts(analysis, indexer)
        for name, verdict in TERM_COLUMNS[indexer.table].items():
            joined = {
                row: "; ".join(one for one in own if own[one] == verdict) for row, own in judged.items()
            }
            columns[name] = [joined.get(row, "") for row in row_of]
    return columns


def _earlier_terms(analysis: Analysis, extra: Collection[str]) -> Extra:
    """The keywords and subjects of an earlier export that are not made anew, as corrected since."""
    columns = {}
    for indexer in (KEYWORDS, SUBJECTS):
        name = f"kld_{indexer.table}"
        if name in extra or name not in earlier_columns(analysis):
            continue
        marks, judged = find_marks(analysis.state.records, analysis.progress), verdicts(analysis, indexer)
        new = {old.casefold(): by for old, by in rules(analysis, indexer).items()}
        columns[name] = values = list[str]()
        for place, row in enumerate(analysis.progress.over(collection(analysis).row_of.tolist(), 2000)):
            given = dict.fromkeys(map(str.strip, marks.get(place, {}).get(name, "").split(";")), True)
            kept = {}
            for label, verdict in (given | judged.get(row, {})).items():
                written = new.get(label.casefold(), label)
                kept[written.casefold()] = written * verdict
            values.append("; ".join(filter(None, kept.values())))
    return columns


def _corrections(analysis: Analysis) -> dict[int, Mapping[str, str]]:
    """The fields of each record that differ from those imported, with categories that were renamed."""
    state, changed = analysis.state, dict(analysis.state.corrections)
    for place, record in enumerate(state.records if (renamed := state.renamed) else ()):
        if record.category in renamed:
            changed[place] = {**changed.get(place, {}), "category": renamed[record.category]}
    return changed


def every_column(
    analysis: Analysis, *, clusters: bool = True, keywords: bool = True, subjects: bool | None = None
) -> Extra:
    """What the window exports. A collection without clusters or keywords still comes out whole."""
    extra: Extra = {}
    steps: list[Callable[[Analysis], Extra]] = [*[cluster_columns] * clusters, *[keyword_columns] * keywords]
    if uses_subjects(analysis) if subjects is None else subjects:
        steps.append(subject_columns)
    for step in steps:
        with suppress(KldError):
            extra |= step(analysis)
    return extra | duplicate_columns(analysis)


def export_records(
    analysis: Analysis,
    path: Path | None,
    extra: Mapping[str, Sequence[str]],
    chosen: Sequence[int] | None = None,
) -> int:
    """Write the chosen records (by default all that are not removed), and return how many they are.

    They go out as corrected, with their decisions, and with what they said before as kld_original_ columns.
    """
    if chosen is None and analysis.state.removed:
        chosen = collection(analysis).present.tolist()
    written = list(analysis.state.records)
    originals: Extra = defaultdict(lambda: [""] * len(written))
    for place, fields in _corrections(analysis).items():
        for field in fields:
            originals[f"kld_original_{field}"][place] = getattr(written[place], field)
        written[place] = rewritten(written[place], fields)

    def pick(values: Sequence[T]) -> Sequence[T]:
        return values if chosen is None else [values[record] for record in chosen]

    records = pick(written)
    every = {**_earlier_terms(analysis, extra), **extra, **decision_columns(analysis)}
    columns = {name: pick(values) for name, values in every.items()}
    columns |= {name: pick(values) for name, values in originals.items() if any(pick(values))}
    filled = [name for name, values in extra.items() if any(values)]
    terms = pick(catalogue_terms(analysis, filled)) if check_ending(path) in marc.ENDINGS else ()
    write_records(
        path, records, pick(record_ids(analysis)), columns, analysis.progress.part(0, 1, "Exporting"), terms
    )
    return len(records)
