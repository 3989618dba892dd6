"""Subjects and keywords that went out in an export can still be corrected when it is opened."""

import re

import pytest

import kldgui
from kldgui.formats.fields import original_fields
from kldgui.formats.reading import read_file
from kldgui.pipeline.analysis import Analysis
from kldgui.presenters.exporting import Wanted, write_export
from kldgui.project.file.opening import open_in_memory

ENDINGS = [".mrc", ".xml", ".ris", ".csv", ".xlsx"]
TEXTS = [
    "Honey from heather. Dark honey has more minerals than pale honey, and mites spoil none of it.",
    "Mites in winter. Varroa mites weaken a colony, and oxalic acid kills the mites.",
    "Pollen of willows. Bees gather willow pollen early, and willow pollen feeds the brood.",
]
THESAURUS = ["Honey", "Mites", "Pollen", "Apiculture"]


def index(corpus, kind):
    return corpus.subjects if kind == "subjects" else corpus.keyword_index


def fields_with(path, term):
    """The fields of the first record that hold the term as an item, but for the list of those rejected."""
    record = read_file(path).records[0]
    fields = [*original_fields(record), ("subjects", record.subjects), ("keywords", record.keywords)]
    item = re.compile(rf"(?:^|; |\$[ab] |: ){term}(?:$|;| \$| \|)", re.IGNORECASE)
    return [name for name, value in fields if item.search(value) and not name.startswith("kld_rejected")]


@pytest.mark.parametrize("anew", [True, False])
@pytest.mark.parametrize("accepted", [True, False])
@pytest.mark.parametrize("kind", ["subjects", "keywords"])
@pytest.mark.parametrize(
    ("first", "second"),
    [*zip(ENDINGS, ENDINGS, strict=True), (".mrc", ".ris"), (".csv", ".mrc"), (".ris", ".xml")],
)
def test_a_term_that_is_rejected_later_leaves_the_next_export(tmp_path, first, second, kind, accepted, anew):
    one, two, three = tmp_path / f"1{first}", tmp_path / f"2{second}", tmp_path / f"3{second}"
    settings = {"thesaurus": THESAURUS, "subject_top": 2, "top": 3}
    corpus = kldgui.Corpus(TEXTS, **settings)
    term, other = getattr(corpus, kind)()[0][:2]
    (index(corpus, kind).accept(0, term) if accepted else corpus).write(one, ["subjects", "keywords"])
    assert fields_with(one, term)
    again = kldgui.read(one, **settings)
    for path, changed in ((two, index(again, kind).reject(0, term)), (three, index(again, kind).ban(term))):
        changed.write(path, [kind] * anew)
        left = dict(original_fields(read_file(path).records[0]))[f"kld_{kind}"].split("; ")
        assert other in left and term not in left
        assert set(fields_with(path, term)) <= {"kld_subjects", "kld_keywords"} - {f"kld_{kind}"}


def test_a_cataloguers_subject_stays_whatever_is_said_of_the_suggestion(tmp_path):
    corpus = kldgui.Corpus(TEXTS, subjects=["Honey", "Mites", "Pollen"], thesaurus=THESAURUS)
    corpus.subjects.accept(0, "Honey").write(tmp_path / "1.mrc", "subjects")
    kldgui.read(tmp_path / "1.mrc").subjects.reject(0, "Honey").write(tmp_path / "2.mrc", "subjects")
    assert read_file(tmp_path / "2.mrc").records[0].subjects == "Honey"


def test_marc_keeps_the_uris_of_earlier_subjects_and_drops_keywords_that_are_not_ticked(tmp_path):
    (thesaurus := tmp_path / "t.tsv").write_text("<urn:x:honey>\tHoney\n<urn:x:mites>\tMites\n")
    kldgui.Corpus(TEXTS, thesaurus=thesaurus, subject_top=1).write(
        tmp_path / "1.xml", ["subjects", "keywords"]
    )
    state = open_in_memory([tmp_path / "1.xml"], {}).state
    write_export(Analysis(state), tmp_path / "2.xml", Wanted(keywords=False, clusters=False))
    before, after = ((tmp_path / name).read_text("utf-8") for name in ("1.xml", "2.xml"))
    assert 'tag="653"' in before and 'tag="653"' not in after
    assert after.count("urn:x:honey") == before.count("urn:x:honey") > 0
