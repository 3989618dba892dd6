"""The JSON objects of OpenAlex, Europe PMC, Crossref and CSL, with their fields under the usual names."""

from collections.abc import Iterator
from typing import Any

from kldgui.formats.limits import check_repetition

_NAME_PARTS = frozenset(
    ("family", "given", "literal", "name", "suffix", "dropping-particle", "non-dropping-particle")
)
_ZOTERO = {"lastName": "family", "firstName": "given"}
_SWITCHES = frozenset(("parse-names", "sequence", "authenticated-orcid", "static-ordering", "comma-suffix"))


def flattened(item: dict[str, Any]) -> tuple[str, dict[str, Any]]:
    """The name of the format, and the object with each field that kldgui uses as a member of its own."""
    if "abstract_inverted_index" in item or "authorships" in item or "openalex.org" in str(item.get("id")):
        return "openalex-json", _first(_openalex(item), item, "abstract_inverted_index")
    if not item.keys().isdisjoint(("authorString", "abstractText", "journalInfo", "pubYear")):
        return "europepmc-json", _first(_europe_pmc(item), item, "abstractText")
    return "csl-json", _csl(item)


def _first(usual: dict[str, Any], item: dict[str, Any], replaced: str) -> dict[str, Any]:
    given = {name: value for name, value in usual.items() if value}
    return given | {name: value for name, value in item.items() if name not in given and name != replaced}


def _at(value: Any, path: str) -> list[Any]:
    """What stands at the end of a path of names, through any lists on the way."""
    if isinstance(value, list):
        return [found for member in value for found in _at(member, path)]
    if not path:
        return [value] if value else []
    name, _, rest = path.partition(".")
    return _at(value.get(name), rest) if isinstance(value, dict) else []


def _once(values: list[Any]) -> list[str]:
    return list(dict.fromkeys(map(str, values)))


def _openalex(work: dict[str, Any]) -> dict[str, Any]:
    index = work.get("abstract_inverted_index")
    words = sorted(
        (float(place), word)
        for word, places in (index.items() if isinstance(index, dict) else ())
        for place in (places if isinstance(places, list) else ())
        if str(place).removesuffix(".0").isdecimal()
    )
    check_repetition("An abstract's index of words", sum(len(word) for _, word in words), 0)
    people = _at(work, "authorships")
    return {
        "id": work.get("id"),
        "abstract": " ".join(word for _, word in words),
        "authors": [_at(one, "author.display_name") or _at(one, "raw_author_name") for one in people],
        "pmid": _at(work, "ids.pmid"),
        "keywords": _at(work, "keywords.display_name") or _at(work, "keywords.keyword"),
        "journal": _at(work, "primary_location.source.display_name") or _at(work, "host_venue.display_name"),
        **{name: _at(work, f"biblio.{name}") for name in ("volume", "issue", "first_page", "last_page")},
        "subjects": _once(_at(work, "mesh.descriptor_name")),
    }


def _europe_pmc(result: dict[str, Any]) -> dict[str, Any]:
    people = [
        ", ".join(map(str, _at(one, "lastName") + (_at(one, "firstName") or _at(one, "initials"))))
        or _at(one, "collectiveName")
        for one in _at(result, "authorList.author")
    ]
    names = [name for text in _at(result, "authorString") for name in str(text).rstrip(".").split(", ")]
    return {
        "id": result.get("id"),
        "abstract": result.get("abstractText"),
        "authors": people if people and all(people) else names,
        "keywords": _at(result, "keywordList.keyword"),
        "journal": _at(result, "journalInfo.journal.title"),
        "volume": _at(result, "journalInfo.volume"),
        "issue": _at(result, "journalInfo.issue"),
        "kind": _at(result, "pubTypeList.pubType"),
        "subjects": _once(_at(result, "meshHeadingList.meshHeading.descriptorName")),
    }


def _csl(item: dict[str, Any]) -> dict[str, Any]:
    flat = dict(member for name, value in item.items() for member in _people_apart(name, value))
    titles, subtitles = _at(item, "title"), _at(item, "subtitle")
    if titles and subtitles and str(subtitles[0]).casefold() not in str(titles[0]).casefold():
        flat["title"] = f"{titles[0]}: {subtitles[0]}"
    return flat


def _people_apart(name: str, value: Any) -> Iterator[tuple[str, Any]]:
    """A list of people as their names, and all else about them as members such as "author/ORCID"."""
    people = [
        {_ZOTERO.get(key, key): part for key, part in one.items()} if isinstance(one, dict) else one
        for one in (value if isinstance(value, list) else [])
    ]
    if not people or not all(isinstance(one, dict) and not _NAME_PARTS.isdisjoint(one) for one in people):
        yield name, value
        return
    yield name, [{part: one[part] for part in one if part in _NAME_PARTS} for one in people]
    for detail in dict.fromkeys(key for one in people for key in one):
        if detail not in _NAME_PARTS and detail not in _SWITCHES:
            yield f"{name}/{detail}", [one.get(detail) for one in people]
