import re

import polib
import pytest
from PySide6.QtCore import QLocale, QTranslator
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QMenu

from engine.core.language.choice import CATALOGUES, Locale, languages, set_locale, speaking
from engine.core.units import SIGNAL_UNITS
from engine.endurance.life.lives import Life
from engine.inspection.acquisition.devices import list_devices
from engine.records.catalogue import list_bearings
from engine.records.session import unsaved_model_path
from engine.records.trend import Choices, save_choices
from gui import qt_locale
from gui.analyst.plots.following import FollowingPlot
from gui.analyst.window import AnalystWindow
from gui.errors import ErrorDialog
from gui.export.dialog import ExportDialog, Scope
from gui.importing.dialog import ImportDialog
from gui.language_menu import add_language_menu
from gui.library.bench_dialog import BenchDialog
from gui.models.dialog import ModelsDialog
from gui.tabs.tuning.compare_dialog import CompareDialog
from gui.users_locale import users_locale
from gui.widgets.bearing_dialog import BearingDialog
from gui.widgets.message import MessageBar
from tests.endurance import SETUP, failing_run
from tests.gui.shown_text import shown_texts
from tests.pseudo_language import GERMANY, english_in, pseudo  # noqa: F401

MNEMONIC = re.compile(r"&\w")
# Of languages, paper, files, channels, methods and their parameters.
NAMES = "English xx Letter run npy bearinglab log blmodel acceleration Signal IWOA VMD KELM LSSVM alpha gamma"


def fill_every_tab(window, rig, model, folder):
    workspace, tabs = window.workspace, window.tabs
    workspace.set_entries(rig.fresh, "")
    workspace.use_model(model)
    tabs["diagnosis"].diagnose(rig.fresh[:2])
    tabs["record"].grading.add(rig.fresh[:2])
    save_choices(run := failing_run(folder / "run").resolve(), Choices(SETUP))
    tabs["trend"].open_folder(run)


def tour(window, rig, idle):
    """Each tab and dialog as it comes into sight, and then the analyst's window with each of its views."""
    tabs, trend, grading = window.tabs, window.tabs["trend"], window.tabs["record"].grading
    for name in tabs:
        window.show_tab(name)
        idle()
        yield window
    tabs["record"].pages.setCurrentWidget(grading)
    yield window
    for open_it in (
        ImportDialog([each.source.path for each in rig.fresh[:2]], None, window, labels=True).show,
        BearingDialog(window).show,
        BenchDialog(window, None).show,
        window.bench_choice.manage,
        ModelsDialog(window.workspace, window).show,
        ErrorDialog(window).show,
        ExportDialog(window, [Scope("", "", None)]).show,
        tabs["tuning"].compare_button.click,
        tabs["diagnosis"].browser.sign_button.click,
        tabs["diagnosis"].browser.file_button.click,
        grading.limits_button.click,
        trend.options_button.click,
        trend.life_button.click,
    ):
        open_it()
    trend.life.table.add([Life("", life, life < 900) for life in (120.5, 340, 610, 900)])
    trend.view.analyse_button.click()
    idle()
    for dialog in filter(QDialog.isVisible, window.findChildren(QDialog)):
        yield dialog
        dialog.hide()
    analyst = window.findChild(AnalystWindow)
    analyst.envelope.point_at(30)
    for at in range(analyst.views.count()):
        analyst.views.setCurrentIndex(at)
        analyst.side.setCurrentIndex(at % analyst.side.count())
        idle()
        yield analyst


def pinned_texts(window):
    for view in (plot.as_pinned() for plot in window.findChildren(FollowingPlot)):
        yield from (view.title, view.x_label, view.y_label, view.conditions)
        yield from (mark.label for mark in view.marks)


def test_no_english_is_left_in_the_window_and_pins_take_a_reports_language(
    pseudo,  # noqa: F811
    open_window,
    rig,
    model,
    idle,
    tmp_path,
    home,
):
    set_locale(Locale(pseudo, GERMANY))
    window = open_window()
    texts = shown_texts(window)
    fill_every_tab(window, rig, model, tmp_path)
    idle()
    for shown in tour(window, rig, idle):
        texts |= shown_texts(shown)
    users_own = [
        NAMES,
        *SIGNAL_UNITS,
        tmp_path,
        home,
        window.tabs["record"].recorder.folder,
        unsaved_model_path(1),
    ]
    users_own += [f"{each.source.path} {each.label} {each.specimen}" for each in rig.fresh]
    users_own += [f"{each.name} {each.source}" for each in list_bearings()]
    users_own += [each.name for each in list_devices()[0] if not each.simulates]
    users_own += window.findChild(CompareDialog).ticks  # the methods' names, as the command line takes them
    assert len(texts) > 600
    english = sorted(text for text in texts if english_in(text, " ".join(map(str, users_own))))
    assert not english, "\n".join(english)
    assert all(MNEMONIC.search(menu.text()) for menu in window.menuBar().actions())

    pinned = list(pinned_texts(window))
    with speaking("en"):
        assert [text for text in map(str, pinned) if re.search("[\u0400-\u04ff]", text)] == []


def test_a_language_is_chosen_in_its_own_name_and_holds_from_the_next_start(pseudo):  # noqa: F811
    view, message = QMenu(), MessageBar()
    add_language_menu(view, message)
    system, english, other = view.actions()[-1].menu().actions()
    assert (english.text(), other.text()) == ("English", pseudo) and system.isChecked()
    other.trigger()
    assert users_locale().language == pseudo and message.text() and not english_in(message.text())
    add_language_menu(view, message)  # as at the next start
    assert [each.isChecked() for each in view.actions()[-1].menu().actions()] == [False, False, True]
    system.trigger()
    assert users_locale().language == "en" and "next start" in message.text()


def test_qts_own_buttons_are_in_the_language_too(qapp):
    font, locale = qapp.font(), QLocale()
    set_locale(Locale("zh"))
    qt_locale.install(qapp)
    try:
        box = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        assert box.buttons()[0].text().startswith("取消")
    finally:
        for translator in qapp.findChildren(QTranslator):
            qapp.removeTranslator(translator)
        qapp.setFont(font)
        QLocale.setDefault(locale)


@pytest.mark.parametrize("code", languages()[1:])
def test_a_translation_keeps_its_keyboard_mnemonic(code):
    entries = polib.pofile(str(CATALOGUES / f"{code}.po")).translated_entries()
    with_key = [each for each in entries if MNEMONIC.search(each.msgid)]
    assert [each.msgid for each in with_key if len(re.findall("&[A-Za-z]", each.msgstr)) != 1] == []
