from hypothesis import given
from hypothesis import strategies as st

from kldgui.engine.phrases.finding import find_phrases
from tests.engine.texts import terms_of


def written(texts):
    phrases = find_phrases(terms_of(texts, language="chinese"))
    return set(phrases.write(phrases.numbers, phrases.starts))


def test_chinese_phrases_begin_and_end_where_words_do():
    words = ["刑事", "程序", "违法", "重审", "制度", "改革", "人事", "干部"]
    found = written(["刑事程序违法。重审制度改革的干部人事制度", *["，".join(words)] * 2])
    assert {"刑事程序违法", "干部人事制度", "程序违法", "重审制度", *words} <= found
    assert all(len(text) % 2 == 0 and {text[:2], text[-2:]} <= set(words) for text in found)


def test_a_word_can_have_three_characters():
    found = written(["量子点合成，量子点荧光，量子力学", "荧光的合成，力学，量子点的荧光，量子，量子"] * 2)
    assert {"量子点", "量子点合成", "量子力学"} <= found
    assert not {"子点", "点合成", "点荧光"} & found
    assert written(["图书馆", "水", "的方法", "历史的"]) == {"图书馆", "水", "方法", "历史"}


@given(st.lists(st.text("量子点合成的我们a，", max_size=30), min_size=1, max_size=4))
def test_every_chinese_phrase_stands_in_a_text_and_has_no_particle(texts):
    assert all(
        "的" not in phrase and phrase in "\n".join(texts) for phrase in written(texts) if len(phrase) > 1
    )
