from html.parser import HTMLParser

import pytest

from kldgui.errors import KldError
from kldgui.formats.reading import Imported
from kldgui.formats.record import READ_BUT, Problem, Record
from kldgui.pipeline.analysis import Analysis
from kldgui.pipeline.topics.clusters import cluster_names
from kldgui.presenters.report.page import write_report
from kldgui.project import edits
from kldgui.project.deciding import decide
from kldgui.project.project import Project
from kldgui.project.review import Review, set_review
from kldgui.project.settings import OPTIONS
from tests.reviews import analysis_of, project_of, records, screen
from tests.stored_edits import name_cluster


class Page(HTMLParser):
    def __init__(self, analysis, folder, with_clusters=True):
        super().__init__()
        self.tags, self.attributes, self.text = set(), set(), ""
        write_report(analysis, folder / "report.html", with_clusters)
        self.feed((folder / "report.html").read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes.update(name for name, _ in attributes)

    def handle_data(self, text):
        self.text += text.replace("\xa0", " ")


def test_the_counts_the_clusters_and_every_setting(tmp_path):
    made = records()
    made[0] = made[0]._replace(doi="10.1000/a", authors="Lee, Ann", year="2020")
    project = project_of([*made, made[0]], clusters=3)
    screen(project, range(9))
    screen(project, [10], "bulk")
    analysis = screen(project, [11, 13], "accepted")
    page = Page(analysis, tmp_path)
    for line in [
        "Records identified (n = 61)",
        "Duplicate records (n = 1)",
        "Records screened (n = 9)",
        "Records included (3)",
        "Records excluded (n = 6)",
        "The ranking set 2 records aside, unread.",
        "Screening is not finished for 48 records.",
        made[3].title,
        f"Lee, Ann (2020).\n{made[0].title}",
        *cluster_names(analysis).shown,
        *(name.replace("_", " ") for name in OPTIONS),
    ]:
        assert line in page.text
    assert "svg" in page.tags
    assert not page.attributes & {"src", "href"}
    assert "Clusters" not in Page(analysis, tmp_path, False).text


def test_the_users_text_stays_text(tmp_path):
    project, text = project_of(records(), clusters=3), "<script>a & b</script>"
    project.apply(name_cluster(project.state, text, range(0, 60, 3)))
    project.apply(decide(project.state, [0], category=text))
    project.apply(edits.ignore_word(text))
    project.apply(set_review(project.state, Review(text, text, [text], text)))
    project.apply(decide(project.state, [1], verdict="exclude", reason=text))
    page = Page(Analysis(project.state), tmp_path)
    assert "script" not in page.tags
    assert page.text.count(text) >= 9


@pytest.mark.parametrize("made", [records(1), [Record("a", "The"), Record("b", "Of")]])
def test_a_collection_without_clusters_is_still_counted(tmp_path, made):
    assert f"Records identified (n = {len(made)})" in Page(analysis_of(made), tmp_path).text


def test_another_kind_of_file_is_not_overwritten(tmp_path):
    (path := tmp_path / "records.csv").write_text("title")
    with pytest.raises(KldError, match="no web page"):
        write_report(analysis_of(records(3)), path)
    assert path.read_text() == "title"


def test_a_record_that_was_read_with_a_warning_is_not_counted_as_unreadable(tmp_path):
    problems = (Problem(2, f"{READ_BUT} it has no title."), Problem(3, "A quotation mark is not closed."))
    project = Project()
    project.apply(project.prepare([Imported("made.csv", "csv", records(6), problems)]))
    assert "6 (1 more unreadable)" in Page(Analysis(project.state), tmp_path).text
