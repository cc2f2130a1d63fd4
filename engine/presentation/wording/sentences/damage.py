"""Sentences about the signs that a stage of damage rests on."""

from engine.core.language.phrases import phrase

SENTENCES = {
    "sign_baseline": phrase(
        "The RMS has reached {value:.1f} times the run's baseline (advancing from {advancing:g}, severe "
        "from {severe:g})."
    ),
    "sign_healthy": phrase(
        "The RMS is {value:.1f} times that of the model's healthy recordings (advancing from {advancing:g}, "
        "severe from {severe:g})."
    ),
    "sign_length": phrase(
        "The defect spans {value:.1f}° of the raceway (advancing from {advancing:.1f}°, severe from "
        "{severe:.1f}°)."
    ),
    "sign_impacts": phrase(
        "The RMS above 500 Hz is {value:.2f} g (at this speed and size, advancing from {advancing:.2f} g, "
        "severe from {severe:.2f} g)."
    ),
    "sign_line_velocity": phrase(
        "The fault's lines in the plain spectrum make {value:.1f} mm/s (advancing from {advancing:g}, "
        "severe from {severe:g})."
    ),
    "sign_line_share": phrase(
        "The fault's lines are {value:percent} of the whole RMS (advancing from "
        "{advancing:percent}, severe from {severe:percent})."
    ),
}
