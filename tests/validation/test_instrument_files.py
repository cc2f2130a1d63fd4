"""The readers on the simulated instrument files beside the real recordings, and on native samples."""

import numpy as np
import pytest

from engine.core.control import Control
from engine.core.errors import InputError
from engine.core.recording import Setup, Source
from engine.reading.load import load
from engine.workflows.diagnose import diagnose

G = 9.80665
# File, channel, rate, RMS and unit, as each folder's EXPECTED.txt gives them.
READ = {
    "instruments": [
        ("mat_vector_beside_string.mat", None, 12_800, 0.5, None),
        ("testlab_export.mat", "FanEnd", 12_800, 0.2, "g"),
        ("uff_last_set_dropped.uff", "Drive end", 12_800, 0.5, "g"),
        ("uff_164_mm.uff", None, 12_800, 0.5, "g"),
        ("lvm_trimmed.lvm", None, 12_800, 0.5, "g"),
        ("wav_cal1.wav", "2", 12_800, 0.5, "g"),
        ("tek_side_header.csv", None, 12_800, 0.05, "V"),
        ("encoder_side.csv", "Encoder", 12_800, 0.5, "g"),
        ("gbk_only_character.txt", "振动", 12_800, 0.5, "g"),
        ("gb2312_control.txt", "振动", 12_800, 0.5, "g"),
        ("pulse_ascii.txt", None, 12_800, 0.5, "g"),
        ("one_row_per_sensor.csv", "B", 12_800, 0.2, "g"),
    ],
    "instruments-2": [
        ("sca_speed_per_measurement.mat", "64", 5120, 0.5, None),
        ("sca_280_measurements.mat", "280", 5120, 0.5, None),
        ("two_sensors_in_bursts.csv", "0B/AccX", 100, 0.2, None),
        ("graphtec_gl980.csv", "FanEnd", 10_000, 0.2, "g"),
        ("keyence_nr.csv", "(1)HA-V01", 10_000, 0.05, "V"),
        ("pandas_fixed.h5", "ACC2", 12_800, 0.2, None),
        ("tdms_last_segment_open.tdms", None, 12_800, 0.5, "g"),
        ("mdf4_two_rasters.mf4", None, 12_800, 0.5, "g"),
        ("imc_famos.raw", None, 12_800, 0.5, "g"),
        ("uff_gbk_label.uff", "驱动端", 12_800, 2.5, "mm/s"),
        ("hdf5_gain.h5", None, 12_000, 2995, None),
    ],
    "formats/native": [
        ("Example_Drive01.d7d", "GPSvel", 100, 72.94, None),
        ("datasetA_1.raw", "ACC_long", 200, 0.024, "g"),
    ],
}
_LIBRARIES = {".mf4": "asammdf", ".raw": "imctermite", ".d7d": "dwdatareader"}


@pytest.mark.parametrize(
    ("name", "channel", "rate", "rms", "unit"),
    [(f"{folder}/{name}", *rest) for folder, rows in READ.items() for name, *rest in rows],
)
def test_what_is_read(data, name, channel, rate, rms, unit):
    pytest.importorskip(_LIBRARIES.get((data / name).suffix, "numpy"))
    [signal] = load(Source(data / name, Setup(channel))).signals
    assert (signal.sample_rate_hz, signal.unit) == (rate, unit)
    assert np.sqrt(np.mean(signal.samples**2)) == pytest.approx(rms, rel=0.02)


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("instruments/mat_only_timetable.mat", "plain numeric array"),
        ("instruments/uff_last_set_dropped.uff", "2 channels"),
        ("instruments/uff_strain.uff", "strain"),
        ("instruments/tdms_unknown_scale_float.tdms", "scale"),
        ("instruments/tdms_unknown_scale_int_status.tdms", "raw counts"),
        ("instruments/lvm_two_rates.lvm", "rate"),
        ("instruments/wav_cut_long_notes.wav", "shorter than it declares"),
        ("instruments/wav_cut_plain.wav", "shorter than it declares"),
        ("instruments/lvm_time_disagrees.lvm", "14000 Hz"),
        ("instruments-2/tdms_two_rates.tdms", "25600 Hz"),
        ("instruments-2/arduino_one_line.txt", "no unit"),
        ("instruments-2/hdf5_blosc.h5", "blosc"),
        ("instruments-2/stwin/IIS3DWB_ACC.dat", "STWIN"),
        ("formats/native/catman_8byte.bin", "catman"),
    ],
)
def test_what_is_refused_or_asked(data, name, cause):
    with pytest.raises(InputError, match=cause):
        load(Source(data / name))


def test_values_that_alternate_with_a_clock_of_no_unit(data):
    source = Source(data / "instruments-2/arduino_one_line.txt", Setup(sample_rate_hz=596, unit="mg"))
    [signal] = load(source).signals
    assert len(signal.samples) == 1024 and signal.samples.std() == pytest.approx(0.235, rel=0.02)


@pytest.mark.parametrize(
    ("name", "setup"),
    [
        ("sca_speed_per_measurement.mat", Setup("64", bearing="6205")),
        ("sca_speed_per_measurement.mat", Setup("64", 5120, 1800, "6205")),
        ("tach_pulse_times.mat", Setup(None, 6400, None, "6205", pulses_per_rev=2)),
    ],
)
def test_the_outer_race_is_found_at_the_files_own_speed(data, name, setup):
    diagnosis = diagnose(Source(data / "instruments-2" / name, setup), None, None, Control())
    assert diagnosis.findings.location == "outer"
    assert diagnosis.measurement.rpm == pytest.approx(1800, rel=0.005)
