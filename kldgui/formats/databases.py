"""The database that a file was exported from, where its records leave no doubt."""

import re
from collections.abc import Sequence

from kldgui.formats.fields import original_fields
from kldgui.formats.record import Record

_SAMPLE = 200
_BY_FORMAT = {"pubmed-xml": "PubMed", "wos-plain": "Web of Science", "wos-tab": "Web of Science"}
_SIGNS = {
    "DB": {
        "Embase": "embase",
        "MEDLINE": r"(ovid )?medline",
        "PubMed": "pubmed",
        "Scopus": "scopus",
        "PsycInfo": r"(apa )?psycinfo|psyh$",
        "CINAHL": "cinahl",
        "ERIC": "eric$",
    },
    "EID": {"Scopus": "2-s2"},
    "UT (UNIQUE WOS ID)": {"Web of Science": "wos:"},
    "AN": {"Web of Science": "wos:"},
    "UNIQUE-ID": {"Web of Science": "wos:"},
    "SOURCE": {"Scopus": "scopus$"},
    "OWN": {"PubMed": "nlm$", "ERIC": "eric$"},
    "DOCUMENT IDENTIFIER": {"IEEE Xplore": "ieee "},
}
"""For a field, how each database begins its value."""


def guess_database(records: Sequence[Record]) -> str:
    """Empty unless records from all over the file name the same one. A merged library names several."""
    named = {_named_by(record) for record in records[:: len(records) // _SAMPLE + 1]}
    return named.pop() if len(named) == 1 else ""


def _named_by(record: Record) -> str:
    if record.format in _BY_FORMAT:
        return _BY_FORMAT[record.format]
    found = (
        database
        for name, value in original_fields(record)
        for database, start in _SIGNS.get(name.upper(), {}).items()
        if re.match(start, value.strip(), re.IGNORECASE)
    )
    # Embase names itself, and then MEDLINE where that has the record too.
    return next(found, "")
