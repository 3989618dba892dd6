"""Real export files of other projects, where they lie beside the checkout."""

import json
import unicodedata

import pytest

from kldgui.formats.columns import FIELDS
from kldgui.formats.reading import read_file
from tests.formats.exporting import export


@pytest.mark.parametrize("folder", ["exports", "exports/more"])
def test_every_file_gives_its_counts_and_first_title_and_reads_back(shared, tmp_path, folder):
    expected = json.loads((shared / folder / "expected.json").read_text("utf-8"))
    assert len(expected) > 15
    for name, facts in expected.items():
        imported = read_file(shared / folder / name)
        records = imported.records
        assert imported.format == facts.get("format", imported.format), name
        assert [reason for _, reason in imported.problems if "marks it as deleted" not in reason] == [], name
        assert len(records) == facts["records"], name
        assert facts["with_abstract"] in (None, sum(bool(record.abstract) for record in records)), name
        # A catalogue's title ends in the sign that leads on to the authors.
        title = unicodedata.normalize("NFC", facts.get("first_title", "")).removesuffix(" /")
        assert records[0].title.startswith(facts.get("first_title_begins", title)), name
        assert title in ("", records[0].title), name
        for before, after in zip(records, export(tmp_path / "back.csv", records).records, strict=True):
            for field in FIELDS[1:]:
                assert getattr(before, field) == getattr(after, field), (name, field)
