"""The part of a record's text that is about its subject: no markup, headings or publisher's notices."""

import html
import re

from kldgui.engine.text.word_lists import word_list

_TAG_NAMES = (
    "a|abstract|b|big|blockquote|bold|br|code|div|em|emph|ext-link|font|formula|h[1-6]|hr|i|img|inf|inline-formula|"
    "it|italic|li|list|list-item|math|m[inos]|mrow|msu[bp]|ol|p|sc|scp|sec|small|span|strong|sub|sup|table|"
    "tbody|td|tex|tex-math|th|title|tr|tt|u|ul|underline|abstracttext|html|body"
)
# Only known names, since "x<y and z>0" and a company's "<ABC>" are text.
TAG = re.compile(
    rf"</?(?:[a-z]+:([\w-]+)|({_TAG_NAMES}))"
    r"(?:\s+[\w:-]+=(?:\"[^\"<]*\"|'[^'<]*'|[^\s<>]+))*\s*/?>",
    re.IGNORECASE,
)
INLINE = frozenset(
    """
    b bold em emph i inf it italic sc scp small span strong sub sup tt u underline
    """.split()  # noqa: SIM905
)
ENTITY = re.compile(r"&(?:amp;)*(#?\w{1,10};)")
_LINK = re.compile(r"https?://[^\s<>{}]*[^\s<>{}.,;)]")
# As in Pandoc, a formula hugs its dollar signs and no digit follows it, which tells it from two prices.
_FORMULA = re.compile(r"\$(?:\$[^$]{1,500}\$\$|(?!\s)[^$]{1,300}(?<![\s\\])\$(?!\d))|\\\(.{1,300}?\\\)")
_COMMAND = re.compile(
    r"\\(?:(?:cite[a-z]*|(?:eq)?ref|label|begin|end|usepackage|documentclass|setlength|(?:text)?color)"
    r"(?:\[[^]]{0,40}\])?\{[^{}]{0,200}\}|[`'^\"~=.]|[a-zA-Z]+|(?=[%&_#$]))"
)
_INDEX = re.compile(r"\$[_^]\{?(\d+)\}?\$")
_NAME_IN_FORMULA = re.compile(r"[^\W\d_]{3,}")

_LONGEST_HEADING = 60
_WORD = re.compile(r"[^\s/&,()]+")
_SECTIONS = (
    r"(?=[A-Z])(?i:abstract|summary|background|context|importance|introduction|question|rationale|purpose|aims?"
    r"|(?:study )?(?:objectives?|design)|design/methodology/approach|settings?|participants|interventions?"
    r"|(?:(?:materials?|patients) (?:and|&) )?methods?(?: and results)?|main outcome measures?"
    r"|(?:main )?results|findings|discussion|conclusions?(?: and relevance)?|originality/value"
    r"|(?:practical |social |research limitations/)implications)"
    r"(?:\.\s?(?=[A-Z0-9])|\s?(?:[–—]|--)\s?|\s-\s|\s*\n|\s(?=[A-Z0-9])|(?=[A-Z][a-z ]))"
)
"""A heading without a colon. It is looked for only in an abstract that starts with one."""
_FIRST_BARE_HEADING = re.compile(rf"\s*{_SECTIONS}")
_BARE_HEADING = re.compile(rf"([.?!\n])\s?{_SECTIONS}")

_NOTICE = re.compile(
    r"""©|\([Cc]\)\s?(?:19|20)\d\d\b|\([Cc]\)\s(?:The\ Author|Copyright)
    |(?:Crown\ )?(?:Copyright|COPYRIGHT):?\s(?:©|\([Cc]\)|(?:19|20)\d\d\b)
    |Copyright\ of\ .{1,200}?\ is\ the\ property\ of
    |\[ABSTRACT\ FROM\ \w+\]|\(ABSTRACT\ TRUNCATED
    |This\ article\ is\ protected\ by\ copyright|All\ [Rr]ights\ [Rr]eserved
    |Published\ by\ (?:Elsevier|Oxford|Wiley|John\ Wiley|Springer|BMJ|Wolters)""",
    re.VERBOSE,
)
_PSYCINFO_NOTICE = re.compile(r"\(Psyc(?:INFO|Info) Database Record(?:[^()]|\(c\)){0,60}\)?")
_SIGNS_OF_NOTICE = ("opyright", "(c)", "(C)", "eserved", "ABSTRACT", "ublished by", "COPYRIGHT")
_SIGN_REACH = 200
"""A notice without a copyright sign has one of these signs within this many characters of the end."""
_NOTICE_REACH = 700
"""A notice starts within this many characters of the end."""
_FIRST_SENTENCE = re.compile(
    r".{0,250}?(?:\b(?:Ltd|Inc|B\.V|IEEE|ACM)\b\.?(?= [A-Z])|[a-z)]{2}\.(?!,)|"
    r"\n|$)\s*(?:All [Rr]ights [Rr]eserved\.)?"
)


