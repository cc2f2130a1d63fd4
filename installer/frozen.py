"""Where the stand-alone program begins: undoes what freezing changes, then runs `main`."""

import multiprocessing
import os
import sys
from pathlib import Path


def prepare() -> None:
    # Should a library ever start a process pool, each worker would otherwise open another window.
    multiprocessing.freeze_support()
    for name in ("stdout", "stderr"):  # a windowed program on Windows has neither
        if getattr(sys, name) is None:
            setattr(sys, name, Path(os.devnull).open("w", encoding="utf-8"))  # noqa: SIM115
    if sys.platform == "linux":
        _prepare_linux(Path(__file__).parent)


def _prepare_linux(bundle: Path) -> None:
    # The loader has read this by now. Left set, it would force our libraries on the user's PDF viewer.
    os.environ.pop("LD_LIBRARY_PATH", None)
    if original := os.environ.pop("LD_LIBRARY_PATH_ORIG", None):
        os.environ["LD_LIBRARY_PATH"] = original
    os.environ.setdefault("LANG", "C.UTF-8")  # as Python does for itself when it is not frozen
    os.environ.setdefault("FONTCONFIG_FILE", str(bundle / "fonts" / "fonts.conf"))
    if os.environ.get("DISPLAY") and os.environ.get("QT_QPA_PLATFORM") != "offscreen":
        os.environ["QT_QPA_PLATFORM"] = "xcb"  # the one that is bundled; Wayland desktops serve it too


if __name__ == "__main__":
    prepare()
    from main import main

    sys.exit(main())
