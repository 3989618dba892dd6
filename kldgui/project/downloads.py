"""nltk's data packages, fetched when the user asks. Nothing else in kldgui uses the network.

A package is one zip file, which nltk reads where it lies. nltk's own downloader is not used, because it
cannot be stopped while it waits for the network, and does not go through a proxy.
"""

import io
import threading
import zipfile
import zlib
from concurrent.futures import Future, wait
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import urlsplit

from kldgui.errors import KldError
from kldgui.formats.replacing import replacing
from kldgui.progress import SILENT, Progress
from kldgui.project.home import nltk_folder

SERVER = "https://raw.githubusercontent.com/nltk/nltk_data/gh-pages/packages/corpora"
_PATIENCE = 20
"""Seconds of silence after which a server counts as unreachable."""
_MOST_BYTES = 100_000_000


class Package(NamedTuple):
    name: str
    title: str
    megabytes: float
    member: str
    """A file that the archive must hold."""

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
    "brown": Package("brown", "the Brown corpus", 3.3, "brown/cats.txt"),
    "wordnet": Package("wordnet", "WordNet", 11, "wordnet/index.noun"),
}


def download(package: Package, progress: Progress = SILENT) -> None:
    """Put a package in `nltk_folder`. Nothing is written until all of it is here and has been checked."""
    progress, folder = progress.part(0, 1, f"Downloading {package.title}"), nltk_folder() / "corpora"
    received = _receive(package, progress.part(0, 0.9))
    _check(package, received, progress.part(0.9, 1))
    # nltk does not read from files or folders that others can write to. Errors show in `replacing`.
    with suppress(OSError):
        for level in (folder.parent, folder):
            level.mkdir(0o700, parents=True, exist_ok=True)
    with replacing(folder / f"{package.name}.zip") as temporary:
        temporary.chmod(0o600)
        temporary.write_bytes(received)


def _receive(package: Package, progress: Progress) -> bytes:
    """A thread of its own waits for the network, so that neither Cancel nor quitting has to."""
    from http.client import HTTPException
    from urllib.error import HTTPError
    from urllib.request import urlopen

    received = bytearray()
    ended: Future[None] = Future()

    def listen() -> None:
        try:
            with urlopen(package.url, timeout=_PATIENCE) as response:
                while len(received) <= _MOST_BYTES and (piece := response.read1(1 << 16)):
                    progress.check()
                    received.extend(piece)
        except Exception as error:
            if isinstance(error, HTTPError):
                error.close()
            ended.set_exception(error)
        else:
            ended.set_result(None)

    threading.Thread(target=listen, name="download", daemon=True).start()
    while not wait([ended], 0.03).done:
        progress(min(len(received) / (package.megabytes * 1e6), 1))
    try:
        ended.result()
    except HTTPError as error:
        raise _failure(package, f"the server answered with error {error.code}. Try again later") from error
    except (OSError, HTTPException) as error:
        cause = f"{urlsplit(SERVER).hostname} cannot be reached. Check that you are online, and try again"
        raise _failure(package, cause) from error
    return bytes(received)


def _check(package: Package, received: bytes, progress: Progress) -> None:
    try:
        with zipfile.ZipFile(io.BytesIO(received)) as archive:
            archive.getinfo(package.member)
            for name in progress.over(archive.namelist()):
                # Reading a member to its end tests its checksum.
                with archive.open(name) as member:
                    while member.read(1 << 20):
                        progress.check()
    except (zipfile.BadZipFile, zlib.error, KeyError, EOFError) as error:
        cause = "what arrived is incomplete or another file. If your network has a login page, log in first"
        raise _failure(package, cause) from error


def _failure(package: Package, cause: str) -> KldError:
    return KldError(
        f"Could not download {package.title}: {cause}. "
        f"Or fetch {package.url} on another computer, and put it in {nltk_folder() / 'corpora'}."
    )