def analysis_text(title: str, abstract: str) -> str:
    """The title, a line end, and the abstract without markup, section headings and copyright notices."""
    return f"{without_markup(title)}\n{_without_headings(_without_notices(without_markup(abstract)))}"


def without_markup(text: str) -> str:
    """The text without HTML tags, character entities, web addresses and LaTeX commands."""
    # Each test of one character is far quicker than the search that it saves.
    if "&" in text:
        text = ENTITY.sub(lambda entity: html.unescape(f"&{entity[1]}"), text)
    if "<" in text:
        text = TAG.sub(lambda tag: "" if (tag[1] or tag[2]).lower() in INLINE else "\n", text)
    if "/" in text and "://" in text:
        text = _LINK.sub("", text)
    if "$" in text or "\\" in text:
        text = _FORMULA.sub(_names_in_formula, text)
    if "\\" in text:
        text = _COMMAND.sub("", text.replace("\\\\", " "))
    if "{" in text:
        text = text.replace("}{", " ").replace("{", "").replace("}", "")
    return text


def _names_in_formula(formula: re.Match[str]) -> str:
    # CO$_2$ is not CO.
    if index := _INDEX.fullmatch(formula[0]):
        return index[1]
    return " ".join(_NAME_IN_FORMULA.findall(_COMMAND.sub(" ", formula[0])))


def _without_notices(text: str) -> str:
    if text.startswith(("©", "Copyright ©")) and (opening := _FIRST_SENTENCE.match(text)):
        text = text[opening.end() :]
    if "©" not in text and not any(map(text[-_SIGN_REACH:].__contains__, _SIGNS_OF_NOTICE)):
        return text
    # PsycInfo repeats its notice after the abstract in each language.
    text = _PSYCINFO_NOTICE.sub("", text).rstrip()
    for notice in _NOTICE.finditer(text, max(text.startswith("©"), len(text) - _NOTICE_REACH)):
        before, after = text[: notice.start()], text[notice.end() :]
        # The sign also follows the names of products and questionnaires in mid-sentence.
        if notice[0] != "©" or before.rstrip()[-1:] in '.?!)]"”。' or re.match(r" ?(?:19|20)\d\d\b", after):
            return before.rstrip()
    return text


def _without_headings(text: str) -> str:
    if first := _FIRST_BARE_HEADING.match(text):
        text = _BARE_HEADING.sub("\\1\n", "\n" + text[first.end() :]).lstrip()
    if ":" not in text:
        return text
    *parts, last = text.split(":")
    return "".join([*map(_without_last_heading, parts), last]).lstrip()


def _without_last_heading(text: str) -> str:
    """The text before a colon: without its last words if they are a heading, else with the colon."""
    end = text[-_LONGEST_HEADING:]
    last = end.rpartition(" ")[2]
    if last.isalpha() and not last.isupper() and last.lower() not in word_list("heading_words.txt"):
        return text + ":"
    start = max(end.rfind("."), end.rfind("\n"), end.rfind("?"), end.rfind("!")) + 1
    heading = end[start:].strip()
    if heading[:1].isupper() and (start or end == text):
        words = _WORD.findall(heading.lower().replace("(s)", ""))
        known = sum(word in word_list("heading_words.txt") for word in words)
        if known == len(words) or (known and heading.isupper()):
            return text[: len(text) - len(end) + start] + "\n"
    return text + ":"
