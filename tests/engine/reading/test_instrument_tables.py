"""Simulated text exports of oscilloscopes, analysers and databases."""

import numpy as np
import pytest

from engine.core.recording import Source
from engine.workflows.inspect import inspect
from tests.engine.reading.conftest import codes

RATE = 12_800
COUNT = np.arange(2000)
TIME = COUNT / RATE
OTHER = np.random.default_rng(5).normal(0, 0.2, 2000).round(5)


def rows(pattern, signal, notes=()):
    """`pattern` may use the row i, the time t, the samples x and y, and that row's note."""
    notes = [*notes, *[",,"] * len(signal)]
    cells = zip(COUNT, TIME - 0.02, signal, OTHER, notes, strict=False)
    return "".join(pattern.format(i=i, t=t, x=x, y=y, note=note) + "\r\n" for i, t, x, y, note in cells)


def summary(path):
    return [
        (c.name, c.samples, c.sample_rate_hz, c.unit, round(c.mean, 9))
        for c in inspect(Source(path)).channels
    ]


def expected(unit, rate=RATE, **signals):
    return [(name, len(x), rate, unit, round(x.mean(), 9)) for name, x in signals.items()]


BESIDE = ["Record Length,2.0e+03,", "Sample Interval,7.8125e-05,", ",,", "Source,CH1,", "Vertical Units,V,"]
BESIDE += ["Vertical Scale,5e-02,", "Horizontal Units,s,", "Pt Fmt,Y,", "Firmware Version,FV:v1.00,"]
WITH_UNITS = [
    '"Record Length",2000,"Points"',
    '"Sample Interval",7.8125e-05,s',
    '"Trigger Point",0,"Samples"',
]


@pytest.mark.parametrize(
    ("head", "pattern", "notes", "name", "unit"),
    [
        ("", "{note},{t:.9f},{x},", BESIDE, "CH1", "V"),
        ("", "{note},{t:.9f},{x}", WITH_UNITS, "Column 5", None),
        ("t,x\n", "{t:.9f},{x},,{note}", ["Operator,Jo,", "Unit,g,"], "x", "g"),
        ("Model,S5\nVertical Units,V\n,\nTIME,CH1\n", "{t:.9f},{x}", (), "CH1", "V"),
        ("X,CH1,Start,Increment,\nSequence,Volt,-2e-02,7.8125e-05\n", "{i},{x},", (), "CH1", "V"),
        ("CH1(V),t0 = -2e-02s, tInc = 7.8125e-05,\n", "{x},,", (), "CH1(V)", "V"),
        ("X,CH1,\nSecond,Volt,\n", "{t:.9f},{x},", (), "CH1", "V"),
        ("Time(s),CH1V\n", "{t:.9f},{x}", (), "CH1V", "V"),
        ("x-axis,1\nsecond,Volt\n", "{t:+.7E},{x:+.6E}", (), "Column 2", "V"),
        ("Record Length,Analog:2000\nSample Interval,CH1:0.000078125\nVertical Units,CH1:V\nSecond,Value\n",
         "{t:.9f},{x}", (), "Value", "V"),
        ("SCOPE,23,Waveform\nSegments,1,SegmentSize,2000\nSegment,TrigTime,TimeSinceSegment1\n"
         "#1,01-Jan-2026 10:00:00,0\nTime,Ampl\n", "{t:.9f},{x}", (), "Ampl", None),
        ("Time,Channel A\n(s),(V)\n\n", "{t:.9f},{x}", (), "Channel A", "V"),
    ],
)  # fmt: skip
def test_an_oscilloscopes_layout(write, signal, head, pattern, notes, name, unit):
    assert summary(write(head + rows(pattern, signal, notes))) == expected(unit, **{name: signal})


def test_an_oscilloscopes_two_channels(write, signal):
    both = expected("V", CH1=signal, CH2=OTHER)
    head = "X,CH1,CH2,Start,Increment,\nSequence,Volt,Volt,-2e-02,7.8125e-05\n"
    assert summary(write(head + rows("{i},{x},{y},", signal))) == both
    left, right = (rows(f"{{note}},{{t:.9f}},{{{key}}}", signal, BESIDE).splitlines() for key in "xy")
    text = "\n".join(f"{a},,{b.replace('CH1', 'CH2')}" for a, b in zip(left, right, strict=True))
    assert summary(write(text)) == both


