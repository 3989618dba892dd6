"""The project's own copy of a thesaurus.

It is one packed string, so that storing and reopening all of MeSH takes milliseconds. A worker unpacks it.
"""

import base64
import json
import zlib
from collections.abc import Mapping, Sequence
from typing import Any

from kldgui.errors import KldError
from kldgui.formats.thesauri.concept import Concept
from kldgui.progress import SILENT, Progress
from kldgui.project.edits import Change, Edit

_A_LINE = 500


def set_thesaurus(name: str, concepts: Sequence[Concept], progress: Progress = SILENT) -> Edit:
    packer = zlib.compressobj(3)
    packed = [
        packer.compress(f"{json.dumps(concepts[first : first + _A_LINE])}\n".encode())
        for first in progress.over(range(0, len(concepts), _A_LINE))
    ]
    values = {"name": name, "concepts": base64.b64encode(b"".join([*packed, packer.flush()])).decode()}
    return Edit(
        f"Load the thesaurus {name}", [Change("thesaurus", [key], value) for key, value in values.items()]
    )


def drop_thesaurus() -> Edit:
    return Edit("Drop the thesaurus", [Change("thesaurus", ["name", "concepts"], None)])


def stored_concepts(thesaurus: Mapping[str, Any], progress: Progress = SILENT) -> list[Concept]:
    try:
        lines = zlib.decompress(base64.b64decode(thesaurus["concepts"])).splitlines()
        return [Concept(*concept) for line in progress.over(lines) for concept in json.loads(line)]
    except (zlib.error, ValueError, TypeError, LookupError) as error:
        raise KldError("The project's copy of the thesaurus is damaged. Load the thesaurus again.") from error
