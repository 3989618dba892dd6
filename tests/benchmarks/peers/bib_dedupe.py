"""BibDedupe with its defaults, on one core. Writes each record's group, and the CPU time of the search."""

import sys
import time
from contextlib import redirect_stdout

import pandas as pd
from bib_dedupe.bib_dedupe import block, cluster, match, prep

if __name__ == "__main__":
    table = pd.read_csv(sys.argv[1], dtype=str, keep_default_na=False)
    table = table.rename(columns={"id": "ID", "authors": "author", "issue": "number"})
    table = table.assign(ENTRYTYPE="article", booktitle="")
    ids, start = list(table["ID"]), time.process_time()
    with redirect_stdout(sys.stderr):
        groups = cluster(match(block(prep(table, cpu=1), cpu=1), cpu=1))
    seconds = time.process_time() - start
    first = {member: group[0] for group in groups for member in group}
    found = pd.DataFrame({"group": [first.get(own, own) for own in ids], "seconds": seconds})
    found.to_csv(sys.argv[2], index=False)
