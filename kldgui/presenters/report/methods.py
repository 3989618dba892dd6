"""How the records were found and screened, in prose, and the settings for the appendix."""

from collections.abc import Iterable, Iterator

from kldgui import __version__
from kldgui.pipeline.analysis import Analysis
from kldgui.pipeline.collection import decisions
from kldgui.pipeline.duplicates import works
from kldgui.pipeline.records import kept_sources
from kldgui.pipeline.stages import language, vocabulary
from kldgui.pipeline.triage.agreement import UNNAMED, agreements, own_verdicts
from kldgui.pipeline.triage.status import grounds_then, outlook, tally
from kldgui.project.settings import OPTIONS
from kldgui.wording import counted


def methods(analysis: Analysis) -> list[str]:
    """Sentences that say only what the project's log shows."""
    return [*_identification(analysis), *_screening(analysis), *_stopping(analysis)]


def _identification(analysis: Analysis) -> Iterator[str]:
    state, counts = analysis.state, tally(analysis)
    origins = dict.fromkeys(
        (source.database or f"the file {source.name}")
        + f" (searched {source.searched})" * bool(source.searched)
        for source in kept_sources(analysis)
    )
    yield f"We identified {_records(counts.imported)} in {_listed(origins)}."
    by_hand = len(state.separated.keys() | state.joined.keys())
    checked = f", and the matches of {_records(by_hand)} were corrected by hand" * bool(by_hand)
    copies = counted(counts.duplicates, "duplicate") if counts.duplicates else "no duplicates"
    yield f"With kldgui {__version__} we found {copies}{checked}."
    if possible := len(works(analysis).possible):
        yield f"Possible duplicates that nobody checked ({possible:,}) count as different works."
    if counts.removed:
        yield f"We removed {_records(counts.removed)} for other reasons."


def _screening(analysis: Analysis) -> Iterator[str]:
    decided, screeners, counts = decisions(analysis).values(), own_verdicts(analysis), tally(analysis)
    if not screeners:
        return
    # Bare names would claim that each of them read every record.
    shared = len(screeners) > 1 and any(len(said) < counts.count() for said in screeners.values())
    names = [
        ("one screener" if name == UNNAMED else name) + f" ({len(said):,})" * shared
        for name, said in screeners.items()
    ]
    yield f"The titles and abstracts of {_records(counts.count())} were screened by {_listed(names)}."
    yield from (pair.summary for pair in agreements(analysis)[:1])
    settled = [one for decision in decided for one in decision.verdicts if one.way == "settled"]
    if settled:
        who = _listed(dict.fromkeys(one.screener or "the screener" for one in settled))
        yield f"Differing verdicts on {_records(len(settled))} were settled by {who}."
    if counts.conflicts:
        yield f"Differing verdicts on {_records(counts.conflicts)} are not settled yet."
    if any(decision.read_here for decision in decided):
        yield (
            "During screening, kldgui ranked the unread records by their likely relevance, with a linear "
            "support vector machine on words and word pairs that learnt from the decisions as they were made."
        )


def _stopping(analysis: Analysis) -> Iterator[str]:
    counts, found = tally(analysis), outlook(analysis)
    if counts.count(ways=["accepted"]) and not found.statement and (then := grounds_then(analysis)):
        yield then
    if not found.unread:
        yield "Every record was read."
    elif found.check:
        yield found.check.summary
    if found.statement:
        yield found.statement
    if together := counts.count(ways=["bulk"]):
        yield f"We decided {_records(together)} in bulk, by a search or a cluster, without reading each."
    if automated := counts.count(ways=["accepted"]):
        yield f"The ranking set {_records(automated)} aside, unread."
    if counts.undecided:
        yield f"Screening is not finished for {_records(counts.undecided)}."


def settings(analysis: Analysis) -> dict[str, str]:
    """Under their names on the command line."""
    state, found = analysis.state, {}
    for name, option in OPTIONS.items():
        value = getattr(analysis.settings, name)
        words = (
            "Suggested"
            if value is None
            else option.choices.get(value) or (not value and option.zero) or value
        )
        found[name.replace("_", " ")] = str(words)
    lists = {
        "language read": language(analysis).capitalize(),
        "terms kept": f"{len(vocabulary(analysis).kept):,}",
        "predetermined vocabulary": counted(len(state.vocabulary), "word") * bool(state.vocabulary),
        "ignored words": ", ".join(state.ignored),
        "merged words": ", ".join(f"{word} into {term}" for word, term in state.merged.items()),
    }
    return found | {name: value for name, value in lists.items() if value}


def _records(count: int) -> str:
    return counted(count, "record")


def _listed(names: Iterable[str]) -> str:
    *others, last = list(names) or ["no file"]
    return f"{', '.join(others)} and {last}" if others else last
