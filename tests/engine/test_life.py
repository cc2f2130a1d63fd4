import json

import numpy as np
import pytest
from scipy import stats

from engine.command_line.run import run
from engine.core.control import Control
from engine.core.errors import InputError
from engine.core.language.choice import Locale
from engine.endurance.life.lives import Life, Rating, life_of
from engine.endurance.life.result import life_test
from engine.endurance.life.table import read_lives
from engine.endurance.life.weibull import fit_weibull, plotting_positions
from engine.endurance.settings import TrendSettings
from engine.endurance.whole_run import trend_of
from engine.presentation.reports.content import Letterhead, Report
from engine.presentation.reports.life import life_report, lives_table
from engine.presentation.reports.sheets import write_csv, write_xlsx
from engine.presentation.reports.webpage import write_html
from tests.endurance import run_of, snapshot, write_run

# Lieblein and Zelen, J. Res. NBS 57, 1956; millions of revolutions.
PUBLISHED = (
    "17.88 28.92 33.00 41.52 42.12 45.60 48.48 51.84 51.96 54.12 55.56 67.80 68.64 68.64 68.88 84.12 93.12 "
    "98.64 105.12 105.84 127.92 128.04 173.40"
)
LIVES = [Life("", 120.5, True), Life("", 1340, True, 4), Life("", 410, False)]


@pytest.fixture
def life(capsys):
    def call(*words):
        run(["life", *map(str, words), "--json"], None, write_html, Locale())
        return json.loads(capsys.readouterr().out)

    return call


def table(tmp_path, text):
    (tmp_path / "lives.csv").write_text(text, "utf-8")
    return tmp_path / "lives.csv"


def test_lieblein_and_zelen(tmp_path, life):
    path = table(
        tmp_path, "life (10^6 rev),failed\n" + "".join(f"{each},yes\n" for each in PUBLISHED.split())
    )
    found = life(path, "--capacity", 14, "--load", 7, "--report", tmp_path / "life.html")
    assert round(found["shape"], 3) == 2.102
    assert np.round([found["scale"], found["l10"], *found["l10_interval"]], 2).tolist() == [
        81.88,
        28.07,
        18.08,
        38.69,
    ]
    assert (found["rated_l10"], found["against_rating"]) == (8, "above")
    assert "Weibull plot" in (tmp_path / "life.html").read_text("utf-8")


@pytest.mark.parametrize("scale", [1e-3, 1, 1e9])
def test_suspensions_and_groups_agree_with_scipy(scale):
    fit = fit_weibull([Life("", each.life * scale, each.failed, each.group_size) for each in LIVES])
    shape, _, size = stats.weibull_min.fit(
        stats.CensoredData([120.5, 1340], right=[410, *[1340] * 3]), floc=0
    )
    assert (fit.shape.value, fit.scale.value / scale) == pytest.approx((shape, size), rel=1e-4)
    assert fit.l50.value / scale == pytest.approx(stats.weibull_min.median(shape, 0, size), rel=1e-4)


def test_a_suspension_raises_the_ranks_after_it():
    lives = [Life("", 1, True), Life("", 2, False), Life("", 3, True), Life("", 4, True)]
    ranks = [share * 4.4 + 0.3 for _, share in plotting_positions(lives)]
    assert ranks == pytest.approx([1, 1 + 4 / 3, 1 + 8 / 3])


def test_the_rating():
    assert Rating(8, 1, roller=True).l10("million-revolutions") == pytest.approx(1024)
    assert Rating(30, 10, rpm=1500).l10("hours") == pytest.approx(300)
    for rating, unit in ((Rating(14, 3000), "revolutions"), (Rating(14, 3), "hours"), (Rating(14, 3), None)):
        with pytest.raises(InputError):
            rating.l10(unit)


@pytest.mark.parametrize(
    "text",
    [
        "life,failed,group size\n120.5,yes,\n1340,yes,4\n410,no,\n",
        "Life test, rig 2\n\n LIFE ;Failed;Group_Size\n120,5;Y;1\n;;\n1.340;TRUE;4\n410;n\nTotal;;\n",
        'Notes\tStatus\tLife\tgroup size\nx\tF\t120.5\n\tFailed\t"1,340"\t4\n\tSuspended\t410\n',
        "life,censored,group\n120.5,0,\n1340,0,B\n,,B\n,1,b\n,,B\n410,1,C\n",
    ],
)
def test_tables_as_people_write_them(tmp_path, text):
    assert read_lives(table(tmp_path, text)) == (LIVES, None)


