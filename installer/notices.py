"""The licences of everything that the stand-alone program carries, as one text."""

import json
import re
import shutil
import subprocess
import sys
import sysconfig
from importlib import metadata
from pathlib import Path

_LICENCES = Path(__file__).parent / "licences"
_LICENCE_FILE = re.compile(r"(licen[cs]e|copying|notice)(?!.*\.(py|pyc|so|pyd)$)", re.I)
_NOT_BUNDLED = {
    "bearinglab",
    "dwdatareader",
    "altgraph",
    "macholib",
    "pefile",
    "pip",
    "pywin32-ctypes",
    "setuptools",
}
_LGPL = """BearingLab uses these libraries under the GNU Lesser General Public License (LGPL). They are
unchanged, and each is loaded from files of its own, which you may replace with builds of your own.

Qt, PySide6 and Shiboken6 {qt}, Copyright The Qt Company Ltd. and others
    LGPL 3. In the PySide6 and shiboken6 folders. Source: https://download.qt.io/official_releases/
    The notices of the code inside Qt: https://doc.qt.io/qt-6/licenses-used-in-qt.html
npTDMS {nptdms}, by Adam Reeve and others
    LGPL 3. In the nptdms folder, as source. Also at https://github.com/adamreeve/npTDMS
asammdf, by Daniel Hrisca and others, on the systems that have it
    LGPL 3. In the asammdf folder, as source. Also at https://github.com/danielhrisca/asammdf
libsndfile, by Erik de Castro Lopo and others, with mpg123 and LAME inside it
    LGPL 2.1. In the _soundfile_data folder. Source: https://github.com/libsndfile/libsndfile
    The copyrights and sources of its parts are under "soundfile" below.
libquadmath, Copyright Free Software Foundation, Inc., where NumPy and SciPy carry it
    LGPL 2.1. Source: https://gcc.gnu.org/git/?p=gcc.git;a=tree;f=libquadmath

On Linux, the same holds for the system's libraries at the end of this file, such as GLib and ALSA. Their
source is that of the packages named there.

The LGPL 3 follows, with the GNU General Public License that it builds on. The LGPL 2.1 is under "soundfile".
"""


def python_notices() -> str:
    """Of the LGPL libraries, Python and every package in this environment."""
    lgpl = _LGPL.format(qt=metadata.version("PySide6-Essentials"), nptdms=metadata.version("npTDMS"))
    gnu = [_read(_LICENCES / name) for name in ("LGPL-3.0.txt", "GPL-3.0.txt")]
    folders = (Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix))
    python = [_read(path) for folder in folders for path in folder.glob("LICENSE*.txt")]
    sections = [
        _section("Libraries under the LGPL", [lgpl, *gnu]),
        _section(
            f"Python {sys.version.split()[0]}", python[:1] or ["https://docs.python.org/3/license.html"]
        ),
    ]
    if sys.platform != "linux":  # sounddevice's wheel holds it, but not its licence
        sections.append(_section("PortAudio", [_read(_LICENCES / "PortAudio.txt")]))
    for package in sorted(metadata.distributions(), key=lambda package: package.name.lower()):
        if package.name.lower() not in _NOT_BUNDLED:
            sections.append(_section(f"{package.name} {package.version}", _licences_of(package)))
    return "".join(sections)


def system_notices(files: list[Path]) -> str:
    """Of the libraries and fonts that were taken from a Debian or Ubuntu system."""
    if not shutil.which("dpkg-query"):
        names = sorted(path.name for path in files)
        return _section("From the system that built this, each under its own licence", ["\n".join(names)])
    patterns = sorted({f"*/{path.resolve().name}" for path in files if "site-packages" not in path.parts})
    owners = subprocess.run(["dpkg-query", "--search", *patterns], capture_output=True, text=True).stdout
    texts = {
        package: _read(path)
        for package in sorted({line.split(":")[0] for line in owners.splitlines()})
        if (path := Path("/usr/share/doc", package, "copyright")).exists()
    }
    cited = set(re.findall(r"/usr/share/common-licenses/[\w.-]*\w", "".join(texts.values())))
    texts |= {name: _read(Path(name)) for name in sorted(cited) if Path(name).is_file()}
    return "".join(_section(title, [text]) for title, text in texts.items())


def _licences_of(package: metadata.Distribution) -> list[str]:
    texts = [_read(Path(file.locate())) for file in package.files or () if _LICENCE_FILE.match(file.name)]
    stated = [
        value
        for key in ("License-Expression", "License", "Classifier")
        for value in package.metadata.get_all(key, [])
        if key != "Classifier" or value.startswith("License")
    ]
    if not texts and any("Apache-2.0" in each for each in stated):  # which asks that its text go along
        stated.append(_read(_LICENCES / "Apache-2.0.txt"))
    return [*(list(dict.fromkeys(texts)) or stated), *_compiled_in(package)]


def _compiled_in(package: metadata.Distribution) -> list[str]:
    """What a wheel's CycloneDX bill of materials lists, such as Rust's crates."""
    bills = [json.loads(file.read_binary()) for file in package.files or () if file.match("sboms/*.json")]
    parts = {
        f"{part['name']} {part.get('version', '')}: {licence['expression']}"
        for bill in bills
        for part in bill.get("components", ())
        for licence in part.get("licenses", ())
        if "expression" in licence
    }
    return ["\n".join(["It is built from:", *sorted(parts)])] if parts else []


def _section(title: str, texts: list[str]) -> str:
    return f"{'=' * 100}\n{title}\n{'=' * 100}\n\n" + "".join(f"{text.strip()}\n\n" for text in texts)


def _read(path: Path) -> str:
    return path.read_text("utf-8", "replace")
