"""Runs BearingLab from a checkout with nothing but Python 3.11 or newer.

    python3 installer/start.py [ARGUMENT...]        the program
    python3 installer/start.py test [ARGUMENT...]   pytest
    python3 installer/start.py build                the stand-alone program, into dist/

Its own messages go to standard error, so that standard output is the program's alone.
"""

import hashlib
import importlib.util
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import system_packages

ROOT = Path(__file__).resolve().parents[1]
UV_REQUIREMENT = "uv>=0.9"  # older ones may not read the lock file
UV_OLDEST = (0, 9)


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(f"BearingLab needs Python 3.11 or newer, but this is {sys.version.split()[0]}.")
    verb = arguments[0] if arguments else ""
    system_packages.provide_qt(building=verb == "build")
    if verb == "test":
        python = environment(ROOT / ".venv", "dev")
        os.chdir(ROOT)
        return hand_over(
            [
                str(python),
                "-m",
                "pytest",
                *(arguments[1:] or ["--numprocesses", "auto", "--dist", "worksteal"]),
            ]
        )
    if verb == "build":
        # Apart from .venv, so that no test tool can end up in the program.
        python = environment(ROOT / "build" / "venv", "build")
        return hand_over([str(python), str(ROOT / "installer" / "build.py"), *arguments[1:]])
    return hand_over([str(environment(ROOT / ".venv", None)), str(ROOT / "main.py"), *arguments])


def environment(folder: Path, group: str | None) -> Path:
    """The Python of an environment that holds the locked packages, and those of `group`."""
    python = program(folder, "python")
    locked = (ROOT / "uv.lock").read_bytes() + (ROOT / "pyproject.toml").read_bytes() + os.fsencode(ROOT)
    digest = hashlib.sha256(locked).hexdigest()
    stamp = folder / f"synced-{group or 'program'}"
    if python.exists() and stamp.exists() and stamp.read_text("ascii") == digest:
        return python
    print(f"Installing BearingLab's packages into {folder} ...", file=sys.stderr)
    command = [find_uv(), "sync", "--project", str(ROOT), "--frozen", "--inexact", "--no-default-groups"]
    command += ["--group", group] if group else []
    command += [] if python.exists() else ["--python", sys.executable]
    # The system's certificates are the ones that a company's proxy is known by.
    settings = {"UV_SYSTEM_CERTS": "1", **os.environ, "UV_PROJECT_ENVIRONMENT": str(folder)}
    settings.pop("VIRTUAL_ENV", None)
    if subprocess.call(command, env=settings, stdout=sys.stderr):
        sys.exit("The packages could not be installed. Check the connection and the free space, then retry.")
    stamp.write_text(digest, "ascii")
    return python


def find_uv() -> str:
    """The user's own uv if it is recent enough, or else a private copy in .uv."""
    private = program(ROOT / ".uv", "uv")
    for candidate in (shutil.which("uv"), str(private)):
        if candidate and is_recent(candidate):
            return candidate
    if not importlib.util.find_spec("ensurepip"):
        system_packages.provide_venv()
    for command in (
        [sys.executable, "-m", "venv", "--clear", str(ROOT / ".uv")],
        [str(program(ROOT / ".uv", "python")), "-m", "pip", "install", "--quiet", UV_REQUIREMENT],
    ):
        if subprocess.call(command, stdout=sys.stderr):
            sys.exit("uv, which installs the packages, could not be set up. Check the connection and retry.")
    return str(private)


def is_recent(uv: str) -> bool:
    try:
        version = subprocess.check_output([uv, "--version"], text=True).split()[1]
    except (OSError, subprocess.CalledProcessError):
        return False
    return tuple(int(number) for number in version.split(".")[:2]) >= UV_OLDEST


def program(folder: Path, name: str) -> Path:
    return folder / "Scripts" / f"{name}.exe" if os.name == "nt" else folder / "bin" / name


def hand_over(command: list[str]) -> int:
    if os.name != "nt":
        os.execv(command[0], command)
    # Windows has no real exec. Ctrl+C reaches the child too, and is the child's to handle.
    signal.signal(signal.SIGINT, lambda *_: None)
    return subprocess.call(command)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
