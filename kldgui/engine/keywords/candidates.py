"""The phrases that a record or a group of records could be described by, and how well each is formed."""

from dataclasses import dataclass, fields

import numpy as np

from kldgui.engine.numeric.arrays import Bools, Floats, Ints
from kldgui.engine.numeric.kernels import kernel
from kldgui.engine.numeric.ragged import offsets_of, run_owners, run_places, run_sums
from kldgui.engine.numeric.weights import fitted
from kldgui.engine.phrases.finding import CLOSES, MOST_WORDS, OPENS, Phrases
from kldgui.engine.text.tokenizer import OVERLAP, SPACE
from kldgui.progress import SILENT, Progress

_GROUP, _PHRASE, _COUNT, _RECORDS, _OPENS, _CLOSES, _POSITION, _START, _ROW, _SPELLING, _VOTES = range(11)

_ROWS_AT_ONCE = 4000
_ENOUGH = 5
_LONGEST_COUNTED = 20
"""Characters past this many make a phrase no more telling."""


@dataclass(frozen=True, eq=False)
class Candidates:
    """One entry for each phrase of each group, by group and then in order of appearance. All are (C,)."""

    groups: Ints
    numbers: Ints
    counts: Ints
    """Its occurrences in the group."""
    records: Ints
    """The group's records that hold it."""
    opens: Ints
    """The occurrences with which a run of nouns and modifiers begins."""
    closes: Ints
    """Those with which one ends."""
    positions: Ints
    """The fewest tokens that stand before it in a record."""
    starts: Ints
    """The place in the stream of an occurrence in its prevailing spelling."""

    def __getitem__(self, chosen: Ints) -> "Candidates":
        return Candidates(*(getattr(self, column.name)[chosen] for column in fields(self)))


def gather(
    phrases: Phrases, rows: Ints, bounds: Ints, least: int = 1, progress: Progress = SILENT
) -> Candidates:
    """The phrases that `least` records of a group hold. Group g is `rows[bounds[g] : bounds[g + 1]]`."""
    tokens, rows, groups = phrases.terms.tokens, rows.astype(np.int64), np.append(run_owners(bounds), -1)
    before = offsets_of(phrases.offsets[rows + 1] - phrases.offsets[rows])
    table = np.empty((int(np.minimum(np.diff(before[bounds]), len(phrases.lengths)).sum()), 11), np.int32)
    # A slot holds a phrase's line of the table plus one: 0 if it has none, -1 if it is too rare to get one.
    slots = np.zeros(len(phrases.lengths), np.int32)
    if least > 1:
        slots -= phrases.records < least
    filled = np.zeros(2, np.int64)
    for first in range(0, len(rows), _ROWS_AT_ONCE):
        progress.check()
        _gather(
            *(rows[first : first + _ROWS_AT_ONCE], groups[first:], least),
            *(phrases.offsets, phrases.numbers, phrases.starts, phrases.edges, phrases.lengths),
            *(tokens.offsets, tokens.stream, phrases.terms.usual, slots, table, filled),
        )
    return Candidates(*np.ascontiguousarray(table[: filled[1], :_ROW].T))


def weigh(features: dict[str, Floats | Bools]) -> Floats:
    """(C,) how much each candidate looks like a subject by these features, whatever its gain."""
    weights = fitted("keywords")["specific"]
    return np.asarray(np.exp(sum(weights[name] * values for name, values in features.items())))


def phrase_features(phrases: Phrases, candidates: Candidates) -> dict[str, Floats | Bools]:
    """Each candidate's form and its position."""
    return form_features(phrases, candidates) | {"position": np.log(candidates.positions + 5.0)}


def form_features(phrases: Phrases, candidates: Candidates) -> dict[str, Floats | Bools]:
    """(C,) each. See docs/keywords.md."""
    terms, size = phrases.terms, len(candidates.numbers)
    owners, places = run_places(candidates.starts, phrases.lengths[candidates.numbers])
    spellings = terms.tokens.stream[places]
    found = terms.of_spelling[spellings]
    is_term = found >= 0
    new_word = (terms.tokens.gaps[places] == SPACE) & (places > candidates.starts[owners])

    def total(values: Floats | Ints | Bools) -> Floats:
        return run_sums(owners, values, size)

    held, links = total(is_term), total(new_word & terms.stops[spellings])
    fillers = phrases.statistics.fillers[found] & is_term
    characters = total(phrases.statistics.sizes[terms.usual[spellings]] + 1) - 1
    return {
        "characters": np.log(np.minimum(characters, _LONGEST_COUNTED)),
        "burstiness": total(phrases.statistics.burstiness[found] * is_term) / held,
        "title rate": total(phrases.statistics.title_rate[found] * is_term) / held,
        "opens": candidates.opens / candidates.counts,
        "closes": candidates.closes / candidates.counts,
        "recurs": (held > 1) & (phrases.records[candidates.numbers] > 1),
        "four words": 1 + total(new_word) - links >= 4,
        "linking word": links > 0,
        "ends in a filler": fillers[np.cumsum(phrases.lengths[candidates.numbers], dtype=np.int64) - 1],
        "only fillers": total(fillers) == held,
    }


