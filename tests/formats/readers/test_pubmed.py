"""PubMed XML."""

from kldgui.formats.fields import original_fields
from tests.formats.samples import PAPERS, TEXTS, read


def test_pubmed_keeps_sections_and_inline_markup(tmp_path):
    sections = 'A <i>dry</i> year.</AbstractText><AbstractText Label="RESULTS">Meadows'
    record = read(tmp_path, TEXTS["pubmed-xml"].replace("Meadows", sections)).records[0]
    assert record.abstract == f"A dry year.\nRESULTS: {PAPERS[0].abstract}"
    assert ("Author/LastName", "Müller; Peña") in original_fields(record)
