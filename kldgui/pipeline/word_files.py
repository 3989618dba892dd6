"""The vocabulary as a file of one word a line."""

import re
from pathlib import Path

from kldgui.errors import KldError
from kldgui.formats.parsing.input_file import InputFile
from kldgui.formats.replacing import replacing
from kldgui.pipeline.analysis import Analysis
from kldgui.pipeline.stages import terms, vocabulary
from kldgui.progress import SILENT


def kept_words(analysis: Analysis) -> list[str]:
    """The kept terms, best first."""
    labels, chosen = terms(analysis).labels, vocabulary(analysis)
    return [labels[term] for term in chosen.ranked[: len(chosen.kept)].tolist()]


def save_vocabulary(analysis: Analysis, path: Path) -> None:
    with replacing(path) as temporary:
        temporary.write_text("".join(f"{word}\n" for word in kept_words(analysis)), "utf-8")


def read_vocabulary(path: Path) -> list[str]:
    """The words of a file, however they are separated. A line that starts with # is a remark."""
    lines = (line for line in InputFile(path, SILENT).lines() if not line.startswith("#"))
    words = [word for line in lines for word in re.findall(r'[^\s,;"]+', line)]
    if not words:
        raise KldError(f"{path.name} holds no words. Put one word on each line.")
    return words
