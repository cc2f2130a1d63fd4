"""Where the stand-alone program begins: undoes what freezing changes, then runs `main`."""

import ctypes.util
import multiprocessing
import os
import sys
from contextlib import suppress
from pathlib import Path


def prepare() -> None:
    multiprocessing.freeze_support()  # each worker process would otherwise open another window
    for name in ("stdout", "stderr"):  # a windowed program on Windows has neither
        if getattr(sys, name) is None:
            setattr(sys, name, Path(os.devnull).open("w", encoding="utf-8"))  # noqa: SIM115
    if sys.platform == "linux":
        _prepare_linux(Path(__file__).parent)
    if sys.platform == "win32":
        # Every program that we start would inherit the DLL folder that PyInstaller sets, and load our
        # libraries in place of its own. A folder that is added this way is not inherited.
        os.add_dll_directory(str(Path(__file__).parent))
        ctypes.windll.kernel32.SetDllDirectoryW(None)


def _prepare_linux(bundle: Path) -> None:
    # The loader has read this by now. Left set, it would force our libraries on the user's PDF viewer.
    os.environ.pop("LD_LIBRARY_PATH", None)
    if original := os.environ.pop("LD_LIBRARY_PATH_ORIG", None):
        os.environ["LD_LIBRARY_PATH"] = original
    os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"  # so that a worker process sets it again
    os.environ.setdefault("LANG", "C.UTF-8")  # as Python does for itself when it is not frozen
    os.environ.setdefault("FONTCONFIG_FILE", str(bundle / "fonts" / "fonts.conf"))
    if os.environ.get("DISPLAY") and os.environ.get("QT_QPA_PLATFORM") != "offscreen":
        os.environ["QT_QPA_PLATFORM"] = "xcb"  # the one that is bundled; Wayland desktops serve it too
    find = ctypes.util.find_library
    ctypes.util.find_library = lambda name: (
        find(name) or (_own_portaudio(bundle) if name == "portaudio" else None)
    )


def _own_portaudio(bundle: Path) -> str:
    """For a system that has none. It links to the system's ALSA where possible, for its plug-ins."""
    ours = bundle / "audio" / "libportaudio.so.2"
    linked = [path for path in ours.parent.iterdir() if path != ours]
    for library in linked * len(linked):  # one loads only after those that it links to
        try:
            ctypes.CDLL(library.name)
        except OSError:
            with suppress(OSError):
                ctypes.CDLL(str(library))
    return str(ours)


if __name__ == "__main__":
    prepare()
    from main import main

    sys.exit(main())
