import pytest

from kldgui.engine.text.languages import LANGUAGES, detect_language, stop_words
from kldgui.engine.text.tokens import tokenize
from tests.engine.texts import FRENCH, GERMAN, HEARTS, STARS, terms_of


@pytest.mark.parametrize(
    ("language", "texts"),
    [
        ("english", STARS),
        ("english", ["Dark matter halos", "AI tutors", "MRI scans"]),
        ("english", ["De novo assembly of genomes", "La Niña and rainfall in Peru"]),
        ("english", []),
        ("english", ["1984"]),
        ("french", FRENCH),
        ("french", ["Analyse des textes courts", "Un corpus pour la traduction"]),
        ("german", GERMAN),
        ("german", ["ZUR GESCHICHTE DER BIBLIOTHEKEN", "LESEN UND SCHREIBEN IM MITTELALTER"]),
        ("spanish", ["El uso de las bibliotecas y los archivos por parte del alumnado"]),
        ("portuguese", ["O uso das bibliotecas e dos arquivos pelos alunos não é uma questão nova"]),
        ("italian", ["Lo studio delle biblioteche e degli archivi che sono nella regione"]),
        ("dutch", ["Het gebruik van een bibliotheek voor onderzoek naar de geschiedenis"]),
        ("russian", ["Исследование библиотек и архивов в России для студентов"]),
        ("russian", ["Классификация текстов и развитие библиотек в России"]),
        ("chinese", ["基于机器学习的文本分类方法"]),
        ("japanese", ["機械学習による文書分類"]),
        ("thai", ["ห้องสมุดดิจิทัล"]),
    ],
)
def test_detection(language, texts):
    assert detect_language(tokenize(texts)) == language


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_language_has_a_stop_list_and_gives_terms(language):
    assert len(stop_words(language)) > 30
    assert len(terms_of(["Bibliothek 图书馆"], language=language).labels) == 3


def test_words_that_name_subjects_are_no_stop_words():
    assert not {"computer", "information", "system", "web"} & stop_words("english")
    assert not {"parole", "mot"} & stop_words("french")
    assert {"le", "nous"} <= stop_words("french")


def test_a_mixed_collection_loses_each_languages_stop_words():
    terms = terms_of((STARS + HEARTS) * 2 + GERMAN + FRENCH)
    assert terms.language == "english"
    assert [word for word in ("die", "und", "für", "les", "nous", "une") if terms.find(word) >= 0] == []
    assert terms.find("Bibliotheken") >= 0


def test_a_foreign_stop_word_stays_where_it_is_mostly_a_word_of_the_collection():
    terms = terms_of([*STARS, *GERMAN, *["The cells die in the dish."] * 6])
    assert terms.find("die") >= 0
    assert terms.find("und") < 0


def test_english_titles_in_a_german_collection():
    terms = terms_of([*GERMAN * 3, "The future of libraries"])
    assert (terms.language, terms.find("the"), terms.find("of")) == ("german", -1, -1)


def test_tamil_is_stemmed_although_it_is_not_on_offer():
    terms = terms_of(["நூலகம் நூலகங்கள்"])
    assert (terms.language, len(terms.labels)) == ("tamil", 1)
