"""Stages that say what the records and their files are, once the user has corrected and removed some."""

import numpy as np

from kldgui.engine.numeric.arrays import Bools, Ints
from kldgui.formats.record import Record
from kldgui.pipeline.analysis import Analysis, stage
from kldgui.project.state import Source, corrected


@stage()
def corrected_records(analysis: Analysis) -> tuple[Record, ...]:
    """Every record in its place, the removed ones too."""
    if not analysis.state.corrections:
        return analysis.state.records
    records = list(analysis.state.records)
    for place, fields in analysis.state.corrections.items():
        records[place] = corrected(records[place], fields)
    return tuple(records)


@stage()
def compared_records(analysis: Analysis) -> tuple[Record, ...]:
    """The same with a blank in place of each removed record, so that it is nobody's duplicate."""
    records, removed, blank = corrected_records(analysis), analysis.state.removed, Record()
    return (
        tuple(blank if n in removed else record for n, record in enumerate(records)) if removed else records
    )


@stage()
def is_removed(analysis: Analysis) -> Bools:
    """(records,)"""
    removed = np.zeros(len(analysis.state.records), bool)
    removed[list(analysis.state.removed)] = True
    return removed


@stage()
def source_of(analysis: Analysis) -> Ints:
    """(records,) the place of each record's file among the sources."""
    sizes = [source.size for source in analysis.state.sources.values()]
    return np.repeat(np.arange(len(sizes)), sizes)


@stage()
def of_removed_file(analysis: Analysis) -> Bools:
    """(records,) whether every record of its file is removed. Such a file counts nowhere."""
    removed, files = is_removed(analysis), source_of(analysis)
    return ~np.isin(files, files[~removed]) if len(files) else np.zeros(len(removed), bool)


def kept_sources(analysis: Analysis) -> list[Source]:
    """The files that are not removed."""
    gone = set(source_of(analysis)[of_removed_file(analysis)].tolist()) if analysis.state.removed else set()
    return [source for place, source in enumerate(analysis.state.sources.values()) if place not in gone]
