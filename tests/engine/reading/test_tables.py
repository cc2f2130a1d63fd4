"""Text tables as people and instruments save them."""

from datetime import datetime

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.core.errors import InputError
from engine.core.recording import Source
from engine.presentation.wording.notices import say
from engine.reading.load import load
from engine.workflows.inspect import inspect


def lines(pattern, signal, rate=12_800):
    """`pattern` may use the row number i, the time t in seconds and ms, and the sample x."""
    return "".join(
        pattern.format(i=i, t=i / rate, ms=i / rate * 1e3, x=x) + "\n" for i, x in enumerate(signal)
    )


@settings(max_examples=150)
@given(
    separator=st.sampled_from([",", ";", "\t", " ", "   ", ", "]),
    decimal_comma=st.booleans(),
    quoted=st.booleans(),
    trailing=st.booleans(),
    title=st.sampled_from(["", "Bearing test 4, outer race\n", "# Rig: B\n\nOperator: Zoë\n"]),
    header=st.sampled_from(["none", "names", "units row"]),
    newline=st.sampled_from(["\n", "\r\n", "\r", "\n\n"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    style=st.sampled_from([".5f", ".6E", "g"]),
    rate=st.sampled_from([5120, 12_000, 25_600, 48_828, 200_000]),
    width=st.integers(1, 4),
    seed=st.integers(0, 99),
)
def test_a_generated_table_reads_back(
    tmp_path_factory, separator, decimal_comma, quoted, trailing, title, header, newline, encoding,
    style, rate, width, seed,
):  # fmt: skip
    values = np.random.default_rng(seed).normal(0, 2, (300, width)).round(3)
    rows = [[f"{i / rate:.9f}", *(format(x, style) for x in row)] for i, row in enumerate(values)]
    if decimal_comma and (quoted or "," not in separator):
        rows = [[cell.replace(".", ",") for cell in row] for row in rows]
    heads = [["Time", *(f"Süd{n}" for n in range(width))], ["s", *["g"] * width]]
    rows = heads[: ["none", "names", "units row"].index(header)] + rows
    cells = [[f'"{cell}"' if quoted else cell for cell in row] for row in rows]
    text = title + "".join(separator.join(row) + separator * trailing + "\n" for row in cells)
    path = tmp_path_factory.mktemp("table") / "振动 é.txt"
    path.write_bytes(text.replace("\n", newline).encode(encoding))

    found = inspect(Source(path)).channels

    assert [(c.samples, c.sample_rate_hz) for c in found] == [(300, rate)] * width
    assert [c.mean for c in found] == pytest.approx(values.mean(axis=0))
    assert {c.unit for c in found} == {"g" if header == "units row" else None}
    if header != "none":
        assert found[0].name == "Süd0"


@pytest.mark.parametrize(
    ("head", "pattern", "unit"),
    [
        ("Time (ms),Accel [g]\n", "{ms:.6f},{x}", "g"),
        ("time_ms,acc_g\n", "{ms:.6f},{x}", "g"),
        ("Time (s)  Accel (g)\n", "  {t:.7f}  {x:9.5f}", "g"),
        ("t/s;U/V\n", "{t:.7f};{x}", "V"),
        ("时间(s),振动(g)\n", "{t:.7f},{x}", "g"),
        (",time,x\n", "{i},{t:.7f},{x}", None),
        ("", "{i}\t{t:.7f}\t{x}", None),
        ("x,t\n", "{x},{t:.7f}", None),
        ("Time,Value\n", "{t:.7f} s,{x}", None),
        ("Time,Value\n", "{t:.7f},{x} g", "g"),
        ("Clock,x\n", "10:15:{t:09.6f},{x}", None),
        ("Stamp,x\n", "2024-03-01T10:15:{t:09.6f}Z,{x}", None),
        ("Date;Time;x\n", "01/02/2024;10:15:{t:09.6f};{x}", None),
        ("Sample rate: 12.8 kHz\nUnit: g\n", "{x}", "g"),
        ("Sample rate: 12,800 Hz\nx\n", "{x}", None),
        ("Sampling Frequency (Hz),12800\nSample,x\n", "{i},{x}", None),
        ("# fs=12800, unit=V\n", "{x}", "V"),
        ("dt = 7.8125E-05 s\n", "{x}", None),
        ("Abtastrate;12.800\nNr;Wert\n", "{i};{x}", None),
        ("t,x,state,Temp (°C),note\n", "{t:.7f},{x},OK,41.5,", None),
        ("t,x\nGain,10\n", "{t:.7f},{x}", None),
    ],
)
def test_rate_unit_and_samples_are_found(write, read, signal, head, pattern, unit):
    recording = read(write(head + lines(pattern, signal)))
    assert (recording.sample_rate_hz, recording.signals[0].unit) == (12_800, unit)
    assert recording.signals[0].samples == pytest.approx(signal)


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("加速度", "gbk"),
        ("Accélération (m/s²)", "cp1252"),
        ("Sië Gärâ", "utf-8"),
        ("Wälzkörper", "cp1252"),
        ("Größe", "cp1252"),
        ("駆動側", "cp932"),
    ],
)
def test_names_survive_their_encoding(write, read, signal, name, encoding):
    assert (
        read(write(f"t;{name}\n" + lines("{t:.7f};{x}", signal), encoding=encoding)).signals[0].name == name
    )


def test_a_long_plain_start_does_not_spoil_later_characters(write, read, signal):
    text = "t;x\n" + lines("{t:.7f};{x}", signal)
    path = write(text[:-500] + text[-500:].replace(";-", ";\N{MINUS SIGN}"))
    assert read(path).signals[0].samples == pytest.approx(signal)


