"""The lesson's texts, and the file in which they are shared."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from kldgui.errors import KldError
from kldgui.formats.replacing import replacing
from kldgui.project.file.home import home

LETTERS = "ABCDEFGH"
"""The names of the texts."""

EPSILONS = (0.0001, 0.0002, 0.0005, 0.001, 0.002, 0.005, 0.01, 0.02)
"""Round values, for working by hand. The least suits any texts that fit into a lesson."""

SUFFIX = ".json"
LONGEST_TEXT = 300
LONGEST_CATEGORY = 30
_LARGEST_FILE = 100_000
_VERSION_KEY, _VERSION = "kldgui_lesson", 1


@dataclass(frozen=True)
class Text:
    category: str = ""
    words: str = ""


@dataclass(frozen=True)
class Lesson:
    texts: tuple[Text, ...]
    """One for each of `LETTERS`."""
    new_text: str
    """The text that looks for its category. It adds nothing to the vocabulary."""
    epsilon: float = 0.002
    """One of `EPSILONS`, for every step."""


# C and F each share words with two categories, so that the link changes the tree at this ε.
FIRST_LESSON = Lesson(
    (
        Text("Sky", "The moon orbits a planet, and the planet orbits a star."),
        Text("Sky", "A star lights its planet, and the star lights the moon."),
        Text("Sky", "By the light of the stars and the moon, a ship sails."),
        Text("Sea", "The moon makes the tide, and the tide makes waves."),
        Text("Sea", "The ship sails on the tide, wave after wave."),
        Text("Sea", "Fish swim after fish in salt waves and tides."),
        Text("Food", "Salt the fish, bake the fish, and have it with bread."),
        Text("Food", "We bake flour, water and salt into bread."),
    ),
    "A ship on the salt waves, under the moon.",
)


def save_lesson(lesson: Lesson, path: Path) -> None:
    content = json.dumps({_VERSION_KEY: _VERSION, **asdict(lesson)}, ensure_ascii=False, indent=2)
    with replacing(path) as temporary:
        # Half of a surrogate pair has no UTF-8; its backslash form is also its JSON escape.
        temporary.write_text(content + "\n", "utf-8", "backslashreplace")


def open_lesson(path: Path) -> Lesson:
    """Read a saved lesson. Where it has fewer texts than there are letters, the rest are empty."""
    stranger = KldError(f"{path.name} is not a lesson. Choose a file that “Save…” has written.")
    try:
        if path.stat().st_size > _LARGEST_FILE or not path.is_file():
            raise stranger
        content = json.loads(path.read_bytes())
        if content[_VERSION_KEY] > _VERSION:
            raise KldError(f"{path.name} was saved by a newer kldgui. Update kldgui to open it.")
        texts = [Text(text.get("category", ""), text["words"]) for text in content["texts"]]
        new_text, epsilon = content.get("new_text", ""), content.get("epsilon", Lesson.epsilon)
    except OSError as error:
        raise KldError(f"Cannot read {path}: {error.strerror}. Choose another file.") from error
    except json.JSONDecodeError as error:
        if _VERSION_KEY not in error.doc:
            raise stranger from error
        raise KldError(f"{path.name}, line {error.lineno}: its JSON is broken. Mend it there.") from error
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise stranger from error
    sizes = [(new_text, LONGEST_TEXT)]
    sizes += [
        pair for text in texts for pair in ((text.category, LONGEST_CATEGORY), (text.words, LONGEST_TEXT))
    ]
    if epsilon not in EPSILONS or not all(isinstance(value, str) for value, _ in sizes):
        raise stranger
    if len(texts) > len(LETTERS) or any(len(value) > longest for value, longest in sizes):
        raise KldError(
            f"{path.name} holds too much for a lesson. Shorten it to {len(LETTERS)} texts of at most "
            f"{LONGEST_TEXT} characters, with category names of at most {LONGEST_CATEGORY}."
        )
    return Lesson((*texts, *[Text()] * (len(LETTERS) - len(texts))), new_text, epsilon)


def remember_lesson(lesson: Lesson) -> None:
    """Keep the texts in the user's own folder, for the next time that the app is opened."""
    try:
        home().mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise KldError(
            f"Cannot keep the texts in {home()}: {error.strerror}. Save them elsewhere."
        ) from error
    save_lesson(lesson, _remembered_path())


def remembered_lesson() -> Lesson:
    """The texts as they were left, or the first ones."""
    try:
        return open_lesson(_remembered_path())
    except KldError:
        return FIRST_LESSON


def _remembered_path() -> Path:
    return home() / f"lesson{SUFFIX}"
