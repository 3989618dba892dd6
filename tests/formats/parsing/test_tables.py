"""Separators, headers and the choice of columns."""

import io

import pytest
import xlsxwriter

from kldgui.errors import KldError
from kldgui.formats.columns import AmbiguousColumns
from kldgui.formats.fields import original_fields
from kldgui.formats.reading import read_file
from kldgui.formats.writing import write_table
from tests.formats.samples import FILES, HEADER, PAPERS, TEXTS, ods, papers_of, read, table, xlsx
from tests.formats.test_packed import edited

LONG = "the meadow dried out before the herbs had set their seed and " * 4
UNNAMED = f"nr,line,story\n1,Herbs in dry years,{LONG}\n2,Roots under deep snow,{LONG}\n"


def texts(tmp_path, content, columns=None):
    return [(record.title, record.abstract) for record in read(tmp_path, content, "a.csv", columns).records]


@pytest.mark.parametrize("separator", [*",;\t|", ", "])
@pytest.mark.parametrize(
    "above", ["", "sep={0}\n", "Query{0}alpine\nFields{0}Title\n{0}{0}\n", 'A 12" list\n']
)
def test_any_separator_and_lines_above_the_header(tmp_path, separator, above):
    assert papers_of(read(tmp_path, above.format(separator) + table(separator))) == PAPERS


def test_usual_names_in_any_case(tmp_path):
    header = " ID ,DOCUMENT_TITLE,abstract note,Category,Author Keywords,PubMed ID,dc.date.issued[en],doi"
    row = "7,Owls,[No abstract available],birds,night; prey,123.0,3/2/2001,https://doi.org/10.1000/A%2FB"
    (record,) = read(tmp_path, f"{header}\n{row}\n").records
    assert record[:9] == ("7", "Owls", "", "", "2001", "10.1000/a/b", "123", "birds", "night; prey")
    assert ("abstract note", "[No abstract available]") in original_fields(record)


def test_keywords_plus_is_no_id(tmp_path):
    assert [record.id for record in read(tmp_path, FILES["wos-tab"].replace(b"PLANTS", b"A", 1)).records] == [
        ""
    ] * 3


@pytest.mark.parametrize(
    "content",
    [
        "text\nBees, wasps, and flies\nAnts, moths, and beetles\n",
        'nr,remark\n1,"Bees, wasps, and flies"\n2,"Ants, moths, and beetles"\n',
        "label,text\nx,Bees, wasps, and flies\ny,Ants, moths, and beetles\n",
        "1;Bees, wasps, and flies\n2;Ants, moths, and beetles\n",
    ],
)
def test_a_single_text_column_just_works(tmp_path, content):
    assert texts(tmp_path, content) == [("", "Bees, wasps, and flies"), ("", "Ants, moths, and beetles")]


def test_unnamed_texts_are_asked_about(tmp_path):
    with pytest.raises(AmbiguousColumns) as raised:
        texts(tmp_path, UNNAMED)
    asked = raised.value
    assert (asked.header, len(asked.rows)) == (("nr", "line", "story"), 2)
    assert asked.guess == {"title": "line", "abstract": "story"}
    assert texts(tmp_path, UNNAMED, asked.guess)[1] == ("Roots under deep snow", LONG.strip())


def test_a_renamed_abstract_is_never_passed_over_in_silence(tmp_path):
    content = UNNAMED.replace("line", "title")
    with pytest.raises(AmbiguousColumns, match='"story" holds long texts'):
        texts(tmp_path, content)
    assert texts(tmp_path, content, {"abstract": ""})[0] == ("Herbs in dry years", "")
    assert texts(tmp_path, content.replace("story", "Funding Text"))[0] == ("Herbs in dry years", "")


def test_a_wrong_column_name_lists_the_right_ones(tmp_path):
    with pytest.raises(KldError, match=r'no column "tale".*"story"'):
        texts(tmp_path, UNNAMED, {"abstract": "tale"})


