"""Chinese labels, and what is written under one language or region and read under another."""

from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.core.bearings.bearing import Bearing
from engine.core.bearings.places import CONDITION_NAMES
from engine.core.language.choice import Locale, Region, set_locale, speaking
from engine.core.recording import BenchProfile, Entry, Setup, Source, Wiring
from engine.inspection.acquisition.devices import find_device
from engine.reading.datasets.conditions import condition_named, proposed_location
from engine.reading.datasets.labelling import likely_origin, proposed_labels
from engine.reading.setup_text import NUMBERS, field_text, parse_field, parse_location
from engine.records.catalogue import find_bearing
from engine.records.encoding import from_json, to_json
from engine.records.manifest import read_manifest, write_manifest
from engine.records.profiles import find_profile, save_profile
from tests.pseudo_language import GERMANY, english_in, pseudo  # noqa: F401

LOCALES = [Locale(), Locale(region=GERMANY), Locale(region=Region(",", "\u202f")), Locale("zh")]
CHINESE = {
    "healthy": "正常 健康 无故障 正常轴承 正常状态",
    "inner": "内圈 内圈故障 轴承内圈故障 内圈点蚀 內圈",
    "outer": "外圈 外圈故障 外滚道剥落",
    "element": "滚动体 滚动体故障 滚子故障 钢球",
    "cage": "保持架 保持架故障 保持架断裂",
    "combined": "复合故障 内外圈故障 内外圈复合故障",
}


@pytest.mark.parametrize("condition", CHINESE)
def test_a_chinese_label_gives_its_location(condition):
    for name in CHINESE[condition].split():
        assert parse_location(name) == proposed_location(f"电机{name}轻度_0.5mm") == condition, name


@pytest.mark.parametrize(
    "label",
    ["不正常", "非正常", "异常", "亚健康", "故障", "内圈正常", "外圈无故障", "圆柱滚子轴承", "混合陶瓷轴承"],
)
def test_a_chinese_label_that_only_holds_such_a_word_gives_none(label):
    assert condition_named(label) is None and proposed_location(label) is None


def test_chinese_folders_give_labels_and_locations():
    paths = [
        Path("试验", name, f"{run}.csv") for name in ("正常", "内圈故障", "滚子轴承外圈") for run in (1, 2)
    ]
    labels = proposed_labels(paths, likely_origin(paths))
    assert [*map(proposed_location, labels[::2])] == ["healthy", "inner", "outer"]


def test_a_chinese_manifest_as_excel_saves_it(write):
    rows = ["文件名,标签,故障位置,转速(r/min),turning_ring", "a.csv,甲,外圈,1797,外圈旋转"]
    text = "\n".join([*rows, "b.csv,保持架故障,无,,", "合计,,,,"])
    first, second = read_manifest(write(text, encoding="gbk"))
    assert (first.location, second.location) == ("outer", "cage")
    assert first.source.setup == Setup(rpm=1797, turning_ring="outer")


def test_the_names_in_the_chinese_window_are_read_in_any_language():
    with speaking("zh"):
        shown = {str(name): condition for condition, name in CONDITION_NAMES.items()}
    assert {name: parse_location(name) for name in shown} == shown


def test_the_names_of_a_new_language_are_read_in_it(pseudo):  # noqa: F811
    with speaking(pseudo):
        assert [parse_location(str(name)) for name in CONDITION_NAMES.values()] == [*CONDITION_NAMES]


@pytest.mark.parametrize("locale", LOCALES)
@given(st.floats(1e-6, 1e8) | st.integers(1, 10**6).map(lambda thousandths: thousandths / 1000))
def test_a_number_in_a_field_is_read_back(locale, value):
    value = float(f"{value:.12g}")
    set_locale(locale)
    assert {parse_field(field, field_text(value)) for field in NUMBERS} == {value}


@pytest.mark.parametrize("locale", LOCALES[1:])
def test_what_is_stored_is_the_same_in_every_locale(tmp_path, locale):
    setup = Setup("all", 25_600.5, 1797.5, "12.7x28.575", "V", 1.234, "2", 2.5, "outer")
    entries = [Entry(Source(tmp_path / "内圈.csv", setup, 0.125, 1500), "内圈故障", "inner", "1.797,5")]
    bench = BenchProfile("台架", setup, wiring=Wiring("Simulated rig: outer race", full_scale_v=1.125))
    write_manifest(entries, tmp_path / "neutral.csv")
    set_locale(locale)
    write_manifest(entries, tmp_path / "local.csv")
    save_profile(bench)
    assert (tmp_path / "local.csv").read_bytes() == (tmp_path / "neutral.csv").read_bytes()
    assert read_manifest(tmp_path / "local.csv") == entries and find_profile("台架") == bench
    assert find_bearing(setup.bearing).name == setup.bearing
    assert find_device(bench.wiring.device).simulates == "outer"


def test_a_stored_estimate_tells_its_source_in_any_language(pseudo):  # noqa: F811
    stored = from_json(to_json(find_bearing("25x52")), Bearing)
    assert stored == find_bearing("25x52") and "of 25 × 52 mm" in str(stored.source)
    with speaking(pseudo):
        assert not english_in(str(stored.source), "roller")
