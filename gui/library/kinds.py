"""Benches, bearings and limits, each as the library lists, edits and deletes it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from PySide6.QtWidgets import QWidget

from engine.core.bearings.bearing import Bearing
from engine.core.language.counts import counted
from engine.core.language.numbers import number
from engine.core.language.phrases import Phrase, Text, phrase, tr
from engine.core.recording import BenchProfile
from engine.inspection.grading.bands import QUANTITIES
from engine.inspection.grading.limits import Limits
from engine.presentation.reports.grading import TITLES
from engine.presentation.wording.findings import source_text
from engine.records import catalogue
from engine.records.limits import delete_limits, list_limits
from engine.records.profiles import delete_profile, list_profiles
from gui.importing.columns import value_name
from gui.library.bench_dialog import BenchDialog
from gui.tabs.record.limits_dialog import LimitsDialog
from gui.widgets.bearing_dialog import BearingDialog


@dataclass(frozen=True)
class Kind:
    title: Phrase
    about: Phrase
    columns: Sequence[Text]  # after the name
    cells: Callable[[Any], Sequence[Text]]
    all: Callable[[], Sequence[Any]]
    editor: Callable[[QWidget, Any], Any]  # makes a dialog that emits `saved`; None is a new item
    delete: Callable[[str], None]
    is_own: Callable[[str], bool] = lambda name: True
    warning: Callable[[str], str] = lambda name: ""  # shown before the named item is deleted


def _shown(value: float | None, spec: str = ",.6g") -> str:
    return number(value, spec) if value else ""


def _bench_cells(bench: BenchProfile) -> list[Text]:
    setup, wiring = bench.setup, bench.wiring
    rate = setup.sample_rate_hz or (wiring.sample_rate_hz if wiring else None)
    channel, unit = value_name("channel", setup.channel or ""), value_name("unit", setup.unit or "")
    device = wiring.device if wiring else ""
    return [setup.bearing or "", _shown(setup.rpm), _shown(rate), channel, unit, device]


def _bearing_cells(bearing: Bearing) -> list[Text]:
    orders = [_shown(each, ".3f") for each in (bearing.bpfo, bearing.bpfi, bearing.bsf, bearing.ftf)]
    return [
        tr("Yours") if catalogue.is_users_own(bearing.name) else tr("Built in"),
        *orders,
        source_text(bearing),
    ]


def _bearing_warning(name: str) -> str:
    benches = [
        each.name for each in list_profiles() if (each.setup.bearing or "").casefold() == name.casefold()
    ]
    general = tr("Datasets and runs that name it will need another bearing.")
    return f"{general}\n{tr('Benches that use it: {names:list}.', names=benches)}" if benches else general


def _limits_cells(limits: Limits) -> list[Text]:
    origin = counted(limits.derived_from, "bearing") if limits.derived_from else tr("typed in")
    return [_shown(limits.rpm), *(_shown(limits.most.get(key), ",.4g") for key in QUANTITIES), origin]


BENCHES = Kind(
    phrase("Benches"),
    phrase(
        "A bench fills in what its files leave open. Choose the one in use at the top right of the window."
    ),
    (
        phrase("Bearing"),
        phrase("Speed (rpm)"),
        phrase("Sample rate (Hz)"),
        phrase("Channel"),
        phrase("Unit"),
        phrase("Device"),
    ),
    _bench_cells,
    list_profiles,
    BenchDialog,
    delete_profile,
)
BEARINGS = Kind(
    phrase("Bearings"),
    phrase("The orders are multiples of shaft speed. To change a built-in bearing, copy it."),
    (phrase("Kind"), "BPFO", "BPFI", "BSF", "FTF", phrase("Source")),
    _bearing_cells,
    lambda: sorted(catalogue.list_bearings(), key=lambda each: not catalogue.is_users_own(each.name)),
    BearingDialog,
    catalogue.delete_bearing,
    catalogue.is_users_own,
    _bearing_warning,
)
LIMITS = Kind(
    phrase("Noise limits"),
    phrase("To derive limits from a good lot, grade it and click Edit… beside its limits."),
    (phrase("Speed (rpm)"), *(TITLES[key] for key in QUANTITIES), phrase("Derived from")),
    _limits_cells,
    list_limits,
    lambda parent, limits: LimitsDialog(parent, limits, ()),
    delete_limits,
)
