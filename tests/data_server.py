"""A server on the loopback address that stands in for nltk's, and a tiny corpus in Brown's format."""

import hashlib
import io
import random
import socket
import threading
import zipfile
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer

import nltk.data

from kldgui.project import downloads

WORDS = {
    "news": "jury election senate mayor police budget county governor",
    "editorial": "freedom nation peace policy communist duty opinion danger",
    "reviews": "orchestra concert violin soprano ballet audience symphony conductor",
    "hobbies": "boat drill garden rifle plywood trailer camping hammer",
    "romance": "kiss darling heart moon sigh dance letter tears",
}


def tiny_brown():
    """The bytes of a brown.zip with five texts in each of five categories."""
    chance, content, listed = random.Random(0), io.BytesIO(), []
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr("brown/", "")
        for letter, (category, words) in zip("abcep", WORDS.items(), strict=True):
            for number in range(1, 6):
                tagged = " ".join(f"{word}/nn" for word in chance.choices(words.split(), k=30))
                archive.writestr(f"brown/c{letter}{number:02}", f"\n\n\tThe/at {tagged} ./.\n\n")
                listed.append(f"c{letter}{number:02} {category}\n")
        archive.writestr("brown/cats.txt", "".join(listed))
    return content.getvalue()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server = self.server
        server.requests.append(self.path)
        if (content := server.files.get(self.path.lstrip("/"))) is None:
            self.send_error(404)
            return
        self.send_response(200)
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content[: len(content) // 2])
        server.half_sent.set()
        server.flowing.wait()
        if not server.breaks_off:
            self.wfile.write(content[len(content) // 2 :])

    def log_message(self, *_):
        pass


@contextmanager
def serving(monkeypatch):
    """Downloads go to this server, and nltk sees no data but theirs. Clearing `flowing` stalls them."""
    monkeypatch.setattr(nltk.data, "path", [])
    monkeypatch.setenv("NLTK_DATA", "")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.files, server.requests, server.breaks_off = {}, [], False

        def publish(name, content):
            """Serve it as the genuine package."""
            server.files[f"{name}.zip"] = content
            package = downloads.PACKAGES[name]._replace(sha256=hashlib.sha256(content).hexdigest())
            monkeypatch.setitem(downloads.PACKAGES, name, package)

        server.publish = publish
        publish("brown", tiny_brown())
        server.half_sent, server.flowing = threading.Event(), threading.Event()
        server.flowing.set()
        server.handle_error = lambda *_: None
        server.url = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setattr(downloads, "SERVER", server.url)
        thread = threading.Thread(target=server.serve_forever, args=[0.01])
        thread.start()
        try:
            yield server
        finally:
            server.flowing.set()
            server.shutdown()
            thread.join()


def closed_port():
    """The address of a loopback port that was ours a moment ago, and on which nothing listens."""
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        return f"http://127.0.0.1:{unused.getsockname()[1]}"
