"""What is typed is read as it was meant or is refused. It is never taken a thousand times off."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit

from engine.core.errors import InputError
from engine.core.language.choice import Locale, Region, set_locale
from engine.core.recording import Entry, Setup, Source
from engine.endurance.life.lives import Life
from engine.endurance.settings import TrendSettings
from engine.inspection.grading.limits import Limits
from gui.importing.entry_table import EntryTable
from gui.plots.plot import Plot
from gui.tabs.diagnosis.settings_bar import SettingsBar
from gui.tabs.record.limits_dialog import LimitsDialog
from gui.tabs.trend.life.dialog import LifeDialog
from gui.tabs.trend.options import OptionsDialog
from gui.widgets.bearing_dialog import BearingDialog
from gui.widgets.numbers import NumberBox
from tests.pseudo_language import GERMANY

REFUSED = None
AWKWARD = (1.797, 1797.0, 29.95, 12.5, 0.001234)


@pytest.fixture(autouse=True)
def in_germany():
    set_locale(Locale(region=GERMANY))


@pytest.fixture
def retype(qtbot):
    def type_over(field, text):
        field.selectAll()
        qtbot.keyClicks(field, text)

    return type_over


@pytest.fixture
def shown(qtbot):
    def show(widget):
        qtbot.addWidget(widget)
        widget.show()
        return widget

    return show


@pytest.mark.parametrize(
    ("text", "rpm"),
    [("1.797", 1797), ("1,797", 1797), ("29,95", 29.95), ("29.95", 29.95), ("12.000", REFUSED)],
)
def test_a_speed(shown, retype, workspace, text, rpm):
    bar = shown(SettingsBar(workspace))
    retype(bar.speed, text)
    if rpm is REFUSED:
        with pytest.raises(InputError, match="two ways"):
            bar.settings()
    else:
        assert bar.settings().typed.rpm == rpm


@pytest.mark.parametrize(
    ("region", "text", "mm"),
    [
        (GERMANY, "39,04", 39.04),
        (GERMANY, "39.04", 39.04),
        (GERMANY, "1,797", 1.797),
        (GERMANY, "1.797", REFUSED),
        (GERMANY, "1.797,5", 1797.5),
        (GERMANY, "25.000", REFUSED),  # too large as thousands, which must not make it 25
        (Region(), "1.797", 1.797),
        (Region(), "1,797", REFUSED),
        (Region(), "29,95", 29.95),
    ],
)
def test_a_size(qtbot, shown, retype, region, text, mm):
    set_locale(Locale(region=region))
    dialog = shown(BearingDialog(None))
    box = dialog.geometry_fields[2]
    box.setValue(50)
    retype(box, text)
    box.interpretText()  # as when the focus leaves it
    assert box.value() == (50 if mm is REFUSED else mm)


def test_a_refused_size_keeps_its_dialog_open(qtbot, shown, retype):
    dialog = shown(BearingDialog(None))
    for field, text in zip(
        (dialog.name, *dialog.geometry_fields), ("Own", "9", "7,94", "39.040"), strict=False
    ):
        retype(field, text)
    qtbot.keyClick(field, Qt.Key.Key_Return)
    assert dialog.isVisible()


@pytest.mark.parametrize(
    ("text", "hz"), [("1797", 1797), ("29,95", 30), ("1.797", REFUSED), ("1,797", REFUSED)]
)
def test_a_box_for_whole_numbers(shown, retype, text, hz):
    box = shown(NumberBox(decimals=0, maximum=6000, value=500))
    retype(box, text)
    box.interpretText()
    assert box.value() == (500 if hz is REFUSED else hz)


@pytest.mark.parametrize(("text", "most"), [("29,95", 29.95), ("1.797", REFUSED), ("1,797", REFUSED)])
def test_a_noise_limit(shown, retype, click, text, most):
    dialog, saved = shown(LimitsDialog(None, None, ())), []
    dialog.saved.connect(saved.append)
    name, field = next(iter(dialog.fields.items()))
    for each, typed in ((dialog.name, "Lot"), (dialog.rpm, "1.800"), (field, text)):
        retype(each, typed)
    click(dialog.save_button)
    assert [(each.rpm, each.most[name]) for each in saved] == ([] if most is REFUSED else [(1800, most)])


@pytest.mark.parametrize(("text", "rms"), [("29,95", 29.95), ("1,797", 1.797), ("1.797", REFUSED)])
def test_a_stop_level(shown, retype, click, text, rms):
    dialog, chosen = shown(OptionsDialog(TrendSettings(), (), None)), []
    dialog.saved.connect(chosen.append)
    retype(dialog.stop_rms, text)
    click(dialog.save_button)
    assert [each.stop_rms for each in chosen] == ([] if rms is REFUSED else [rms])


def test_a_rate_in_a_table(qtbot, shown, retype, tmp_path):
    table, rates = shown(EntryTable(["file", "sample_rate_hz", "status"], {})), []
    table.changed.connect(lambda entries, _: rates.append(entries[0].source.setup.sample_rate_hz))
    table.show_entries([Entry(Source(tmp_path / "a.csv", Setup(sample_rate_hz=11_718.75)))])
    assert table.rows.index(0, 1).data() == "11718,75"
    for text in (table.rows.index(0, 1).data(Qt.ItemDataRole.EditRole), "25.600", "25,600", "25,6 kHz"):
        table.edit_selected("sample_rate_hz")
        editor = table.indexWidget(table.currentIndex())
        assert isinstance(editor, QLineEdit)
        retype(editor, text)
        qtbot.keyClick(editor, Qt.Key.Key_Return)
        qtbot.waitUntil(lambda: table.state() != EntryTable.State.EditingState)
    assert rates == [11_718.75, 25_600, 25_600, 25_600]


@pytest.mark.parametrize("region", [GERMANY, Region()])
def test_what_the_window_fills_in_comes_back_unchanged(shown, click, idle, region):
    set_locale(Locale(region=region))
    box, back = shown(NumberBox(decimals=6, maximum=1e4)), []
    for value in AWKWARD:
        options = shown(OptionsDialog(TrendSettings(stop_rms=value), (), None))
        options.saved.connect(lambda settings: back.append(settings.stop_rms))
        click(options.save_button)
        limits = shown(LimitsDialog(None, Limits("Lot", 1797, {"crest": value}), ()))
        limits.saved.connect(lambda saved: back.append(saved.most["crest"]))
        click(limits.save_button)
        back.append(box.valueFromText(box.textFromValue(value)))
    assert back == [value for value in AWKWARD for _ in range(3)]
    life = shown(LifeDialog(lambda: None, None))
    life.table.add([Life("", value, True) for value in AWKWARD])
    idle()
    assert sorted(each.life for each in life.test.lives) == sorted(AWKWARD)


def test_a_life_with_a_thousands_point_is_no_fraction(shown, idle):
    life = shown(LifeDialog(lambda: None, None))
    life.table.add([Life("", value, True) for value in (900, 1200, 1500)])
    life.table.item(2, 1).setText("1.797")
    idle()
    assert life.test is None and "1.797" in life.message.text()


def test_ticks_and_the_read_out_follow_the_region(shown):
    plot = shown(Plot("", "Time (s)", "Level"))
    assert plot.item.getAxis("bottom").tickStrings([0.5, 1.5], 1, 0.5) == ["0,5", "1,5"]
    assert plot.describe(1.25, 0.5) == "1,25 s   Level 0,5"
