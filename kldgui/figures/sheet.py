"""What the figures share: size, colours and type, users' text as text, and saving."""

import io
import re
import textwrap
import threading
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from kldgui.figures.palette import LIGHT, Palette

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure
    from matplotlib.font_manager import FontProperties
    from matplotlib.text import Text

POINTS = 0.75
"""To a pixel."""
HINTED = 1.08
"""Small type that is fitted to pixels can come out this much wider than it measures."""
DRAWING = threading.RLock()
"""matplotlib's settings are shared by all threads."""

_UNWRITABLE = re.compile("[\x00-\x20\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]+")


@dataclass(frozen=True)
class Sheet:
    """How a figure is drawn. Lengths are in pixels of 1/96 inch, from the top left."""

    width: float = 640
    height: float = 400
    colours: Palette[str] = LIGHT
    type_size: float = 13
    family: str = "DejaVu Sans"
    ratio: float = 1
    """The screen's pixels to one of these."""
    live: bool = False
    """Whether it is in the window, where handles can be dragged."""

    @classmethod
    def for_print(cls, width: float, height: float, points: float = 8) -> "Sheet":
        """From centimetres, and the type's size in points."""
        return cls(width * 96 / 2.54, height * 96 / 2.54, type_size=points / POINTS)

    @property
    def unit(self) -> float:
        """The height of a line of text."""
        return 1.2 * self.type_size

    def figure(self) -> "Figure":
        with DRAWING:
            from matplotlib.backends.backend_agg import FigureCanvasAgg
            from matplotlib.figure import Figure

        size = self.width / 96, self.height / 96
        figure = Figure(size, 96 * self.ratio, facecolor=self.colours.paper)
        figure.set_layout_engine("none")
        FigureCanvasAgg(figure)
        return figure

    def axes(self, figure: "Figure", left: float, top: float, width: float, height: float) -> "Axes":
        """Without a frame."""
        box = left / self.width, 1 - (top + height) / self.height, width / self.width, height / self.height
        return figure.add_axes(box, frameon=False)

    def pixels(self, axes: "Axes", points: Any) -> Any:
        """Where pairs of values are drawn."""
        return axes.transData.transform(points) / (self.ratio, -self.ratio) + (0, self.height)

    def font(self, text: str = "") -> "FontProperties":
        from matplotlib.font_manager import FontProperties

        families = _families(self.family, frozenset(letter for letter in text if not letter.isascii()))
        return FontProperties(family=families, size=self.type_size * POINTS)

    def measure(self, text: str) -> float:
        from matplotlib.textpath import text_to_path

        line = one_line(text)
        return float(text_to_path.get_text_width_height_descent(line, self.font(line), False)[0]) / POINTS

    def wrap(self, text: str, room: float) -> list[str]:
        """The whole text, in lines that are no wider than `room`."""
        text = _UNWRITABLE.sub(" ", text)
        letters = max(int(len(text[:300]) * room / max(self.measure(text), 1)), 1) + 1
        while letters > 1 and max(map(self.measure, textwrap.wrap(text, letters)), default=0) > room:
            letters = int(letters * 0.95)
        return textwrap.wrap(text, letters)

    def write(
        self, figure: "Figure", x: float, y: float, text: str, tone: int | str, room: float = 0, **look: Any
    ) -> "Text":
        """One line of plain text, ending in … where it is wider than a `room` that is given."""
        line = one_line(text)
        while room and len(line) > 1 and (width := self.measure(line)) > room + 1:
            line = line[: min(int(len(line) * room / width), len(line) - 2)] + "…"
        look = {"va": "center_baseline", "color": self.colours.of(tone), "font": self.font(line), **look}
        return figure.text(x / self.width, 1 - y / self.height, line, parse_math=False, usetex=False, **look)


SHEET = Sheet()


def file_bytes(figure: "Figure", kind: str, title: str = "", dpi: int = 192) -> bytes:
    """The figure as "png", "svg" or "pdf". An SVG's text stays text."""
    from matplotlib import rc_context

    file = io.BytesIO()
    blank = dict.fromkeys(["Creator", "Date", "Format", "Type"] if kind == "svg" else [])
    with DRAWING, rc_context({"svg.fonttype": "none", "svg.hashsalt": "kldgui", "savefig.bbox": None}):
        named = {"Title": one_line(title)} if title else {}
        figure.savefig(file, format=kind, dpi=dpi, metadata=blank | named)
    return file.getvalue()


def one_line(text: str) -> str:
    """The start of a text, without the characters that an SVG cannot hold."""
    return _UNWRITABLE.sub(" ", text[:300]).strip()


@lru_cache(1024)
def _families(family: str, letters: frozenset[str]) -> list[str]:
    """Installed fonts that have these letters between them. The last resort has a sign for every one."""
    from matplotlib.font_manager import fontManager
    from matplotlib.ft2font import FT2Font

    def rank(name: str) -> tuple[object, ...]:
        return name != family, name != "DejaVu Sans", "Last Resort" in name, "Sans" not in name, name

    upright = [font for font in fontManager.ttflist if (font.style, font.weight) == ("normal", 400)]
    found, missing = [], {*map(ord, letters), ord("a")}
    for font in sorted(upright, key=lambda font: rank(font.name)):
        try:
            had = set(filter(FT2Font(font.fname, face_index=font.index).get_char_index, missing))
        except OSError:
            # The font has been removed since matplotlib listed it.
            continue
        found += [font.name] * bool(had)
        if not (missing := missing - had):
            break
    return [*found, "sans-serif"]
