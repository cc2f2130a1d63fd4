import sys
from types import SimpleNamespace
from unittest.mock import MagicMock

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QLineEdit

from engine.core.control import Control
from engine.core.recording import Setup, Source
from engine.diagnosis.views.sound import RATE_HZ
from engine.records import history
from engine.simulation.signal import SIMULATED_BEARING, Specimen, simulate
from engine.workflows.batch import recorded_batch
from gui.analyst.window import AnalystWindow
from gui.results.result import Result
from tests.gui.mouse import click_at, drag, zoom
from tests.gui.squeezed import squeezed
from tests.reports.samples import pdf_pages

KNOWN = Setup(None, 12_000, 1800, "6205", "g")
BPFO = SIMULATED_BEARING.bpfo * 30 * 0.996
OUTER = simulate(Specimen("outer", 0.7), seconds=3)


@pytest.fixture
def analyst(workspace, tmp_path, idle, qtbot):
    """`analyst(samples)` opens the window on a file of them, or on a Source."""

    def opened(given=OUTER, setup=KNOWN):
        if not isinstance(given, Source):
            np.save(tmp_path / "simulated.npy", given)
            given = Source(tmp_path / "simulated.npy", setup)
        record, diagnosis = next(recorded_batch([given], None, None, Control()))
        window = AnalystWindow(workspace, Result(record), diagnosis, None)
        qtbot.addWidget(window)
        window.resize(1366, 730)
        qtbot.waitUntil(window.isVisible)
        idle()
        return window

    return opened


@pytest.fixture
def show(qtbot, idle):
    """`show(tabs, title)` clicks a tab."""

    def click_tab(tabs, title):
        at = [tabs.tabText(at) for at in range(tabs.count())].index(title)
        qtbot.mouseClick(tabs.tabBar(), Qt.MouseButton.LeftButton, pos=tabs.tabBar().tabRect(at).center())
        idle()

    return click_tab


def faults(window):
    assert not window.session.outdated
    return [fault.location for fault in window.session.seen.findings.faults]


def height(plot, hz):
    series = plot.series[0]
    return series.y[np.abs(series.x - hz) < 2].max()


def test_envelope_and_evidence_follow_a_dragged_band_and_a_click_on_the_map(analyst, show, click, idle):
    window = analyst()
    assert faults(window) == ["outer"] and height(window.envelope, BPFO) > 100
    low, high = window.session.band_hz
    drag(window.spectrum, low, 300)
    drag(window.spectrum, high, 1300)
    idle()
    assert window.session.seen.evidence.band_hz[1] == pytest.approx(1300, abs=20)
    assert faults(window) == [] and height(window.envelope, BPFO) < 20
    show(window.views, "Find the band")
    click_at(window.coherence, BPFO, 3240)
    idle()
    low, high = window.session.band_hz
    assert 1500 < low < 3240 < high and faults(window) == ["outer"] and height(window.envelope, BPFO) > 100
    click(window.band_bar.best_button)
    idle()
    assert window.session.band_hz == window.session.diagnosis.evidence.band_hz


def test_a_dragged_stretch_finds_the_fault_that_is_in_it(analyst, show, idle):
    halves = [simulate(Specimen(place, 1), seconds=2) for place in ("outer", "inner")]
    window = analyst(np.concatenate(halves))
    show(window.views, "Waveform")
    drag(window.waveform, 0, 2.1)
    idle()
    assert window.session.stretch == pytest.approx((2.1, 4), abs=0.02) and faults(window) == ["inner"]
    drag(window.waveform, 3, 0.9)
    idle()
    assert faults(window) == ["outer"] and height(window.envelope, BPFO) > 100


def test_a_sine_reads_right_in_each_unit_and_zooming_reaches_every_line(analyst, show, qtbot, idle):
    window = analyst(np.sqrt(2) * np.sin(2 * np.pi * 100.17 * np.arange(36_000) / 12_000) + OUTER / 20)
    plot, bar = window.spectrum, window.choices
    zoom(plot, 100, 16)
    assert np.median(np.diff(plot.series[0].x)) == pytest.approx(1 / 3, rel=0.01)
    for rms in (9.80665, 9806.65 / (2 * np.pi * 100.17)):
        qtbot.keyClick(bar.unit_box, Qt.Key.Key_Down)
        idle()
        assert height(plot, 100) == pytest.approx(rms, rel=0.01)
    qtbot.keyClick(bar.axis_box, Qt.Key.Key_Down)
    qtbot.keyClick(plot.decibel_box, Qt.Key.Key_Space)
    qtbot.keyClicks(window.peaks.plot_box, "Sp")
    show(window.side, "Peaks")
    assert (str(plot.x_title), str(plot.y_title)) == ("Order", "RMS (dB re 1 mm/s)")
    row = [float(window.peaks.table.item(0, column).text()) for column in range(3)]
    assert row == pytest.approx([100.17, 100.17 / 30, 20 * np.log10(rms)], rel=0.003)


def test_a_line_becomes_the_shaft_and_another_is_set_aside(analyst, click, qtbot, idle):
    window = analyst()
    zoom(window.spectrum, 10, 12)
    click_at(window.spectrum, 61)
    assert window.spectrum.line_cursor.hz == pytest.approx(60, abs=0.05)
    click(window.cursor_bar.shaft_button)
    idle()
    assert window.session.seen.measurement.rpm == pytest.approx(3600, abs=3) and faults(window) == []
    window.choices.speed.selectAll()
    for key in (Qt.Key.Key_Delete, Qt.Key.Key_Return):
        qtbot.keyClick(window.choices.speed, key)
    idle()
    assert faults(window) == ["outer"]
    click_at(window.envelope, BPFO + 2)
    click(window.cursor_bar.aside_button)
    qtbot.keyClicks(window.own.name, "Next <b>bearing")
    click(window.own.add_button)
    idle()
    assert faults(window) == [] and "Next <b>bearing" in window.evidence.toPlainText()
    assert "Next <b>bearing" in [mark.label for mark in window.envelope.marks]


