"""How counts and numbers are written wherever people read them."""

import re

_BEFORE_Z = re.compile(r"^([+ ]?)z?")


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def written(value: float, form: str) -> str:
    """A number in a format such as "+.3f" or ",d". One that rounds to zero has no sign."""
    text = format(value, form if form.endswith("d") else _BEFORE_Z.sub(r"\1z", form))
    return text if text.strip("+0.%") else text.lstrip("+")
