"""Small made-up collections for Triage's tests."""

import random

import numpy as np

from kldgui.formats.reading import Imported
from kldgui.formats.record import Record
from kldgui.pipeline.analysis import Analysis
from kldgui.pipeline.collection import collection, decisions
from kldgui.project import edits
from kldgui.project.deciding import decide
from kldgui.project.project import Project

TOPICS = {
    "bees": "hive queen pollen nectar drone honey swarm wax brood forager mite comb",
    "ships": "harbour keel anchor cargo mast sailor rudder hull voyage deck tide cabin",
    "stars": "galaxy orbit comet nebula planet telescope quasar photon eclipse meteor pulsar moon",
}
COMMON = "study result method sample effect measure change value group model level rate survey trend"


def records(count=60, seed=0, own=0.6):
    """Record i is about topic i % 3. `own` is the share of its words that say so."""
    rng, made = random.Random(seed), []
    everything = " ".join([*TOPICS.values(), COMMON]).split()
    for number in range(count):
        topical = list(TOPICS.values())[number % 3].split()
        words = [rng.choice(topical if rng.random() < own else everything) for _ in range(26)]
        abstract = f"We saw {number} of the {' '.join(words[5:15])}. It is in a {' and '.join(words[15:])}."
        made.append(Record(f"r{number}", " ".join(words[:5]).capitalize(), abstract))
    return made


def topic(number):
    return list(TOPICS)[number % 3]


def labelled(made, count):
    """The first `count` records get their topic as their category."""
    return [record._replace(category=topic(n) * (n < count)) for n, record in enumerate(made)]


def as_review(made):
    """The records on bees are relevant."""
    return [record._replace(category=str(int(n % 3 == 0))) for n, record in enumerate(made)]


def project_of(made, **settings):
    project = Project()
    project.apply(project.prepare([Imported("made.csv", "CSV", made, ())]))
    if settings:
        project.apply(edits.set_settings(**settings))
    return project


def analysis_of(made, **settings):
    return Analysis(project_of(made, **settings).state)


def decided(state):
    """Each record's decision, where it has one."""
    analysis = Analysis(state)
    made = decisions(analysis)
    rows = collection(analysis).row_of.tolist()
    order = [*state.judgements, *range(len(rows))]
    return {n: made[rows[n]] for n in order if rows[n] in made and any(made[rows[n]][:4])}


def screen(project, numbers, by="person"):
    """Include the records on bees and exclude the others, one at a time."""
    for number in np.asarray(numbers).tolist():
        project.apply(decide(project.state, [number], by, verdict="exclude" if number % 3 else "include"))
    return Analysis(project.state)
