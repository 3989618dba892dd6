"""The reader of all formats in which a field is a line that starts with its tag."""

import re
from collections.abc import Callable, Collection, Iterator

from kldgui.formats import limits
from kldgui.formats.record import Entries, Record
from kldgui.formats.source import Source


class Dialect:
    """How one format tags its lines.

    `tag` is a pattern for the start of a tagged line, whose one group is the tag. Any other line goes on
    with the field above: under the tags in `lists` it is one more value, elsewhere more of the same value.
    """

    def __init__(
        self, tag: str, *, end: str = "", lists: Collection[str] = (), outside: Collection[str] = ()
    ):
        self._tag = re.compile(f"\ufeff?{tag}")
        self._next_tag = re.compile(f"\n{tag}")
        self._end = end
        self._lists = lists
        self._outside = outside

    def tag_of(self, line: str) -> str:
        """The line's tag in capitals, or "" if it has none."""
        found = self._tag.match(line)
        return found[1].upper() if found else ""

    def first_tags(self, text: str) -> list[str]:
        """The tags among a text's first lines."""
        return list(filter(None, map(self.tag_of, text.split("\n", 200)[:200])))

    def fields(self, raw: str) -> list[tuple[str, str]]:
        """Each tag of a record with its value, in order."""
        return [
            (tag, item)
            for tag, value in self._folded(raw)
            if tag != self._end
            for item in self.unfold(tag, value)
        ]

    def group(self, raw: str) -> "Tags":
        tags = Tags(self)
        for tag, value in self._folded(raw):
            tags.folded.setdefault(tag, []).append(value)
        return tags

    def _folded(self, raw: str) -> Iterator[tuple[str, str]]:
        parts = self._next_tag.split("\n" + raw)
        return zip(map(str.upper, parts[1::2]), parts[2::2], strict=True)

    def unfold(self, tag: str, value: str) -> list[str]:
        """The values in the lines under one tag."""
        if "\n" not in value:
            return [value.strip()]
        lines = list(filter(None, map(str.strip, value.split("\n"))))
        return lines if tag in self._lists and lines else [" ".join(lines)]

    def read(self, source: Source, start: str, build: Callable[[str], Record]) -> Entries:
        """Build a record from each run of lines from a tag to the end tag or to the next `start` tag.

        Untagged lines between records, such as a database's banners, are passed over.
        """
        # Few lines start with these letters, which spares most of them the pattern.
        signs = {case(tag[:2]) for tag in (start, self._end) for case in (str.upper, str.lower, str.title)}
        signs |= {indent + letter for indent in " \t\ufeff" for letter in f" \t{start[0]}{self._end[:1]}"}
        lines: list[str] = []
        first, started, ended = 0, False, False

        def finish() -> tuple[int, Record]:
            raw = "".join(lines).strip().lstrip("\ufeff")
            limits.check_record_size(source.name, first, len(raw))
            lines.clear()
            return first, build(raw)

        for number, line in enumerate(source.lines(), 1):
            if lines and line[:2] not in signs:
                lines.append(line)
                continue
            tag = self.tag_of(line)
            if tag == start and started:
                yield finish()
                ended = False
            if not lines:
                if not tag or tag == self._end or tag in self._outside:
                    continue
                first, started = number, False
            lines.append(line)
            started = started or tag == start
            if tag and tag == self._end:
                yield finish()
                started, ended = False, True
        if lines:
            yield finish()
            if ended:
                yield (
                    first,
                    f"Read, but the file stops before this record's {self._end} line. It may be incomplete.",
                )


class Tags:
    """A record's values by tag."""

    def __init__(self, dialect: Dialect) -> None:
        self._dialect = dialect
        self.folded: dict[str, list[str]] = {}

    def all(self, *tags: str) -> list[str]:
        """The values of the first of these tags that has any."""
        for tag in tags:
            if tag in self.folded:
                values = [
                    item for value in self.folded[tag] for item in self._dialect.unfold(tag, value) if item
                ]
                if values:
                    return values
        return []

    def first(self, *tags: str) -> str:
        return next(iter(self.all(*tags)), "")

    def find(self, plain: Callable[[str], str], *tags: str) -> str:
        """The first result of `plain` that is not empty, over the values of all these tags."""
        for tag in tags:
            for value in self.folded.get(tag, ()):
                if found := plain(value):
                    return found
        return ""
