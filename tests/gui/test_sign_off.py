import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from engine.core.recording import Setup
from engine.records import history
from engine.records.trend import Choices, save_choices
from engine.simulation.signal import Specimen, simulate
from gui.analyst.window import AnalystWindow
from gui.results.sign_off import SignOffDialog


def cells(table):
    model = table.model()
    titles = [model.headerData(at, Qt.Orientation.Horizontal) for at in range(model.columnCount())]
    return {
        title: model.index(0, at).data() for at, title in enumerate(titles) if not table.isColumnHidden(at)
    }


def test_an_overruled_verdict_shows_in_both_tables_marked(window, rig, qtbot, click, idle):
    tab = window.tabs["diagnosis"]
    window.workspace.diagnosis_requested.emit(
        [next(each for each in rig.fresh if each.location == "healthy")]
    )
    idle()
    assert cells(tab.table)["Verdict"] == "No fault lines" and "Confidence" not in cells(tab.table)
    click(tab.browser.analyse_button)
    idle()
    analyst = window.findChild(AnalystWindow)
    click(analyst.sign_button)
    dialog = analyst.findChild(SignOffDialog)
    assert dialog.save_button.text() == "Confirm"
    qtbot.keyClicks(dialog.verdict_box, "Fault")
    qtbot.keyClick(dialog.places["cage"], Qt.Key.Key_Space)
    qtbot.keyClicks(dialog.name, "Analyst <b>1")
    click(dialog.save_button)
    idle()
    assert "needs a name and a reason" in dialog.message.text() and dialog.save_button.text() == "Overrule"
    qtbot.keyClicks(dialog.reason, "Cracked pocket")
    click(dialog.save_button)
    idle()
    assert "analyst's" in analyst.verdict.text() and not QApplication.activeModalWidget()
    card = tab.browser.detail.card
    assert "Fault: Cage" in card.headline.text() and "No fault lines" in card.signed.text()
    assert "Fault 1" in tab.summary.text()
    window.show_tab("history")
    idle()
    for table in (tab.table, window.tabs["history"].browser.table):
        assert (cells(table)["Verdict"], cells(table)["Finding"]) == ("Fault\n(analyst's)", "Cage")


def test_a_file_of_a_run_is_analysed_and_can_be_signed(window, tmp_path, click, idle):
    for number in range(3):
        np.save(tmp_path / f"simulated {number}.npy", simulate(Specimen("healthy"), seconds=1, seed=number))
    save_choices(tmp_path, Choices(Setup(None, 12_000, 1800, "6205", "g")))
    window.show_tab("trend")
    tab = window.tabs["trend"]
    tab.open_folder(tmp_path)
    idle()
    tab.view.table.selectRow(1)
    click(tab.view.analyse_button)
    idle()
    assert window.findChild(AnalystWindow).envelope.series
    assert [each.path.name for each in history.search(history.Search(), 9)] == ["simulated 1.npy"]
    click(window.findChild(AnalystWindow).sign_button)
    dialog = window.findChild(SignOffDialog)
    dialog.teardown_box.click()
    dialog.places["cage"].click()
    dialog.name.setText("Analyst 1")
    click(dialog.save_button)
    idle()
    assert [(each.source.path.name, each.label) for each in window.workspace.entries] == [
        ("simulated 1.npy", "cage")
    ]
