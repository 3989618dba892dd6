"""What speaks for and against a phrase as one of a record's keywords. See docs/keywords.md."""

from dataclasses import dataclass, replace

import numpy as np

from kldgui.engine.keywords.candidates import Candidates
from kldgui.engine.keywords.usage import Usage
from kldgui.engine.numeric.arrays import Bools, Floats, Ints, Sparse
from kldgui.engine.numeric.ragged import offsets_of, run_places
from kldgui.engine.text.tokenizer import HYPHEN, OVERLAP, PAUSE, SENTENCE, SPACE


@dataclass(frozen=True, eq=False)
class Evidence:
    """For C candidates of some records. An acronym and its expansion are one."""

    found: Candidates
    rows: Ints
    portions: Sparse
    gains: Floats
    names: list[tuple[str, str]]
    """Each feature's kind and name."""
    features: Floats
    """(features, C) float32."""

    @staticmethod
    def of(
        usage: Usage, found: Candidates, rows: Ints, portions: Sparse, counts: Sparse, gains: Floats
    ) -> "Evidence":
        """`portions` are the candidates' shares of their terms' `counts`, which have the `gains`."""
        joined, live = _join_acronyms(usage, found, rows[found.groups])
        written, found, portions = found.counts[live], joined[live], portions[live]
        rows, gains, ends = rows[found.groups], portions @ gains, portions.indptr
        kinds = {
            "gain": {"gain": np.log(gains + 1e-4)},
            "count": {
                "count": _log(found.counts),
                "once": found.counts == 1,
                "written out": _log(written),
                "defined": found.counts > written,
                "first word": _log(counts.data[portions.indices[ends[:-1]]]),
                "last word": _log(counts.data[portions.indices[ends[1:] - 1]]),
            },
            **_features(usage, found, rows),
        }
        names = [(kind, name) for kind, features in kinds.items() for name in features]
        table = np.empty((len(names), len(rows)), np.float32)
        for line, (kind, name) in zip(table, names, strict=True):
            line[:] = kinds[kind][name]
        return Evidence(found, rows, portions, gains, names, table)


def _join_acronyms(usage: Usage, found: Candidates, rows: Ints) -> tuple[Candidates, Ints]:
    """The candidates with each acronym's occurrences added to its expansion's, and those that remain."""
    phrases, acronyms = usage.phrases, usage.acronyms
    terms = phrases.terms.of_spelling[phrases.terms.tokens.stream[found.starts]]
    short = np.flatnonzero((phrases.lengths[found.numbers] == 1) & acronyms.is_one[terms])
    expansions = acronyms.expand(rows[short], terms[short])
    listed = np.flatnonzero(np.isin(found.numbers, expansions))
    at = dict(
        zip(zip(rows[listed].tolist(), found.numbers[listed].tolist(), strict=True), listed, strict=True)
    )
    long = np.array(
        [at.get(key, -1) for key in zip(rows[short].tolist(), expansions.tolist(), strict=True)], int
    )
    short, long = short[long >= 0], long[long >= 0]
    stays = acronyms.numbered[terms[short]]
    source, target = np.where(stays, long, short), np.where(stays, short, long)
    sums = {name: getattr(found, name).copy() for name in ("counts", "opens", "closes")}
    for column in sums.values():
        np.add.at(column, target, column[source])
    live = np.ones(len(rows), bool)
    live[source] = False
    return replace(found, **sums), np.flatnonzero(live)


def _features(usage: Usage, found: Candidates, rows: Ints) -> dict[str, dict[str, Floats | Ints | Bools]]:
    phrases, terms, numbers = usage.phrases, usage.phrases.terms, found.numbers
    tokens, lengths = terms.tokens, phrases.lengths[numbers].astype(np.int32)
    _, places = run_places(found.starts, lengths)
    bounds, spellings, gaps = offsets_of(lengths)[:-1], tokens.stream[places], tokens.gaps[places]
    held = terms.of_spelling[spellings]
    gaps[bounds] = PAUSE

    def total(values: Ints | Bools) -> Ints:
        return np.add.reduceat(values, bounds, dtype=np.int32)

    size = total(held >= 0)
    held, ends = held[held >= 0], offsets_of(size)
    first, last = held[ends[:-1]], held[ends[1:] - 1]
    # Of overlapping pairs of characters, every other one is a word.
    pairs = total(gaps == OVERLAP)
    characters = total(phrases.statistics.sizes[terms.usual[spellings]] + 1) + 2 * pairs + 4 * (pairs > 0)
    words, links, size = 1 + total(gaps == SPACE) + pairs // 2, lengths > size, size - (pairs + 1) // 2
    title, start = usage.titles[rows], tokens.offsets[rows] + found.positions
    in_title, after = found.positions < title, np.minimum(start + lengths, len(tokens.stream) - 1)
    ends_text, everywhere = start + lengths >= tokens.offsets[rows + 1], usage.whole.counts[numbers]
    others, elsewhere = phrases.records[numbers] - 1, np.maximum(everywhere - found.counts, 0)

    def rate(whole: Ints, own: Ints | Bools, prior: float, among: Ints) -> Floats:
        return np.asarray((np.maximum(whole[numbers] - own, 0) + prior).astype(np.float32) / among)

    kinds: dict[str, dict[str, Floats | Ints | Bools]] = {
        "place": {
            "position": _log(found.positions + 2),
            "title": in_title,
            "no abstract": title == np.diff(tokens.offsets)[rows],
            "after a pause": tokens.gaps[start] == PAUSE,
            "before a pause": tokens.gaps[after] == PAUSE,
            "before a stop": (tokens.gaps[after] >= SENTENCE) | ends_text,
            "after of": usage.is_of[tokens.stream[start - 1]] & (found.positions > 0),
            "before of": usage.is_of[tokens.stream[after]] & ~ends_text,
        },
        "form": {
            "opens": found.opens / found.counts,
            "closes": found.closes / found.counts,
            "ever opens": found.opens > 0,
            "ever closes": found.closes > 0,
            "one term": size == 1,
            "two terms": size == 2,
            "words": words,
            "hyphen": total(gaps == HYPHEN) > 0,
            "link": links,
            "characters": _log(np.minimum(characters, 40)),
            "acronym": usage.acronyms.is_one[last] & (size == 1),
            "with an acronym": usage.acronyms.is_one[first] | usage.acronyms.is_one[last],
            "English": np.full(len(rows), terms.language == "english"),
        },
        "phrase": {
            "alone": others == 0,
            "records": _log((others + 1) / (len(tokens) + 20)),
            "burstiness": _log((elsewhere + 1.3) / (others + 1)),
            "title rate": _log(rate(usage.in_titles, in_title, 0.3, others + 2)),
            "opens": rate(usage.whole.opens, found.opens, 0.6, elsewhere + 1),
            "closes": rate(usage.whole.closes, found.closes, 0.6, elsewhere + 1),
            "binds first": _log(everywhere / usage.occurrences[first]),
            "binds last": _log(everywhere / usage.occurrences[last]),
        },
    }
    for kind, known in usage.words.items():
        sides = {"first": first.astype(np.intp), "last": last.astype(np.intp)}
        kinds[kind] = {
            f"{side} {name}": v.take(which) for name, v in known.items() for side, which in sides.items()
        }
    return kinds


def _log(values: Floats | Ints) -> Floats:
    return np.asarray(np.log(values, dtype=np.float32))
