"""JSON."""

import json

import pytest

from tests.formats.samples import PAPERS, csl, papers_of, read


@pytest.mark.parametrize(
    "write",
    [
        lambda items: "\n".join(map(json.dumps, items)),
        lambda items: json.dumps({"meta": {"count": 3}, "items": items, "next": {"title": "Page two"}}),
    ],
)
def test_json_lines_and_wrapped_lists(tmp_path, write):
    assert papers_of(read(tmp_path, write(list(map(csl, PAPERS))))) == PAPERS
