"""Builds the stand-alone program for this system into dist/. Run it as `python3 installer/start.py build`."""

import argparse
import os
import platform
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
sys.path.append(str(ROOT))

from bundle import NOTICES  # noqa: E402
from icons import write_icons  # noqa: E402
from notices import python_notices  # noqa: E402

from engine import VERSION  # noqa: E402

WORK, DIST = ROOT / "build", ROOT / "dist"
PROGRAM = DIST / "BearingLab"
LARGEST_ARCHIVE = 220_000_000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folder-only", action="store_true", help="make no archive or installer")
    folder_only = parser.parse_args().folder_only
    WORK.mkdir(exist_ok=True)
    write_icons(ROOT / "resources" / "icons" / "bearinglab.svg", WORK)
    (WORK / NOTICES).write_text(python_notices(), "utf-8")
    options = ["--noconfirm", "--log-level", "WARN", "--workpath", str(WORK), "--distpath", str(DIST)]
    subprocess.run([sys.executable, "-m", "PyInstaller", *options, str(HERE / "bearinglab.spec")], check=True)
    finish_folder()
    if folder_only:
        return
    for made in {"win32": pack_windows, "darwin": pack_macos}.get(sys.platform, pack_linux)():
        print(f"{made}  {made.stat().st_size / 1e6:.0f} MB")
        if made.stat().st_size > LARGEST_ARCHIVE:
            sys.exit(f"{made.name} is larger than {LARGEST_ARCHIVE / 1e6:.0f} MB.")


def finish_folder() -> None:
    if sys.platform == "darwin":
        return  # the .app is signed by now, and holds the notices
    shutil.copy(ROOT / "LICENSE", PROGRAM / "LICENSE.txt")
    (PROGRAM / "_internal" / NOTICES).rename(PROGRAM / NOTICES)
    if sys.platform == "win32":
        # A shell prefers .com to .exe: `bearinglab` at a prompt gets a console, and a double click none.
        (PROGRAM / "console.exe").rename(PROGRAM / "bearinglab.com")
    else:
        shutil.copy(WORK / "bearinglab.png", PROGRAM)
        for name in ("add-to-menu.sh", "bearinglab.desktop"):
            shutil.copy(HERE / "linux" / name, PROGRAM)


def named(system: str, ending: str) -> Path:
    return DIST / f"BearingLab-{VERSION}-{system}-{platform.machine().lower()}{ending}"


def pack_linux() -> list[Path]:
    def anonymous(member: tarfile.TarInfo) -> tarfile.TarInfo:
        member.uid = member.gid = 0
        member.uname = member.gname = ""
        return member

    archive = named("linux", ".tar.xz")
    with tarfile.open(archive, "w:xz", preset=2) as packed:
        packed.add(PROGRAM, PROGRAM.name, filter=anonymous)
    return [archive]


def pack_windows() -> list[Path]:
    portable = Path(shutil.make_archive(str(named("windows", "")), "zip", DIST, PROGRAM.name))
    usual = Path(os.environ.get("PROGRAMFILES(X86)", ""), "NSIS")
    makensis = shutil.which("makensis") or shutil.which("makensis", path=usual)
    if not makensis:
        print("NSIS is not installed, so there is only the zip and no installer.", file=sys.stderr)
        return [portable]
    setup = named("windows", "-setup.exe")
    values = {"VERSION": VERSION, "PROGRAM": PROGRAM, "ICON": WORK / "bearinglab.ico", "SETUP": setup}
    defines = [f"-D{name}={value}" for name, value in values.items()]
    subprocess.run([makensis, "-V2", *defines, str(HERE / "windows" / "setup.nsi")], check=True)
    return [portable, setup]


def pack_macos() -> list[Path]:
    archive = named("macos", ".zip")
    # ditto keeps the links and the signature that other archivers lose.
    subprocess.run(
        ["ditto", "-c", "-k", "--keepParent", str(DIST / "BearingLab.app"), str(archive)], check=True
    )
    return [archive]


if __name__ == "__main__":
    main()
