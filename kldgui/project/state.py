"""Everything that the user has opened, set and decided, as one immutable value."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, NamedTuple

from kldgui.formats.record import Problem, Record
from kldgui.project.judgements import Judged
from kldgui.project.settings import Settings


class Source(NamedTuple):
    """One imported file."""

    name: str
    format: str
    size: int
    """The number of records read."""
    problems: tuple[tuple[int, str], ...]
    """The line and the reason of each record that could not be read, or only in part."""
    round: int
    """Files that were added together share a round. The first is 0."""
    path: str = ""
    """Absolute. Empty where the records came from no file."""
    database: str = ""
    """Such as PubMed. Empty where it is not known."""
    searched: str = ""
    """The day of the search, such as 2026-03-31, or empty."""

    @property
    def unread(self) -> int:
        """The number of records that are not among those read."""
        return sum(not Problem(*problem).was_read for problem in self.problems)


def corrected(record: Record, fields: Mapping[str, Any]) -> Record:
    """Its original fields stay as they were imported."""
    return record._replace(**fields) if fields else record


class ClusterName(NamedTuple):
    """A name whose branch is not kept, tied to the records that the branch held."""

    name: str
    records: tuple[int, ...]


class KeptBranch(NamedTuple):
    """A topic that the user keeps, or a branch above or inside one. Keys run from 0, parents first."""

    name: str
    """Empty for the automatic one."""
    parent: int
    """The key of the branch that it lies in, or −1."""
    is_topic: bool
    records: tuple[int, ...]
    """Those that lie in no smaller branch."""


@dataclass(frozen=True, eq=False)
class State:
    """A record is known by its place in `records`, which never changes.

    Records are only added, at the end, and stay as they were imported: removing or correcting one is an entry
    in a table. So in another project a record is known by its content, and its rank among its equals.

    Every field but `records` is a table that edits write to. The tables are never changed in place.
    """

    records: tuple[Record, ...] = ()
    sources: Mapping[int, Source] = field(default_factory=dict)
    """In the order of their records."""
    options: Mapping[str, Any] = field(default_factory=dict)
    """The settings that were set."""
    thresholds: Mapping[str, float] = field(default_factory=dict)
    """The threshold that each `keyword_scale` had when another was chosen."""
    ignored: Mapping[str, bool] = field(default_factory=dict)
    """Words, in lower case, that are no terms."""
    merged: Mapping[str, str] = field(default_factory=dict)
    """Words that count as another word."""
    vocabulary: Mapping[str, bool] = field(default_factory=dict)
    """A predetermined vocabulary, where one was loaded."""
    highlights: Mapping[str, bool] = field(default_factory=dict)
    """Words that are always highlighted."""
    separated: Mapping[int, Literal[True] | Sequence[int]] = field(default_factory=dict)
    """Records that are duplicates of no other, however they look, or of none between two places."""
    joined: Mapping[int, int] = field(default_factory=dict)
    """Records that are duplicates of another, however they look."""
    distinct: Mapping[int, Sequence[int]] = field(default_factory=dict)
    """For a record, the possible duplicates that a person found to be other works."""
    preferred: Mapping[int, bool] = field(default_factory=dict)
    """Records that are kept in place of their duplicates."""
    removed: Mapping[int, bool] = field(default_factory=dict)
    """A file is removed when all its records are."""
    corrections: Mapping[int, Mapping[str, str]] = field(default_factory=dict)
    """For a record, the fields that stand in for those imported."""
    judgements: Mapping[int, Judged] = field(default_factory=dict)
    categories: Mapping[str, bool] = field(default_factory=dict)
    """The categories that the user made, used or not."""
    renamed: Mapping[str, str] = field(default_factory=dict)
    """What a category is called now; empty for a deleted one that records came with."""
    review: Mapping[str, Any] = field(default_factory=dict)
    """Its title, criteria and exclusion reasons, and the screener who works in this project."""
    triage: Mapping[str, Any] = field(default_factory=dict)
    """Triage's own JSON values, such as the random sample that is being checked."""
    cluster_names: Mapping[int, ClusterName] = field(default_factory=dict)
    topics: Mapping[int, KeptBranch] = field(default_factory=dict)
    keywords: Mapping[int, Mapping[str, bool]] = field(default_factory=dict)
    """For a record, the keywords that were accepted or rejected."""
    subjects: Mapping[int, Mapping[str, bool]] = field(default_factory=dict)
    """The same for subjects."""
    phrases: Mapping[str, str] = field(default_factory=dict)
    """What a keyword is replaced by everywhere; empty for one that is banned."""
    headings: Mapping[str, str] = field(default_factory=dict)
    """The same for subjects."""
    thesaurus: Mapping[str, Any] = field(default_factory=dict)
    """The project's own copy: its `name`, and its `concepts` as `project/thesaurus.py` packs them."""

    @property
    def screener(self) -> str:
        """The name on the judgements that are made here."""
        return str(self.review.get("screener", ""))

    def record(self, place: int) -> Record:
        """As corrected. A stage asks `corrected_records` instead."""
        return corrected(self.records[place], self.corrections.get(place, {}))

    @cached_property
    def settings(self) -> Settings:
        return Settings(**self.options)

    @property
    def first_new(self) -> int:
        """Where the records that were added last begin. After one round of files, none is new."""
        last = max((source.round for source in self.sources.values()), default=0)
        return sum(source.size for source in self.sources.values() if not last or source.round < last)
