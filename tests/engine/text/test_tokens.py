import unicodedata
from threading import Event

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kldgui.engine.numeric.interning import Interner
from kldgui.engine.text import tokenizer
from kldgui.engine.text.tokens import fold, join_words, tokenize
from kldgui.errors import Cancelled
from kldgui.progress import Progress


def split(*texts):
    tokens = tokenize(texts)
    return [[tokens.spellings[s] for s in part] for part in np.split(tokens.stream, tokens.offsets[1:-1])]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("COVID-19, 5-HT1B and X-ray", "COVID-19 5-HT1B and X-ray"),
        ("high-energy GPT-4-based 12-month", "high energy GPT-4 based 12 month"),
        ("l'analyse d’un Crohn's don't", "l analyse d un Crohn's don't"),
        ("3.5 of 1,000 in the U.S. and R&D.Then", "3.5 of 1,000 in the U.S and R&D Then"),
        ("C++ or C#", "C++ or C#"),
        ("see https://example.org/a-b?c=d for more", "see for more"),
        ("co\u00adoperation between\u00a0states", "cooperation between states"),
        ("हिन्दी भाषा", "हिन्दी भाषा"),
        ("机器学习。水", "机器 器学 学习 水"),
        ("データベースを検索する", "データベース を 検索 する"),
        ("a\x00b \ud800 c\U0001f600d", "a b c d"),
    ],
)
def test_words(text, words):
    assert split(text) == [words.split()]


def test_gaps_tell_what_stood_between():
    gaps = tokenize(["low-cost l'eau, then - so. End\nnext"]).gaps.tolist()
    s = tokenizer
    assert gaps == [s.LINE, s.HYPHEN, s.SPACE, s.APOSTROPHE, s.PAUSE, s.PAUSE, s.SENTENCE, s.LINE]


@pytest.mark.parametrize(
    "text", ["état-major d'été é-tude", "ภาษาไทยที่ดี", "한국어 문서", "Việt Nam", "ガイド"]
)
def test_composed_and_decomposed_letters_are_alike(text):
    assert split(unicodedata.normalize("NFD", text)) == split(unicodedata.normalize("NFC", text))


def test_fold():
    spellings = ["Crohn’s", "won't", "ﬁnal", "ΟΔΟΣ", "İstanbul", "ＤＮＡ", "It"]
    assert [fold(s) for s in spellings] == ["crohn", "not", "final", "οδος", "istanbul", "dna", "it"]


@pytest.mark.parametrize("text", ["state-of-the-art system d'analyse", "机器学习", "ภาษาที่ดี"])
def test_joining_gives_the_text_back(text):
    assert join_words(split(text)[0], tokenize([text]).gaps.tolist()) == text


@given(st.lists(st.text() | st.text("aB1-'.&+: /\n\u0301学の"), max_size=6))
def test_a_text_is_split_the_same_alone_and_among_others(texts):
    tokens = tokenize(texts)
    assert len(tokens) == len(texts)
    assert tokens.frequencies.sum() == len(tokens.stream)
    assert list(tokens.words) == [fold(spelling) for spelling in tokens.spellings]
    if texts:
        assert split(*texts) == [split(text)[0] for text in texts]


def test_batches_leave_no_seam():
    texts = [f"word{number} shared " * (number % 40) for number in range(6000)]
    assert split(*texts) == [text.split() for text in texts]


def test_cancelling():
    stop = Event()
    stop.set()
    with pytest.raises(Cancelled):
        tokenize(["text"], Progress(stop=stop))


@given(st.lists(st.lists(st.integers(0, 50) | st.integers(0, 2**64 - 1), max_size=40), max_size=6))
def test_numbering_agrees_with_a_dictionary(batches):
    interner, known = Interner(), {}
    for batch in batches:
        new = [place for place, key in enumerate(batch) if key not in known and key not in batch[:place]]
        numbers, firsts = interner.add(np.array(batch, np.uint64))
        assert numbers.tolist() == [known.setdefault(key, len(known)) for key in batch]
        assert firsts.tolist() == new


def test_reordering_in_batches_keeps_each_text_whole(monkeypatch):
    monkeypatch.setattr("kldgui.engine.text.tokens._BATCH", 3)
    texts, order = ["a b, c", "", "d", "e f g. h", ""], [3, 1, 0, 4, 2]
    found = tokenize(texts).reordered(np.array(order))
    wanted = tokenize([texts[place] for place in order])
    assert [found.words[n] for n in found.stream] == [wanted.words[n] for n in wanted.stream]
    assert found.offsets.tolist() == wanted.offsets.tolist()
