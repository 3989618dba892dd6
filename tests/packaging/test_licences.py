"""The notice names what is bundled, and nothing else."""

from importlib.metadata import Distribution, version
from pathlib import Path

import click
import licences
import pytest


def installed(folder, metadata, **texts):
    info = folder / "owl-1.0.dist-info"
    (info / "licenses").mkdir(parents=True)
    (info / "METADATA").write_text(f"Name: owl\nVersion: 1.0\n{metadata}")
    for name, text in texts.items():
        (info / "licenses" / name).write_text(text)
    (info / "RECORD").write_text("".join(f"{info.name}/licenses/{name},,\n" for name in texts))
    return Distribution.at(info)


def test_the_notice_holds_the_bundled_licences_and_the_credits(tmp_path, monkeypatch):
    monkeypatch.setattr(licences, "distribution", lambda _: installed(tmp_path, "License: MIT"))
    text = licences.notice([Path(click.__file__)])
    assert f"click {version('click')}" in text
    assert "Pallets" in text
    assert "pytest" not in text
    for needed in ("GNU LESSER GENERAL PUBLIC LICENSE", "Kučera", "Python Software Foundation"):
        assert needed in text


def test_every_licence_file_of_a_distribution_is_taken(tmp_path):
    text = licences.describe(installed(tmp_path, "License-Expression: MIT", LICENSE="Ours.", OTHER="Theirs."))
    assert text.startswith("Licence: MIT\n")
    assert text.endswith("Ours.\n\nTheirs.")


def test_a_distribution_without_a_licence_stops_the_build(tmp_path):
    with pytest.raises(SystemExit, match="owl states no licence"):
        licences.describe(installed(tmp_path, ""))
