"""PyInstaller's recipe. build_app.py runs it, and gives it the compiled kernels and the icon."""

import argparse
import pkgutil
import sys
from pathlib import Path

sys.path.insert(0, SPECPATH)

import licences
import numba
import trimming
from PyInstaller.utils.hooks import collect_data_files, collect_submodules

from kldgui import __version__
from kldgui import shipped_kernels
from kldgui.project.file.store import SUFFIX

parser = argparse.ArgumentParser()
parser.add_argument("--kernels", type=Path, required=True)
parser.add_argument("--icon")
options = parser.parse_args()
here = Path(SPECPATH)

found = Analysis(
    [str(here.parent / "kldgui" / "__main__.py")],
    # The engine's modules are imported by name, and some of numba's from C.
    hiddenimports=[
        *collect_submodules("kldgui.engine"),
        *(module.name for module in pkgutil.iter_modules(numba.__path__, "numba.") if not module.ispkg),
    ],
    datas=[
        (str(here.parent / "resources"), "kldgui/shipped"),
        *collect_data_files("stopwordsiso"),
        (str(options.kernels), f"{shipped_kernels.FOLDER}/{options.kernels.name}"),
    ],
    hooksconfig={"matplotlib": {"backends": ["Agg", "PDF", "SVG"]}},
    hookspath=[str(here / "hooks")],
    excludes=trimming.UNUSED_MODULES,
)
if sys.platform == "linux":
    found.exclude_system_libraries(trimming.BUNDLED_LIBRARIES)
scripts, binaries, datas = map(trimming.without_unused, [found.scripts, found.binaries, found.datas])

notice = Path(workpath) / licences.NOTICE
sources = [Path(source) for _, source, kind in [*scripts, *found.pure, *binaries] if kind != "SYMLINK" and source]
notice.write_text(licences.notice(sources), "utf-8")
datas.append((licences.NOTICE, str(notice), "DATA"))

# Whether each program has a console. On Windows a program either always opens one, or can never print.
consoles = {"kldgui": sys.platform != "darwin"}
if sys.platform == "win32":
    consoles["kldgui-window"] = False
modules = PYZ(found.pure)
programs = [
    EXE(modules, scripts, exclude_binaries=True, name=name, console=console, icon=options.icon, upx=False)
    for name, console in consoles.items()
]
folder = COLLECT(*programs, binaries, datas, name="kldgui", upx=False)

if sys.platform == "darwin":
    project = "org.kldgui.project"
    BUNDLE(
        folder,
        name="kldgui.app",
        icon=options.icon,
        version=__version__,
        bundle_identifier="org.kldgui.kldgui",
        info_plist={
            "NSPrincipalClass": "NSApplication",
            "CFBundleDocumentTypes": [
                {
                    "CFBundleTypeName": "kldgui project",
                    "CFBundleTypeRole": "Editor",
                    "LSHandlerRank": "Owner",
                    "LSItemContentTypes": [project],
                }
            ],
            "UTExportedTypeDeclarations": [
                {
                    "UTTypeIdentifier": project,
                    "UTTypeDescription": "kldgui project",
                    "UTTypeConformsTo": ["public.data"],
                    "UTTypeTagSpecification": {"public.filename-extension": [SUFFIX.lstrip(".")]},
                }
            ],
        },
    )
