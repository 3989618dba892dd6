"""Real export files of other projects, where they lie beside the checkout."""

import json
import unicodedata

from kldgui.formats.reading import read_file


def test_every_file_gives_its_counts_and_first_title(shared):
    expected = json.loads((shared / "exports" / "expected.json").read_text("utf-8"))
    assert len(expected) > 30
    for name, facts in expected.items():
        imported = read_file(shared / "exports" / name)
        records = imported.records
        found = imported.format, len(records), sum(bool(r.abstract) for r in records), records[0].title
        assert found == (
            facts["format"],
            facts["records"],
            facts["with_abstract"],
            unicodedata.normalize("NFC", facts["first_title"]),
        ), name
        assert imported.problems == (), name