def test_one_column_of_decimal_commas_is_not_two_columns(write, read, signal):
    path = write(lines("{x:.5f}", signal).replace(".", ","))
    assert read(path, sample_rate_hz=1000).signals[0].samples == pytest.approx(signal)


def test_channels_may_run_along_the_rows(write, read, signal):
    path = write(",".join(map(str, signal)) + "\n" + ",".join(map(str, -signal)) + "\n")
    assert read(path, sample_rate_hz=1000, channel="2").signals[0].samples == pytest.approx(-signal)


def test_numbered_headings_are_not_samples(write, read, signal):
    path = write("0,1\n" + lines("{x},{x}", signal))
    assert read(path, sample_rate_hz=1000, channel="2").signals[0].samples == pytest.approx(signal)


@pytest.mark.parametrize("separator", ["\t", ","])
def test_an_analysers_header_gives_rate_and_names(write, read, signal, separator):
    head = "Title:\tRig 3\t\nFrequency Limit\t5000\nSpectral Lines\t800\nTotal Data Rows\t99999\n"
    head += "Legend\tTop\tSide\nOn/Off\tON\tON\nVolts/Unit\t1\t1\n\t\t\nData\t\t\n"
    recording = read(write((head + lines("{x}\t{x}\t", signal)).replace("\t", separator)), channel="side")
    assert (recording.signals[0].name, recording.sample_rate_hz, len(recording.signals[0].samples)) == (
        "Side",
        12_800,
        2000,
    )


def test_header_states_speed_date_and_each_sensitivity(write, read, signal):
    head = "Date: 2024-03-01\nTime: 10:15:30\nSpeed: 29.95 Hz\nSensitivity (mV/g),100,10\nt (s),a (V),b (V)\n"
    recording = read(write(head + lines("{t:.7f},{x},{x}", signal)), channel="b")
    assert (recording.rpm, recording.recorded_at) == (1797, datetime(2024, 3, 1, 10, 15, 30))
    assert recording.signals[0].unit == "g" and recording.signals[0].samples == pytest.approx(100 * signal)


@pytest.mark.parametrize("row", [0, 1, 700, 1999])
@pytest.mark.parametrize("cell", ["", "NaN", "oops", "#N/A", "inf", "9.9e37"])
def test_a_bad_cell_is_reported_with_its_row(write, refusal, read, signal, row, cell):
    cells = [*map(str, signal)]
    cells[row] = cell
    path = write("Title\nt,x\n" + lines("{t:.7f},{x}", cells))
    if (row, cell) == (1999, ""):
        assert "row 2002" in say(read(path).notices[0])
    else:
        assert f"row {row + 3}" in str(refusal(path).cause)


@pytest.mark.parametrize(
    ("row", "cell"), [(0, "n/a"), (0, "about 0.12345"), (50, ""), (50, "oops"), (1999, "NaN")]
)
def test_a_lone_column_drops_nothing(write, refusal, signal, row, cell):
    cells = [*map(str, signal)]
    cells[row] = cell
    assert f"row {row + 2}" in str(refusal(write("x\n" + lines("{x}", cells)), sample_rate_hz=1000).cause)


@pytest.mark.parametrize("extra", [",5", ",5,6,7"])
def test_a_row_with_too_many_cells_is_reported(write, refusal, signal, extra):
    cells = [*map(str, signal)]
    cells[900] += extra
    assert "Row 903" in str(refusal(write("Title\nt,x\n" + lines("{t:.7f},{x}", cells))).cause)


def test_a_stretch_can_avoid_a_bad_cell(write, signal):
    path = write("t,x\n" + lines("{t:.7f},{x}", ["NaN", *signal[1:]], rate=1000))
    assert load(Source(path, start_s=0.5, end_s=1.5)).signals[0].samples == pytest.approx(signal[500:1500])


def test_notes_below_the_table_are_not_samples(write, read, signal):
    recording = read(write("t,x\n" + lines("{t:.7f},{x}", signal) + "\nMean,0.01\nEnd of data\n"))
    assert recording.signals[0].samples == pytest.approx(signal) and "Mean" in say(recording.notices[0])


def test_a_comma_that_may_mark_thousands_is_not_guessed(write, refusal):
    text = lines("{x}", [f"{n % 7 + 1},{n * 37 % 900 + 100};{n % 5 + 1},250" for n in range(200)])
    assert "thousands" in str(refusal(write(text)).cause)


@pytest.mark.parametrize("damage", ["", "x", ",1,2,3"])
def test_rows_keep_their_order_and_numbers_across_blocks(write, read, refusal, signal, monkeypatch, damage):
    monkeypatch.setattr("engine.reading.tables.text_blocks._BLOCK_CHARACTERS", 500)
    cells = [*map(str, signal)]
    cells[1500] += damage
    path = write("t,x\n" + lines("{t:.7f},{x}", cells))
    if damage:
        assert "ow 1502" in str(refusal(path).cause)
    else:
        assert read(path).signals[0].samples == pytest.approx(signal)


def test_a_bad_time_in_the_first_row_loses_no_sample(write, read, signal):
    recording = read(write("t,x,rpm\nabout " + lines("{t:.7f},{x},1500", signal)))
    assert recording.signals[0].samples == pytest.approx(signal) and "row 2" in say(recording.notices[0])


@pytest.mark.parametrize("separator", [",", "\t", "  "])
def test_a_row_with_far_too_many_cells_is_named(write, separator):
    rows = [separator.join([f"{n % 7}.5"] * (6 if n == 500 else 2)) for n in range(1, 1000)]
    with pytest.raises(InputError, match="Row 500 has more cells"):
        load(Source(write("\n".join(rows), "long.txt")))
