"""False alarms and delays on simulated runs, life intervals' coverage, and forecasts on real runs."""

import numpy as np

from engine.endurance.life.lives import Life
from engine.endurance.life.weibull import fit_weibull
from engine.endurance.settings import TrendSettings
from engine.endurance.whole_run import trend_of
from tests.conftest import SHARED_DATA
from tests.endurance import alarms_in, sound_run, whole_run

GRADUAL = ("ims-2", "xjtu-1_2", "xjtu-1_3", "femto-1_1", "femto-2_2")


def judged(run):
    return trend_of(run, TrendSettings()).leading


def simulated():
    alarms = sum(alarms_in(judged(sound_run(seed))) for seed in range(2000, 2200))
    print(f"{alarms} alarms in 200 simulated sound runs of 3,000 files")
    for times in (2, 3, 6):
        found = [judged(sound_run(seed, 1000, [times] * 20)).alarm for seed in range(2000, 2040)]
        files = [alarm.confirmed - 980 for alarm in found if alarm and alarm.confirmed > 980]
        print(
            f"A step to {times} times: {len(files)} of 40 within 20 files, median file {np.median(files):g}"
        )


def coverage():
    rng, true_l10 = np.random.default_rng(0), (-np.log(0.9)) ** (1 / 1.5)
    for count in (5, 10, 23):
        fits = (fit_weibull([Life("", life, True) for life in rng.weibull(1.5, count)]) for _ in range(400))
        held = np.mean([fit.l10.interval[0] <= true_l10 <= fit.l10.interval[1] for fit in fits])
        print(f"{count} simulated failures: the 90 % interval holds L10 in {held:.0%}")


def misses(channel, stop_times):
    """By way of forecasting: log10 of the true time left over the forecast, at each file in alarm."""
    rows = channel.since_onset
    hours, logs = np.array([(row.hours, np.log(row.growth)) for row in rows]).T
    lasting = np.array([logs[max(0, at - 3) : at + 1].min() for at in range(len(logs))])
    stop = np.log(stop_times) if stop_times else lasting.max()
    end, found = int(np.argmax(lasting >= stop)), {}
    for at in range(max(channel.alarm.confirmed - channel.alarm.onset, 5), end):
        left = max(stop - np.median(logs[at - 3 : at + 1]), 0.02)
        forecasts = {
            "a line through log RMS": left / max(np.polyfit(hours[: at + 1], logs[: at + 1], 1)[0], 1e-6),
            "the time since the onset": hours[at] - hours[0],
            "the age, by the growth still to come": hours[at] * left / stop,
        }
        for way, forecast in forecasts.items():
            found.setdefault(way, []).append(np.log10((hours[end] - hours[at]) / forecast))
    return found


def forecasts():
    channels = [judged(whole_run(SHARED_DATA, name)) for name in GRADUAL]
    for stop_times in (None, 4):
        runs = [misses(channel, stop_times) for channel in channels]
        print(f"Stop level {stop_times or 'where the test ended'}; a tenfold range holds the truth:")
        for way in runs[0]:
            held = [np.mean(np.abs(run[way]) <= 0.5) for run in runs]
            print(f"  {way}: {np.mean(held):.0%} ({', '.join(f'{each:.0%}' for each in held)})")


if __name__ == "__main__":
    simulated()
    coverage()
    forecasts()
