"""A table as a value: what the window shows, sorts, copies and exports."""

import io
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from kldgui.engine.numeric.arrays import Bools, Ints
from kldgui.formats.writers import delimited
from kldgui.progress import SILENT, Progress
from kldgui.wording import written

_SORTED_LETTERS = 48


@dataclass(frozen=True, eq=False)
class Column:
    """One value for each item. Numbers are arrays, with NaN for a blank; text is a sequence or a function."""

    title: str
    values: np.ndarray | Sequence[str] | Callable[[int], str]
    format: str = ",.0f"
    """How a number is shown."""
    width: int = 10
    """In characters; 0 shares out the room that is left."""
    colours: Ints | None = None
    """Each item's place in the palette, for a dot before its text; −1 for none."""
    help: str = ""
    indented: Bools | None = None
    wraps: bool = False
    """Whether a row grows until this text fits."""

    @property
    def numeric(self) -> bool:
        return isinstance(self.values, np.ndarray)

    def value(self, item: int) -> Any:
        if isinstance(self.values, np.ndarray):
            number = self.values[item].item()
            return "" if np.isnan(number) else number
        return self.values(item) if callable(self.values) else self.values[item]

    def text(self, item: int) -> str:
        value = self.value(item)
        return value if isinstance(value, str) else written(value, self.format)


@dataclass(frozen=True, eq=False)
class Listing:
    columns: Sequence[Column]
    items: Ints
    """The items to list, in order, as places in the columns' values."""

    def sorted(self, place: int, descending: bool, progress: Progress = SILENT) -> "Listing":
        """In one column's order, whatever the letter case. Blanks come last, and ties keep their order."""
        column = self.columns[place]
        items = self.items[::-1] if descending else self.items
        if isinstance(column.values, np.ndarray):
            keys = column.values[items]
            blank = np.isnan(keys)
        else:
            # An array of fixed-width text sorts without the GIL.
            keys = np.empty(len(items), f"U{_SORTED_LETTERS}")
            for start in progress.over(range(0, len(items), 2000)):
                chunk = items[start : start + 2000].tolist()
                keys[start : start + 2000] = [
                    column.text(item)[:_SORTED_LETTERS].casefold() for item in chunk
                ]
            blank = keys == ""
        order = np.argsort(keys, kind="stable")[:: -1 if descending else 1]
        return Listing(self.columns, items[order[np.argsort(blank[order], kind="stable")]])

    @property
    def header(self) -> list[str]:
        return [column.title for column in self.columns]

    def rows(self) -> Iterator[list[Any]]:
        for item in self.items.tolist():
            yield [column.value(item) for column in self.columns]

    def as_text(self) -> str:
        """Tab-separated, as a spreadsheet pastes it."""
        text = io.StringIO()
        delimited.write(text, self.header, self.rows(), "\t")
        return text.getvalue()


EMPTY = Listing((), np.empty(0, np.int64))
