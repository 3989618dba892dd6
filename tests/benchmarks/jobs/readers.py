"""Each reader on few and on many records, with the search for duplicates and a CSV export."""

import re

from tests.benchmarks.table import Table
from tests.formats.samples import Paper, cnki_text, files, pubmed_text

SIZES = (1_000, 10_000)


def run(bench):
    rows, cells = bench.corpus("other/arxiv_75k", max(SIZES)), {}
    for size in SIZES:
        papers = [
            Paper(plain(r["title"]), plain(r["abstract"]), "Doe, A.; Roe, B.", r["year"], "")
            for r in rows[:size]
        ]
        others = {"pubmed-text": pubmed_text(papers).encode(), "cnki": cnki_text(papers).encode()}
        for name, content in (files(papers) | others).items():
            path = bench.scratch / "export"
            path.write_bytes(content)
            cells.setdefault(name, []).extend(bench.costs(bench.kldgui("convert", path)))
            assert len(bench.written()) == len(papers), name
    header = ["format", *(f"{size:,} records" for size in SIZES)]
    yield Table(
        "kldgui convert, as whole processes", header, [[name, *costs] for name, costs in cells.items()]
    )


def plain(text):
    """Without the characters that some of the formats would need escaped."""
    return " ".join(re.sub(r'[{}\\"\x00-\x1f]', " ", text).split())
