"""A corpus from files."""

import warnings
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from kldgui.api.arguments import (
    File,
    check_settings,
    to_path,
    with_changes,
)
from kldgui.api.corpus import Corpus
from kldgui.errors import KldError
from kldgui.formats.columns import FIELDS
from kldgui.pipeline.merging import open_merged
from kldgui.progress import Progress
from kldgui.resources import resource
from kldgui.wording import counted


class ReadWarning(UserWarning):
    """Some records of a file could not be read, or only in part. `Corpus.sources` lists them."""


def read(
    *files: File | Iterable[File],
    columns: Mapping[str, str] | None = None,
    progress: Callable[[str, float], None] | None = None,
    **settings: Any,
) -> Corpus:
    """The records of files or folders, in any format that the window reads.

    If the first is a project, its settings apply; any project brings its decisions. `columns` says which
    column of a table holds a field, such as `{"abstract": "Summary"}`. `progress` is called during this and
    all later work, with the step's name and the share done. Records with a problem give a `ReadWarning`.
    """
    checked, columns = check_settings(settings), columns or {}
    if not isinstance(columns, Mapping):
        raise TypeError("columns takes a dict from a field to its column, such as {'abstract': 'Summary'}.")
    if any(hasattr(given, "columns") or hasattr(given, "read") for given in files):
        raise TypeError("read takes the names of files. For a table's column, use kldgui.Corpus(column).")
    listed = (
        [given] if isinstance(given, str) or not isinstance(given, Iterable) else given for given in files
    )
    paths = [to_path(file) for given in listed for file in given]
    if not paths:
        raise KldError("There is no file to read. Name at least one.")
    for field in (field for field in columns if field not in FIELDS):
        raise KldError(f"“{field}” is no field. The keys of columns are among: {', '.join(FIELDS)}.")
    project = open_merged(paths, dict.fromkeys(paths, columns) if columns else {}, Progress(progress))
    corpus = Corpus.__new__(Corpus)
    inputs = [path.absolute() for path in paths]
    corpus._start(with_changes(project.state, checked), inputs, Progress(progress))
    for source in (source for source in corpus.sources if source.problems):
        line, reason = source.problems[0]
        warnings.warn(
            f"{source.name}: {counted(source.size, 'record')} read, {len(source.problems):,} with a problem. "
            f"Line {line}: {reason} Corpus.sources lists them all.",
            ReadWarning,
            stacklevel=2,
        )
    return corpus


def example(**settings: Any) -> Corpus:
    """120 abstracts about bees, in six categories. They are model-written and model-labelled."""
    return read(resource("example.csv"), **settings)
