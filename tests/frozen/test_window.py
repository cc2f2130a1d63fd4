"""The whole job in the built program's window, by its keyboard shortcuts."""

import shutil

import pytest

from engine.core.control import Control
from engine.records import history
from engine.records.manifest import read_manifest, write_manifest
from engine.records.model_file import read_card
from engine.records.session import load_session, unsaved_model_path
from engine.workflows.simulate import write_simulated_rig
from tests.conftest import SHARED_DATA
from tests.frozen.desktop import virtual_desktop, wait_for
from tests.reports.samples import pdf_pages

pytestmark = pytest.mark.skipif(
    not (shutil.which("Xvfb") and shutil.which("xdotool")), reason="needs Xvfb and xdotool"
)
MAIN = "BearingLab$"


def recordings(folder):
    """A manifest to train on and faulty recordings that are not in it: CWRU's where they are at hand."""
    if not SHARED_DATA.is_dir():
        rig = write_simulated_rig(folder, Control())
        return rig.manifest, rig.fresh[1:]
    cwru = SHARED_DATA / "cwru"
    other_load = [
        entry for entry in read_manifest(cwru / "all.csv") if entry.source.path.stem in ("106", "131")
    ]
    return cwru / "ten-classes.csv", other_load


def test_trains_diagnoses_and_exports_a_pdf(built, monkeypatch):
    monkeypatch.setenv("BEARINGLAB_HOME", str(built.home))
    folder = built.folder.parent / "window"  # a plain name, since it has to be typed
    manifest, fresh = recordings(folder)
    write_manifest(fresh, folder / "new.csv")
    earlier = len(history.search(history.Search(), 10_000))

    def diagnosed():
        return history.search(history.Search(), 10_000)[earlier + len(fresh) - 1 :]

    def ask_for_report():
        desktop.press(MAIN, "ctrl+e")
        return desktop.windows("^Export report")

    with virtual_desktop() as desktop, built.start(manifest, DISPLAY=desktop.display) as program:
        try:
            wait_for(lambda: load_session(1).entries, "dataset")
            desktop.press(MAIN, "ctrl+t")
            wait_for(unsaved_model_path(1).exists, "model", 400)
            desktop.press(MAIN, "ctrl+d")
            desktop.press("^Diagnose recordings", "Return", str(folder / "new.csv"))
            wait_for(diagnosed, "diagnosis")
            wait_for(ask_for_report, "export dialog")
            desktop.press("^Export report", "Return")
            desktop.press("^Save the report", "Return", str(folder / "report.pdf"))
            wait_for(lambda: not desktop.windows("^Export report"), "end of the export")
            card = read_card(unsaved_model_path(1))
            desktop.press(MAIN, "F1")
            desktop.press("^BearingLab manual", "Escape")
            desktop.press(MAIN, "ctrl+q")
            _, errors = built.finish(program, 60)
        finally:
            program.kill()
    # Qt says so when one of its objects is used or freed on the wrong thread.
    assert program.returncode == 0 and not [
        word for word in ("QObject", "QThread", "Timer") if word in errors
    ]
    assert "Traceback" not in errors + (built.home / "bearinglab.log").read_text("utf-8")
    assert len(card.classes) == len({entry.label for entry in read_manifest(manifest)})
    assert card.scores[0].accuracy > 0.95
    assert f"Fault in {len(fresh)} of {len(fresh)} recordings" in pdf_pages(folder / "report.pdf")[0]
