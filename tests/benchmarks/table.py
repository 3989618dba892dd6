"""What a job reports."""

from dataclasses import dataclass, field
from statistics import fmean


@dataclass
class Table:
    title: str
    header: list[str]
    rows: list[list] = field(default_factory=list)

    def add(self, *cells):
        self.rows.append(list(cells))

    def with_mean(self):
        """The table with a last row that holds the mean of each column of floats."""
        columns = list(zip(*self.rows, strict=True))[1:]
        means = [fmean(cells) if isinstance(cells[0], float) else "" for cells in columns]
        return Table(self.title, self.header, [*self.rows, ["mean", *means]])

    def markdown(self):
        lines = [self.header, ["---"] * len(self.header), *self.rows]
        return f"### {self.title}\n\n" + "".join(f"| {' | '.join(map(_text, line))} |\n" for line in lines)


def _text(cell):
    if isinstance(cell, float):
        return f"{cell:.3f}"
    return f"{cell:,}" if isinstance(cell, int) else str(cell)
