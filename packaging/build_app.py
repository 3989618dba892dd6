"""Build the stand-alone app for the system that this runs on, in dist/.

python -m pip install ".[package]"
python packaging/build_app.py
"""

import argparse
import hashlib
import importlib
import os
import pkgutil
import shutil
import subprocess
import sys
import tempfile
from importlib.metadata import version
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
# The checkout is what gets built, whichever kldgui is installed.
sys.path.insert(0, str(ROOT))

from licences import NOTICE  # noqa: E402
from trimming import strip_symbols  # noqa: E402

from kldgui import engine, shipped_kernels  # noqa: E402
from kldgui.engine.numeric import compiling  # noqa: E402
from kldgui.engine.numeric.kernels import KERNELS  # noqa: E402
from kldgui.resources import resource  # noqa: E402

WORK, DIST = ROOT / "build", ROOT / "dist"


def build_name(package: Path) -> str:
    """A name that changes with anything that the kernels' machine code depends on."""
    digest = hashlib.sha256(f"{sys.version} {version('numba')} {version('numpy')}".encode())
    for file in [*sorted((package / "engine").rglob("*.py")), package / "shipped_kernels.py"]:
        digest.update(file.read_bytes())
    return digest.hexdigest()[:16]


def kernel_names() -> list[str]:
    for module in pkgutil.walk_packages(engine.__path__, "kldgui.engine."):
        importlib.import_module(module.name)
    return list(KERNELS)


def compile_kernels() -> Path:
    """The folder that holds every kernel's machine code."""
    folder = WORK / shipped_kernels.FOLDER / build_name(ROOT / "kldgui")
    subprocess.run(
        [sys.executable, "-m", "kldgui", compiling.FLAG],
        input="\n".join(kernel_names()),
        text=True,
        cwd=ROOT,
        env=os.environ | shipped_kernels.numba_variables(folder),
        check=True,
    )
    return folder


def draw_icon(path: Path) -> None:
    """Write the app's icon as an .ico or .icns file."""
    from PySide6.QtCore import QSize
    from PySide6.QtGui import QImageReader

    side = 256 if path.suffix == ".ico" else 1024
    reader = QImageReader(str(resource("icons/icon.svg")))
    reader.setScaledSize(QSize(side, side))
    if not reader.read().save(str(path)):
        sys.exit(f"Qt could not write {path}.")


def freeze(kernels: Path) -> None:
    options = ["--kernels", str(kernels)]
    if ending := {"win32": ".ico", "darwin": ".icns"}.get(sys.platform):
        draw_icon(icon := WORK / f"kldgui{ending}")
        options += ["--icon", str(icon)]
    subprocess.run(
        [sys.executable, "-m", "PyInstaller", "--noconfirm", str(HERE / "kldgui.spec"), "--", *options],
        cwd=ROOT,
        check=True,
    )


def add_installer(app: Path, system: str) -> None:
    """Put beside the program what enters it in the menu and lets it open project files."""
    if system == "win32":
        script = (HERE / "windows" / "install.cmd").read_text("utf-8")
        (app / "install.cmd").write_text(script, "utf-8", newline="\r\n")
    else:
        shutil.copytree(HERE / "linux", app / "desktop")
        shutil.copyfile(resource("icons/icon.svg"), app / "desktop" / "kldgui.svg")
        (app / "desktop" / "install.sh").rename(app / "install.sh").chmod(0o755)


def try_out(program: Path, kernels: Path) -> None:
    """Run the app away from the checkout, and see that it needs to compile nothing."""
    with tempfile.TemporaryDirectory() as scratch:

        def run(*arguments: str, given: str = "") -> None:
            subprocess.run(
                [program, *arguments],
                input=given.encode(),
                stdout=subprocess.DEVNULL,
                cwd=scratch,
                env=os.environ | {"KLDGUI_HOME": scratch},
                check=True,
            )

        run(compiling.FLAG, given="\n".join(kernel_names()))
        run("cluster", str(resource("example.csv")), "--stemmer", "porter", "-o", "clusters.xlsx")
        run("keywords", "clusters.xlsx")
        run("categorize", "clusters.xlsx")
        if _contents(Path(scratch) / shipped_kernels.FOLDER / kernels.name) != _contents(kernels):
            sys.exit("The app compiled kernels again, although it ships with them.")


def _contents(folder: Path) -> dict[str, bytes]:
    return {file.name: file.read_bytes() for file in folder.iterdir()}


def main() -> None:
    argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter).parse_args()
    kernels = compile_kernels()
    freeze(kernels)
    if sys.platform == "darwin":
        # The bundle is signed as it stands, so nothing may be added to it.
        app = DIST / "kldgui.app"
        program = app / "Contents" / "MacOS" / "kldgui"
        shutil.rmtree(DIST / "kldgui")
    else:
        app = DIST / "kldgui"
        program = app / ("kldgui.exe" if sys.platform == "win32" else "kldgui")
        (app / "_internal" / NOTICE).rename(app / NOTICE)
        add_installer(app, sys.platform)
    if sys.platform == "linux":
        strip_symbols(app / "_internal")
    try_out(program, kernels)
    size = sum(file.lstat().st_size for file in app.rglob("*") if not file.is_dir())
    print(f"Built {app} ({size / 1e6:.0f} MB).")


if __name__ == "__main__":
    main()