@pytest.mark.parametrize(("write", "name"), [(write_csv, "a.csv"), (write_xlsx, "a.xlsx")])
def test_a_saved_table_reads_back(tmp_path, write, name):
    lives = [Life("=A1", 1.234, True, 3), Life("b", 2.345, False)]
    write(Report("Lives", Letterhead(), [lives_table(lives, "hours")]), tmp_path / name, Control())
    assert read_lives(tmp_path / name) == (lives, "hours")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a,b\n1,2\n", "no column headed “life”"),
        ("life,broke\n1,no\n", "no column headed “failed”"),
        ("life,failed\n10,yes\n20,\n", "Row 3.*whether the bearing failed"),
        ("life,failed\n-10,yes\n", "Row 2.*above zero"),
        ("life,failed\n>500,no\n", "Row 2.*not a number"),
        ("life,failed\n17,88,yes\n", "more cells"),
        ("life;failed\n1.234;yes\n987;yes\n", "thousands"),
        ("life,failed,qty\n10,no,12\n", "count bearings"),
        ("life,failed\n", "no lives"),
        ("hours,revolutions,failed\n1,2,yes\n", "could each be"),
    ],
)
def test_a_table_in_doubt_is_refused(tmp_path, text, cause):
    with pytest.raises(InputError, match=f"lives.csv.*{cause}"):
        read_lives(table(tmp_path, text))


def test_few_failures_are_refused_or_remarked_on():
    with pytest.raises(InputError, match="two or more failures"):
        fit_weibull(LIVES[1:])
    test = life_test(LIVES, None, None)
    assert [each.code for each in test.notices] == ["life_few_failures"]
    assert life_report(test, Letterhead()).blocks[0].facts[1] == ("Bearings", "2 failures, 4 suspensions")


def test_a_run_gives_its_life_to_the_onset_or_a_suspension():
    def taken(levels):
        return life_of(trend_of(run_of(levels), TrendSettings()), "million-revolutions")

    assert taken([1] * 30 + [3] * 9) == Life("simulated", 0.54, True)
    assert not taken([1] * 31).failed
    with pytest.raises(InputError, match="no onset"):
        taken([1] * 30 + [3])


def test_lives_from_folders(tmp_path, life):
    folders = [
        write_run(tmp_path / str(sound), [snapshot(seed) * (1 + 3 * (seed >= sound)) for seed in range(14)])
        for sound in (9, 11, 14)
    ]
    found = life(*folders, "--rate", 12_000, "--interval", 3600, "--group-size", 4)
    assert [(each["life"], each["failed"]) for each in found["lives"]] == [(9, True), (11, True), (13, False)]
    assert (found["unit"], found["suspensions"]) == ("hours", 10)


@pytest.mark.parametrize(
    ("heading", "life", "unit"),
    [
        ("life (1000 revolutions)", 30_000, "revolutions"),
        ("life [x1000 h]", 30_000, "hours"),
        ("1000 h", 30_000, "hours"),
        ("Life (10^5 rev)", 3e6, "revolutions"),
        ("Life (10⁶ rev)", 30, "million-revolutions"),
        ("life (1e7 cycles)", 300, "million-revolutions"),
        ("life in thousands of hours", 30_000, "hours"),
        ("life (min)", 0.5, "hours"),
        ("L10 life (h)", 30, "hours"),
    ],
)
def test_a_heading_s_scale_and_unit_count(tmp_path, heading, life, unit):
    (found,), own = read_lives(table(tmp_path, f"{heading},failed\n30,yes\n"))
    assert (found.life, own) == (pytest.approx(life), unit)


@pytest.mark.parametrize("heading", ["life (km)", "life (250 h)"])
def test_a_unit_that_is_not_understood_is_refused(tmp_path, heading):
    with pytest.raises(InputError, match="not understood"):
        read_lives(table(tmp_path, f"{heading},failed\n30,yes\n"))
