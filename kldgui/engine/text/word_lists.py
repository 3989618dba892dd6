"""The shipped lists of words. Lines that begin with # are comments."""

from functools import cache

from kldgui.resources import resource


@cache
def word_list(name: str) -> frozenset[str]:
    """The words of a list."""
    return frozenset(word for line in _lines(name) for word in line.split())


def word_table(name: str) -> list[tuple[str, list[str]]]:
    """The lines of a table, each a key, a tab and words."""
    return [(key, words.split()) for key, _, words in (line.partition("\t") for line in _lines(name))]


def words_for(name: str, *languages: str) -> frozenset[str]:
    """Some languages' words in a table whose keys are languages."""
    return frozenset(word for key, words in word_table(name) if key in languages for word in words)


def _lines(name: str) -> list[str]:
    lines = resource(f"words/{name}").read_text(encoding="utf-8").splitlines()
    return [line for line in lines if not line.startswith("#")]
