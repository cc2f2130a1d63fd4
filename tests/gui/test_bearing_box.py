import pytest
from PySide6.QtCore import Qt

from gui.widgets.bearing_box import BearingBox


@pytest.fixture
def box(qtbot):
    made = BearingBox()
    qtbot.addWidget(made)
    made.show()
    return made


def retype(qtbot, box, text):
    qtbot.keyClick(box, Qt.Key.Key_A, Qt.KeyboardModifier.ControlModifier)
    qtbot.keyClick(box, Qt.Key.Key_Backspace)
    qtbot.keyClicks(box, text)


def pick(qtbot, box, text):
    box.showPopup()
    box.view().setCurrentIndex(box.model().index(box.findText(text), 0))
    qtbot.keyClick(box.view(), Qt.Key.Key_Return)


def test_an_estimate_is_marked_and_explained(qtbot, box):
    with qtbot.waitSignal(box.changed):
        qtbot.keyClicks(box, "6308-2RS")
    assert box.name() == "6308-2RS"
    assert box.mark.isVisible() and box.mark.text() == "Estimated geometry"
    assert "BPFO 3.0" in box.lineEdit().toolTip() and "40 × 90" in box.lineEdit().toolTip()
    retype(qtbot, box, "6205ZZ")
    assert not box.mark.isVisible() and "Case Western" in box.lineEdit().toolTip()


def test_nonsense_is_refused_but_kept(qtbot, box):
    with qtbot.assertNotEmitted(box.changed):
        box.set_name("6205")
    retype(qtbot, box, "62o5")
    qtbot.keyClick(box, Qt.Key.Key_Return)
    box.showPopup()
    qtbot.keyClick(box.view(), Qt.Key.Key_Escape)
    assert box.name() == box.currentText() == "62o5"
    assert box.mark.isVisible() and box.mark.text() == "Unknown bearing"
    assert "not in the catalogue" in box.lineEdit().toolTip()
    pick(qtbot, box, "Not stated")
    assert (box.name(), box.currentText(), box.mark.isVisible()) == (None, "", False)


def test_a_completion_is_taken_only_when_chosen(qtbot, box):
    offered = box.completer().popup()
    qtbot.keyClicks(box, "1205")
    assert offered.isVisible()
    qtbot.keyClick(offered, Qt.Key.Key_Return)
    assert box.name() == "1205"
    retype(qtbot, box, "er-10")
    qtbot.keyClick(offered, Qt.Key.Key_Down)
    qtbot.keyClick(offered, Qt.Key.Key_Return)
    assert box.name() == box.currentText() == "MB ER-10K"
