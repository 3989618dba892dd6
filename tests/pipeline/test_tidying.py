"""Removing and correcting records, and tidying the categories."""

import csv

import numpy as np
import pytest

import kldgui
from kldgui.errors import KldError
from kldgui.formats.correcting import rewritten
from kldgui.formats.reading import read_file
from kldgui.formats.record import Record
from kldgui.pipeline import tidying
from kldgui.pipeline.analysis import Analysis, Cache
from kldgui.pipeline.collection import categories, collection, decisions, record_ids
from kldgui.pipeline.export import export_records
from kldgui.pipeline.stages import terms
from kldgui.pipeline.triage.status import tally
from kldgui.presenters.exporting import Wanted, write_export
from kldgui.project.deciding import decide
from kldgui.project.file.opening import add_files, open_in_memory
from kldgui.project.project import Project
from kldgui.project.state import Source, State
from kldgui.resources import resource

EXAMPLE = resource("example.csv")


def do(project, make, *arguments):
    project.apply(make(Analysis(project.state), *arguments)[0])
    return Analysis(project.state)


def part(path, chosen):
    header, *rows = csv.reader(EXAMPLE.read_text("utf-8").splitlines())
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([header, *(rows[n] for n in chosen)])
    return path


def test_results_are_those_of_a_project_that_never_had_the_removed(tmp_path):
    wrong, gone = part(tmp_path / "wrong.csv", range(100, 120)), [0, 7, 50, 109]
    project = open_in_memory([wrong, part(tmp_path / "right.csv", range(110))], {})
    do(project, tidying.remove_file, 0)
    counts = tally(do(project, tidying.remove, np.array(gone) + 20))
    assert (counts.imported, counts.removed, counts.duplicates, counts.undecided) == (110, 4, 0, 106)
    project.save_as(tmp_path / "a.kldgui")
    project.close()
    ours = kldgui.read(tmp_path / "a.kldgui")
    never = kldgui.read(part(tmp_path / "never.csv", [n for n in range(110) if n not in gone]))
    assert len(ours) == 106 and [source.name for source in ours.sources] == ["right.csv"]
    for ask in (
        lambda corpus: [corpus.ids, corpus.titles, corpus.categories],
        lambda corpus: corpus.keywords(),
        lambda corpus: corpus.clusters().labels,
        lambda corpus: corpus.duplicates(),
        lambda corpus: corpus.find("mite*"),
        lambda corpus: corpus.keyword_index.records(),
        lambda corpus: corpus.linkage().leaves,
        lambda corpus: corpus.distances(),
        lambda corpus: corpus.probabilities([8]),
        lambda corpus: corpus.explain(8, 60).parts,
        lambda corpus: corpus.categorize().confidence,
    ):
        np.testing.assert_equal(ask(ours), ask(never))
    ours.write(tmp_path / "ours.ris")
    never.write(tmp_path / "never.ris")
    assert (tmp_path / "ours.ris").read_bytes() == (tmp_path / "never.ris").read_bytes()


def test_a_verdict_on_a_removed_copy_holds_and_can_be_changed(tmp_path):
    project, cache = open_in_memory([part(tmp_path / "a.csv", range(5))], {}), Cache()
    add_files(project, [read_file(part(tmp_path / "b.csv", range(3, 9)))])
    project.apply(decide(project.state, [0, 1, 3], verdict="include"))
    assert len(decisions(Analysis(project.state, cache))) == 3
    do(project, tidying.remove_file, 0)
    analysis = Analysis(project.state, cache)
    rows = collection(analysis)
    assert {row: one.verdict for row, one in decisions(analysis).items()} == {rows.row(5): "include"}
    assert record_ids(analysis)[5] == project.state.records[5].id
    project.apply(decide(project.state, [5], copies=rows.duplicates, verdict="exclude"))
    do(project, tidying.remove_file, 0, False)
    verdicts = {row: one.verdict for row, one in decisions(Analysis(project.state, cache)).items()}
    assert verdicts == {0: "include", 1: "include", 3: "exclude"}


