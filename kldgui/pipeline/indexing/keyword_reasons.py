"""A keyword's strength, opened into its parts."""

from math import exp

import numpy as np

from kldgui.engine.keywords.candidates import gather, phrase_features
from kldgui.engine.keywords.chance import shipped_model
from kldgui.engine.keywords.extraction import DRAWS, Ranking, eligible, weigh_evidence
from kldgui.engine.keywords.usage import Usage
from kldgui.engine.numeric.arrays import Ints
from kldgui.engine.numeric.weights import fitted
from kldgui.pipeline.indexing.indexer import Reason
from kldgui.wording import counted

_SPECIFIC = {
    "Its length": ("characters", "four words", "linking word"),
    "Being a whole noun phrase": ("opens", "closes"),
    "Where it first stands": ("position",),
    "How the collection uses it": ("burstiness", "title rate", "recurs"),
    "Filler words": ("ends in a filler", "only fillers"),
}


def explain(ranked: Ranking, group: Ints | None, place: int) -> list[Reason]:
    """For a candidate of a ranking of all records, or of one `group` of rows."""
    extractor, row = ranked.extractor, int(np.searchsorted(ranked.offsets, place, "right")) - 1
    rows = np.array([row]) if group is None else group
    reasons = []
    if extractor.sample:
        reasons.append(
            Reason(f"Chosen in {round(DRAWS * float(ranked.strengths[place]))} of {DRAWS} redrawn texts")
        )
    if group is None and extractor.usage:
        return reasons + _chance(ranked, extractor.usage, rows, place)
    if group is None and extractor.phrases:
        reasons += _weights(ranked, rows, place)
    text = extractor.background.of_group(rows)
    gains, shares = text.gains(text.counts.data), text.counts.data / text.counts.data.sum()
    reasons.append(Reason("Each word’s gain, (P − B)·ln(P/B)", text="nats", heading=True))
    held = extractor.kept[text.counts.indices]
    for at in np.flatnonzero(np.isin(held, ranked.terms_of(np.array([place]))[1])).tolist():
        label = (
            f"{extractor.terms.labels[held[at]]}: {shares[at]:.2%} here, {text.background[at]:.3%} elsewhere"
        )
        reasons.append(Reason(label, text=f"{gains[at]:.4f}"))
    return reasons


def _chance(ranked: Ranking, usage: Usage, rows: Ints, place: int) -> list[Reason]:

    extractor = ranked.extractor
    evidence = weigh_evidence(extractor, extractor.background.of_records()(rows[0], rows[0] + 1), rows)
    model, found = extractor.model or shipped_model(), evidence.found
    odds = model.log_odds(evidence)
    at = int(np.where(usage.acronyms.shown[found.numbers] == ranked.numbers[place], odds, -np.inf).argmax())
    parts, count = model.parts(evidence, at), int(found.counts[at])
    others, position = int(usage.phrases.records[found.numbers[at]]) - 1, int(found.positions[at])
    labels = {
        "count": "Occurs " + {1: "once", 2: "twice"}.get(count, f"{count:,} times"),
        "place": "Stands at the start"
        if position < usage.titles[rows[0]]
        else f"First comes as word {position + 1:,}",
        "form": "Its length and form",
        "gain": f"KL gain of {evidence.gains[at]:.3f} nats",
        "phrase": f"Its use in {counted(others, 'other record')}" if others else "In no other record",
        "words": "Its words in this collection",
        "language": "Its words in general",
    }
    typical = 1 / (1 + exp(sum(parts.values()) - odds[at]))
    return [
        Reason(f"Odds against the average, {typical:.1%}:", heading=True),
        *_factors({labels[kind]: part for kind, part in parts.items()}),
    ]


def _weights(ranked: Ranking, rows: Ints, place: int) -> list[Reason]:
    extractor, phrases, weights = ranked.extractor, ranked.extractor.phrases, fitted("keywords")["specific"]
    assert phrases
    text = extractor.background.of_records()(rows[0], rows[0] + 1)
    found, portions = eligible(phrases, gather(phrases, rows, np.array([0, 1])), extractor.kept, text.counts)
    gains = portions @ text.gains(text.counts.data)
    found, gains = found[np.flatnonzero(gains)], gains[gains > 0]
    at, features = int((found.numbers == ranked.numbers[place]).argmax()), phrase_features(phrases, found)
    logs = {f"KL gain of {gains[at]:.3f} nats": np.log(gains)} | {
        label: np.sum([weights[name] * features[name] for name in names], 0)
        for label, names in _SPECIFIC.items()
    }
    parts = {label: float(values[at] - values.mean()) for label, values in logs.items()}
    return [Reason("Its score, against an average phrase here:", heading=True), *_factors(parts)]


def _factors(logs: dict[str, float]) -> list[Reason]:
    falling = sorted(logs.items(), key=lambda item: -item[1])
    return [Reason(label, value, f"× {exp(value):,.{1 if value > 0 else 2}f}") for label, value in falling]