def test_sidebands_of_a_run_up_and_its_order_map(analyst, rig, show, qtbot):
    window = analyst(next(each.source for each in rig.run_ups if each.location == "inner"))
    shaft_hz = window.session.shaft_hz
    qtbot.keyClicks(window.cursor_bar.mode_box, "Side")
    for order in (5.43, 6.43):
        click_at(window.envelope, order * shaft_hz)
    assert window.envelope.line_cursor.spacing_hz == pytest.approx(shaft_hz, rel=0.01)
    show(window.views, "Order map")
    shown = window.order_map.map
    assert set(shown.values.argmax(axis=1)) == {shown.cell(1, 1)[1]}


def test_with_nothing_known_every_view_but_orders_works(analyst, show):
    window = analyst(np.random.default_rng(0).standard_normal(24_000), Setup(sample_rate_hz=12_000))
    for title in ("Spectrogram", "Find the band"):
        show(window.views, title)
        assert window.views.currentWidget().map.values.any()
    assert window.envelope.series and not window.choices.axis_box.isEnabled() and not window.message.text()


def test_overlays_and_a_change_of_channel(analyst, rig, choose, qtbot, idle):
    good = simulate(Specimen("healthy"), seconds=3, seed=1)
    window = analyst(np.column_stack([good, OUTER]), Setup("all", 12_000, 1800, "6205", "g"))
    bar, (quiet, deciding) = window.choices, window.session.tracks[0].channels
    qtbot.keyClick(bar.overlay_box, Qt.Key.Key_Down)
    idle()
    assert [each.name for each in window.envelope.series] == [deciding, quiet]
    choose(rig.fresh[0].source.path)
    qtbot.keyClick(bar.overlay_box, Qt.Key.Key_End)
    idle()
    assert window.envelope.series[1].name == rig.fresh[0].source.path.name
    assert len(window.spectrum.series) == 1 and "another unit" in window.note.text()
    qtbot.keyClick(bar.channel_box, Qt.Key.Key_Up)
    idle()
    assert window.envelope.series[0].name == quiet and faults(window) == []


def test_a_unit_lent_to_another_channel_is_said(analyst, qtbot, idle):
    window = analyst(np.column_stack([OUTER, OUTER[::-1]]), Setup("1", 12_000, 1800, "6205", "g"))
    qtbot.keyClick(window.choices.overlay_box, Qt.Key.Key_Down)
    idle()
    assert len(window.spectrum.series) == 2 and "no unit" in window.note.text()


def test_pinned_views_reach_the_report_and_can_be_removed(
    analyst, show, click, qtbot, idle, export_to, tmp_path
):
    window = analyst()
    show(window.views, "Spectrogram")
    for plot, caption in ((window.envelope, "Five <i>harmonics"), (window.spectrogram, "Steady")):
        click(plot.pin_button)
        line = QApplication.activeModalWidget().findChild(QLineEdit)
        qtbot.keyClicks(line, caption)
        qtbot.keyClick(line, Qt.Key.Key_Return)
        idle()
    export_to(tmp_path / "report.pdf", window.export_button)
    text = " ".join(pdf_pages(tmp_path / "report.pdf"))
    assert "Five <i>harmonics" in text and "Spectrogram" in text
    window.pins.table.selectRow(0)
    click(window.pins.remove_button)
    idle()
    (kept,) = next(history.recall([1])).pins
    assert kept.caption == "Steady" and kept.backdrop


def test_sound_plays_only_when_asked_and_its_absence_is_said(analyst, monkeypatch, idle):
    device = SimpleNamespace(OutputStream=MagicMock(), PortAudioError=ConnectionError)
    monkeypatch.setitem(sys.modules, "sounddevice", device)
    window = analyst()
    play = window.choices.listener.play_button.menu().actions()[1].trigger
    assert not device.OutputStream.called
    play()
    idle()
    assert (
        sum(len(call.args[0]) for call in device.OutputStream().__enter__().write.mock_calls) == 3 * RATE_HZ
    )
    device.OutputStream.side_effect = ConnectionError
    play()
    idle()
    assert "No audio device" in window.message.text()
    monkeypatch.setitem(sys.modules, "sounddevice", None)
    play()
    idle()
    assert "library cannot be loaded" in window.message.text()


def test_a_file_that_has_changed_is_not_shown_as_the_one_diagnosed(analyst, tmp_path, idle):
    window = analyst()
    np.save(tmp_path / "simulated.npy", OUTER[::-1])
    window.session.open_channel()
    idle()
    assert "simulated.npy: It has changed" in window.message.text()


def test_the_band_has_room_and_an_axis_title_stays_centred(analyst, qtbot, idle):
    window = analyst()
    assert not squeezed(window.band_bar)
    axis = window.envelope.item.getAxis("left")
    for _ in range(2):
        qtbot.keyClick(window.envelope.decibel_box, Qt.Key.Key_Space)
        idle()
        title = axis.label.mapRectToParent(axis.label.boundingRect())
        assert title.center().y() == pytest.approx(axis.size().height() / 2, abs=2)
