"""Two screeners: handing out, bringing back, agreement, and the exports of other tools."""

import csv
import io
from collections import Counter
from contextlib import closing
from itertools import pairwise

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from kldgui.cli import commands
from kldgui.errors import KldError
from kldgui.pipeline.analysis import Analysis
from kldgui.pipeline.duplicates import works
from kldgui.pipeline.export import decision_columns, duplicate_columns, export_records
from kldgui.pipeline.merging import bring_back, from_earlier
from kldgui.pipeline.triage.agreement import Agreement, agreements
from kldgui.pipeline.triage.handout import hand_out
from kldgui.pipeline.triage.start import from_column
from kldgui.presenters.report.flow import flow, write_flow
from kldgui.presenters.report.methods import methods
from kldgui.presenters.triage.log import describe
from kldgui.project.deciding import decide
from kldgui.project.duplicates import tell_apart
from kldgui.project.file.opening import open_in_memory
from kldgui.project.judgements import VERDICTS
from kldgui.project.project import Project
from kldgui.project.review import Review, set_review
from tests.reviews import decided, project_of, records, screen

MADE = [one._replace(id="", doi=f"10.1000/{n}") for n, one in enumerate(records(20))]


def named(project, screener, claim=True):
    project.apply(set_review(project.state, Review.of(project.state)._replace(screener=screener), claim))
    return project


def do(project, make, *arguments):
    edit, told = make(Analysis(project.state), *arguments)
    project.apply(edit)
    return told


def exported(project, path):
    export_records(analysis := Analysis(project.state), path, duplicate_columns(analysis))
    return path


def test_a_name_is_given_to_earlier_decisions_only_if_they_are_claimed():
    project = project_of(MADE)
    screen(project, [0])
    project.apply(decide(project.state, [0], verdict="maybe"))
    screen(named(project, "Ann"), [1])
    screen(named(project, "Bob", claim=False), [2])
    assert list(map(describe, decided(project.state).values())) == [
        "maybe (Ann)",
        "exclude (Ann)",
        "exclude (Bob)",
    ]


def test_a_copy_is_blind_and_has_a_random_share_without_duplicates(tmp_path):
    ann = named(project_of([*MADE, *MADE[:5]], clusters=2), "Ann")
    ann.apply(decide(ann.state, range(20), verdict="include", note="a secret"))
    assert hand_out(Analysis(ann.state), tmp_path / "bob.kldgui", "Bob", 0.5) == 10
    assert b"a secret" not in (tmp_path / "bob.kldgui").read_bytes()
    with closing(Project.open(tmp_path / "bob.kldgui")) as bob:
        assert (bob.state.judgements, bob.undo_label, bob.state.screener) == ({}, "", "Bob")
        assert len({one.doi for one in bob.state.records}) == 10
        assert bob.state.settings.clusters == 2
    with pytest.raises(KldError, match="another than yours"):
        hand_out(Analysis(ann.state), tmp_path / "ann.kldgui", "ann")


def test_a_copy_knows_which_works_were_kept_apart_and_each_gets_its_own_verdict_back(tmp_path):
    letter = MADE[0]._replace(doi="", title="The truth about frovatriptan", abstract="", authors="Steiner, T")
    ann = named(project_of([*MADE[1:], MADE[1], letter, letter._replace(kind="Letter")]), "Ann")
    assert [pair[:2] for pair in works(Analysis(ann.state)).possible] == [(20, 21)]
    ann.apply(tell_apart(ann.state, [(21, 20), (19, 2)]))
    hand_out(Analysis(ann.state), path := tmp_path / "bob.kldgui", "Bob")
    with closing(Project.open(path)) as bob:
        assert {at: list(others) for at, others in bob.state.distinct.items()} == {0: [2], 20: [19]}
        assert not works(Analysis(bob.state)).possible
        bob.apply(decide(bob.state, [20], verdict="include"))
    do(ann, from_earlier, path)
    assert list(ann.state.judgements) == [21]


