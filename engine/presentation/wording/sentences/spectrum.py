"""Sentences about what the envelope spectrum shows."""

from engine.core.language.phrases import phrase

SENTENCES = {
    "clear_lines": phrase(
        "The envelope spectrum shows {harmonics:count harmonic} of {place:line} ({hz:hz}, expected "
        "{expected_hz:hz}): damage to the {place:place}."
    ),
    "clear_lines_shaft_sidebands": phrase(
        "The envelope spectrum shows {harmonics:count harmonic} of {place:line} ({hz:hz}, expected "
        "{expected_hz:hz}) with shaft sidebands: damage to the {place:place}."
    ),
    "clear_lines_cage_sidebands": phrase(
        "The envelope spectrum shows {harmonics:count harmonic} of {place:line} ({hz:hz}, expected "
        "{expected_hz:hz}) with cage sidebands: damage to the {place:place}."
    ),
    "humps": phrase(
        "The envelope spectrum shows broad humps at the harmonics of 2 × BSF ({hz:hz}, expected "
        "{expected_hz:hz}): short bursts of impacts from a damaged rolling element."
    ),
    "suspect_lines": phrase(
        "The envelope spectrum shows {harmonics:count harmonic} of {place:line} ({hz:hz}, expected "
        "{expected_hz:hz}). By these lines alone, the chance of damage to the {place:place} is "
        "{probability:percent}."
    ),
    "suspect_humps": phrase(
        "The envelope spectrum shows broad humps at the harmonics of 2 × BSF ({hz:hz}, expected "
        "{expected_hz:hz}). By these alone, the chance of a damaged rolling element is {probability:percent}."
    ),
    "suspect_place": phrase("Perhaps the {place:place} ({probability:percent})"),
    "runner_up": phrase("The next likeliest place is the {place:place}, at {probability:percent}."),
    "suspect_impacts": phrase(
        "The envelope spectrum has lines that may come from damage, the strongest at multiples of {hz:hz}, "
        "but they point to no one place."
    ),
    "strong_lines_unplaced": phrase("Until those lines are explained, the bearing cannot be cleared."),
    "detection_limit": phrase(
        "A defect would have been found if its impacts had an RMS of at least {limit_db:+z.0f} dB "
        "against the recording's."
    ),
    "wear_makes_no_lines": phrase("Smooth wear makes no lines, so this does not prove the bearing healthy."),
    "too_few_turns": phrase(
        "The recording covers only {revolutions:.0f} revolutions, too few to tell fault lines from "
        "the shaft's."
    ),
    "too_few_turns_remedy": phrase("Record for {seconds:.3g} s or more, which is 50 revolutions."),
    "speed_unlikely": phrase("The recording's lines do not fit a shaft at {rpm:,.0f} rpm."),
    "speed_unlikely_remedy": phrase("Measure the shaft speed, or record a tacho beside the vibration."),
    "rate_too_low_remedy": phrase("Record at {needed_hz:,.0f} Hz or more."),
    "no_pattern": phrase(
        "The envelope spectrum shows no pattern of impacts at this bearing's fault frequencies."
    ),
    "rate_too_low": phrase(
        "The sample rate is too low for this speed to show the harmonics of the fault frequencies."
    ),
    "impacts": phrase("There are regular impacts at {hz:hz}, {order:.2f} times shaft speed."),
    "impacts_in_hz": phrase("There are regular impacts at {hz:hz}."),
    "impacts_unexplained": phrase(
        "There are regular impacts at {hz:hz}, {order:.2f} times shaft speed, which fit no fault of this "
        "bearing."
    ),
    "impacts_with_shaft": phrase(
        "There are regular impacts at {hz:hz}, {order:.1f} times shaft speed. They keep step with the "
        "shaft, which a bearing's do not."
    ),
    "impacts_usual": phrase("The model's healthy recordings have them too."),
    "no_bearing": phrase("No bearing is named, so no fault frequency was searched."),
    "no_speed": phrase("No speed is given and none could be measured, so no fault frequency was searched."),
    "damage_in_stretch": phrase("The damage shows only from {start_s:.2f} s to {end_s:.2f} s."),
    "loud_stretch": phrase(
        "From {start_s:.2f} s to {end_s:.2f} s, part of the spectrum is {excess_db:.0f} dB louder than in "
        "the rest."
    ),
    "not_every_channel": phrase("Not every channel could be judged."),
    "deciding_channel": phrase("Of {count:count channel}, “{channel}” shows it best."),
    "geometry_estimated": phrase(
        "The geometry of {bearing} is an estimate; no plausible one puts the lines elsewhere."
    ),
}