def test_the_last_record_stays():
    with pytest.raises(KldError, match="at least one record"):
        tidying.remove_file(Analysis(open_in_memory([EXAMPLE], {}).state), 0)


FILES = {
    "a.csv": "Article Title,Abstract,Publication Year,label\nOld title,Old text here.,2001,x\n",
    "a.ris": "TY  - JOUR\nT1  - Old\n title\nN2  - Old text here.\nPY  - 2001\nDA  - 2001/05/03\nER  - \n",
    "a.nbib": "PMID- 12\nTI  - Old title\nAB  - Old text here.\nDP  - 2001 May 3\n",
    "a.enw": "%0 Journal Article\n%T Old title\n%X Old text here.\n%D 2001\n",
    "a.bib": "@article{k, title={Old title}, abstract={Old text here.}, year={2001}}\n",
}


@pytest.mark.parametrize("ending", [".csv", ".xlsx", ".ris"])
@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("year", ["2002", ""])
def test_corrections_reach_every_export_beside_the_original(tmp_path, name, ending, year):
    (tmp_path / name).write_text(FILES[name])
    project, out = open_in_memory([tmp_path / name], {}), tmp_path / f"out{ending}"
    analysis = do(project, tidying.correct, 0, {"title": "New title", "abstract": "Zebras.", "year": year})
    export_records(analysis, out, {})
    (back,) = read_file(out).records
    assert (back.title, back.abstract, back.year) == ("New title", "Zebras.", year)
    written = back.raw + " ".join(back.values)
    assert [written.count(old) for old in ("Old title", "Old text here.", "2001")] == [1, 1, 1]
    assert project.state.records[0].title == "Old title"


def test_a_correction_spares_fields_that_say_something_else(tmp_path):
    (tmp_path / "a.ris").write_text("TY  - JOUR\nTI  - Old\nT1  - Alt\nY1  - 2001/05/03\nER  - \n")
    (tagged,) = read_file(tmp_path / "a.ris").records
    assert rewritten(tagged, {"title": "New", "year": "2002"}).raw.split("\n")[1:-1] == [
        "TI  - New",
        "T1  - Alt",
        "PY  - 2002",
        "Y1  - 2002/05/03",
    ]
    row = Record(title="T", category="Bees", format="csv", names=("label", "category"), values=("Bees", "B"))
    assert rewritten(row, {"category": "Wasps"}).values == ("Wasps", "B")


def test_a_correction_reaches_the_analysis_and_the_duplicates(tmp_path):
    project = open_in_memory([part(tmp_path / "a.csv", [0, 1, 2, 0])], {})
    title = project.state.records[0].title
    analysis = do(project, tidying.correct, 0, {"title": "Zebras"})
    assert terms(analysis).find("zebras") >= 0 and len(collection(analysis)) == 3
    assert do(project, tidying.correct, 3, {"title": title}).snapshot.corrections == {}
    with pytest.raises(KldError, match="no year"):
        tidying.correct(analysis, 0, {"year": "20x1"})


def test_categories_are_renamed_merged_and_deleted(tmp_path):
    project = open_in_memory([EXAMPLE], {})
    a, b, c, *rest = categories(Analysis(project.state)).names
    project.apply(decide(project.state, [0], category="Mine"))
    project.apply(decide(project.state, [1], category=a.upper()))
    do(project, tidying.rename_categories, [a], "First")
    do(project, tidying.rename_categories, [b, "Mine"], "first")
    analysis = do(project, tidying.rename_categories, [c], "")
    assert set(categories(analysis).names) == {"first", *rest}
    assert [one.category for one in decisions(analysis).values()] == ["first", "first"]
    assert list(project.state.categories) == ["first"]
    for name in ("out.csv", "out.ris"):
        export_records(analysis, tmp_path / name, {})
        back = categories(Analysis(open_in_memory([tmp_path / name], {}).state))
        assert back.names == categories(analysis).names
        assert back.classes.tolist() == categories(analysis).classes.tolist()


