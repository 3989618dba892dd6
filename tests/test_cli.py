"""The commands, from file to file."""

import csv
import io
import math
import os
import subprocess
import sys

import numpy as np
import pytest
from click.testing import CliRunner

import kldgui
from kldgui.cli import commands
from kldgui.gui.shell.requirements import debian_package, explain_failure
from kldgui.project import edits
from kldgui.project.deciding import decide
from kldgui.project.file.opening import read_files, start_untitled
from kldgui.resources import resource

EXAMPLE = resource("example.csv")


def run(*arguments):
    return CliRunner().invoke(commands, list(map(str, arguments)), catch_exceptions=False)


def table(*arguments):
    result = run(*arguments)
    assert result.exit_code == 0, result.output
    return list(csv.DictReader(io.StringIO(result.stdout)))


@pytest.fixture
def write(tmp_path):
    def write(text, name="texts.csv"):
        (tmp_path / name).write_text(text, "utf-8")
        return tmp_path / name

    return write


@pytest.mark.parametrize(
    "options", [[], ["--preset", "paper"], ["--method", "kmeans"], ["--measure", "cosine", "--terms", "40%"]]
)
def test_cluster_gives_every_record_one_of_k_named_clusters(options):
    rows = table("cluster", EXAMPLE, "--clusters", 6, *options)
    assert [row["id"] for row in rows] == [f"bee-{n:03}" for n in range(1, 121)]
    assert list(rows[0])[:3] == ["id", "title", "abstract"]
    assert {row["kld_cluster"] for row in rows} == set("123456")
    assert len({row["kld_cluster_name"] for row in rows}) == 6
    assert rows == table("cluster", EXAMPLE, "--clusters", 6, *options)


def test_example_opens_the_window_on_the_example_and_on_any_files(monkeypatch):
    opened = []
    monkeypatch.setattr("kldgui.gui.shell.app.run", lambda files: opened.append(list(map(str, files))))
    assert [run(*given).exit_code for given in (["--example"], ["a.ris", "--example"], [])] == [0] * 3
    assert opened == [[str(EXAMPLE)], [str(EXAMPLE), "a.ris"], []]
    assert EXAMPLE.is_file()


def test_duplicates_keep_their_rows_and_count_once():
    once, twice = table("cluster", EXAMPLE), table("cluster", EXAMPLE, EXAMPLE)
    assert [row["kld_cluster"] for row in twice] == [row["kld_cluster"] for row in once] * 2
    assert [row["kld_duplicate_of"] for row in table("convert", EXAMPLE, EXAMPLE)] == [""] * 120 + [
        row["id"] for row in once
    ]


def test_categories_and_author_keywords_feed_nothing(write):
    text = io.StringIO()
    csv.writer(text).writerows(
        [("title", "abstract"), *((row["title"], row["abstract"]) for row in table("convert", EXAMPLE))]
    )
    for command, column in [("cluster", "kld_cluster_name"), ("keywords", "kld_keywords")]:
        assert [row[column] for row in table(command, write(text.getvalue()))] == [
            row[column] for row in table(command, EXAMPLE)
        ]


def test_keywords_follow_top_and_ignore():
    first = table("keywords", EXAMPLE, "--top", 3)[0]["kld_keywords"].split("; ")
    assert len(first) == 3
    word = first[0].split()[-1]
    assert (
        word
        not in table("keywords", EXAMPLE, "--top", 3, "--ignore", word)[0]["kld_keywords"]
        .replace(";", "")
        .split()
    )


@pytest.mark.parametrize("preset", ["recommended", "paper"])
def test_categorize_learns_from_the_labelled(write, preset):
    path = write(
        "title,label\nvarroa mite brood,Mites\nqueen drone mating,Queens\nmite varroa,\nmating queen,\n"
    )
    rows = table("categorize", path, "--preset", preset)
    assert [row["kld_suggested"] for row in rows[2:]] == ["Mites", "Queens"]
    assert all(0 <= float(row["kld_confidence"]) <= 1 for row in rows)


def test_paper_distances_match_a_case_worked_by_hand(write):
    path = write("id,abstract\np,bee bee hive\nq,hive wax\nempty,the\n")
    rows = table("distances", path, "--preset", "paper", "--measure", "kl", "--epsilon", 0.01)
    p, q = np.array([0.66, 0.33, 0.01]), np.array([0.01, 0.495, 0.495])
    assert math.isclose(float(rows[0]["q"]), (p * np.log(p / q)).sum(), rel_tol=1e-6)
    assert math.isclose(float(rows[1]["p"]), (q * np.log(q / p)).sum(), rel_tol=1e-6)
    assert (float(rows[0]["p"]), rows[0]["empty"]) == (0, "")


def test_a_saved_vocabulary_gives_the_same_clusters(tmp_path):
    first = table("cluster", EXAMPLE, "--terms", 200, "--save-vocabulary", tmp_path / "words.txt")
    assert len((tmp_path / "words.txt").read_text("utf-8").split()) == 200
    assert table("cluster", EXAMPLE, "--vocabulary", tmp_path / "words.txt") == first