def test_an_oscilloscopes_raw_levels_are_not_volts(write, refusal, signal):
    text = "Vertical Units,V,\nSampling Period,7.8125e-05,\nWaveform Data,\n" + rows("{x:.0f},", signal * 50)
    assert "raw counts" in str(refusal(write(text)).cause)


def analyser(axis, step, signal):
    head = {
        "Header Size": 12,
        "Title 1": "Run 7",
        "X-Axis size": 2000,
        "X-Axis unit": axis,
        "X-Axis delta": step,
    }
    head |= {"Z-Axis unit": "s", "AmplitudeUnit": "m/s²", "InputSampleFrequency": "1.28e+04"}
    head |= {"Signal": "Housing", "SignalUnit": "m/s²", "Date": " \t18/08/2025", "Time": " \t15:40:50:041"}
    body = "".join(f"{i + 1}\t  {i * step:.10e}\t {x:.5e}\n" for i, x in enumerate(signal))
    return "".join(f"{key}:\t{value}\t \n" for key, value in head.items()) + body + "TagsBegin:\t \t \n"


def test_an_analysers_text_names_its_signal_and_its_axis(write, refusal, signal):
    path = write(analyser("s", 1 / RATE, signal), encoding="cp1252")
    assert summary(path) == expected("m/s2", Housing=signal)
    assert "spectrum" in str(refusal(write(analyser("Hz", 0.25, signal))).cause)


@pytest.mark.parametrize(
    ("head", "pattern", "names"),
    [
        ("Time (s),Sensor,Accel (g)", "{t:.8f},A,{x}\n{t:.8f},B,{y}", "AB"),
        ("Where,Time (s),Accel (g)", "top,{t:.8f},{x}\nside,{t:.8f},{y}", ("top", "side")),
        ("Time (s),unit_no,Accel (g)", "{t:.8f},3,{x}\n{t:.8f},7,{y}", "37"),
        ("Time (s),Channel,Accel (g)", "{t:.8f},0,{x}\n{t:.7f}1,1,{y}", "01"),
        ("Time (s),Where,Accel (g)", "{t:.8f},1A,{x}\n{t:.8f},2,{y}", ("1A", "2")),
        ("Fs: 12800\nWhere,Accel (g)", "A,{x}\nB,{y}", "AB"),
        ("Time (s),Sensor,Value,Unit", "{t:.8f},A,{x},g\n{t:.8f},B,{y},g\n{t:.8f},Oil,41.5,°C", "AB"),
        ("Time (s),Node,Axis,Accel (g)", "{t:.8f},1,x,{x}\n{t:.8f},1,y,{y}", "xy"),
    ],
)
@pytest.mark.parametrize("order", ["in turn", "in blocks"])
def test_a_row_for_each_sensor_is_never_one_signal(write, signal, head, pattern, names, order):
    parts = [pattern] if order == "in turn" else pattern.replace("Where", "Sensor").split("\n")
    head = head.replace("Where,Accel", "Sensor,Accel") if order == "in blocks" else head
    path = write(head + "\n" + "".join(rows(part, signal) for part in parts))
    assert summary(path) == expected("g", **dict(zip(names, (signal, OTHER), strict=True)))


def test_each_sensors_axes_are_channels_and_a_bad_cell_keeps_its_row(write, read, refusal, signal):
    text = "t,Sensor,x (g),y (g)\n" + rows("{t:.8f},A,{x},{y}\n{t:.8f},B,{y},{x}", signal)
    assert refusal(write(text)).options == ("A/x (g)", "A/y (g)", "B/x (g)", "B/y (g)")
    assert read(write(text), channel="B/y").signals[0].samples == pytest.approx(signal)
    assert "row 21" in str(refusal(write(text.replace(f"B,{OTHER[9]}", "B,oops")), channel="B/x").cause)


