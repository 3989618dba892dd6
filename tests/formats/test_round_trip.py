"""A table that kldgui wrote reads back as the same records, whatever they say."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import kldgui
from kldgui.formats.columns import FIELDS
from kldgui.formats.parsing.tables import MISSING
from kldgui.formats.record import Record
from kldgui.formats.writing import TABLE_ENDINGS
from tests.formats.exporting import export, marks_of
from tests.formats.samples import read
from tests.formats.test_writing import TEXT

LOOKALIKES = [
    *sorted(MISSING),
    *(
        "None",
        "?",
        "Unknown",
        "TRUE",
        "007",
        "1.0",
        "1e5",
        "12",
        "2019-05-01",
        "in press",
        "p. 3",
        "a|b",
        "*x",
    ),
    *(
        "id",
        "title",
        "Abstract",
        "Total",
        "```",
        "TY  - JOUR",
        "PMID- 1",
        "@misc{a,",
        "<?xml",
        "{",
        "a,b,c,d",
    ),
]
VALUE = (st.sampled_from(LOOKALIKES) | TEXT).map(str.strip)
FILLED = VALUE.filter(bool)
RECORDS = st.lists(
    st.fixed_dictionaries({"id": FILLED, "title": FILLED}, optional=dict.fromkeys(FIELDS[2:], VALUE)),
    min_size=1,
    max_size=4,
    unique_by=lambda fields: fields["id"],
)


def fields_of(records):
    return [{field: getattr(record, field) for field in FIELDS} for record in records]


@pytest.mark.parametrize("ending", TABLE_ENDINGS)
@given(rows=RECORDS, note=VALUE, other=st.sampled_from(["Source", "Notes (continued)", "TI", "Start Page"]))
def test_every_field_reads_back_and_again_from_the_next_export(tmp_path, ending, rows, note, other):
    records = back = [Record(**fields, names=(other,), values=("Shelf 3",)) for fields in rows]
    for marks in ({"kld_note": note}, {}):
        back = export(tmp_path / f"out{ending}", back, [record.id for record in records], **marks).records
        assert fields_of(back) == fields_of(records)
        assert {dict(marks_of(record))["kld_note"] for record in back} == {note}


@pytest.mark.parametrize("ending", TABLE_ENDINGS)
def test_a_missing_value_stays_missing_beside_one_that_is_meant(tmp_path, ending):
    records = [*read(tmp_path, "title,label\nOwls hunt,NA\n").records, Record(title="Elks", category="NA")]
    assert [record.category for record in export(tmp_path / f"out{ending}", records).records] == ["", "NA"]


def test_an_export_that_r_has_saved_again_invents_no_decision(tmp_path):
    (path := tmp_path / "r.csv").write_text(
        '"id","title","kld_decision","kld_category","kld_note"\n1,"Owls hunt","include",NA,NA\n'
        '2,"Elks",NA,NA,NA\n'
    )
    ((record, decision),) = [(at, one) for at, one in enumerate(kldgui.read(path).decisions()) if one.verdict]
    assert (record, decision.category, decision.note) == (0, "", "")
