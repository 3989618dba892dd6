"""The journal and the later fields: from files, from stored lines, and through a table."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kldgui.formats.columns import FIELDS
from kldgui.formats.fields import with_details
from kldgui.formats.record import Record
from tests.formats.exporting import export
from tests.formats.samples import read

DETAILS = FIELDS[FIELDS.index("journal") :]
FILES = [
    "TY  - JOUR\nTI  - Owls\nT2  - Hoot\nVL  - 4\nIS  - 2\nSP  - 10\nEP  - 19\nKW  - *Birds/anatomy\nER  - ",
    "PMID- 1\nTI  - Owls\nJT  - Hoot\nVI  - 4\nIP  - 2\nPG  - 10-19\nPT  - Review\nMH  - Birds/*anatomy",
    "PT J\nTI Owls\nSO Hoot\nVL 4\nIS 2\nBP 10\nEP 19\nMH Birds\nER",
    "%0 Journal Article\n%T Owls\n%J Hoot\n%V 4\n%N 2\n%P 10–19\n%K Birds\n%~ PubMed",
    "@article{a, title={Owls}, journal={Hoot}, volume=4, number=2, pages={10--19}, mesh={Birds}}",
    "Title,Source title,Volume,Issue,Page start,Page end,Type,MeSH Terms\n"
    "Owls,Hoot,4,2,10,19,Review,Birds/anatomy",
    '[{"title":"Owls","container-title":"Hoot","volume":4,"issue":2,"page":"10-19",'
    '"type":"a","subjects":"Birds"}]',
    "<PubmedArticle><Article><Journal><JournalIssue><Volume>4</Volume><Issue>2</Issue></JournalIssue>"
    "<Title>Hoot</Title></Journal><ArticleTitle>Owls</ArticleTitle><Pagination>"
    "<MedlinePgn>10-19</MedlinePgn>"
    '</Pagination><PublicationTypeList><PublicationType UI="D1">Review</PublicationType>'
    '</PublicationTypeList></Article><MeshHeading><DescriptorName UI="D2">Birds</DescriptorName>'
    "</MeshHeading></PubmedArticle>",
    '<record><ref-type name="Journal Article">17</ref-type><titles><title>Owls</title>'
    "<secondary-title>Hoot</secondary-title></titles><volume>4</volume><number>2</number>"
    "<pages>10-19</pages><keywords><keyword>*Birds</keyword></keywords></record>",
]


def details(record):
    return [getattr(record, field) for field in DETAILS]


@pytest.mark.parametrize("content", FILES, ids=range(len(FILES)))
def test_details_come_from_the_file_and_from_a_stored_record(tmp_path, content):
    (record,) = read(tmp_path, content).records
    assert details(record) == ["Hoot", "4", "2", "10-19", record.kind or "a kind", "Birds"]
    stored = record._replace(title="As it was", **dict.fromkeys(DETAILS, ""))
    assert with_details(stored) == record._replace(title="As it was")


NAMES = [
    "Type",
    "SP",
    "Journal",
    "journal_",
    "year",
    "Date",
    "MeSH",
    "Label",
    "text",
    "TI",
    "Source",
    "Pages",
]
WORD = st.sampled_from(["", "7", "Owls"])


@given(st.lists(st.tuples(st.dictionaries(st.sampled_from(NAMES), WORD), WORD, WORD), min_size=1, max_size=4))
def test_a_table_reads_back_the_same_whatever_else_its_columns_are_named(tmp_path, rows):
    records = [
        Record(
            "",
            "Eels",
            one,
            names=tuple(own),
            values=tuple(own.values()),
            journal=one,
            pages=two,
            category=two,
        )
        for own, one, two in rows
    ]
    back = export(tmp_path / "out.csv", records).records
    for before, after in zip(records, back, strict=True):
        assert [getattr(after, field) for field in FIELDS[1:]] == [
            getattr(before, field) for field in FIELDS[1:]
        ]
        assert set(before.values) - {""} <= {part for value in after.values for part in value.split("; ")}
