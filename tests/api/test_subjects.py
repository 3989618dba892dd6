import csv
import io
from dataclasses import replace

import numpy as np
import pytest
from click.testing import CliRunner

import kldgui
from kldgui.cli import commands
from kldgui.errors import KldError
from kldgui.formats.reading import read_file
from kldgui.formats.record import Record
from kldgui.pipeline.analysis import Analysis
from kldgui.pipeline.indexing.holding import held
from kldgui.pipeline.subjects.headings import load_thesaurus
from kldgui.pipeline.subjects.indexer import SUBJECTS
from kldgui.project import indexing
from kldgui.project.file.store import Store
from kldgui.project.project import Project
from kldgui.project.state import State
from kldgui.resources import resource

EXAMPLE = kldgui.example()
HEADINGS = ["Varroa", "Honey", "Pollen", "Queens", "Pesticides", "Mites", "Colonies"]
WORDS = {"Varroa": "varroa", "Honey": "honey ", "Pollen": "pollen", "Queens": "queen"}
GIVEN = [
    "; ".join([f"Topic {category}", *(label for label, word in WORDS.items() if word in text.lower())])
    for category, text in zip(EXAMPLE.categories, EXAMPLE.texts, strict=True)
]


def corpus(subjects=None, **settings):
    return kldgui.Corpus(EXAMPLE.texts, titles=EXAMPLE.titles, subjects=subjects, **settings)


def chances(found, record):
    return {one.label: one.chance for one in found.subjects.explain(record)}


def test_from_labels_alone():
    record = next(place for place, title in enumerate(EXAMPLE.titles) if "Varroa" in title)
    first = corpus(thesaurus=HEADINGS).subjects.explain(record)[0]
    assert (first.label, first.reasons[0]) == ("Varroa", "In the title and the text")


def test_from_records_alone_with_subjects_that_no_text_names():
    codes = {name: f"Q{number}X" for number, name in enumerate(sorted(set(EXAMPLE.categories)))}
    given = [codes[name] for name in EXAMPLE.categories]
    found = corpus([code * (place % 2) for place, code in enumerate(given)])
    right = [own == [code] for own, code in zip(found.subjects(top=1), given, strict=True)]
    assert np.mean(right[::2]) > 0.75
    assert found.subjects.explain(0)[0].reasons[1].startswith("Similar records that have it")
    assert found.subjects.scores(top=1)["f1"] > 0.75


@pytest.mark.parametrize("thesaurus", [None, [*HEADINGS, *(f"Topic {name}" for name in EXAMPLE.categories)]])
@pytest.mark.parametrize("record", [0, 57])
def test_a_records_own_subjects_change_nothing_for_it(thesaurus, record):
    before = chances(corpus(GIVEN, thesaurus=thesaurus), record)
    for own in ("", "Honey; Queens", f"Colonies; Bees; {EXAMPLE.titles[record]}"):
        changed = corpus([*GIVEN[:record], own, *GIVEN[record + 1 :]], thesaurus=thesaurus)
        assert chances(changed, record) == pytest.approx(before, abs=1e-5)


def test_nor_do_those_of_its_duplicate():
    texts, titles = ([*values, values[0]] for values in (EXAMPLE.texts, EXAMPLE.titles))
    found = [
        kldgui.Corpus(texts, titles=titles, subjects=["", *GIVEN[1:], own]) for own in ("", "Bees; Honey")
    ]
    assert chances(found[1], 0) == pytest.approx(chances(found[0], 0), abs=1e-5)


@pytest.mark.parametrize("texts", [["Honey"], ["the", "of"], ["Wasps", ""], ["honey bees", "honey", "bees"]])
@pytest.mark.parametrize("settings", [{"thesaurus": ["Honey"]}, {"thesaurus": ["?"]}, {}])
def test_tiny_collections(texts, settings):
    found = kldgui.Corpus(texts, subjects=["Honey"] + [""] * (len(texts) - 1), **settings).subjects(top=3)
    assert len(found) == len(texts)
    assert {label for own in found for label in own} <= {"Honey"}
    assert settings or found[0] == []


def test_with_nothing_to_go_on_it_says_what_it_needs():
    with pytest.raises(KldError, match="Load a thesaurus"):
        corpus().subjects()


def test_the_labels_are_in_the_texts_language_and_any_label_names_a_subject(tmp_path):
    path = tmp_path / "both.csv"
    path.write_text("uri,label_en,label_de\nurn:1,Bees,Bienen\nurn:2,Honey,Honig\n", encoding="utf-8")
    texts = ["Die Bienen und das Wetter", "Der Honig ist von den Bienen"]
    found = kldgui.Corpus(texts, subjects=["bees", "<urn:2>; Wachs"], thesaurus=path, language="german")
    assert found.subjects(top=1)[0] == ["Bienen"]
    assert found.subjects.unknown() == ["Wachs"]


@pytest.fixture
def project(tmp_path):
    (tmp_path / "bees.txt").write_text("\n".join([*HEADINGS, "Acarology"]), encoding="utf-8")
    project = Project(Store(tmp_path / "bees.kldgui", create=True))
    project.apply(project.prepare([read_file(resource("example.csv"))]))
    project.apply(load_thesaurus(tmp_path / "bees.txt"))
    (tmp_path / "bees.txt").unlink()
    yield project
    project.close()


def test_a_project_keeps_its_thesaurus_and_learns_from_corrections(project):
    first, *others = [place for place, title in enumerate(EXAMPLE.titles) if "Varroa" in title]
    before = chances(corpus(thesaurus=[*HEADINGS, "Acarology"]), first)
    for record in others:
        project.apply(
            indexing.correct(project.state, "subjects", [record], {"Varroa": False, "Acarology": True})
        )
    path = project.path
    project.close()
    reopened = kldgui.read(path)
    after = chances(reopened, first)
    assert after["Varroa"] < before["Varroa"] / 2
    assert after["Acarology"] > 0.1
    assert "Acarology" not in before
    assert "Acarology" in reopened.subjects(threshold=1)[others[0]]


def test_held_suggestions_outlast_a_correction_but_not_new_records():
    records = tuple(Record("", title, subjects=own) for title, own in zip(EXAMPLE.titles, GIVEN, strict=True))
    state = State(records)
    indexer = held(Analysis(state), SUBJECTS)
    first = indexer.suggest(Analysis(state))
    assert indexer.suggest(Analysis(replace(state, subjects={0: {"Honey": True}}))) is first
    assert len(indexer.suggest(Analysis(State(records[:50]))).offsets) == 51


def test_the_command(tmp_path):
    def run(*options):
        return CliRunner().invoke(commands, ["subjects", str(resource("example.csv")), *map(str, options)])

    def counts(*options):
        rows = csv.DictReader(io.StringIO(run("--thesaurus", path, *options).stdout))
        return [len(list(filter(None, row["kld_subjects"].split("; ")))) for row in rows]

    (path := tmp_path / "bees.csv").write_text("\n".join(HEADINGS), encoding="utf-8")
    assert max(counts("--top", 2)) == 2
    assert sum(counts("--threshold", 0.5)) < sum(counts()) < sum(counts("--threshold", 0))
    assert "not both" in run("--top", 2, "--threshold", 0.5).stderr
    assert "also an input" in run("--thesaurus", path, "-o", path).stderr
