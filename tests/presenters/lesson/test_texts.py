import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kldgui.errors import KldError
from kldgui.presenters.lesson.texts import (
    FIRST_LESSON,
    Lesson,
    Text,
    open_lesson,
    remember_lesson,
    remembered_lesson,
    save_lesson,
)

TEXTS = st.builds(Text, st.text(max_size=30), st.text(max_size=300))


@given(st.builds(Lesson, st.tuples(*[TEXTS] * 8), st.text(max_size=300) | st.just("half \ud83d a pair")))
def test_any_texts_come_back_from_their_file(tmp_path, lesson):
    save_lesson(lesson, tmp_path / "shared.json")
    assert open_lesson(tmp_path / "shared.json") == lesson


def test_a_short_file_written_by_hand_is_filled_with_empty_texts(tmp_path):
    (tmp_path / "two.json").write_text('{"kldgui_lesson": 1, "texts": [{"words": "Ebbe"}]}', "utf-8-sig")
    assert open_lesson(tmp_path / "two.json") == Lesson((Text("", "Ebbe"), *[Text()] * 7), "")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "not a lesson"),
        (b"\x89PNG\xff", "not a lesson"),
        (b"[" * 50_000, "not a lesson"),
        (b" " * 200_000, "not a lesson"),
        (b'{"kldgui_lesson": 1,\n"texts": [],}', "line 2: its JSON is broken"),
        ([1], "not a lesson"),
        ({"texts": []}, "not a lesson"),
        ({"kldgui_lesson": 1, "texts": ["moon"]}, "not a lesson"),
        ({"kldgui_lesson": 1, "texts": [{"words": 3}]}, "not a lesson"),
        ({"kldgui_lesson": 2}, "newer"),
        ({"kldgui_lesson": 1, "texts": [{"words": "moon"}] * 9}, "Shorten it to 8 texts"),
        ({"kldgui_lesson": 1, "texts": [{"words": "moon " * 99}]}, "300 characters"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_file_that_is_no_lesson_says_why(tmp_path, content, message):
    (tmp_path / "bad.json").write_bytes(
        content if isinstance(content, bytes) else json.dumps(content).encode()
    )
    with pytest.raises(KldError, match=message):
        open_lesson(tmp_path / "bad.json")


def test_a_missing_file_says_so(tmp_path):
    with pytest.raises(KldError, match="Cannot read"):
        open_lesson(tmp_path / "gone.json")


def test_the_texts_are_remembered():
    assert remembered_lesson() == FIRST_LESSON
    edited = Lesson(FIRST_LESSON.texts, "bread")
    remember_lesson(edited)
    assert remembered_lesson() == edited


def test_a_file_without_epsilon_opens_and_one_with_it_keeps_it(tmp_path):
    path = tmp_path / "lesson.json"
    path.write_text(
        '{"kldgui_lesson": 1, "texts": [{"category": "Sea", "words": "tide"}], "new_text": "wave"}'
    )
    old = open_lesson(path)
    assert (old.texts[0], old.new_text, old.epsilon) == (Text("Sea", "tide"), "wave", 0.002)
    save_lesson(Lesson(old.texts, "", 0.02), path)
    assert open_lesson(path).epsilon == 0.02
