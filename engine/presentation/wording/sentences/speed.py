"""Sentences about the shaft's speed and about shaft faults."""

from engine.core.language.phrases import phrase

SENTENCES = {
    "speed_corrected": phrase(
        "The shaft turns at {rpm:,.0f} rpm, not {claimed_rpm:,.0f}, and is judged at that measured speed."
    ),
    "speed_measured": phrase("No speed was given; {rpm:,.0f} rpm was measured from the vibration."),
    "speed_from_name": phrase(
        "The speed of {rpm:,.0f} rpm was taken from the name of the file or its folder."
    ),
    "other_speed_likely": phrase(
        "The shaft may turn at {rpm:,.0f} rpm; the chance is {probability:percent}."
    ),
    "speed_changes": phrase(
        "The speed changes between {low_rpm:,.0f} and {high_rpm:,.0f} rpm, so frequencies are those at its "
        "mean."
    ),
    "speed_varies": phrase("The speed varies from {low_rpm:,.0f} to {high_rpm:,.0f} rpm."),
    "log_overruled": phrase("The file logs {logged:,.0f} rpm; the given {used:,.0f} rpm was used."),
    "log_overrules": phrase(
        "The file logs a changing speed, which was used rather than the given {stated:,.0f} rpm."
    ),
    "tacho_overrules": phrase(
        "The tacho gives {rpm:,.0f} rpm, which was used rather than the given {stated:,.0f}."
    ),
    "one_pulse_assumed": phrase("The tacho's pulses per revolution were not given; one fits the speed."),
    "pulses_mended": phrase(
        "The tacho missed {missed:count pulse} and gave {extra} too many; they were mended."
    ),
    "unbalance": phrase(
        "The vibration at shaft speed is strong, {mm_s:.1f} mm/s RMS: check for unbalance or a bent shaft."
    ),
    "unbalance_by_share": phrase(
        "The vibration at shaft speed is {share:.0%} of the whole: check for unbalance or a bent shaft."
    ),
    "misalignment": phrase(
        "The vibration at twice shaft speed is strong, {mm_s:.1f} mm/s RMS: check the alignment."
    ),
    "misalignment_by_share": phrase(
        "The vibration at twice shaft speed is {share:.0%} of the whole: check the alignment."
    ),
    "looseness": phrase(
        "Something strikes in step with each turn of the shaft: check for looseness or a rub."
    ),
}
