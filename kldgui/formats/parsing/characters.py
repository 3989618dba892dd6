"""LaTeX, superscripts and fractions as the plain characters that mean the same."""

import html
import re
import unicodedata
from functools import cache, lru_cache

_RAISED = str.maketrans("0123456789+-−–=()", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾")
_LOWERED = str.maketrans("0123456789+-−–=()", "₀₁₂₃₄₅₆₇₈₉₊₋₋₋₌₍₎")
_FIGURES = re.compile(r"[0-9+\-−–=()]+")
_RAISED_ANYWAY = re.compile(r"st|nd|rd|th|[®™©*∗†‡′″'°]*")
_SINGLE = re.compile(r"[-−+]?[\w.]+|.|\([^()]*\)")

_FORMULAS = r"(?<!\\)\$\$([^$]{1,1000})\$\$|(?<!\\)\$(%s)\$|\\\((.{1,500}?)\\\)|\\\[(.{1,500}?)\\\]"
_INSIDE = r"(?:[^$\\]|\\.){1,500}"
# As in Pandoc, a formula hugs its dollar signs and no digit follows it, which tells it from two prices.
_HUGGED = re.compile(_FORMULAS % rf"(?![\s),.;/]){_INSIDE}(?<!\s)(?!\$\d)", re.DOTALL)
# Writers are less careful than that, so in a text that shows other signs of LaTeX any pair will do.
_PAIRED = re.compile(_FORMULAS % rf"(?![\d.,]+\W?\$\d|\) ){_INSIDE}", re.DOTALL)
_MATH_SIGN = re.compile(r"\$[^$]{0,40}(?:\\[a-zA-Z]|[_^α-ω])|\$[<>=~+±×≈≤≥-]\$")
_PROSE = re.compile(r"(?![^\\_^]*[\\_^])(?:\d.*[ (][^\W\d]{2}|(?:.*? [a-z]{3,}\b){2})", re.DOTALL)
_TOKEN = re.compile(
    r"\\(?:url|href)\{[^{}]*\}|https?://[^\s{}\\]+|\\[a-zA-Z]+ ?|\\.|-{2,3}|``|''|[^\\{}~`'h-]+|.", re.DOTALL
)
_MATH_TOKEN = re.compile(r"\\[a-zA-Z]+|\\.|.", re.DOTALL)
_COMMAND = re.compile(r"""\\([a-zA-Z]{2,}|[a-zA-Z](?=[{}])|[%&_#$'"`^~,{])""")
_LIGATURES = {"--": "–", "---": "—", "``": "“", "''": "”"}
_OWN = dict.fromkeys((",", ";", ":", " ", "\\", "\n", "quad", "qquad", "space", "par", "newline"), " ") | {
    "textless": "<", "textgreater": ">", "lt": "<", "gt": ">", "le": "≤", "ge": "≥", "ne": "≠", "to": "→",
    "textbackslash": "\\", "textbar": "|", "vert": "|", "mid": "|", "|": "‖", "colon": ":", "prime": "′",
    "textquotesingle": "'", "textunderscore": "_", "degree": "°", "deg": "°", "circ": "∘", "cdot": "·",
    "times": "×", "pm": "±", "div": "÷", "dots": "…", "ldots": "…", "cdots": "⋯", "bot": "⊥", "perp": "⊥",
    "langle": "⟨", "rangle": "⟩", "lbrace": "{", "rbrace": "}", "lbrack": "[", "rbrack": "]", "neg": "¬",
    "aa": "å", "AA": "Å", "S": "§", "P": "¶", "copyright": "©", "pounds": "£", "dag": "†", "dagger": "†",
    "epsilon": "ε", "varepsilon": "ε", "varphi": "φ", "ell": "ℓ", "sun": "⊙", "textmu": "µ", "ast": "*",
    "rightarrow": "→", "leftarrow": "←", "uparrow": "↑", "downarrow": "↓", "setminus": "∖", "emptyset": "∅",
    "lvert": "|", "rvert": "|", "lVert": "‖", "rVert": "‖", "backslash": "\\", "textpm": "±", "j": "ȷ",
    "arcmin": "′", "arcsec": "″", "degr": "°", "micron": "µm",
    "textdollar": "$", "etc": "etc.", "LaTeX": "LaTeX", "TeX": "TeX", "eg": "e.g.", "ie": "i.e.",
}  # fmt: skip
_FUNCTION = re.compile(r"log|ln|exp|(?:arc)?(?:sin|cos|tan)h?|min|max|lim|sup|inf|det|dim|gcd|arg|Pr|mod")
_FRACTIONS = ("frac", "tfrac", "dfrac", "nicefrac", "sfrac")
_WITH_ARGUMENT = (*_FRACTIONS, "sqrt", "textsuperscript", "textsubscript", "url", "href", "unicode")
_UNSEEN_ARGUMENT = ("textcolor", "color", "label", "hspace", "vspace", "begin", "end")
_SILENT = re.compile(
    r"left|right|[bB]igg?[lr]?|rm|it|bf|em|sc|sf|tt|sl|cal|bm|emph|[mh]box|ensuremath|operatorname|boldsymbol"
    r"|text(?:rm|it|bf|sc|sf|tt|sl|up|normal)?|math(?:rm|it|bf|sf|tt|cal|bb|scr|frak|normal)|underline"
    r"|(?:display|text|script)style|(?:no)?limits|protect|relax|xspace|small|footnotesize|noindent|uline|mkbib\w+|[!/-]"
)
_MARKS = {
    "`": "\u0300", "'": "\u0301", "^": "\u0302", "~": "\u0303", "=": "\u0304", "u": "\u0306", ".": "\u0307",
    '"': "\u0308", "r": "\u030a", "H": "\u030b", "v": "\u030c", "d": "\u0323", "c": "\u0327", "k": "\u0328",
    "b": "\u0331", "hat": "\u0302", "widehat": "\u0302", "tilde": "\u0303", "widetilde": "\u0303",
    "bar": "\u0304", "overline": "\u0304", "dot": "\u0307", "not": "\u0338", "vec": "\u20d7",
}  # fmt: skip
_DEEPEST = 30


def raised(text: str) -> str:
    """A superscript: 10⁶, or 2^n where Unicode lacks the characters."""
    bare = text.strip()
    if _FIGURES.fullmatch(bare) or _RAISED_ANYWAY.fullmatch(bare):
        return text.translate(_RAISED)
    return "°" if bare == "∘" else text.replace(bare, f"^{_grouped(bare)}")


def lowered(text: str, sign: str = "") -> str:
    """A subscript: CO₂. Letters are only joined on, as in Vmax, unless a sign is to stand before them."""
    if _FIGURES.fullmatch(text.strip()):
        return text.translate(_LOWERED)
    return sign + _grouped(text) if sign and text else text


def fraction(above: str, below: str) -> str:
    return f"{_grouped(above)}/{_grouped(below)}"


def root(text: str) -> str:
    return f"√{_grouped(text)}"


def _grouped(text: str) -> str:
    text = text.strip()
    return text if _SINGLE.fullmatch(text) else f"({text})"


def without_latex(text: str, *, surely: bool = False) -> str:
    """The text with its formulas and commands as characters. An unknown command stays as it is written.

    Braces, tildes and double hyphens count only if the text is `surely` LaTeX, or beside a command.
    pylatexenc names the symbols, but its converter is not used: it cuts a text at a bare per cent sign, drops
    the commands that it does not know, and is too slow for painting a table.
    """
    parts, start = [], 0
    is_paired = (text.count("$") - text.count("\\$")) % 2 == 0 and _MATH_SIGN.search(text)
    for found in (_PAIRED if is_paired else _HUGGED).finditer(text):
        formula = found[found.lastindex or 0]
        if found[2] is None or not _PROSE.match(formula):
            parts += [_prose(text[start : found.start()], surely), _math(formula)]
            start = found.end()
    parts.append(_prose(text[start:], surely))
    return unicodedata.normalize("NFC", "".join(parts))


def _prose(text: str, surely: bool) -> str:
    if not surely and all(_symbol(name) is None for name in _COMMAND.findall(text)):
        return text
    return _group(_TOKEN.findall(text)[::-1], math=False)


@lru_cache(maxsize=4096)
def _math(formula: str) -> str:
    return " ".join(_group(_MATH_TOKEN.findall(formula)[::-1], math=True).split())


def _group(tokens: list[str], *, math: bool, depth: int = 0) -> str:
    """The text up to the brace that closes this group. The next token is the last."""
    parts: list[str] = []
    while tokens and not (depth and tokens[-1] == "}"):
        is_fraction = tokens[-1].rstrip().endswith("frac")
        part = _next(tokens, math, depth)
        # One and a half is not eleven halves.
        parts.append(" " + part if is_fraction and parts and parts[-1][-1:].isdigit() else part)
    del tokens[-1:]
    return "".join(parts)


def _next(tokens: list[str], math: bool, depth: int) -> str:
    """The text of the next token, with its arguments."""

    def argument() -> str:
        while tokens and tokens[-1] == " ":
            tokens.pop()
        return _next(tokens, math, depth + 1) if tokens and tokens[-1] != "}" else ""

    token = tokens.pop()
    if depth > _DEEPEST:
        return token
    if token in "{}":
        return _group(tokens, math=math, depth=depth + 1) if token == "{" else ""
    if token == "~":
        return "~" if not math and (not tokens or not tokens[-1][0].isalpha()) else " "
    name = token[1:].rstrip(" ") or token[1:] if token[0] == "\\" else ""
    if (math and token == "^") or name == "textsuperscript":
        return raised(argument())
    if (math and token == "_") or name == "textsubscript":
        return lowered(argument(), "_" * math)
    if not name:
        return _LIGATURES.get(token, token)
    if name in _FRACTIONS:
        return fraction(argument(), argument())
    if name == "sqrt" and tokens[-1:] != ["["]:
        return root(argument())
    if name in _MARKS:
        # An accent without a letter is the sign itself, and one on a dotless i takes the dot's place.
        base = argument().replace("ı", "i").replace("ȷ", "j")
        return base[0] + _MARKS[name] + base[1:] if base else name * (len(name) == 1)
    if name in _UNSEEN_ARGUMENT:
        argument()
        return ""
    if name == "unicode":
        return html.unescape(f"&#{argument()[:8]};")
    if name.startswith(("url{", "href{")):
        return name[4:-1] if name[0] == "u" else ""
    symbol = name if math and _FUNCTION.fullmatch(name) else _symbol(name)
    if symbol is None:
        return token + (f"{{{argument()}}}" if tokens[-1:] == ["{"] else "")
    if _FUNCTION.fullmatch(name):
        return f" {name}"
    if math and symbol.isalpha() and tokens[-1:] == [" "] and "".join(tokens[-2:-1]).isalpha():
        tokens.pop()
    # LaTeX swallows the space after a command, as in Stra\ss e, but after most signs its writer meant one.
    return symbol + " " if token.endswith(" ") and symbol.strip() and not _is_close(symbol[0]) else symbol


def _is_close(symbol: str) -> bool:
    return symbol in "µμ°–—“‘’'_" or unicodedata.name(symbol, "").startswith("LATIN")


def _symbol(name: str) -> str | None:
    """What a command stands for, or None if it is unknown."""
    if name in _OWN:
        return _OWN[name]
    if name in _MARKS or name in _WITH_ARGUMENT or name in _UNSEEN_ARGUMENT or _SILENT.fullmatch(name):
        return ""
    return _symbols().get(name) if name.isalpha() else name


@cache
def _symbols() -> dict[str, str]:
    from pylatexenc.latexencode import get_builtin_uni2latex_dict

    symbols = {
        found[1]: chr(code)
        for code, latex in sorted(get_builtin_uni2latex_dict().items(), reverse=True)
        if (found := re.fullmatch(r"(?:\\ensuremath\{)?\\([a-zA-Z]+)\}?", latex))
    }
    for letter in "αβγδεζηθικλμνξοπρστυφχψω":
        name = unicodedata.name(letter).split()[-1].lower().replace("lamda", "lambda")
        for prefix in ("", "text", "up"):
            symbols |= {prefix + name: letter, prefix + name.capitalize(): letter.upper()}
    return symbols