def stand_alone(phrases: Phrases, candidates: Candidates) -> Bools:
    """(C,) False for a mere piece of a longer phrase, such as "large language".

    A piece counts where it recurs and some record ends a phrase with it, or where the whole is too long.
    """
    numbers, closes = candidates.numbers, candidates.closes > 0
    lengths = phrases.lengths[numbers]
    recurs = (candidates.counts > 1) | ((phrases.records[numbers] > 1) & (lengths > 1))
    # Without spaces, only a record that begins a phrase there shows that a word begins there.
    needed = np.where(phrases.terms.tokens.gaps[candidates.starts] == OVERLAP, OPENS | CLOSES, CLOSES)
    attested = phrases.any_edges[numbers] & needed == needed
    alone: Bools = (closes & ((candidates.opens > 0) | (lengths >= MOST_WORDS))) | (recurs & attested)
    return alone


def without_fragments(phrases: Phrases, candidates: Candidates) -> Ints:
    """The places of all but the runs of unspaced characters that nothing shows to be words.

    Such a run must stand alone, and recur too if its group has enough that do.
    """
    gaps, numbers = phrases.terms.tokens.gaps, candidates.numbers
    ends = candidates.starts + phrases.lengths[numbers]
    unspaced = (gaps[ends - 1] == OVERLAP) | (gaps.take(ends, mode="clip") == OVERLAP)
    alone = stand_alone(phrases, candidates)
    shown = alone & ((candidates.counts > 1) | (phrases.records[numbers] > 1))
    few = np.bincount(candidates.groups, shown)[candidates.groups] < _ENOUGH
    return np.flatnonzero(~unspaced | shown | (alone & few))


@kernel(
    "void(int64[::1], int64[::1], int64, int64[::1], int32[::1], int32[::1], uint8[::1], uint8[::1],"
    " int64[::1], int32[::1], int32[::1], int32[::1], int32[:, ::1], int64[::1])"
)
def _gather(
    rows: Ints,
    groups: Ints,
    least: int,
    offsets: Ints,
    numbers: Ints,
    starts: Ints,
    edges: Ints,
    lengths: Ints,
    token_offsets: Ints,
    stream: Ints,
    usual: Ints,
    slots: Ints,
    table: Ints,
    filled: Ints,
) -> None:
    """`filled` carries from call to call where the open group's lines begin, and where they end."""
    first, count = filled[0], filled[1]
    for member in range(len(rows)):
        row, group = rows[member], groups[member]
        for at in range(offsets[row], offsets[row + 1]):
            phrase, start = numbers[at], starts[at]
            if slots[phrase] < 0:
                continue
            position = start - token_offsets[row]
            if slots[phrase] == 0:
                for column in range(table.shape[1]):
                    table[count, column] = 0
                table[count, _GROUP], table[count, _PHRASE] = group, phrase
                table[count, _ROW], table[count, _POSITION] = -1, position
                count += 1
                slots[phrase] = count
            line = slots[phrase] - 1
            table[line, _COUNT] += 1
            table[line, _RECORDS] += table[line, _ROW] != row
            table[line, _ROW] = row
            table[line, _OPENS] += edges[at] & 1
            table[line, _CLOSES] += edges[at] >> 1
            table[line, _POSITION] = min(table[line, _POSITION], position)
            # Boyer and Moore's vote, on the first and the last word, ends on the majority's spelling.
            spelling = np.int32(usual[stream[start]] * 40503 + usual[stream[start + lengths[phrase] - 1]])
            if table[line, _VOTES] == 0 or table[line, _SPELLING] == spelling:
                table[line, _SPELLING], table[line, _START] = spelling, start
                table[line, _VOTES] += 1
            else:
                table[line, _VOTES] -= 1
        if groups[member + 1] != group:
            last, count = count, first
            for line in range(first, last):
                slots[table[line, _PHRASE]] = 0
                if table[line, _RECORDS] >= least:
                    for column in range(_ROW):
                        table[count, column] = table[line, column]
                    count += 1
            first = count
    filled[0], filled[1] = first, count
