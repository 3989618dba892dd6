"""nltk's data arrives whole or not at all, and Brown becomes records."""

import os
import threading
from collections import Counter

import nltk.data
import pytest

from kldgui.errors import Cancelled, KldError, MissingData
from kldgui.progress import Progress
from kldgui.project import downloads
from kldgui.project.brown import read_brown, untagged
from kldgui.project.downloads import PACKAGES, download
from kldgui.project.file.home import nltk_folder, offer_nltk_folder
from tests.data_server import closed_port, serving


@pytest.fixture
def server(monkeypatch):
    with serving(monkeypatch) as running:
        offer_nltk_folder()
        yield running


def files(folder):
    return [path.name for path in folder.rglob("*") if path.is_file()]


def test_the_offer_says_what_how_large_and_from_where():
    assert PACKAGES["brown"].offer == "Download the Brown corpus (3.3 MB) from raw.githubusercontent.com"


@pytest.mark.parametrize("umask", [0o022, 0o002])
def test_brown_is_missing_until_it_is_downloaded(server, home, umask):
    with pytest.raises(MissingData):
        read_brown()
    assert not server.requests
    before = os.umask(umask)
    try:
        download(PACKAGES["brown"])
    finally:
        os.umask(before)
    assert files(home) == ["brown.zip"]
    counted = Counter(record.category for record in read_brown().records)
    assert counted == {"news": 5, "editorial": 5, "reviews": 5, "hobbies": 5}


def test_offline(server, home, monkeypatch):
    monkeypatch.setattr(downloads, "SERVER", closed_port())
    with pytest.raises(KldError, match="Check that you are online"):
        download(PACKAGES["brown"])
    assert not files(home)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda server, _: server.files.clear(), "error 404"),
        (lambda server, _: setattr(server, "breaks_off", True), "incomplete"),
        (lambda server, _: server.files.update({"brown.zip": b"<html>Please log in</html>"}), "login page"),
        (
            lambda server, good: server.files.update({"brown.zip": good.replace(b"jury", b"jure")}),
            "incomplete",
        ),
    ],
)
def test_a_bad_answer_leaves_the_older_copy(server, home, spoil, message):
    download(PACKAGES["brown"])
    good = server.files["brown.zip"]
    spoil(server, good)
    with pytest.raises(KldError, match=message):
        download(PACKAGES["brown"])
    assert files(home) == ["brown.zip"]
    assert (nltk_folder() / "corpora" / "brown.zip").read_bytes() == good


def test_cancel_does_not_wait_for_a_silent_server(server, home):
    server.flowing.clear()
    stop = threading.Event()
    with pytest.raises(Cancelled):
        download(PACKAGES["brown"], Progress(lambda label, done: done > 0 and stop.set(), stop))
    assert not files(home)


def test_a_folder_that_cannot_be_made(server):
    nltk_folder().write_text("a file is in the way")
    with pytest.raises(KldError, match="Could not write"):
        download(PACKAGES["brown"])


def test_a_damaged_copy_counts_as_missing(server):
    download(PACKAGES["brown"])
    (nltk_folder() / "corpora" / "brown.zip").write_bytes(server.files["brown.zip"][:500])
    with pytest.raises(MissingData):
        read_brown()


def test_the_folder_is_offered_once(server):
    offer_nltk_folder()
    assert nltk.data.path == [os.environ["NLTK_DATA"]] == [str(nltk_folder())]


def test_tags_go_and_punctuation_closes_up():
    tagged = "\n\n\t``/`` Add/vb 1/2/cd cup/nn ''/'' ,/, she/pps said/vbd ;/. ;/.\n"
    tagged += "Why/wrb ?/. ?/.\n\n\n\t(/( No/rb )/)\n"
    assert untagged(tagged) == "“Add 1/2 cup”, she said; Why?\n(No)"


def test_the_real_corpus(server, shared):
    server.publish("brown", (shared / "nltk_data" / "corpora" / "brown.zip").read_bytes())
    download(PACKAGES["brown"])
    found = read_brown().records
    counted = Counter(record.category for record in found)
    assert counted == {"news": 44, "editorial": 27, "reviews": 17, "hobbies": 36}
    assert all(
        1900 < len(record.abstract.split()) < 2400 and "/nn" not in record.abstract for record in found
    )
