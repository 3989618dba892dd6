"""Everything that the user has opened, set and decided, as one immutable value."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from kldgui.formats.record import Problem, Record
from kldgui.project.settings import Settings

VERDICTS = ("include", "exclude", "maybe")
AUTHORS = {"verdict": "by", "category": "category_by"}
"""The field of a `Decision` that says where each of its two parts came from."""


class Decision(NamedTuple):
    """What was decided about a record."""

    verdict: str = ""
    """One of `VERDICTS`, or empty."""
    category: str = ""
    """It stands in for the category that the record came with."""
    note: str = ""
    by: str = "person"
    """Whose the verdict is: person (one record), bulk (a branch or a search), imported, or accepted (a
    suggestion)."""
    time: float = 0.0
    """Seconds since 1970."""
    category_by: str = "person"
    """Whose the category is, in the same words."""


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

    @property
    def unread(self) -> int:
        """The number of records that are not among those read."""
        return sum(not Problem(*problem).was_read for problem in self.problems)


class ClusterName(NamedTuple):
    """A name that the user gave, tied to the records that the cluster held then."""

    name: str
    records: tuple[int, ...]


@dataclass(frozen=True, eq=False)
class State:
    """A record is known by its place in `records`, which never changes: records are only added at the end.

    Every field but `records` is a table that edits write to. The tables are never changed in place.
    """

    records: tuple[Record, ...] = ()
    sources: Mapping[int, Source] = field(default_factory=dict)
    """In the order of their records."""
    options: Mapping[str, Any] = field(default_factory=dict)
    """The settings that were set."""
    ignored: Mapping[str, bool] = field(default_factory=dict)
    """Words, in lower case, that are no terms."""
    merged: Mapping[str, str] = field(default_factory=dict)
    """Words that count as another word."""
    vocabulary: Mapping[str, bool] = field(default_factory=dict)
    """A predetermined vocabulary, where one was loaded."""
    highlights: Mapping[str, bool] = field(default_factory=dict)
    """Words that are always highlighted."""
    separated: Mapping[int, bool] = field(default_factory=dict)
    """Records that are not duplicates, however they look."""
    cluster_names: Mapping[int, ClusterName] = field(default_factory=dict)
    categories: Mapping[str, bool] = field(default_factory=dict)
    """The categories that the user made, used or not."""
    decisions: Mapping[int, Decision] = field(default_factory=dict)
    triage: Mapping[str, Any] = field(default_factory=dict)
    """Triage's own JSON values, such as the random sample that is being checked."""

    @cached_property
    def settings(self) -> Settings:
        return Settings(**self.options)

    @property
    def first_new(self) -> int:
        """Where the records that were added last begin. After one round of files, none is new."""
        last = max((source.round for source in self.sources.values()), default=0)
        return sum(source.size for source in self.sources.values() if not last or source.round < last)
