import pytest

from engine.control import Control
from engine.recording import Setup
from engine.workflows.trend import trend


@pytest.mark.parametrize("rate", [20_480, 20_000])
def test_ims_outer_race(data, rate):
    result = trend(data / "ims", Setup("1", rate, 2000, "ZA-2115"), None, Control())
    answer, rows = result.as_json(), result.leading.rows
    assert "2004.02.15" < answer["onset"] <= "2004.02.16.06.32.39"
    assert answer["location"] == "outer"
    assert {row.state for row in rows if row.name < "2004.02.16"} == {"baseline", "normal"}
    assert [row.state for row in rows[-3:]] == ["alarm", "stopped", "stopped"]


@pytest.mark.parametrize("run", ["Bearing1_1", "Bearing1_4"])
def test_femto_alarms_before_the_last_file(data, run):
    horizontal, vertical = trend(data / "femto" / run, Setup(), None, Control()).channels
    for channel in (horizontal, vertical):
        assert channel.onset.number < len(channel.rows)
        assert all(row.usable for row in channel.rows)