@pytest.mark.parametrize("ending", ["kldgui", "csv", "ris", "xlsx"])
def test_from_handing_out_to_a_settled_export(tmp_path, ending):
    ann = named(project_of(MADE), "Ann")
    hand_out(screen(ann, range(12)), path := tmp_path / "bob.kldgui", "Bob")
    with closing(Project.open(path)) as bob:
        screen(bob, range(2, 15))
        bob.apply(decide(bob.state, [3, 6], verdict="exclude", reason="Off topic"))
        path = path if ending == "kldgui" else exported(bob, tmp_path / f"bob.{ending}")
    assert do(ann, from_earlier, path).split(". ") == [
        f"New decisions from {path.name}: 3",
        "The same as here: 8",
        "In conflict with a verdict here, for you to settle in Triage: 2.",
    ]
    prose = " ".join(methods(Analysis(ann.state)))
    assert "we found no duplicates." in prose
    assert "of 15 records were screened by Ann (12) and Bob (13)." in prose
    ann.apply(decide(ann.state, [3], verdict="exclude", reason="Mice"))
    assert decided(ann.state)[3].reason == "Mice; Off topic"
    ann.apply(decide(ann.state, [3], verdict="maybe"))
    assert not from_earlier(Analysis(ann.state), path)[0].changes
    columns = decision_columns(Analysis(ann.state))
    assert columns["kld_verdicts"][3] == "Ann: include (person); Bob: exclude (person); Ann: maybe (settled)"
    again = Analysis(open_in_memory([exported(ann, tmp_path / "all.csv")], {}).state)
    assert decision_columns(again) == columns
    for analysis in (Analysis(ann.state), again):
        assert [
            (pair.first, pair.both, pair.same, round(pair.kappa, 3)) for pair in agreements(analysis)
        ] == [("Ann", 10, 8, 0.412)]


def test_a_screener_who_changes_back_and_forth_is_followed(tmp_path):
    ann, bob = named(project_of(MADE), "Ann"), named(project_of(MADE), "Bob")
    for verdict in ("include", "exclude", "include", ""):
        bob.apply(decide(bob.state, [0], verdict=verdict))
        do(ann, bring_back, bob.state, "bob.kldgui")
        assert [one.verdict for one in decided(ann.state).values()] == [verdict] * bool(verdict)


def test_a_saved_copy_of_ones_own_project_overrules_nothing_and_lends_no_name_to_ones_own():
    mine, theirs = project_of(MADE), Project()
    screen(mine, [0, 1])
    theirs.state = mine.state
    theirs.apply(decide(theirs.state, [0], verdict="exclude"))
    do(mine, bring_back, theirs.state, "copy.kldgui", "Bob")
    assert list(map(describe, decided(mine.state).values())) == [
        "conflict: include against exclude (Bob)",
        "exclude",
    ]


@pytest.mark.parametrize(
    "endings", [("kldgui", "kldgui"), ("csv", "kldgui"), ("kldgui", "ris"), ("csv", "csv")]
)
def test_convert_merges_two_screeners(tmp_path, endings):
    ann, bob, paths = named(project_of(MADE[:10]), "Ann"), named(project_of(MADE[:11]), "Bob"), []
    screen(ann, range(6))
    screen(bob, [1, 2, 3, 4, 5, 10])
    bob.apply(decide(bob.state, [0], verdict="exclude"))
    for project, ending in zip((ann, bob), endings, strict=True):
        paths.append(path := tmp_path / f"{project.state.screener}.{ending}")
        project.save_as(path) if ending == "kldgui" else exported(project, path)
        project.close()
    result = CliRunner().invoke(commands, ["convert", *map(str, paths)], catch_exceptions=False)
    rows = [row for row in csv.DictReader(io.StringIO(result.stdout)) if not row["kld_duplicate_of"]]
    assert [rows[n]["kld_decision"] for n in (0, 3, 9, 10)] == ["conflict", "include", "", "exclude"]
    assert "Ann and Bob agreed on 5 of the 6 records that both screened (Cohen's kappa 0.57)" in result.stderr


@given(st.lists(st.tuples(st.sampled_from(VERDICTS), st.sampled_from(VERDICTS)), min_size=1))
def test_kappa_is_cohens(pairs):
    observed = sum(a == b for a, b in pairs) / len(pairs)
    chance = sum(a == b for a, _ in pairs for _, b in pairs) / len(pairs) ** 2
    wanted = None if chance == 1 else pytest.approx((observed - chance) / (1 - chance))
    assert Agreement("A", "B", Counter(pairs)).kappa == wanted


RAYYAN = (
    'Cited by 2 | RAYYAN-INCLUSION: {"Zoë"=>"Excluded", "Li, Wei"=>"Maybe"} | RAYYAN-LABELS: a,b | '
    'RAYYAN-EXCLUSION-REASONS: wrong drug,foreign language | USER-NOTES: {"Zoë"=>["Mice, I think"]}'
)


