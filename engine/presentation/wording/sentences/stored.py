"""Reasons that are no longer given, but that diagnoses in a user's history still hold."""

from engine.core.language.phrases import phrase

SENTENCES = {
    "weak_lines": phrase(
        "The envelope spectrum shows {harmonics:count harmonic} of {place:line} ({hz:hz}, expected "
        "{expected_hz:hz}), too faint to tell damage to the {place:place} from normal running."
    ),
    "weak_cage_lines": phrase(
        "The envelope spectrum shows {harmonics:count harmonic} of {place:line} ({hz:hz}, expected "
        "{expected_hz:hz}), which a damaged rolling element or cage can cause."
    ),
    "fit_equally": phrase(
        "The envelope spectrum shows impacts at {hz:hz}, which fit the {places:places} equally well."
    ),
    "modulated": phrase(
        "The envelope spectrum shows impacts at {hz:hz}, which fit the {place:place}, but they swell once "
        "a revolution, as those of a turning ring do. The bearing may be of another type."
    ),
    "not_modulated": phrase(
        "The envelope spectrum shows impacts at {hz:hz}, which fit the {place:place}, but they do not "
        "swell once a revolution as a turning ring's do. The load may be purely axial, or the bearing of "
        "another type."
    ),
    "not_modulated_by_cage": phrase(
        "The envelope spectrum shows impacts at {hz:hz}, which fit the {place:place}, but they do not "
        "swell with each turn of the cage as an element's do."
    ),
    "off_the_claim": phrase(
        "The envelope spectrum shows impacts at {hz:hz}, {off:.1%} off those of the {place:place} at the "
        "given speed, and too few of the shaft's own lines to measure that speed."
    ),
    "narrow_at_found_speed": phrase(
        "At that speed some lines fit the {place:place}, but too narrowly to rest on a speed that was "
        "searched for."
    ),
    "outweighed": phrase(
        "The envelope spectrum shows impacts at {hz:hz}, which fit the {place:place}, but stronger ones "
        "fit no fault of this bearing."
    ),
    "nearly_clear": phrase("Fault lines are close to clear, as they are when damage begins."),
    "speed_in_doubt": phrase(
        "The envelope spectrum has lines that fit a fault at {rpm:,.0f} rpm, but a speed of "
        "{other_rpm:,.0f} rpm accounts for them better."
    ),
    "proves_no_health": phrase("That alone does not prove that the bearing is healthy."),
}
