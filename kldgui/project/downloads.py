"""nltk's data packages, fetched when the user asks. Nothing else in kldgui uses the network.

A package is one zip file, which nltk reads where it lies.
"""

import threading
from concurrent.futures import Future, wait
from contextlib import ExitStack, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple
from urllib.parse import urlsplit

from kldgui.errors import KldError
from kldgui.formats.replacing import replacing
from kldgui.progress import SILENT, Progress
from kldgui.project.file.home import nltk_folder

SERVER = "https://raw.githubusercontent.com/nltk/nltk_data/gh-pages/packages/corpora"
_PATIENCE = 20
"""Seconds of silence after which a server counts as unreachable."""


class Package(NamedTuple):
    name: str
    title: str
    megabytes: float
    sha256: str

    @property
    def url(self) -> str:
        return f"{SERVER}/{self.name}.zip"

    @property
    def need(self) -> str:
        return f"This needs {self.title}, which is not on this computer yet. It is downloaded only once."

    @property
    def offer(self) -> str:
        """What is downloaded, how large it is and where from."""
        return f"Download {self.title} ({self.megabytes:g} MB) from {urlsplit(SERVER).hostname}"


PACKAGES = {
    "brown": Package(
        "brown", "the Brown corpus", 3.3, "9b275f9b3b95d7bd66ccfb7cd259f445a13bbe5d1f4107aba09fd3e8364bafa6"
    ),
    "wordnet": Package(
        "wordnet", "WordNet", 11, "cbda5ea6eef7f36a97a43d4a75f85e07fccbb4f23657d27b4ccbc93e2646ab59"
    ),
}


def download(package: Package, progress: Progress = SILENT) -> None:
    """Put a package in `nltk_folder`, whole and with the right checksum, or not at all."""
    received = _receive(package, progress.part(0, 1, f"Downloading {package.title}"))
    folder = nltk_folder() / "corpora"
    # nltk does not read from files or folders that others can write to. Errors show in `replacing`.
    with suppress(OSError):
        for level in (folder.parent, folder):
            level.mkdir(0o700, parents=True, exist_ok=True)
    with replacing(folder / f"{package.name}.zip") as temporary:
        temporary.chmod(0o600)
        temporary.write_bytes(received)


def _receive(package: Package, progress: Progress) -> bytes:
    """A thread of its own waits for the network, so that neither Cancel nor quitting has to."""
    import pooch
    from requests import HTTPError, RequestException
    from requests.exceptions import ChunkedEncodingError

    meter = _Meter(progress, package.megabytes * 1e6)
    ended: Future[bytes] = Future()

    def fetch() -> None:
        try:
            pooch.get_logger().setLevel("WARNING")
            with TemporaryDirectory() as scratch, ExitStack() as responses:
                # pooch leaves the connection open if it fails.
                hooks = {"response": lambda response, **_: responses.enter_context(response)}
                getter = pooch.HTTPDownloader(progressbar=meter, timeout=_PATIENCE, hooks=hooks)
                file = pooch.retrieve(package.url, package.sha256, path=scratch, downloader=getter)
                ended.set_result(Path(file).read_bytes())
        except Exception as error:
            ended.set_exception(error)

    threading.Thread(target=fetch, name="download", daemon=True).start()
    while not wait([ended], 0.03).done:
        progress(min(meter.share, 1))
    try:
        return ended.result()
    except HTTPError as error:
        assert error.response is not None
        cause = f"the server answered with error {error.response.status_code}. Try again later"
    except (ValueError, ChunkedEncodingError):
        cause = "what arrived is incomplete or another file. If your network has a login page, log in first"
    except RequestException:
        cause = f"{urlsplit(SERVER).hostname} cannot be reached. Check that you are online, and try again"
    except OSError as error:
        cause = f"it cannot be stored ({error.strerror or error})"
    raise KldError(
        f"Could not download {package.title}: {cause}. "
        f"Or fetch {package.url} on another computer, and put it in {nltk_folder() / 'corpora'}."
    )


class _Meter:
    """What pooch takes for a progress bar. It ends a download that is cancelled or far too long."""

    def __init__(self, progress: Progress, size: float) -> None:
        self._progress, self._size, self.share = progress, size, 0.0

    def update(self, count: int) -> None:
        self._progress.check()
        self.share += count / self._size
        if self.share > 10:
            raise ValueError

    def reset(self) -> None:
        pass

    close = reset
