"""What goes into the stand-alone program, and what stays out."""

import re
import subprocess
from pathlib import Path
from typing import Any

from engine.core.language.choice import languages

Entry = tuple[str, str, str]  # PyInstaller's: place in the bundle, source, kind

NOTICES = "Third-party licences.txt"
EXCLUDED_MODULES = [
    *("tkinter", "readline", "curses", "setuptools", "pkg_resources", "PyInstaller"),
    "dwdatareader",  # it carries Dewesoft's own library, with no licence to pass that on
    *("asammdf.gui", "asammdf.app"),
    *("pyqtgraph.opengl", "pyqtgraph.examples", "pyqtgraph.jupyter"),
    *("numba.np.ufunc.tbbpool", "numba.np.ufunc.omppool"),  # no kernel is parallel by itself
    *(f"PySide6.Qt{name}" for name in ("Network", "Qml", "Quick", "Test", "DBus", "UiTools", "PrintSupport")),
]

# pyqtgraph imports the two OpenGL modules whether or not it draws with them.
_QT_LIBRARIES = {"Core", "Gui", "Widgets", "Svg", "OpenGL", "OpenGLWidgets", "DBus", "XcbQpa"}
_QT_PLUGINS = re.compile(
    r"(lib)?(q(xcb|windows|cocoa|offscreen|jpeg|svg|svgicon|xdgdesktopportal)"
    r"|(compose|ibus)platforminputcontextplugin)\.\w+"
)
# PyInstaller counts on the system for these, but Qt links to them and a bare system has none. They are
# only dispatchers: no graphics driver is loaded, since the plug-ins that would ask for one are left out.
_LINUX_LIBRARIES = re.compile(r"lib(GL|EGL|GLX|GLdispatch|OpenGL|xcb[-\w]*|X\w+|bsd|md)\.so")
_C_RUNTIME = re.compile(r"ld-linux|lib(c|m|dl|rt|pthread|gcc_s|stdc\+\+)\.so")
_LINUX_FONTS = (":postscriptname=DejaVuSans", ":postscriptname=DejaVuSans-Bold", ":lang=zh-cn")


def resource_files(root: Path) -> list[tuple[str, str]]:
    found = (
        path for name in ("resources", "docs/manual", "docs/reference") for path in (root / name).rglob("*")
    )
    files = [path for path in found if path.suffix not in ("", ".py", ".pyc")]
    return [(str(path), str(path.parent.relative_to(root))) for path in files]


def trimmed(binaries: list[Entry], datas: list[Entry]) -> tuple[list[Entry], list[Entry]]:
    """Without the parts of Qt that are never loaded, and the system libraries that only they need."""
    from PyInstaller.depend.bindepend import get_imports

    kept = [entry for entry in binaries if not _unused(entry[0])]
    from_system = {
        place: source
        for place, source, _ in kept
        if source.startswith(("/lib/", "/lib64/", "/usr/lib")) and _is_shared(place)
    }
    if from_system:
        roots = [source for place, source, _ in kept if place not in from_system]
        needed = {name for source in roots for name, _ in get_imports(source)}
        kept = [entry for entry in kept if entry[0] not in from_system or entry[0] in needed]
    return kept, [entry for entry in datas if not _unused(entry[0])]


def _is_shared(place: str) -> bool:
    return bool(re.fullmatch(r"lib(?!python)[^/]+\.so[.\d]*", place))


def _unused(place: str) -> bool:
    # PortAudio's build for ASIO is never loaded, and is under another licence.
    return place.endswith("-asio.dll") or _unused_qt(place)


def _unused_qt(place: str) -> bool:
    parts = Path(place).parts
    if library := re.search(r"Qt6(\w+)\.(so|dll)|Qt(\w+)\.framework", place):
        return (library[1] or library[3]) not in _QT_LIBRARIES
    if len(parts) == 1 and re.fullmatch(r"Qt\w+", place):  # macOS links each framework to the top
        return place[2:] not in _QT_LIBRARIES
    if parts[0] != "PySide6":
        return False
    if "plugins" in parts:
        return not _QT_PLUGINS.fullmatch(parts[-1])
    if "translations" in parts:  # Qt's own buttons and dialogs, in the languages that have a catalogue
        return not parts[-1].startswith(tuple(f"qtbase_{code}" for code in languages()))
    return parts[-1] == "opengl32sw.dll"


def linux_libraries(binaries: list[Entry]) -> list[Entry]:
    from PyInstaller.depend.bindepend import get_imports

    present = {Path(place).name for place, _, _ in binaries}
    linked = {each for place, source, _ in binaries if "Qt" in place for each in get_imports(source)}
    wanted = {name: source for name, source in linked if _LINUX_LIBRARIES.match(name) and name not in present}
    if missing := [name for name, source in wanted.items() if not source]:
        raise SystemExit(f"Install the packages that provide {', '.join(missing)}, then build again.")
    return [(name, source, "BINARY") for name, source in sorted(wanted.items())]


def linux_audio() -> list[Entry]:
    """In a folder of their own, so that they hide none of the system's. frozen.py falls back on them."""
    from PyInstaller.depend.bindepend import get_imports, resolve_library_path

    if not (portaudio := resolve_library_path("libportaudio.so.2")):
        raise SystemExit("Install the package that provides libportaudio.so.2, then build again.")
    linked = {("libportaudio.so.2", portaudio), *get_imports(portaudio)}
    return [
        (f"audio/{name}", at, "DATA") for name, at in sorted(linked) if not _C_RUNTIME.match(Path(name).name)
    ]


def linux_fonts() -> list[Entry]:
    """Without them, a system with no fonts would show an empty window, and many no Chinese."""
    files = [Path(__file__).parent / "linux" / "fonts.conf"]
    for pattern in _LINUX_FONTS:
        found = subprocess.check_output(["fc-list", "--format", "%{file}\n", pattern], text=True).splitlines()
        if not found:
            raise SystemExit(f"Install a font that matches '{pattern}', then build again.")
        files.append(min(map(Path, found), key=lambda path: path.stat().st_size))
    return [(f"fonts/{path.name}", str(path), "DATA") for path in files]


def add_system_notices(entries: list[Entry], notices: Path) -> None:
    from notices import system_notices

    with notices.open("a", encoding="utf-8") as text:
        text.write(
            system_notices([Path(source) for _, source, _ in entries if source.startswith(("/usr/", "/lib"))])
        )


def windows_version(version: str) -> Any:
    from PyInstaller.utils.win32 import versioninfo as info

    numbers = (*map(int, version.split(".")), 0)
    texts = {
        "FileDescription": "BearingLab",
        "ProductName": "BearingLab",
        "FileVersion": version,
        "ProductVersion": version,
        "LegalCopyright": "MIT licence",
    }
    table = info.StringTable("040904B0", [info.StringStruct(*pair) for pair in texts.items()])
    language = info.VarFileInfo([info.VarStruct("Translation", [0x409, 1200])])
    return info.VSVersionInfo(info.FixedFileInfo(numbers, numbers), [info.StringFileInfo([table]), language])
