from pypdf import PdfReader

from engine.records.model_file import read_card


def test_from_the_simulated_rig_to_a_signed_report(open_window, click, choose, idle, export_to, home):
    window = open_window()
    dataset, tuning, diagnosis = (window.tabs[name] for name in ("dataset", "tuning", "diagnosis"))
    click(dataset.rig_button)
    idle()
    click(dataset.next_button)

    click(tuning.advanced_button)
    for name, value in (("population", 4), ("iterations", 2), ("windows", 40)):
        tuning.advanced.counts[name].setValue(value)
    click(tuning.start_button)
    idle()
    choose(home / "Rig.blmodel")
    click(tuning.new_model.save_button)
    idle()
    card = read_card(home / "Rig.blmodel")
    assert card.scores[0].split == "specimens" and card.scores[0].accuracy > 0.9
    window.close()

    window = open_window()  # the next morning
    diagnosis = window.tabs["diagnosis"]
    window.show_tab("diagnosis")
    click(diagnosis.simulated_button)
    idle()
    assert diagnosis.bar.model_box.currentText() == "Rig"
    found = {each.record.specimen: each.record.findings.label for each in diagnosis.table.shown}
    assert found == {f"simulated-{name}-5": name for name in ("healthy", "inner", "outer", "element")}
    assert diagnosis.table.shown[-1].record.findings.verdict == "healthy"

    export_to(home / "report.pdf", diagnosis.export_button)
    text = " ".join(page.extract_text() for page in PdfReader(home / "report.pdf").pages)
    assert card.identity in text and all(specimen in text for specimen in found)
