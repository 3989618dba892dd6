"""The database that a file was exported from, where its records leave no doubt."""

import re
from collections.abc import Sequence

from kldgui.formats.fields import original_fields
from kldgui.formats.record import Record

_SAMPLE = 200
_EMBASE = r"https?://(www\.)?embase\.com/"
_BY_FORMAT = {"pubmed-xml": "PubMed", "wos-plain": "Web of Science", "wos-tab": "Web of Science"}
_SIGNS = {
    "UR": {"Embase": _EMBASE, "Cochrane CENTRAL": r"https?://www\.cochranelibrary\.com/central/"},
    "EMBASE LINK": {"Embase": _EMBASE},
    "LENS ID": {"Lens": r"\d"},
    "NIHMS ID": {"PubMed": ""},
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
"""For a field, how each database begins its value. The link comes first, since Embase calls some of its
records MEDLINE's."""


def guess_database(records: Sequence[Record]) -> str:
    """Empty unless records from all over the file name the same one. A merged library names several."""
    named = {_named_by(record) for record in records[:: len(records) // _SAMPLE + 1]}
    return named.pop() if len(named) == 1 else ""


def _named_by(record: Record) -> str:
    if record.format in _BY_FORMAT:
        return _BY_FORMAT[record.format]
    fields = {name.upper(): value.strip() for name, value in reversed(original_fields(record))}
    found = (
        database
        for name, signs in _SIGNS.items()
        for database, start in signs.items()
        if name in fields and re.match(start, fields[name], re.IGNORECASE)
    )
    return next(found, "")
