"""A project against a plain model of what people entered, over random sequences of all that they do."""

import copy
import csv
import tempfile
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

import numpy as np
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from kldgui.formats.reading import Imported
from kldgui.pipeline.analysis import Analysis
from kldgui.pipeline.collection import collection
from kldgui.pipeline.export import decision_columns, duplicate_columns, export_records
from kldgui.pipeline.merging import from_earlier
from kldgui.pipeline.triage.bulk import decide_together
from kldgui.project import duplicates, edits
from kldgui.project.deciding import decide
from kldgui.project.file.opening import open_in_memory, with_decisions
from kldgui.project.project import Project
from tests.reviews import decided, records

PAPERS = [one._replace(doi=f"10.1000/{n}") for n, one in enumerate(records(4))]
VERDICT = st.sampled_from(["include", "exclude", "maybe"])
NUMBER = st.integers(0, 30)
ENDING = st.sampled_from(["csv", "ris"])


@dataclass
class Entry:
    record: int
    field: str
    value: str
    way: str
    changed_on: set = field(default_factory=set)
    """The records on which the user changed it. It is gone while one of them is a copy of its own."""


@dataclass
class Model:
    papers: list
    entries: list = field(default_factory=list)
    separated: dict = field(default_factory=dict)
    """Each with the number of records that there were then."""
    joined: list = field(default_factory=list)

    def copies(self, paper):
        """A separated record joins the copies that came later, if there is no earlier one."""
        copies = [n for n, own in enumerate(self.papers) if own == paper]
        others = [n for n in copies if n not in self.separated]
        return others + [n for n in copies if others and others[0] >= self.separated.get(n, 99)][:1]

    def work(self, record):
        found, size = {record}, 0
        while size < len(found):
            size = len(found)
            for linked in [*self.joined, *map(self.copies, set(self.papers))]:
                found |= set(linked) if found.intersection(linked) else set()
        return found

    def live(self, record, name):
        work = self.work(record)
        return [e for e in self.entries if e.record in work and e.field == name and not e.changed_on & work]

    def foremost(self, record, name):
        live = self.live(record, name)
        return [e for e in live if e.way != "bulk"] or live

    def enter(self, record, name, value, way):
        for entry in self.entries:
            if entry.record in self.work(record) and entry.field == name:
                entry.changed_on.add(record)
        if value:
            self.entries.append(Entry(record, name, value, way))


class Review(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder, self.names = tempfile.TemporaryDirectory(), count()
        self.project = Project()
        self.project.apply(self.project.prepare([Imported("first.csv", "csv", [*PAPERS, PAPERS[0]], ())]))
        self.history, self.done = [Model([0, 1, 2, 3, 0])], 0

    def teardown(self):
        self.project.close()
        self.folder.cleanup()

    @property
    def model(self):
        return self.history[self.done]

    @property
    def analysis(self):
        return Analysis(self.project.state)

    def path(self, ending):
        return Path(self.folder.name) / f"{next(self.names)}.{ending}"

    def apply(self, edit):
        self.project.apply(edit)
        self.history[self.done + 1 :] = [copy.deepcopy(self.model)]
        self.done += 1

    def read(self, number, name, value):
        record = number % len(self.model.papers)
        self.apply(
            decide(
                self.project.state, [record], "person", collection(self.analysis).duplicates, **{name: value}
            )
        )
        return record

    @rule(number=NUMBER, verdict=VERDICT | st.just(""))
    def give_a_verdict(self, number, verdict):
        record = self.read(number, "verdict", verdict)
        self.model.enter(record, "verdict", verdict, "person")

    @rule(number=NUMBER, name=st.sampled_from(["note", "category"]))
    def write(self, number, name):
        record = self.read(number, name, text := f"<{next(self.names)}>")
        self.model.enter(record, name, text, "person")

    @rule(verdict=VERDICT, first=st.integers(0, 2))
    def decide_in_bulk(self, verdict, first):
        rows = collection(self.analysis).record_of[first:]
        if len(rows) > 1:
            self.apply(decide_together(self.analysis, np.array(rows), {"verdict": verdict})[0])
            for record in rows.tolist():
                if all(entry.way == "bulk" for entry in self.model.live(record, "verdict")):
                    self.model.enter(record, "verdict", verdict, "bulk")

    @rule(papers=st.lists(st.integers(0, 3), min_size=1, max_size=2), saving=st.booleans())
    def add_a_file(self, papers, saving):
        files = [Imported("more.csv", "csv", [PAPERS[paper] for paper in papers], ())]
        edit = self.project.prepare(files)
        if saving:
            self.save_as()
        self.apply(with_decisions(self.project.state, edit, files))
        self.model.papers += papers

    @rule(paper=st.integers(0, 3), verdict=VERDICT)
    def import_a_verdict(self, paper, verdict):
        with (path := self.path("csv")).open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows(
                [["id", "title", "abstract", "kld_decision"], [*PAPERS[paper][:3], verdict]]
            )
        self.apply(from_earlier(self.analysis, path)[0])
        self.model.entries.append(Entry(paper, "verdict", verdict, "imported"))

    @rule(number=NUMBER, other=NUMBER)
    def join(self, number, other):
        number, other = number % len(self.model.papers), other % len(self.model.papers)
        self.apply(duplicates.join(self.project.state, [(number, other)]))
        self.model.joined.append((number, other))

    @rule(number=NUMBER, apart=st.booleans())
    def separate(self, number, apart):
        self.apply(edits.separate([record := number % len(self.model.papers)], apart))
        self.model.separated.pop(record, None)
        self.model.separated |= {record: len(self.model.papers)} if apart else {}

    @precondition(lambda self: self.done)
    @rule()
    def undo(self):
        self.project.undo()
        self.done -= 1

    @precondition(lambda self: self.done + 1 < len(self.history))
    @rule()
    def redo(self):
        self.project.redo()
        self.done += 1

    @rule()
    def save_as(self):
        self.project.save_as(self.path("kldgui"))

    @precondition(lambda self: self.project.path)
    @rule()
    def reopen(self):
        self.project.close()
        self.project = Project.open(self.project.path)

    @rule(ending=ENDING)
    def export_and_open_that(self, ending):
        export_records(self.analysis, path := self.path(ending), duplicate_columns(self.analysis))
        again = Analysis(open_in_memory([path], {}).state)
        before, after = (decision_columns(analysis) for analysis in (self.analysis, again))
        assert after == before or not any(map(any, [*before.values(), *after.values()]))
        assert duplicate_columns(again) == duplicate_columns(self.analysis)

    @invariant()
    def says_what_was_entered_and_no_more(self):
        found = decided(self.project.state)
        for record in range(len(self.model.papers)):
            verdicts, notes, filed = (
                self.model.foremost(record, name) for name in ("verdict", "note", "category")
            )
            assert (record in found) == bool(verdicts or notes or filed)
            if decision := found.get(record):
                values = {entry.value for entry in verdicts}
                assert decision.verdict == ("conflict" if len(values) > 1 else "".join(values))
                assert (
                    decision.read_here
                    == (decision.by == "person")
                    == any(e.way == "person" for e in verdicts)
                )
                assert decision.note == " | ".join(entry.value for entry in notes)
                assert decision.category == "".join(entry.value for entry in filed[-1:])


TestReview = Review.TestCase
TestReview.settings = settings(max_examples=40, stateful_step_count=25)
