"""Try every panel and command of an installed kldgui, and its Python interface, with no network."""

import csv
import subprocess
import sys
import time
from pathlib import Path

from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

import kldgui
from kldgui.cli import commands
from kldgui.gui.shell.window import Window
from kldgui.gui.shell.workspace import PANELS
from kldgui.gui.views.veil import Veil
from kldgui.resources import resource

faults: list[object] = []


def refuse_network(event: str, arguments: object) -> None:
    if event in ("socket.connect", "socket.getaddrinfo"):
        faults.append(f"used the network: {arguments}")
        raise OSError("offline")


def try_window() -> None:
    app, window = QApplication([]), Window()
    window.show()
    assert not QIcon(str(resource("icons/icon.svg"))).pixmap(32).isNull()
    for command in ["example", *(kind.title for kind in PANELS)]:
        window.run_command(command)
        while app.processEvents() or window.workers.busy:
            time.sleep(0.01)
        # Triage rightly says that it has no suggestion yet.
        if command != "Triage":
            faults.extend(veil.message.text() for veil in window.findChildren(Veil) if veil.isVisible())
    assert window.summary.text().startswith("120 records"), window.summary.text()
    window.close()


def try_commands() -> None:
    with resource("example.csv").open(encoding="utf-8") as file:
        rows = [
            (row["id"], row["abstract"], int(row["category"] == "Nutrition")) for row in csv.DictReader(file)
        ]
    with Path("review.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("id", "abstract", "label"), *rows])
    start = ",".join({label: name for name, _, label in rows}.values())
    skos = "http://www.w3.org/2004/02/skos/core#"
    Path("bees.ttl").write_text(f'<urn:pollen> a <{skos}Concept>; <{skos}prefLabel> "Pollen"@en .', "utf-8")
    options = {
        "simulate": ["--start", start],
        "keywords": ["--background", "english"],
        "subjects": ["--thesaurus", "bees.ttl"],
    }
    for name in commands.commands.keys() - {"window"}:
        commands([name, "review.csv", "-o", f"{name}.csv", *options.get(name, [])], standalone_mode=False)
        assert len(Path(f"{name}.csv").read_text("utf-8").splitlines()) > 120, name
    subprocess.run(
        [Path(sys.executable).parent / "kldgui", "convert", "review.csv", "-o", "review.xlsx"], check=True
    )


def try_interface() -> None:
    assert (Path(kldgui.__file__).parent / "py.typed").is_file()
    corpus = kldgui.example(clusters=6)
    assert corpus.clusters().sizes.sum() == 120
    corpus.plot.tree().savefig("tree.png")


assert "site-packages" in resource("").parts
sys.addaudithook(refuse_network)
sys.excepthook = lambda *fault: (faults.append(fault[1]), sys.__excepthook__(*fault))
try_window()
try_commands()
try_interface()
assert not faults, faults
