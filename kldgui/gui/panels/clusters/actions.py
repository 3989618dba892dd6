"""Shaping the topics: the commands, and the menus that offer them."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtWidgets import QMenu

from kldgui.engine.numeric.arrays import Ints
from kldgui.gui.tasks.session import Session
from kldgui.gui.tasks.storing import make_and_store
from kldgui.gui.views.widgets import no_mnemonic
from kldgui.pipeline.analysis import Analysis
from kldgui.pipeline.topics import shaping
from kldgui.presenters.branches import Overview
from kldgui.project.edits import Edit
from kldgui.wording import counted

_MOST_OFFERED = 60


def shape(session: Session, make: Callable[..., Edit], *arguments: Any) -> None:
    """Make an edit of `pipeline.topics.shaping` on a worker, and store it."""

    def made(analysis: Analysis) -> tuple[Edit, str]:
        edit = make(analysis, *arguments)
        begins = not analysis.state.topics and any(
            one.table == "topics" and one.value for one in edit.changes
        )
        return edit, "These topics are now kept, until you choose Topics > Cluster afresh." * begins

    make_and_store(session, made)


def move(session: Session, found: Overview, records: Ints, cluster: int) -> None:
    shape(session, shaping.moving, records, found.collection.copies(found.clusters.members(cluster)))


def add_shaping_actions(menu: QMenu, session: Session, found: Overview | None, records: Ints) -> None:
    if not found or not len(rows := found.collection.rows(records)):
        return
    whole, labels = found.clusters.cluster_of(rows) >= 0, np.unique(found.clusters.labels[rows])
    these = "this record" if len(rows) == 1 else counted(len(rows), "record")
    if whole and len(rows) > 1:
        menu.addAction("Split in two", partial(shape, session, shaping.splitting, records))
    largest = np.argsort(-found.clusters.sizes, kind="stable")[:_MOST_OFFERED]
    if others := sorted(set(largest.tolist()) - set(labels.tolist() if len(labels) == 1 else [])):
        targets = menu.addMenu("Merge with" if whole else f"Put {these} in the topic")
        for cluster in others:
            targets.addAction(
                no_mnemonic(found.names.shown[cluster]), partial(move, session, found, records, cluster)
            )
    if not whole:
        menu.addAction(f"Make {these} one topic", partial(shape, session, shaping.parting, records))
    menu.addSeparator()


def add_topics_actions(menu: QMenu, session: Session) -> None:
    if session.state.topics:
        menu.addAction("Cluster afresh", partial(shape, session, shaping.afresh))
    else:
        menu.addAction("Keep these topics", partial(shape, session, shaping.keeping))
    menu.addAction("Turn topics into categories", partial(make_and_store, session, shaping.categorising))
