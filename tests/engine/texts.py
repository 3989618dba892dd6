"""Small collections for the tests of words, phrases and keywords."""

from hypothesis import strategies as st

from kldgui.engine.text.languages import detect_language
from kldgui.engine.text.terms import find_terms
from kldgui.engine.text.tokens import tokenize

STARS = [
    "Dark matter in dwarf galaxies\nWe measure the dark matter halo of ten dwarf galaxies. Experimental "
    "results show that the halo mass follows the stellar mass.",
    "The shape of a dark matter halo\nGravitational lensing reveals dark matter around dwarf galaxies. "
    "Experimental results show a flat rotation curve.",
    "Searching for dark matter\nA novel detector looks for dark matter in the galactic halo. Experimental "
    "results show no signal from dwarf galaxies.",
    "Rotation curves of spiral galaxies\nThe rotation curve of each galaxy needs dark matter.",
]
HEARTS = [
    "Heart failure in the elderly\nWe followed patients with heart failure and high blood pressure.",
    "Blood pressure after surgery\nBeta blockers lower the blood pressure of patients with heart failure.",
    "Beta blockers for heart failure\nIn a randomised trial, beta blockers cut the mortality of patients.",
    "Salt and blood pressure\nDietary salt raises the blood pressure and the risk of heart failure.",
]
GERMAN = [
    "Die digitale Langzeitarchivierung ist eine Aufgabe für wissenschaftliche Bibliotheken und Archive.",
    "Wir untersuchen die Sacherschließung in den Bibliotheken, die sich mit der Zeit stark verändert hat.",
]
FRENCH = [
    "Nous présentons un système de traduction automatique pour l'analyse des textes qui sont très courts.",
    "L’extraction d’information dans les corpus est une étape de la traduction automatique.",
]

_WORDS = "dark matter halo halos the of novel blood pressure heart failure 7 X-ray high-energy , . measure"
collections = st.lists(st.lists(st.sampled_from(_WORDS.split()), max_size=25).map(" ".join), max_size=8)


def terms_of(texts, **options):
    tokens = tokenize(texts)
    return find_terms(tokens, **{"language": detect_language(tokens), "stemmer": "snowball"} | options)
