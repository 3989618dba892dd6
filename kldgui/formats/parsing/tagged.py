"""The reader of all formats in which a field is a line that starts with its tag."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator

from kldgui.formats.parsing.input_file import InputFile
from kldgui.formats.parsing.scanner import Scanner
from kldgui.formats.record import READ_BUT, Entries, Record

# A word processor leaves no-break spaces and dashes where the format has spaces and hyphens.
BLANK, DASH = r"[ \t\xa0]", "[-–]"
_USUAL_WIDTH = 6


class Tags(dict[str, list[str]]):
    """A record's values that are not empty, by tag."""

    def all(self, *tags: str) -> list[str]:
        """The values of the first of these tags that has any."""
        for tag in tags:
            if tag in self:
                return self[tag]
        return []

    def first(self, *tags: str) -> str:
        for tag in tags:
            if tag in self:
                return self[tag][0]
        return ""

    def find(self, plain: Callable[[str], str], *tags: str) -> str:
        """The first result of `plain` that is not empty, over the values of all these tags."""
        for tag in tags:
            if tag in self:
                for value in self[tag]:
                    if found := plain(value):
                        return found
        return ""


class Dialect:
    """How one format tags its lines.

    `tag` is a pattern for the start of a tagged line, whose one group is the tag. Any other line goes on
    with the field above: under the tags in `lists` it is one more value, elsewhere more of the same value.
    The tags in `outside` belong to the file and not to a record, and those in `usual` may be
    written as in RIS.
    """

    def __init__(
        self,
        tag: str,
        *,
        end: str = "",
        lists: Collection[str] = (),
        outside: Collection[str] = (),
        usual: Iterable[str] = (),
    ):
        self._pattern = tag
        self._tag = re.compile(f"\n{tag}")
        self._end = end
        self._lists = lists
        self._outside = outside
        # Most records hold only lines of the form "TI  - ", which a table tells far sooner than the pattern.
        self._usual = {f"{tag}  - ": tag for tag in usual} | {f"{end}  -": end}

    def tag_of(self, line: str) -> str:
        """The line's tag in capitals, or "" if it has none."""
        found = self._tag.match("\n" + line)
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
            for item in self._unfold(tag, value) or [""]
        ]

    def group(self, raw: str) -> Tags:
        """The same as `fields` gives, by tag."""
        tags, usual = Tags(), self._usual
        for line in raw.split("\n"):
            tag = usual.get(line[:_USUAL_WIDTH])
            if tag is None:
                return self._group_any_lines(raw)
            if value := line[_USUAL_WIDTH:].strip():
                if tag in tags:
                    tags[tag].append(value)
                else:
                    tags[tag] = [value]
        return tags

    def _group_any_lines(self, raw: str) -> Tags:
        tags = Tags()
        for tag, value in self._folded(raw):
            if items := self._unfold(tag, value):
                tags.setdefault(tag, []).extend(items)
        return tags

    def _folded(self, raw: str) -> Iterator[tuple[str, str]]:
        parts = self._tag.split("\n" + raw)
        return zip(map(str.upper, parts[1::2]), parts[2::2], strict=True)

    def _unfold(self, tag: str, value: str) -> list[str]:
        if "\n" not in value:
            return [value] if (value := value.strip()) else []
        lines = list(filter(None, map(str.strip, value.split("\n"))))
        return lines if tag in self._lists or not lines else [" ".join(lines)]

    def read(self, source: InputFile, start: str, build: Callable[[str], Record]) -> Entries:
        """Build a record from each run of lines from a tag to the end tag or to the next `start` tag.

        Untagged lines between records, such as a database's banners, are passed over. Tagged lines that
        follow the end tag and have no text of their own, as Ovid writes some, go in before it.
        """
        line, raw, ended = 0, "", False
        for next_line, next_raw, is_whole in self._runs(source, start):
            if ended and not is_whole and (stray := self._stray_lines(next_raw, start)):
                body, _, end = raw.rpartition("\n")
                raw = "\n".join([body, *stray, end])
                continue
            if raw:
                yield line, build(raw)
            cut_off, ended = ended and not is_whole, is_whole
            line, raw = next_line, next_raw
        if raw:
            yield line, build(raw)
            if cut_off:
                yield line, f"{READ_BUT} the file stops before its {self._end} line. It may be incomplete."

    def _stray_lines(self, raw: str, start: str) -> list[str]:
        lines = {
            line: tag for line in raw.split("\n") if (tag := self.tag_of(line)) not in ("", *self._outside)
        }
        return list(lines) if {start, "TI", "T1", "AB", "N2"}.isdisjoint(lines.values()) else []

    def _runs(self, source: InputFile, start: str) -> Iterator[tuple[int, str, bool]]:
        """Each run's first line, its text, and whether it has the end tag."""
        bounds = "|".join(filter(None, (start, self._end)))
        # A match takes in its whole line, so that none is judged on a part of it.
        boundary = re.compile(rf"\n(?=[ \t]*(?i:{bounds})\b){self._pattern}.*(?=\n)")
        scanner = Scanner(source)
        started, offset = False, 0
        # Some databases put other tags before the start tag. Elsewhere those are another record's remains.
        start_is_first = [tag for tag in self.first_tags(source.head) if tag not in self._outside][:1] == [
            start
        ]
        while found := scanner.search(boundary, offset):
            is_end = found[1].upper() == self._end
            # The blank line between two records is too short to hold a tag.
            if is_end or ((started or start_is_first) and found.start() - scanner.start > 2):
                line, raw = self._take(scanner, found.end() if is_end else found.start())
                if raw:
                    yield line, raw, is_end
            started, offset = not is_end, found.end() - scanner.start
        line, raw = self._take(scanner, len(scanner.text))
        if raw:
            yield line, raw, False

    def _take(self, scanner: Scanner, stop: int) -> tuple[int, str]:
        """The first line and the text of the record that ends at `stop`, which is empty if there is none."""
        found = self._tag.search(scanner.text, scanner.start, stop)
        while found and found[1].upper() in self._outside:
            found = self._tag.search(scanner.text, found.end(), stop)
        scanner.advance(found.start() + 1 if found and found[1].upper() != self._end else stop)
        line, raw = scanner.line, scanner.text[scanner.start : stop].strip()
        scanner.advance(stop)
        return line, raw
