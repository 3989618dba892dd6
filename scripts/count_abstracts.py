"""Count the words of English abstracts of many fields in FOLDER, and write english_abstracts.tsv.

python -m scripts.count_abstracts FOLDER

None of the collections is one that the default keywords are fitted on or scored on.
"""

import re
import sys
from collections import Counter
from itertools import pairwise
from pathlib import Path

from kldgui.resources import resource
from tests.benchmarks.bench import Bench

CORPORA = {
    "other/arxiv_75k": 5000,
    "subjects/medline_mesh": 3000,
    "topics/ohsumed": 2000,
    "keywords/inspec": 2000,
    "screening/menon": 900,
    "screening/accident_locations": 1000,
    "screening/nagtegaal": 2000,
}
LEAST = 12
HEADER = "# A word without a final s; then its records, occurrences, titles, and occurrences before “of”.\n"


def words(text: str) -> list[str]:
    return [word.removesuffix("s") for word in re.findall(r"[^\W\d_]{2,}", text.lower())]


if __name__ == "__main__":
    bench = Bench(Path(sys.argv[1]), Path(sys.argv[1]), 1)
    counts: list[Counter[str]] = [Counter() for _ in range(4)]
    for row in (row for name, size in CORPORA.items() for row in bench.corpus(name, size)):
        title = words(row["title"])
        text = title + words(row["abstract"])
        before_of = [word for word, following in pairwise(text) if following == "of"]
        for counter, found in zip(counts, (set(text), text, set(title), before_of), strict=True):
            counter.update(found)
    lines = [
        f"{word}\t{' '.join(str(counter[word]) for counter in counts)}\n"
        for word in sorted(counts[0])
        if counts[0][word] >= LEAST
    ]
    (resource("words") / "english_abstracts.tsv").write_text(HEADER + "".join(lines), encoding="utf-8")
