"""The text inside an XML element, with what its superscripts, fonts and MathML mean."""

from xml.etree.ElementTree import Element

from kldgui.formats.parsing.characters import fraction, lowered, raised, root

_SYMBOL_FONT = str.maketrans(
    "abcdefghiklmnpqrstuwxyzDFGLPQSWXY£³¹´»", "αβχδεφγηικλμνπθρστυωξψζΔΦΓΛΠΘΣΩΞΨ≤≥≠×≈"
)
_UNSEEN = frozenset(("annotation", "annotation-xml", "mphantom"))
_APART = frozenset(("p", "div", "br", "li", "title", "sec", "mspace", "mtd", "DispFormula"))
_MATHML = frozenset(
    "math mrow mstyle mfrac msup msub msubsup munder mover munderover mroot msqrt mfenced mpadded".split()  # noqa: SIM905
)


def inner_text(element: Element) -> str:
    tag, text = element.tag, element.text or ""
    if tag in _UNSEEN:
        return ""
    if tag in _MATHML and len(element):
        return _formula(element)
    text += "".join([inner_text(child) + (child.tail or "") for child in element])
    face = element.get("face", "") if tag == "style" else ""
    if face and element.get("font") == "Symbol":
        text = text.translate(_SYMBOL_FONT)
    if tag == "sup" or "superscript" in face:
        return raised(text)
    if tag in ("sub", "inf") or "subscript" in face:
        return lowered(text)
    return f" {text} " if tag in _APART else text


def _formula(element: Element) -> str:
    """The blanks between the parts of MathML mean nothing."""
    parts = [inner_text(child) for child in element]
    match element.tag, parts:
        case "mfrac", [above, below]:
            return fraction(above, below)
        case "msup", [base, above]:
            return base + raised(above)
        case "msub" | "munder", [base, below]:
            return base + lowered(below, "_" * (element.tag == "munder"))
        case "msubsup" | "munderover", [base, below, above]:
            return base + lowered(below) + raised(above)
        case "mroot", [base, degree]:
            return raised(degree) + root(base)
        case "msqrt", _:
            return root("".join(parts))
        case "mfenced", _:
            between = element.get("separators", ",")[:1]
            return element.get("open", "(") + between.join(parts) + element.get("close", ")")
    for place in range(1, len(parts)):
        # One and a half is not eleven halves.
        if element[place].tag == "mfrac" and parts[place - 1][-1:].isdigit():
            parts[place] = " " + parts[place]
    return "".join(parts)
