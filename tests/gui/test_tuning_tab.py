from dataclasses import replace

import pytest
from PySide6.QtCore import QPoint, Qt

from engine.learning.settings import ComparePlan
from engine.records.model_file import read_card, save_model
from gui.tabs.tuning.compare_dialog import CompareDialog
from gui.tabs.tuning.tab import TuningTab


@pytest.fixture
def tab(qtbot, workspace):
    qtbot.addWidget(tab := TuningTab(workspace))
    tab.resize(1366, 640)
    tab.show()
    return tab


@pytest.fixture
def ready(tab, workspace, rig, click):
    workspace.set_entries(rig.training, "add")
    click(tab.advanced_button)
    for name, value in {"population": 4, "iterations": 2, "windows": 40}.items():
        tab.advanced.counts[name].setValue(value)
    return tab


def test_with_no_data_it_points_to_the_dataset_tab(tab):
    assert not tab.start_button.isEnabled() and "Dataset tab" in tab.empty.text.text()


def test_start_streams_the_search_then_shows_and_saves_the_model(
    ready, workspace, qtbot, click, idle, choose, export_to, tmp_path
):
    click(ready.start_button)
    assert not ready.start_button.isEnabled() and ready.unfinished_work()
    idle()
    qtbot.waitUntil(lambda: not ready.search.drawing)
    assert [plot.series[0].x.tolist() for plot in ready.search.convergence.values()] == [[*range(1, 9)]] * 2
    assert [len(plot.series[1].x) for plot in ready.search.swarms.values()] == [4, 4]
    assert len(ready.search.spectra.series) == workspace.model.card.parameters["K"]
    assert ready.result.isVisible()
    assert "recordings right, on unseen specimens" in ready.result.card.lead.text()
    assert ready.result.card.headline.text().startswith("Fit for use: 1,")
    assert (
        ready.details.matrix.item(0, 0).text() == "10" and "Precision" in ready.details.details.toPlainText()
    )
    tabs = ready.views.tabBar()
    qtbot.mouseClick(
        tabs, Qt.MouseButton.LeftButton, pos=tabs.tabRect(ready.views.indexOf(ready.reliance)).center()
    )
    assert "fault lines" in ready.reliance.sentence.text()
    assert all(plot.isVisible() and plot.series for plot in ready.reliance.plots)
    ready.views.setCurrentWidget(ready.result)
    choose(tmp_path / "mine.blmodel")
    click(ready.new_model.save_button)
    idle()
    assert read_card(workspace.model_path) == workspace.model.card
    export_to(tmp_path / "training.html", ready.new_model.report_button)
    page = (tmp_path / "training.html").read_text(encoding="utf-8")
    assert workspace.model.card.identity in page and "tells its classes apart most by" in page
    click(ready.start_button)
    assert not (ready.search.convergence or ready.search.swarms)
    click(ready.progress.cancel_button)
    idle()


def test_advanced_settings_reach_the_search(ready, workspace, click, idle, qtbot):
    panel = ready.advanced
    panel.method_box.setCurrentIndex(panel.method_box.findData(""))
    panel.vmd.click()
    panel.optimizer.setCurrentIndex(panel.optimizer.findData("fixed"))
    panel.classifier.setCurrentIndex(panel.classifier.findData("svm"))
    qtbot.keyClicks(panel.bounds["c"][0], "many")
    click(ready.start_button)
    assert "not a clear value for c" in ready.message.text() and not ready.task.running
    panel.bounds["c"][0].setText("2,5")
    click(ready.start_button)
    idle()
    assert workspace.model.card.parameters == {"c": 2.5, "g": 0.5}


def test_cancel_and_bad_data_leave_the_model_in_use(ready, workspace, model, rig, click, idle):
    workspace.use_model(model)
    ready.advanced.counts["iterations"].setValue(10_000)
    click(ready.start_button)
    click(ready.progress.cancel_button)
    idle()
    assert "Cancelled" in ready.message.text()
    workspace.set_entries([replace(entry, label="<b>one") for entry in rig.training], "label")
    click(ready.start_button)
    idle()
    assert "only one class, “<b>one”" in ready.message.text() and workspace.model is model