def test_a_project_brings_its_settings_and_decisions_and_is_not_changed():
    project = start_untitled(read_files([EXAMPLE], {}))
    project.apply(edits.set_settings(clusters=4))
    project.apply(decide(project.state, [0], verdict="include", note="good"))
    project.close()
    before = project.path.read_bytes()
    rows = table("cluster", project.path, "--ignore", "bee")
    assert len({row["kld_cluster"] for row in rows}) == 4
    assert (rows[0]["kld_decision"], rows[0]["kld_note"], rows[1]["kld_decision"]) == ("include", "good", "")
    exported = table("convert", project.path, "--ignore", "bee")
    assert [row["kld_cluster_name"] for row in exported] == [row["kld_cluster_name"] for row in rows]
    assert project.path.read_bytes() == before


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("", [], "empty"),
        ("a,b\n1,2\n3,4\n", [], "no text column"),
        ("title\nHoney bees\n", [], "at least two"),
        ("title\nthe and of\nof the it\n", [], "stop words"),
        ("x,y\nred honey bees,old queen cells\nred wax bees,new queen cells\n", [], "--column"),
        ("title\nhoney bee\nbee wax\n", ["--terms", "lots"], "amount of terms"),
        ("title\nhoney bee\nbee wax\n", ["--measure", "kl"], "direction"),
        ("title\nhoney bee\nbee wax\n", ["-o", "out.doc"], "which format"),
        ("title\nhoney bee\nbee wax\n", ["--column", "titel=x"], "--column takes"),
    ],
)
def test_bad_input_gets_its_cause(write, text, options, message):
    result = run("cluster", write(text), *options)
    assert result.exit_code != 0
    assert message in result.stderr
    assert result.stdout == ""


def test_two_records_that_share_one_word_make_a_tree(write):
    rows = table("cluster", write("title\nhoney bee\nbee wax\n"), "--clusters", 2)
    assert [row["kld_cluster"] for row in rows] in (["1", "2"], ["2", "1"])


def test_an_input_is_never_replaced(write):
    path = write("title\nhoney bee\nbee wax\n")
    assert "also an input" in run("distances", path, "-o", path).stderr
    assert path.read_text() == "title\nhoney bee\nbee wax\n"


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_a_missing_display_is_explained():
    hidden = {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM", "XDG_SESSION_TYPE", "XDG_RUNTIME_DIR"}
    environment = {name: value for name, value in os.environ.items() if name not in hidden}
    result = subprocess.run(
        [sys.executable, "-m", "kldgui"], env=environment, capture_output=True, text=True, timeout=120
    )
    assert result.returncode == 1
    assert "no display" in result.stderr or "apt install" in result.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="other systems bring their libraries")
def test_a_missing_library_is_named_with_its_package():
    assert "libegl1" in explain_failure("libEGL.so.1: cannot open shared object file")
    assert [debian_package(name) for name in ("libxcb-cursor.so.0", "libdbus-1.so.3")] == [
        "libxcb-cursor0",
        "libdbus-1-3",
    ]


def test_no_output_replaces_an_input_or_another_output(tmp_path, write):
    words, texts, out = write("hive\n", "words.txt"), write("title\nHive bees\n"), tmp_path / "out.csv"
    for arguments in (
        [tmp_path, "-o", texts],
        [texts, "--vocabulary", words, "--save-vocabulary", words],
        [texts, "-o", out, "--save-vocabulary", out],
    ):
        assert run("convert", *arguments).exit_code == 1
    assert (words.read_text(), texts.read_text(), out.exists()) == ("hive\n", "title\nHive bees\n", False)


def test_a_path_that_cannot_be_looked_at_is_explained(tmp_path, write):
    impossible = tmp_path / f"{'a' * 300}.csv"
    for arguments in ([impossible], [impossible, "-o", write("", "old.csv")], [EXAMPLE, "-o", impossible]):
        result = run("convert", *arguments)
        assert (result.exit_code, impossible.name in result.stderr) == (1, True)


def test_distances_says_how_many_records_have_none(write):
    assert "for 1 record with" in run("distances", write("title\nHive bees\nHive wax\nThe\n")).stderr


@pytest.mark.parametrize("word", ["İstanbul", "Straße", "ΟΔΟΣ"])
def test_a_word_is_ignored_as_it_is_typed(write, word):
    (row,) = table("keywords", write(f"title\n{word}; harbours\n"), "--ignore", word, "--top", 5)
    assert row["kld_keywords"] == "harbours"


def test_running_out_of_memory_gets_a_message():
    script = "from kldgui import api, __main__ as m; api.read = lambda *_, **__: bytes(1 << 60); m.main()"
    ended = subprocess.run([sys.executable, "-c", script, "convert", "a.csv"], capture_output=True, text=True)
    assert (ended.returncode, ended.stderr.partition(" for")[0]) == (1, "Error: There is not enough memory")


def test_two_encodings_of_an_accent_are_one_category(tmp_path):
    (path := tmp_path / "a.csv").write_text(
        "title,label\nOwls hunt,Caf\u00e9\nEels glow,Cafe\u0301\n", "utf-8"
    )
    assert set(kldgui.read(path).categories) == {"Caf\u00e9"}


def test_two_screeners_exports_may_have_one_name_and_be_merged_again(write, tmp_path):
    text = "title,kld_decision,kld_reason\nOwls hunt voles at dusk,exclude,{}\n"
    for name in ("ann", "bob"):
        (tmp_path / name).mkdir()
    ann, bob = write(text.format("Old"), "ann/out.csv"), write(text.format("Short"), "bob/out.csv")
    assert (
        "ann/out.csv and bob/out.csv agreed on 1 "
        in run("convert", ann, bob, "-o", tmp_path / "both.csv").stderr
    )
    assert {row["kld_reason"] for row in table("convert", tmp_path / "both.csv", bob)} == {"Old; Short"}