def opened(tmp_path, ending, **fields):
    with (path := tmp_path / f"theirs.{ending}").open("w", newline="", encoding="utf-8") as file:
        if ending == "ris":
            file.write(f"TY  - JOUR\nTI  - Bees\nN1  - {fields['notes']}\nER  - \n")
        else:
            csv.writer(file).writerows([["title", *fields], ["Bees", *fields.values()]])
    return open_in_memory([path], {})


@pytest.mark.parametrize("ending", ["csv", "ris"])
def test_rayyans_verdicts_reasons_and_notes_come_in_once(tmp_path, ending):
    project = opened(tmp_path, ending, notes=RAYYAN)
    found = decided(project.state)[0]
    assert describe(found) == "conflict: exclude (Zoë) against maybe (Li, Wei)"
    assert (found.reason, found.note) == ("wrong drug; foreign language", "Zoë: Mice, I think")
    project.apply(decide(project.state, [0], verdict="include"))
    again = open_in_memory([exported(project, tmp_path / f"ours.{ending}")], {})
    assert decided(again.state)[0].verdict == "include"


@pytest.mark.parametrize(
    ("ending", "fields", "verdict"),
    [
        ("csv", {"asreview_label": "1.0", "asreview_user_name": "Kim"}, "include"),
        ("csv", {"asreview_label": ""}, None),
        ("csv", {"included": "0", "asreview_ranking": "7"}, "exclude"),
        ("csv", {"included": "0"}, None),
        ("ris", {"notes": "ASReview_irrelevant"}, "exclude"),
        ("ris", {"notes": "ASReview_validate_relevant"}, None),
        ("ris", {"notes": 'RAYYAN-INCLUSION: {"Kim"=>'}, None),
    ],
)
def test_asreviews_labels_and_nothing_else(tmp_path, ending, fields, verdict):
    found = decided(opened(tmp_path, ending, **fields).state)
    assert (found[0].verdict if found else None) == verdict


@given(
    st.lists(
        st.tuples(
            st.integers(0, 21),
            st.sampled_from(VERDICTS),
            st.sampled_from(["person", "bulk", "accepted", "imported"]),
        )
    )
)
def test_the_flow_adds_up_and_equals_the_export(script):
    project = project_of([*MADE, *MADE[:2]])
    for record, verdict, way in script:
        project.apply(decide(project.state, [record], way, verdict=verdict, reason="Mice" * (record % 2)))
    analysis = Analysis(project.state)
    steps = flow(analysis)
    for step, following in pairwise(steps):
        assert step.main.number - sum(box.number for box in step.aside) == following.main.number
    boxes = Counter({box.label: box.number for step in steps for box in (step.main, *step.aside)})
    written = Counter(decision_columns(analysis).get("kld_decision", [""] * 20)[:20])
    assert boxes["Reports sought for retrieval"] == written["include"] + written["maybe"]
    assert (
        sum(n for label, n in boxes.items() if "excluded" in label or "aside" in label) == written["exclude"]
    )
    assert (boxes["Conflicts not settled yet"], boxes["Records not screened yet"]) == (
        written["conflict"],
        written[""],
    )


@pytest.mark.parametrize(("ending", "start"), [("svg", b"<?xml"), ("png", b"\x89PNG")])
def test_the_flow_as_a_file(tmp_path, ending, start):
    write_flow(screen(project_of(MADE), range(5)), path := tmp_path / f"flow.{ending}")
    assert path.read_bytes().startswith(start)


def test_real_screeners(shared):
    folder = shared / "corpora" / "screening" / "two_screeners"
    rayyan = Analysis(open_in_memory([folder / "rayyan_accident_locations.csv.gz"], {}).state)
    assert agreements(rayyan)[0].summary.startswith("Screener A and Screener B agreed")
    assert agreements(rayyan)[0].both > 1200
    first, second = (open_in_memory([folder / f"hearing_{name}.csv.gz"], {}) for name in "ab")
    meaning = {"1": "include", "2": "exclude"}
    do(first, from_column, "response", meaning, "A")
    told = do(first, from_column, "response", meaning, "B", ("b.csv", second.state))
    assert "to settle in Triage: 6." in told
    assert "Not among" not in told