def test_an_earlier_export_brings_no_unwanted_tags_along(tmp_path):
    first, second = tmp_path / "first.ris", tmp_path / "second.ris"
    write_export(Analysis(open_in_memory([EXAMPLE, EXAMPLE], {}).state), first, Wanted())
    bare = Wanted(duplicates=False, keywords=False, clusters=False)
    assert write_export(Analysis(open_in_memory([first], {}).state), second, bare) == 120
    for name in ("kld_keywords", "kld_cluster", "kld_duplicate_of"):
        assert name in first.read_text("utf-8") and name not in second.read_text("utf-8")


def test_a_further_project_brings_its_corrections_and_not_what_it_removed(tmp_path):
    project = open_in_memory([part(tmp_path / "b.csv", range(3, 6))], {})
    do(project, tidying.remove, np.array([0]))
    do(project, tidying.correct, 1, {"title": "Zebras"})
    project.save_as(tmp_path / "b.kldgui")
    project.close()
    titles = kldgui.read(part(tmp_path / "a.csv", range(3)), tmp_path / "b.kldgui").titles
    assert len(titles) == 5 and titles[3] == "Zebras"


@pytest.mark.parametrize(
    ("names", "database"),
    [
        (["Scopus"] * 2, "Scopus"),
        (["Ovid MEDLINE(R)"], "MEDLINE"),
        (["Scopus", "Embase"], ""),
        (["Mine"], ""),
        (["Medline\nUR  - https://www.embase.com/search"], "Embase"),
    ],
)
def test_a_database_is_guessed_only_where_the_records_agree(tmp_path, names, database):
    (path := tmp_path / "a.ris").write_text(
        "".join(f"TY  - JOUR\nTI  - A\nDB  - {n}\nER  - \n" for n in names)
    )
    assert open_in_memory([path], {}).state.sources[0].database == database


def test_a_source_keeps_its_database_and_date(tmp_path):
    project = open_in_memory([EXAMPLE], {})
    records = project.state.records
    project.apply(tidying.describe_sources(project.state, [0], "Embase", "2026-03-31"))
    assert project.state.records is records
    project.save_as(tmp_path / "a.kldgui")
    project.close()
    (source,) = Project.open(tmp_path / "a.kldgui", write=False).state.sources.values()
    assert (source.database, source.searched) == ("Embase", "2026-03-31")
    with pytest.raises(KldError, match="no date"):
        tidying.describe_sources(project.state, [0], "", "31/13/26")


def searched_on(text):
    state = State(sources={0: Source("a.ris", "RIS", 1, (), 0)})
    return tidying.describe_sources(state, [0], searched=text).changes[0].value.searched


@pytest.mark.parametrize(
    "text",
    [
        "2026-03-31",
        "2026/3/31",
        "20260331",
        "31/3/26",
        "3/31/2026",
        "31.03.2026",
        "31. 3. 2026",
        "31 march 2026",
        "March 31st, 2026",
        "31-MAR-26",
        "Mar. 31, 2026",
        "Tue 31 Mar 2026 14:05 CET",
        "31st of March 2026",
        "2026 Mar 31",
        "2026年3月31日",
    ],
)
def test_a_search_date_is_taken_as_people_spell_it(text):
    assert searched_on(f" {text} ") == "2026-03-31"


def test_a_search_date_that_has_one_meaning_is_not_doubted():
    assert {searched_on(text) for text in ("2026-04-03", "3 Apr 2026", "April 3, 26", "3. April 2026")} == {
        "2026-04-03"
    }
    assert searched_on("4/4/2026") == "2026-04-04"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("3/4/2026", "can mean 4 March 2026 or 3 April 2026"),
        ("03.04.26", "can mean"),
        ("March 2026", "not a whole date"),
        ("31 March", "not a whole date"),
        ("2026", "not a whole date"),
        ("30 February 2026", "no date"),
        ("last week", "no date"),
        ("9" * 40, "no date"),
    ],
)
def test_no_part_of_a_search_date_is_guessed(text, cause):
    with pytest.raises(KldError, match=cause):
        searched_on(text)
