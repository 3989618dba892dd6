"""JSON."""

import json

import pytest

from tests.formats.samples import PAPERS, csl, openalex, papers_of, read


@pytest.mark.parametrize(
    "write",
    [
        lambda items: "\n".join(map(json.dumps, items)),
        lambda items: json.dumps({"meta": {"count": 3}, "items": items, "next": {"title": "Page two"}}),
        lambda items: json.dumps({"title": "My search", "papers": items}),
        lambda items: json.dumps({"query": {"title": "herbs"}, "hits": items}),
        lambda items: json.dumps({name: [item[name] for item in items] for name in items[0]}),
        lambda items: json.dumps({name: dict(enumerate(item[name] for item in items)) for name in items[0]}),
        lambda items: json.dumps(items).replace('"family"', '"lastName"').replace('"given"', '"firstName"'),
    ],
)
def test_json_lines_and_wrapped_lists(tmp_path, write):
    assert papers_of(read(tmp_path, write(list(map(csl, PAPERS))))) == PAPERS


def test_people_are_only_their_names(tmp_path):
    person = {"given": "Ida", "family": "Ng", "sequence": "first", "affiliation": [{"name": "A college"}]}
    work = {
        "title": ["Owls"],
        "subtitle": ["A guide"],
        "author": [person],
        "reference": [{"DOI": "10.1000/x"}],
    }
    (record,) = read(tmp_path, json.dumps({"status": "ok", "message": work})).records
    assert (record.title, record.authors, record.doi) == ("Owls: A guide", "Ng, Ida", "")
    assert "A college" in record.values


def test_a_list_of_pages_gives_the_works_of_all(tmp_path):
    pages = [{"meta": {"page": 1}, "results": [openalex(paper)]} for paper in PAPERS]
    assert papers_of(read(tmp_path, json.dumps(pages))) == PAPERS
