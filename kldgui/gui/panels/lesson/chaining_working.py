"""Step 10's formulas and tables of working: for a pair of texts, and for the scores of the trees."""

from collections.abc import Sequence

import numpy as np

from kldgui.engine.neighbours.profiles import REACH
from kldgui.gui.panels.lesson.step import GAP
from kldgui.gui.panels.lesson.working import Working
from kldgui.gui.views.formula import Math, Now, Over, number
from kldgui.presenters.lesson.chaining import Crossing
from kldgui.presenters.lesson.pairing import ByTerms, ByThemes

_PART = "part = (P − Q) ln(P/Q)"


def work_terms(found: ByTerms, table: Working) -> list[Math]:
    size, epsilon, held = len(found.words), found.vectors[0].epsilon, (found.counts > 0).sum(axis=0)
    overlaps = np.where(held == 2, found.to_empty.sum(axis=0) - found.parts, 0)
    columns = {
        "tf in P": found.counts[0],
        "tf in Q": found.counts[1],
        "P": found.vectors[0].probabilities,
        "Q": found.vectors[1].probabilities,
        "P to ∅": found.to_empty[0],
        "Q to ∅": found.to_empty[1],
        "P to Q": found.parts,
        "Overlap": overlaps,
    }
    shared_first = np.argsort(-held, kind="stable")
    table.show_terms(
        [found.words[term] for term in shared_first],
        held[shared_first] > 0,
        {name: values[shared_first] for name, values in columns.items()},
    )
    p, q, overlap, distance = (f"{values.sum():z.2f}" for values in (*found.to_empty, overlaps, found.parts))
    rule = ("0.1 / ", Now(f"{max(found.tokens, size):,}"), " words in all = ") if found.tokens else ""
    betas = [
        (GAP, f"β for {name} = 1 − ", Now(f"{size - one.seen.sum():,}"), " · ε = ", Now(one.beta))
        for name, one in zip("PQ", found.vectors, strict=True)
    ]
    return [
        (
            ("dist(P, Q) = dist(P, ∅) + dist(Q, ∅) − overlap = ", Now(p), " + ", Now(q), " − "),
            (Now(overlap, "bad"), " = ", Now(distance), GAP, _PART),
        ),
        ("ε = ", rule, Now(epsilon, "bad"), *betas),
    ]


def work_themes(found: ByThemes, table: Working) -> list[Math]:
    columns = {
        "m": found.background,
        "y of P": found.leanings[0],
        "y of Q": found.leanings[1],
        "w of P": found.tilted[0],
        "w of Q": found.tilted[1],
        "P": found.profiles[0],
        "Q": found.profiles[1],
        "Part": found.parts.round(6),
    }
    leant_to_first = np.argsort(-found.leanings.max(axis=0), kind="stable")
    rows = [[found.names[n], *(number(values[n], 4) for values in columns.values())] for n in leant_to_first]
    sums = ["" if name.startswith("y") else number(values.sum(), 4) for name, values in columns.items()]
    table.show_rows([["Theme", *columns], *rows, ["Sum", *sums]], summed=True)
    p, q = (Now(number(total, 4)) for total in found.tilted.sum(axis=1))
    return [
        (
            ("w = m · exp(", Now(2 * REACH), " y / √m)", GAP, "P = w / ", p, GAP, "Q = w / ", q, GAP),
            (_PART, GAP, "dist(P, Q) = ", Now(found.parts.sum())),
        )
    ]


def work_scores(
    crossings: Sequence[Crossing], names: Sequence[str], tables: Sequence[Working], sides: Sequence[str]
) -> list[Math]:
    worked: list[Math] = []
    for found, table, side in zip(crossings, tables, sides, strict=True):
        counts = np.column_stack([found.table, found.table.sum(axis=1)])
        rows = zip([*names, "Sum"], [*counts, counts.sum(axis=0)], strict=True)
        table.show_rows(
            [["In cluster:", *found.clusters, "Sum"], *([name, *map(str, row)] for name, row in rows)],
            summed=True,
        )
        across, down, cells = (Now(f"{one:z.3f}") for one in found.entropies)
        share = Over(("2 (", across, " + ", down, " − ", cells, ")"), (across, " + ", down))
        worked += [GAP * bool(worked), f"{side}: ", share, " = ", Now(f"{found.nmi:.2f}", "bad")]
    formula = Over("2 (H(row sums) + H(column sums) − H(cells))", "H(row sums) + H(column sums)")
    return [("H = − Σ p ln p,  where p = count / all", GAP, "NMI = ", formula), tuple(worked)]
