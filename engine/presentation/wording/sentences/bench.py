"""Sentences about recording from a device, and about noise grading."""

from engine.core.language.phrases import phrase

SENTENCES = {
    "samples_lost": phrase(
        "The computer fell behind the device, so what follows would have a gap. The recording ends there, "
        "after {seconds:.2f} s, and is kept. Close other programs, or record fewer channels."
    ),
    "device_lost": phrase(
        "The device stopped delivering samples. The recording ends there, after {seconds:.2f} s, and is "
        "kept. Check its cable."
    ),
    "disk_refused": phrase(
        "The disk took no more ({why}). The recording ends there, after {seconds:.2f} s, and is kept. Free "
        "some space, or record elsewhere."
    ),
    "input_clipped": phrase("The signal reached the limit of input {inputs:list 8}. Lower the gain."),
    "no_calibration": phrase(
        "The recording has no unit. For levels in g, give the sensor's sensitivity and the input's "
        "full-scale voltage."
    ),
    "simulated_recording": phrase("This recording is simulated."),
    "may_be_resampled": phrase(
        "“{device}” is reached through the system's sound software, which may change the rate and the "
        "level. Choose the hardware's own entry to rule that out."
    ),
    # Why a bearing cannot be passed.
    "grade_needs_unit": phrase(
        "Velocity needs a unit of vibration, and “{channel}” has {unit:unit}. Give the unit, and for volts "
        "the sensitivity."
    ),
    "grade_rate_too_low": phrase(
        "At {rate:g} Hz, the recording does not hold the band up to {high:,} Hz. Record at {needed:,.0f} "
        "Hz or more."
    ),
    "grade_too_short": phrase("The recording lasts {seconds:.2g} s. Record for {needed:g} s or more."),
    "grade_needs_speed": phrase(
        "The limits hold at {nominal:g} rpm, and the speed is not known. Give it, or record a tacho."
    ),
    "grade_speed_off": phrase(
        "The speed, {rpm:,.0f} rpm, is not within +1 % and −2 % of the limits' {nominal:g} rpm. Set the "
        "speed and record again."
    ),
    "grade_other_bands": phrase(
        "At 900 rpm the bands are halved, and these limits were set for other bands. Set them again."
    ),
    "grade_too_quiet": phrase(
        "“{position}” is over twenty times quieter than the limits from the good lot. Check the sensor, its "
        "sensitivity and the spindle."
    ),
    "grade_fault": phrase("Diagnosed with a fault: {place:place}."),
    "grade_exceeds": phrase("{quantity:name} is {value:.4g} at “{position}”, over the limit of {limit:.4g}."),
}
