"""A text's LaTeX and markup as the characters that they stand for."""

import html
import re
from functools import lru_cache

from kldgui.engine.text.cleaning import ENTITY, INLINE, TAG
from kldgui.formats.parsing.characters import lowered, raised, without_latex
from kldgui.formats.parsing.markup import parsed, text_of

_SIGN = re.compile(r"[<&$\\]")
_MATHML = re.compile(r"<(?:\w+:)?math[\s>](?:(?!<(?:\w+:)?math[\s>]).)*?</(?:\w+:)?math>", re.DOTALL)
# JATS may give one formula twice.
_SECOND_FORM = re.compile(
    r"<((?:\w+:)?tex-math)[\s>][^<]*(?:<!\[CDATA\[[^<]*)?</\1>(?=\s*<(?:\w+:)?math[\s>])"
)
_SCRIPT = re.compile(
    r"<((?:\w+:)?(sup|sub|inf))>((?:[^<]|</?(?:\w+:)?(?:i|b|em|italic)>){0,100})</\1>", re.IGNORECASE
)
_IN_A_LINE = INLINE | {"a", "big", "code", "ext-link", "font", "formula", "inline-formula", "alternatives"}
_IN_A_LINE |= {"tex", "tex-math", "named-content", "styled-content", "monospace", "xref", "uri"}
_BREAK = "\ue000"
_BREAKS = re.compile(rf" ?(?:{_BREAK} ?)+")


def typeset(text: str) -> str:
    """Tags, entities, formulas and commands as plain text. What only looks like them stays: "x<y", "$5"."""
    return _typeset(text) if _SIGN.search(text) else text


@lru_cache(maxsize=512)
def _typeset(text: str) -> str:
    if "<" in text:
        text = _SECOND_FORM.sub("", text)
        text = _MATHML.sub(_formula, text)
    text = ENTITY.sub(_character, text)
    if TAG.search(text):
        text = _SCRIPT.sub(_script, text)
        text = TAG.sub(lambda tag: "" if (tag[1] or tag[2]).lower() in _IN_A_LINE else _BREAK, text)
        if _BREAK in text:
            text = _BREAKS.sub("\n", " ".join(text.split())).strip()
    return without_latex(text) if "$" in text or "\\" in text else text


def _character(entity: re.Match[str]) -> str:
    """`html.unescape` alone would find "&not" in "&notes;"."""
    character = html.unescape(f"&{entity[1]}")
    return character if len(character) <= 2 and character[1:] != ";" else entity[0]


def _formula(math: re.Match[str]) -> str:
    found = parsed(1, math[0], lambda element: [text_of(element)])
    return found[0] if isinstance(found, list) else math[0]


def _script(script: re.Match[str]) -> str:
    return (raised if script[2].lower() == "sup" else lowered)(TAG.sub("", script[3]))
