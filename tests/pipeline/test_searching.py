"""The query language, and choosing records by it."""

import csv
import io
from dataclasses import replace

import numpy as np
import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

import kldgui
from kldgui.cli import commands
from kldgui.engine.text.queries import Years, how_it_is_read, parse
from kldgui.engine.text.search_index import SearchIndex, search_words, spans
from kldgui.errors import KldError
from kldgui.formats.record import Record
from kldgui.pipeline.analysis import Analysis
from kldgui.pipeline.searching import Limits, choose_records, found_spans, search
from kldgui.project.deciding import decide
from tests.reviews import project_of

RECORDS = [
    Record("a", "Cluster headache in children", "A randomised trial.", "Müller, K", "2018", journal="Pain"),
    Record("b", "Migraine", "Headache cluster, at random.", "Sørensen, L", "2021", subjects="Triptans"),
    Record(
        "c", "Café and COVID-19™", "Straße or not.", year="2022", doi="10.1016/s0140-6736(20)3", pmid="98765"
    ),
    Record("7", "基于深度学习的CT图像分割", "学习方法。", keywords="migraine"),
]


def listed(state, query, **options):
    return "".join(RECORDS[n].id for n in np.flatnonzero(search(Analysis(state), query, **options)))


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        (" ", "abc7"),
        ("cluster HEADACHE", "ab"),
        ("head", ""),
        ('"cluster headache"', "a"),
        ("“cluster head*”", "a"),
        ('"clust* head"*', "a"),
        ('"children a"', ""),
        ("random*", "ab"),
        ("children OR cafe", "ac"),
        ("children or cafe", "ac"),
        ("headache NOT children", "b"),
        ("headache AND NOT children", "b"),
        ("NOT headache", "c7"),
        ("cafe OR headache children", "ac"),
        ("(cafe OR headache) children", "a"),
        ("NOT (cafe OR headache)", "7"),
        ('"or not"', "c"),
        ("title:headache", "a"),
        ("Title: (migraine OR cafe)", "bc"),
        ('abstract:"headache cluster"', "b"),
        ("author:muller OR authors:sorensen", "ab"),
        ("Mu\u0308ller", "a"),
        ("STRASSE covid-19", "c"),
        ("pain", ""),
        ("journal:pain", "a"),
        ("keyword:migraine OR keyword:triptans", "b7"),
        ("year:2018-2021", "ab"),
        ("year:2021-", "bc"),
        ("year:-2020", "a"),
        ("year:(2018 OR 2022)", "ac"),
        ("NOT year:2018", "bc7"),
        ("深度学习", "7"),
        ("ct图像", "7"),
        ("深学", ""),
        ("(https://doi.org/10.1016/S0140-6736(20)3)", "c"),
        ("98765", "c"),
        ("7", ""),
        ("id:7", "7"),
        ("Migraine: headache - at random?", "b"),
    ],
)
def test_a_query_lists_what_it_says(query, expected):
    assert listed(project_of(RECORDS).state, query) == expected


@pytest.mark.parametrize(
    ("query", "place", "problem"),
    [
        ("a OR", 3, "missing after “OR”"),
        ("AND a", 1, "missing before"),
        ("a NOT", 3, "missing after “NOT”"),
        ("a (b OR c", 3, "never closed"),
        ("a) b", 2, "closes none"),
        ("a ()", 3, "missing after"),
        ('a "b c', 3, "never closed"),
        ('a ""', 3, "no word"),
        ("titel:a", 1, "no field"),
        ("a title:", 3, "missing after"),
        ("year:soon", 6, "Write years"),
        ("year:2021-2018", 6, "earlier year"),
        ("*itis", 1, "only end a word"),
        ("wom*n", 4, "only end a word"),
        ("a -b", 3, "Write NOT"),
        ('a -"b c"', 3, "Write NOT"),
        ("a | b", 3, "Write OR"),
        ("pain[tiab]", 5, "Name a field"),
        ("pain.ti,ab.", 5, "Name a field"),
        ("randomi?ed", 8, "only wildcard"),
        ("random$", 7, "only wildcard"),
        ("back adj3 pain", 6, "near each other"),
        ("back NEAR/3 pain", 6, "near each other"),
        ("year:2018 - 2020", 6, "Write years"),
        ("year:2018 to 2020", 6, "Write years"),
        ("?", 1, "no word"),
        ("(" * 500, 52, "deep"),
    ],
)
def test_a_malformed_query_says_where(query, place, problem):
    with pytest.raises(KldError, match=f"(?s)at character {place}:.*{problem}"):
        parse(query)


