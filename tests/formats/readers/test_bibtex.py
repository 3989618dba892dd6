"""BibTeX."""

import pytest

from kldgui.errors import KldError
from kldgui.formats.fields import original_fields
from kldgui.formats.parsing import input_file
from kldgui.formats.readers import bibtex
from tests.formats.samples import read


def test_bibtex_decodes_latex_and_keeps_the_original(tmp_path):
    title = r"{G}r{\"a}ser, Fran\c{c}ois, \v Sima and Stra{\ss}e: 5\% of \emph{all} $x^{2}$ \& more"
    text = (
        '@string{Alp = "Alpine"}\n@comment{not an entry}\n'
        f"@Article{{a,\n% note = {{old,\nTITLE = {{{title}}},\n"
        'Abstract = "Up 5% in " # alp # { meadows}, author = {{Soil and Water} and Ng, A.},\n'
        "keywords = {snow, ice}, year = 2001, year = 2002}"
    )
    (record,) = read(tmp_path, text).records
    assert record.title == "Gräser, François, Šima and Straße: 5% of all x² & more"
    assert (record.abstract, record.authors) == ("Up 5% in Alpine meadows", "Soil and Water; Ng, A.")
    assert (record.id, record.keywords, record.year) == ("a", "snow; ice", "2001")
    assert ("title", title) in original_fields(record)


def test_a_comment_after_a_field_costs_no_field(tmp_path):
    (record,) = read(tmp_path, "@article{a,\n title = {Wax}, % look up\n abstract = {It melts.}\n}").records
    assert (record.title, record.abstract) == ("Wax", "It melts.")


@pytest.mark.parametrize("piece", range(40, 80))
def test_it_does_not_matter_where_a_piece_ends(tmp_path, monkeypatch, piece):
    monkeypatch.setattr(input_file, "PIECE", piece)
    three = "@book{a, title = {Wax},\n% note = {old,\n year = 1999}\n"
    three += '@book{b, title = {Open,\n@book(a, title = "Moss")\n'
    imported = read(tmp_path, three * 8)
    assert [(r.title, r.year) for r in imported.records] == [("Wax", "1999"), ("Moss", "")] * 8
    assert [problem.line for problem in imported.problems] == list(range(4, 40, 5))


def test_abbreviations_that_multiply_are_refused(tmp_path):
    strings = [f"@string{{s{n + 1} = {' # '.join([f's{n}'] * 10)}}}" for n in range(12)]
    with pytest.raises(KldError, match="limit for one record"):
        read(tmp_path, "\n".join(['@string{s0 = "wax"}', *strings, "@book{a, title = s12}"]), "a.bib")


def test_signs_greek_letters_and_subtitles_keep_their_meaning(tmp_path):
    title = r"{\textless}5\,\textmu m of {CO}$_2$, {\textbeta}-cells \textgreater{} 10\textsuperscript{3}"
    (record,) = read(tmp_path, f"@book{{a, title = {{{title}}}, subtitle = {{\\own{{Law}}}}}}").records
    assert record.title == r"<5 µm of CO₂, β-cells > 10³: \own{Law}"


@pytest.mark.parametrize(
    "between", [",", "", "\n", ", % seen, twice = {yes}\n", " % seen\n,", ",\n% one, two\n"], ids=range(6)
)
def test_a_comment_or_a_missing_comma_costs_no_field(tmp_path, between):
    text = f"@book{{a, title = {{Wax}}{between} abstract = {{Of {{A}}, % melts}},\n year = 2001}}"
    (record,) = read(tmp_path, text).records
    assert (record.title, record.abstract, record.year) == ("Wax", "Of A, % melts", "2001")


def test_cross_references_missing_keys_and_pubmed_ids(tmp_path):
    text = (
        "@inproceedings{\n title = {Wax}, crossref = {Hive}, eprint = {77}, eprinttype = {pubmed}}\n"
        "@proceedings{hive, title = {Hive Days}, editor = {Ng, A.}, year = 2003}"
    )
    paper = read(tmp_path, text).records[0]
    assert (paper.journal, paper.year, paper.pmid, paper.authors) == ("Hive Days", "2003", "77", "")


def test_one_long_abbreviation_in_many_entries_is_refused(tmp_path):
    text = f'@string{{s = "{"wax" * 400_000}"}}\n' + "@book{a, title = s}\n" * 5000
    with pytest.raises(KldError, match="limit for repeated"):
        read(tmp_path, text, "a.bib")


def test_a_books_title_is_decoded_once_for_all_its_chapters(tmp_path, monkeypatch):
    decoded = []
    monkeypatch.setattr(bibtex, "without_latex", lambda text, **_: decoded.append(text) or text)
    chapters = "".join(f"@inbook{{c{n}, title = {{Owls}}, crossref = {{a}}}}\n" for n in range(50))
    read(tmp_path, chapters + "@book{a, title = {All {O}wls in fifty chapters}}")
    assert len(decoded) == 1