def test_abstracts_in_the_columns_of_two_databases(tmp_path):
    content = "Title,Abstract,Abstract Note\nOwls,At night,\nEels,,In the deep\n"
    assert texts(tmp_path, content) == [("Owls", "At night"), ("Eels", "In the deep")]


def test_stray_quotation_marks_are_text(tmp_path):
    assert texts(tmp_path, 'title\tyear\n"Owls" at night\t1\n"Eels\t2\nMoss\t3\n') == [
        ('"Owls" at night', ""),
        ('"Eels', ""),
        ("Moss", ""),
    ]
    assert texts(tmp_path, 'title,abstract\n"The "wise" owl","Hunts, at night"\n') == [
        ('The "wise" owl', "Hunts, at night")
    ]


def test_odd_rows_are_reported_on_their_own_lines(tmp_path):
    content = 'id,title,year\n1,"Owls\nat night",2001\n2,,2002\n3,Eels,2003,extra\n4,Moss\nTotal,,\n'
    imported = read(tmp_path, content)
    assert [record.id for record in imported.records] == ["1", "2", "3", "4"]
    assert original_fields(imported.records[2])[-1] == ("column 4", "extra")
    assert [(problem.line, problem.was_read) for problem in imported.problems] == [
        (4, True),
        (5, True),
        (7, False),
    ]


def test_a_workbook_gives_every_sheet_of_records(tmp_path):
    about = [["Title", "My search"], ["Date", "Monday"]]
    imported = read(tmp_path, xlsx(about, [["Included"], [], HEADER, *PAPERS[:2]], [], [HEADER, PAPERS[2]]))
    assert papers_of(imported) == PAPERS
    assert ("Year", "2019") in original_fields(imported.records[0])


@pytest.mark.parametrize("mark", ["NA", "nan", "#N/A", "NULL"])
def test_the_mark_of_a_missing_value_is_no_value_and_is_kept(tmp_path, mark):
    content = f"id,title,abstract,label,keywords\n{mark},{mark},Owls hunt,{mark},{mark}\n2,Bats,,None,\n"
    missing, other = read(tmp_path, content).records
    assert (missing.id, missing.title, missing.category, missing.keywords) == ("", "", "", "")
    assert ("label", mark) in original_fields(missing)
    assert other.category == "None"


@pytest.mark.parametrize(
    ("header", "filled", "textless"),
    [
        ("title,label", "Owls hunt,a", ",b"),
        ("id,title,shelf", "a,Owls hunt,", "b,,C3"),
        ("label,text", "a,Owls", "b,"),
    ],
)
def test_a_row_without_text_keeps_its_place_and_a_remark_does_not(tmp_path, header, filled, textless):
    remark = "" if header.startswith("title") else "Exported on Monday\n"
    imported = read(tmp_path, f"{header}\n{textless}\n{filled}\n{remark}", "a.csv")
    assert [record.values for record in imported.records] == [
        tuple(row.split(",")) for row in (textless, filled)
    ]


def test_a_total_or_a_rule_is_no_record(tmp_path):
    assert texts(tmp_path, "id,title,label\n-,,-\n1,Owls hunt,3\nTotal,,3\n") == [("Owls hunt", "")]


@pytest.mark.parametrize(
    "content",
    [
        '"title","abstract"\n"1","Owls hunt","By night"\n',
        '"year","title","abstract"\n"7",2001,"Owls hunt","By night"\n',
        "id,title,abstract\n1,Owls hunt,By night,unnamed\n",
    ],
)
def test_a_cell_without_a_name_moves_no_text_whether_it_is_first_or_last(tmp_path, content):
    assert texts(tmp_path, content) == [("Owls hunt", "By night")]


def test_a_long_number_in_a_sheet_keeps_its_digits(tmp_path):
    write_table(tmp_path / "a.xlsx", ["id", "title"], [[1234567890123456, "Owls"]])
    assert read_file(tmp_path / "a.xlsx").records[0].id == "1234567890123456"


