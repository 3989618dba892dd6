"""Checks that what the window shows holds for the present state. They prompt it to do nothing."""

from collections.abc import Mapping
from dataclasses import fields, is_dataclass

import numpy as np
from PySide6.QtCore import QTimer
from scipy.sparse import issparse
from shiboken6 import isValid

from kldgui.errors import KldError
from kldgui.gui.tasks.query import Query
from kldgui.pipeline.analysis import Analysis, Cache
from kldgui.pipeline.recipes import experiment
from kldgui.presenters.tables import Listing


def check_reads(app):
    """Each query on show was answered from what the state now holds, unless the user cancelled it."""
    # Some queries wait for a lull before they ask again.
    timers = app.window.workspace.findChildren(QTimer)
    app.settle()
    while any(
        one.isActive() and one.isSingleShot() and one.interval() < 200 for one in timers if isValid(one)
    ):
        app.qtbot.wait(10)
        app.settle()
    queries = [
        query
        for query in app.window.workspace.findChildren(Query)
        if query.parent().isVisible() and query._arguments is not None and not query.cancelled
    ]
    for query in queries:
        assert query._reads is not None, query._function.__name__
        assert query._reads.hold_for(app.session.state), query._function.__name__
    return queries


def check_answers(app):
    """And each answer is the one that an analysis from scratch gives."""
    queries, state, cache = check_reads(app), app.session.project.state, Cache()
    assert app.session.state is state
    # The experiment's 514 trees would double the time of a walk.
    for query in (one for one in queries if one._function is not experiment):
        try:
            expected = query._function(Analysis(state, cache), *query._arguments)
        except KldError as error:
            assert str(query.error) == str(error), query._function.__name__
        else:
            assert query.error is None, query._function.__name__
            assert _plain(query.answer) == _plain(expected), query._function.__name__


def _plain(value):
    """A value that == can compare. What is no data, such as a function, counts only by its type."""
    if isinstance(value, Listing):
        return value.header, [
            [one.text(item) for one in value.columns] for item in value.items[:200].tolist()
        ]
    if issparse(value):
        return _plain(value.toarray())
    if isinstance(value, np.ndarray):
        return (
            np.nan_to_num(value, posinf=1e9, neginf=-1e9).round(5).tolist()
            if value.dtype.kind == "f"
            else value.tolist()
        )
    if is_dataclass(value):
        return [_plain(getattr(value, field.name)) for field in fields(value)]
    if isinstance(value, Mapping):
        return {key: _plain(one) for key, one in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(one) for one in value]
    if isinstance(value, float | np.number):
        return _plain(np.array(value))
    return value if isinstance(value, str | int | set | frozenset) else type(value)
