from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt

from engine.core.recording import Wiring
from engine.inspection.grading.lot import graded
from engine.reading.datasets.own_reports import is_report
from engine.records import history
from engine.records.profiles import find_profile
from engine.simulation.signal import Specimen, simulate
from gui.tabs.record.limits_dialog import LimitsDialog
from tests.engine.learning.test_good_bearings import shelf
from tests.lab_record import LIMITS, noise
from tests.reports.samples import pdf_pages


@pytest.fixture
def tab(window, idle, tmp_path, choose, click):
    window.show_tab("record")
    tab = window.tabs["record"]
    idle()
    choose(tmp_path)
    click(tab.recorder.folder_button)
    tab.recorder.seconds.setValue(1)
    return tab


def use_device(qtbot, page, name):
    box = page.form.device_box
    box.setCurrentIndex(box.findText(name) - 1)
    qtbot.keyClick(box, Qt.Key.Key_Down)


def test_nothing_is_heard_until_asked_and_one_key_records_diagnoses_and_steps(
    window, tab, qtbot, click, idle, tmp_path
):
    page = tab.recorder
    click(page.record_button)
    assert "No device is chosen" in page.message.text()
    use_device(qtbot, page, "Simulated rig: outer race")
    assert not page.listener.running and not page.waveform.series
    click(page.listen_button)
    qtbot.waitUntil(lambda: bool(page.spectrum.series), timeout=30_000)
    assert -40 < page.meters.levels_db[1] < -6 and not page.meters.clipped
    click(page.listen_button)
    assert list(tmp_path.iterdir()) == []
    page.serial.setText("<b>A/09")
    window.activateWindow()
    qtbot.waitUntil(window.isActiveWindow)
    qtbot.keyClick(window, Qt.Key.Key_F9)
    idle()
    assert [path.name for path in tmp_path.iterdir()] == ["_b_A_09.wav"] and page.serial.text() == "<b>A/10"
    assert page.verdict.headline.text().startswith("Fault: Outer") and "simulated" in page.message.text()
    assert next(history.recall([1])).findings.location == "outer"
    assert [grade.name for grade in tab.grading.lot.grades] == ["<b>A/09"] and "µm/s" in page.noise.text()


@pytest.mark.parametrize(
    ("most", "fault", "colour", "said"),
    [
        (None, "outer", "info", "choose limits"),
        (100, "outer", "info", "Diagnosed with a fault"),
        (100, None, "success", "Pass"),
        (10, None, "error", "over the limit"),
    ],
)
def test_the_noise_is_red_only_if_it_is_over_a_limit(tab, monkeypatch, tmp_path, most, fault, colour, said):
    measured = replace(noise(tmp_path, "1", 50.0)[1], fault=fault)
    monkeypatch.setattr(tab.recorder.noise, f"show_{colour}", (shown := []).append)
    tab.recorder.show_grade(graded([measured], most and replace(LIMITS, most={"low": most})).grades[0])
    assert said in "".join(shown)


def test_the_simulated_rig_shows_its_own_speed_and_no_field_that_it_does_not_use(tab, qtbot):
    form = tab.recorder.form
    use_device(qtbot, tab.recorder, "Simulated rig: healthy")
    shown = {name: field.placeholderText() for name, field in form.fields.items() if field.isVisible()}
    assert shown == {"sample_rate_hz": "The device's own", "rpm": "1800"}
    form.tacho.setValue(2)
    assert form.fields["pulses_per_rev"].isVisible()


def test_the_wiring_is_kept_in_the_bench_profile(open_window, tab, qtbot, click):
    form = tab.recorder.form
    use_device(qtbot, tab.recorder, "Simulated rig: healthy")
    form.tacho.setValue(2)
    for field, text in (
        (form.fields["sample_rate_hz"], "48 kHz"),
        (form.fields["pulses_per_rev"], "60"),
        (form.name, "Rig 2"),
    ):
        qtbot.keyClicks(field, text)
    click(form.save_button)
    saved = find_profile("rig 2")
    assert (
        saved.wiring == Wiring("Simulated rig: healthy", 48_000, (1,), 2) and saved.setup.pulses_per_rev == 60
    )
    assert open_window().tabs["record"].recorder.form.bench() == saved


def test_recording_at_an_interval_feeds_the_trend(window, tab, qtbot, click):
    page, trend = tab.recorder, window.tabs["trend"]
    use_device(qtbot, page, "Simulated rig: healthy")
    page.repeat_box.setChecked(True)
    click(page.record_button)
    qtbot.waitUntil(lambda: "Saved" in page.message.text(), timeout=30_000)
    assert tab.unfinished_work()
    click(page.trend_button)
    qtbot.waitUntil(lambda: bool(trend.view.trend and trend.view.trend.channels), timeout=60_000)
    window.show_tab("record")
    click(page.record_button)
    qtbot.waitUntil(lambda: not page.task.running)
    assert trend.follower.folder.name == page.serial.text() == "0001"


def test_a_lot_is_graded_against_limits_derived_from_it(tab, qtbot, click, idle, drop, export_to, tmp_path):
    rows = ["file,sample_rate_hz,rpm,unit"]
    for seed, gain in enumerate((1, 1.02, 0.98, 1, 1.01, 3, 1)):
        np.save(tmp_path / f"{seed}.npy", gain * simulate(Specimen("healthy"), 1800, 25_600, 1, seed=seed))
        rows.append(f"{seed}.npy,25600,1800,{'g' * (seed < 6)}")
    (tmp_path / "lot.csv").write_text("\n".join(rows))
    tab.pages.setCurrentWidget(page := tab.grading)
    drop(page, tmp_path / "lot.csv")
    idle()
    click(page.limits_button)
    dialog = page.findChild(LimitsDialog)
    qtbot.keyClicks(dialog.name, "Good lot")
    click(dialog.derive_button)
    click(dialog.save_button)
    assert page.card.headline.text() == "A lot of 7 bearings: 5 passed, 1 not graded, 1 failed"
    assert "over the limit" in page.finding.text() and page.plot.marks
    for name in ("lot.pdf", "grades.csv"):
        export_to(tmp_path / name, page.export_button)
        assert is_report(tmp_path / name)
    assert "in the bands of ISO 15242" in " ".join(" ".join(pdf_pages(tmp_path / "lot.pdf")).split())


def test_the_tuning_tab_trains_on_good_bearings_alone(window, click, idle, tmp_path):
    window.workspace.set_entries(shelf(tmp_path, 4), "add")
    window.show_tab("tuning")
    tab = window.tabs["tuning"]
    assert not tab.compare_button.isEnabled()
    click(tab.start_button)
    idle()
    assert tab.result.card.lead.text() == "4 of 4 recordings right, on unseen specimens"
    assert window.workspace.model.norm and "Impulsiveness" in tab.details.details.toPlainText()