@given(st.lists(st.sampled_from([*'ab()"*:-é中 \0\ud800', " OR ", " NOT ", "title:", "year:", "2020"])))
def test_any_query_is_answered_or_refused(parts):
    try:
        found = search(Analysis(project_of(RECORDS).state), "".join(parts))
    except KldError as error:
        assert "at character" in str(error)
    else:
        assert found.shape == (4,)


@given(
    st.lists(st.text("abAé É\u0301ß中文-™\0😀", max_size=12), min_size=1),
    st.text("abeés中文 "),
    st.booleans(),
)
def test_the_highlights_are_what_the_index_finds(texts, typed, truncated):
    *words, last = search_words(typed) or ["a"]
    phrase = (*words, last + "*" * truncated)
    found = SearchIndex(["text"], [[text] for text in texts]).find(phrase, ["text"])
    assert found.tolist() == [n for n, text in enumerate(texts) if spans(text, [phrase])]


def test_brackets_that_are_left_out_are_shown():
    assert (
        how_it_is_read('a b OR title:"c d" NOT (e OR f g)')
        == 'Read as (a b) OR (title:"c d" NOT (e OR (f g)))'
    )
    assert [how_it_is_read(query) for query in ("", "a b NOT c", "(a b) OR c", "a b OR")] == [""] * 4


def test_only_what_is_sought_is_highlighted_where_it_is_sought():
    text, query = "Ein Cafe\u0301 an der Straße, 深度学习", "cafe stras* 学习 NOT ein author:der"
    assert [text[a:b] for a, b in found_spans(query, "title", text)] == ["Cafe\u0301", "Straße", "学习"]


def test_notes_corrections_and_limits():
    project = project_of(RECORDS)
    project.apply(decide(project.state, [1], note="Ask Zoë", category="Later on"))
    state = replace(project.state, corrections={0: {"title": "Zebras", "year": "2022"}})
    assert [listed(state, query) for query in ("note:zoe", "zoe", "category:later")] == ["b", "", "b"]
    project.apply(decide(project.state, [2], verdict="exclude", reason="Wrong outcome"))
    assert listed(project.state, "reason:outcome") == "c"
    assert [listed(state, query, notes=True) for query in ("ask migraine", "later")] == ["b", ""]
    assert [listed(state, query) for query in ("zebras", "children", "trial")] == ["a", "", "a"]
    assert listed(state, "", limits=Limits(0, Years(2022))) == "ac"


def test_a_work_has_a_word_if_any_copy_has():
    title = "Cluster headache in children of two northern towns"
    copies = [Record("x", title, doi="10.1000/1"), Record("y", title, "A case report.", doi="10.1000/1")]
    analysis = Analysis(project_of(copies).state)
    assert choose_records(analysis, "headache NOT case").tolist() == [0]
    assert choose_records(analysis, "headache NOT case", duplicates=False).tolist() == []
    assert choose_records(analysis, "id:x", duplicates=False).tolist() == [1]
    assert choose_records(analysis, duplicates=False, among=[0]).tolist() == [0]


def test_the_command_and_python_choose_alike(tmp_path):
    path = tmp_path / "a.csv"
    path.write_text(
        "id,title,doi,kld_decision\n1,Wax moths,,include\n2,Wax combs of bees,10.1000/1,maybe\n"
        "3,Wax combs of bees,10.1000/1,\n4,Honey,,exclude\n5,Wax candles,,\n"
    )

    def written(*options):
        result = CliRunner().invoke(commands, ["convert", str(path), *options])
        return result.exit_code or [row["id"] for row in csv.DictReader(io.StringIO(result.stdout))]

    assert written() == list("12345")
    assert written("--search", "wax NOT moths") == list("235")
    assert written("--decision", "maybe", "--decision", "include", "--without-duplicates") == list("12")
    assert written("--decision", "undecided") == ["5"]
    assert written("--search", "zebra") == []
    assert written("--search", "wax OR") == 1
    corpus = kldgui.read(path)
    assert corpus.find("wax", decision="maybe", without_duplicates=True).tolist() == [1]
    with pytest.raises(KldError, match="no decision"):
        corpus.find(decision="yes")