def test_a_count_of_seconds_is_no_sensor(table, read, signal):
    clock = {"h": 0 * COUNT + 9, "m": 0 * COUNT + 30, "s": COUNT // 500, "u": COUNT % 500 * 2000}
    recording = read(table(clock | {"a": signal}, header=False))
    assert (recording.sample_rate_hz, recording.seconds) == (500, 4)


def test_a_state_that_changes_is_no_sensor(write, signal):
    states = ["OK", "OK", "WARN"] * 300 + ["OK"] * 1100
    path = write("t,x,State\n" + rows("{t:.8f},{x},{note}", signal, states))
    assert summary(path) == expected(None, x=signal)


@pytest.mark.parametrize(
    ("head", "pattern", "inside", "names"),
    [
        ("chid,wave\n", "1,{}", ";", "Record 1,Record 2"),
        ("id,load,wave\n", "{n},5,{}", ",", "Record 1,Record 2"),
        ("id,wave,label\n", '{n},"[{}]",outer', ", ", "Record 1,Record 2"),
        ("id,wave\n", '{n},"{}"', " ", "Record 1,Record 2"),
        ("", "ch{n};{}", ";", "ch1,ch2"),
        ("", "2026-01-05 10:00:0{n},DE,{}", ",", "2026-01-05 10:00:01 DE,2026-01-05 10:00:02 DE"),
        (f"id,{','.join(f's{n}' for n in COUNT)},label\n", "{n},{},3", ",", "Column 1,Column 2"),
    ],
    ids=range(7),
)
def test_a_row_for_each_record_keeps_ids_out_of_the_samples(write, signal, head, pattern, inside, names):
    lines = [pattern.format(inside.join(map(str, x)), n=n) for n, x in enumerate((signal, OTHER), 1)]
    records = dict(zip(names.split(","), (signal, OTHER), strict=True))
    assert summary(write("Fs: 12800\n" + head + "\n".join(lines))) == expected(None, **records)


@pytest.mark.parametrize(
    "name",
    [
        "Accel encoder side (g)",
        "Tacho bracket (m/s2)",
        "Encoder side (V)",
        "Accel encoder",
        "编码器侧",
        "Accel (A)",
    ],
)
def test_a_word_in_a_sensors_name_does_not_hand_the_choice_to_its_neighbour(table, refusal, signal, name):
    assert refusal(table({"t": TIME, "Accel load side (g)": OTHER, name: signal})).options[1] == name


def test_a_unit_for_the_whole_file_is_not_that_of_its_time_tacho_or_speed(write, table, read, signal):
    columns = {"Time": TIME, "x": signal, "Tacho": 5.0 * (COUNT % 200 < 10), "RPM": 1500 + OTHER}
    recording = read(write("Unit: m/s2\n" + table(columns).read_text()))
    assert (recording.sample_rate_hz, round(recording.rpm)) == (RATE, 1500)
    assert recording.signals[0].samples == pytest.approx(signal / 9.80665)


@pytest.mark.parametrize("first_day", [45_000.5, 739_000.25])
def test_day_numbers_give_their_rate(write, read, signal, first_day):
    text = "".join(f"{first_day + n / 2000 / 86_400:.12f},{x}\n" for n, x in enumerate(signal))
    assert read(write("Time,x\n" + text)).sample_rate_hz == pytest.approx(2000, rel=1e-3)


@pytest.mark.parametrize(
    ("head", "times", "cause"),
    [
        ("", 0.4 + TIME / 86_400, "no bench"),
        ("", 45_000 + COUNT / 10 / 86_400, "10 Hz in days"),
        ("Fs: 14000\n", TIME, "states 14000 Hz"),
        ("Fs: 14000\n", TIME * 1000, "gives 12800 Hz"),
    ],
)
def test_an_impossible_or_contradicted_rate_is_a_question(write, refusal, signal, head, times, cause):
    error = refusal(
        write(head + "Time,x\n" + "".join(f"{t:.15f},{x}\n" for t, x in zip(times, signal, strict=True)))
    )
    assert error.question == "sample_rate_hz" and cause in str(error.cause)


@pytest.mark.parametrize(
    ("stated", "times", "said"),
    [(12_800, TIME * 1000, []), (12_800, COUNT, []), (13_000, TIME, ["rates_disagree"])],
)
def test_a_header_and_a_time_column_that_nearly_agree(write, table, read, signal, stated, times, said):
    recording = read(write(f"Fs: {stated}\n" + table({"Time": times, "x": signal}).read_text()))
    assert (recording.sample_rate_hz, codes(recording)) == (RATE, said)


@pytest.mark.parametrize(
    ("name", "encoding"), [("振動", "gbk"), ("王喆的轴承", "gbk"), ("Süd0", "cp1252"), ("x", "utf-16-le")]
)
def test_text_is_decoded_without_a_word(write, signal, capfd, caplog, name, encoding):
    path = write(f"t;{name}\n" + rows("{t:.9f};{x}", signal), encoding=encoding)
    assert summary(path) == expected(None, **{name: signal})
    assert capfd.readouterr().err == caplog.text == ""