def test_compare_overlays_curves_and_makes_any_row_the_model(
    qtbot, ready, workspace, click, idle, export_to, tmp_path
):
    click(ready.compare_button)
    dialog = ready.findChild(CompareDialog)
    table = dialog.methods
    assert "first paper" in table.item(1, 1).text() and table.rowHeight(1) > table.fontMetrics().height()
    for name in ("auto", "iwoa-vmd-kelm", "iwoa-kelm"):
        box = table.visualItemRect(dialog.ticks[name])
        qtbot.mouseClick(table.viewport(), Qt.MouseButton.LeftButton, pos=QPoint(10, box.center().y()))
        assert dialog.start_button.isEnabled() == (name != "iwoa-vmd-kelm")
    click(dialog.start_button)
    idle()
    qtbot.waitUntil(lambda: not ready.search.drawing)
    assert [
        series.name for series in ready.search.convergence["Classifier", "Cross-validated error"].series
    ] == [
        "igwo-svm",
        "iwoa-kelm",
    ]
    assert ready.comparison.table.rowCount() == 2 and "scored highest" in ready.comparison.conclusion.text()
    export_to(tmp_path / "methods.csv", ready.comparison.report_button)
    assert "iwoa-kelm" in (tmp_path / "methods.csv").read_text(encoding="utf-8")
    ready.comparison.table.selectRow(1)
    click(ready.comparison.model_button)
    idle()
    assert workspace.model.card.settings.method == "iwoa-kelm" and ready.result.isVisible()


def test_each_objective_of_a_comparison_has_its_own_axis(ready, click, idle, qtbot):
    ready._compare(ComparePlan(("auto", "iwoa-vmd-kelm"), seeds=1))
    idle()
    qtbot.waitUntil(lambda: not ready.search.drawing)
    titles = [str(plot.y_title) for plot in ready.search.convergence.values()]
    assert sorted(titles) == ["Cross-validated error", "Sample entropy", "Validation error"]


def test_a_retuned_model_is_used_only_once_it_is_approved(
    ready, workspace, model, qtbot, click, idle, choose, tmp_path
):
    workspace.use_model(model, in_use := tmp_path / "in use.blmodel")
    ready.advanced.method_box.setCurrentIndex(ready.advanced.method_box.findData("igwo-svm"))
    click(ready.start_button)
    idle()
    bar = ready.new_model
    assert workspace.model is model and ready.unfinished_work() and not bar.approve_button.isEnabled()
    assert "Against the earlier model" in ready.message.text() in ready.changes.toPlainText()
    for path in (in_use, saved := tmp_path / "next.blmodel"):
        choose(path)
        click(bar.save_button)
        idle()
    assert workspace.model is model and not in_use.exists() and not ready.unfinished_work()
    qtbot.keyClicks(bar.approver, "<b>QA")
    click(bar.approve_button)
    idle()
    card = read_card(saved)
    assert (card.version, card.parent, card.approver) == (2, model.card.identity, "<b>QA")
    assert (workspace.model.card.identity, workspace.model_path) == (card.identity, saved)


def test_a_saved_model_is_tested_and_a_cell_opens_its_recordings(
    tab, workspace, model, rig, qtbot, click, idle, choose, tmp_path
):
    outer = next(each for each in rig.fresh if each.location == "outer")
    mislabelled = replace(outer, label="healthy", location="healthy")
    workspace.set_entries([rig.training[0], mislabelled], "add")
    save_model(model, path := tmp_path / "m.blmodel")
    choose(path)
    tab.test_menu.actions()[1].trigger()
    idle()
    view = tab.test
    assert view.isVisible() and view.card.headline.text() == "Not fit for use" and workspace.model is None
    assert [view.recordings.item(row, 3).text() for row in (0, 1)] == ["", "Trained on"]
    assert view.matrix.horizontalHeaderItem(1).text() == "Outer race"
    cell = view.matrix.visualItemRect(view.matrix.item(0, 1)).center()
    qtbot.mouseClick(view.matrix.viewport(), Qt.MouseButton.LeftButton, pos=cell)
    with qtbot.waitSignal(workspace.diagnosis_requested) as asked:
        click(view.open_button)
    assert asked.args == [[mislabelled]]