@pytest.mark.parametrize("format", TEXTS)
@pytest.mark.parametrize("header", ["title,abstract", "Question,Nr", "text"])
def test_a_cell_never_decides_the_format(tmp_path, format, header):
    cell = '"' + TEXTS[format].replace('"', '""') + '"'
    rows = [header, *(text + ",1" * ("," in header) for text in (cell, "Owls hunt at night"))]
    imported = read(tmp_path, "\n".join(rows), "a.csv")
    assert (imported.format, len(imported.records)) == ("csv", 2)


@pytest.mark.parametrize("separator", ",;\t")
def test_two_stray_quotation_marks_swallow_no_row(tmp_path, separator):
    rows = [
        "title|abstract|year",
        '"Owls|They hunt.|2001',
        "Eels|They glow.|2002",
        'Nails of 2"|They rust.|2003',
    ]
    records = read(tmp_path, "\n".join(rows).replace("|", separator), "a.csv").records
    assert [record.title for record in records] == ['"Owls', "Eels", 'Nails of 2"']


def test_a_description_does_not_fill_an_empty_abstract(tmp_path):
    records = read(tmp_path, "Title,Description,Abstract\nOwls,90 p.,\nEels,80 p.,They glow.\n").records
    assert [record.abstract for record in records] == ["", "They glow."]


def test_the_columns_of_trial_registers_screening_tools_and_openalex(tmp_path):
    header = "NCT Number,display_name,label_included,authorships.author.display_name,ids.pmid"
    (record,) = read(tmp_path, f"{header}\nNCT1,Owls,1,I. Ng|A. Ek,https://pubmed.ncbi.nlm.nih.gov/7").records
    assert (record.id, record.category, record.authors, record.pmid) == ("NCT1", "1", "I. Ng; A. Ek", "7")


def test_a_text_column_may_be_named_like_a_detail(tmp_path):
    (record,) = read(tmp_path, "Nr,Issue\n1,The lift stops between floors\n", "a.csv").records
    assert (record.abstract, record.issue) == ("The lift stops between floors", "")


def test_a_total_under_the_titles_is_no_record(tmp_path):
    imported = read(tmp_path, "Title,Cited\nOwls hunt,2\nSum,\nTotal,2\n")
    assert [record.title for record in imported.records] == ["Owls hunt", "Sum"]
    assert [problem.line for problem in imported.problems] == [4]


def test_superscripts_in_cells_keep_their_meaning(tmp_path):
    with xlsxwriter.Workbook(file := io.BytesIO(), {"in_memory": True}) as book:
        sheet, (up, down) = book.add_worksheet(), (book.add_format({"font_script": n}) for n in (1, 2))
        sheet.write(0, 0, "Title")
        sheet.write_rich_string(1, 0, "10", up, "6", " < CO", down, "2")
    style = '<style:style style:name="{}"><style:text-properties style:text-position="{} 58%"/></style:style>'
    styles = style.format("T1", "super") + style.format("T2", "-33%")
    spans = (
        '10<text:span text:style-name="T1">6</text:span> &lt; CO<text:span text:style-name="T2">2</text:span>'
    )
    changes = (b"<office:body>", f"{styles}<office:body>".encode()), (b"cell 1", spans.encode())
    for content in (file.getvalue(), edited(ods([["Title"], ["cell 1"]]), *changes)):
        assert read(tmp_path, content).records[0].title == "10⁶ < CO₂"


def test_a_row_wider_than_any_sheet_is_reported_and_widens_no_export(tmp_path):
    imported = read(tmp_path, "Title,Year\n" + "Owls hunt,2001\n" * 3 + "Eels" + ",x" * 20_000)
    assert (len(imported.records), [problem.line for problem in imported.problems]) == (3, [5])
