"""The Brown example and WordNet, from the click that fetches them."""

import nltk.corpus
import pytest
from PySide6.QtWidgets import QApplication, QPushButton

from kldgui.engine.text import stemming
from kldgui.gui.views.veil import Veil
from kldgui.project import downloads
from kldgui.project.file.home import nltk_folder
from tests.data_server import closed_port, serving


@pytest.fixture(autouse=True)
def server(monkeypatch):
    with serving(monkeypatch) as running:
        yield running


def press(app, parent, start):
    buttons = parent.findChildren(QPushButton)
    app.click(next(button for button in buttons if button.text().startswith(start) and button.isVisible()))


def paste(app, dialog, text):
    dialog.text.setPlainText(text)
    dialog.accept()
    app.settle()


def start_stalled(app, server):
    server.flowing.clear()
    press(app, app.window.start_page, "Brown")
    app.window.banner.offer.click()
    app.qtbot.waitUntil(lambda: app.window.activity.text() == "Downloading the Brown corpus")


def test_from_the_start_page_to_the_nearest_category(app, server):
    press(app, app.window.start_page, "Brown")
    assert app.window.banner.offer.text() == "Download the Brown corpus (3.3 MB) from 127.0.0.1"
    assert not server.requests
    app.click(app.window.banner.offer)
    paste(app, QApplication.activeModalWidget(), "The soprano and the orchestra pleased the audience.")
    panel = app.window.workspace.panel
    assert panel.nearest.isVisible() and not app.banner()
    assert panel.nearest.caption.text().startswith("Nearest: reviews.")
    assert {bar.label for bar in panel.nearest.bars.bars} == {"news", "editorial", "reviews", "hobbies"}

    app.answer(lambda dialog: paste(app, dialog, "I took a drill and a hammer to the plywood boat."))
    app.click(panel.paste)
    assert panel.nearest.caption.text().startswith("Nearest: hobbies.")

    app.window.run_command("brown")
    app.settle()
    QApplication.activeModalWidget().reject()
    assert (len(app.session.state.records), server.requests) == (20, ["/brown.zip"])


def test_offline_says_so_and_can_be_tried_again(app, server, monkeypatch):
    monkeypatch.setattr(downloads, "SERVER", closed_port())
    press(app, app.window.start_page, "Brown")
    app.click(app.window.banner.offer)
    assert "Check that you are online" in app.banner()
    assert app.session is None
    monkeypatch.setattr(downloads, "SERVER", server.url)
    app.click(app.window.banner.offer)
    QApplication.activeModalWidget().reject()
    assert len(app.session.state.records) == 20


@pytest.mark.parametrize("place", ["status bar", "banner"])
def test_cancel_leaves_nothing(app, server, place):
    start_stalled(app, server)
    app.click(app.window.cancel if place == "status bar" else app.window.banner.offer)
    assert app.banner() == "The download was cancelled."
    assert app.window.banner.offer.text().startswith("Download")
    assert not nltk_folder().exists()


def test_a_late_download_does_not_replace_what_was_opened_meanwhile(app, server):
    start_stalled(app, server)
    app.window.run_command("example")
    app.qtbot.waitUntil(lambda: app.session is not None)
    opened = app.session
    server.flowing.set()
    app.settle()
    assert app.session is opened
    assert (nltk_folder() / "corpora" / "brown.zip").exists()


@pytest.fixture
def wordnet(server, shared):
    server.publish("wordnet", (shared / "nltk_data" / "corpora" / "wordnet.zip").read_bytes())
    yield
    # Both keep WordNet for the life of the process.
    stemming._wordnet.cache_clear()
    nltk.corpus.wordnet._unload()


def test_the_veil_offers_wordnet_and_then_everything_continues(example, server, wordnet):
    example.session.set(stemmer="wordnet")
    example.settle()
    assert example.notices() == [downloads.PACKAGES["wordnet"].need]
    assert not server.requests
    veil = next(veil for veil in example.window.findChildren(Veil) if veil.isVisible())
    press(example, veil, "Download WordNet (11 MB) from 127.0.0.1")
    assert not example.notices()
    assert "clusters" in example.window.summary.text()
