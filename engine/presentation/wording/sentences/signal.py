"""Sentences about a signal's quality. A problem's remedy has the problem's code with `_remedy` added."""

from engine.core.language.phrases import phrase

SENTENCES = {
    "few_samples": phrase("The recording holds only {count} samples."),
    "few_samples_remedy": phrase("Record for longer."),
    "flat": phrase("The signal is flat: every sample has the same value."),
    "flat_remedy": phrase("Check the channel, the cable and the sensor's power supply, and record again."),
    "clipped": phrase(
        "The signal is heavily clipped: {share:.0%} of the samples sit at the limit of the input range."
    ),
    "clipped_remedy": phrase("Lower the gain or choose a wider input range, and record again."),
    "dropouts": phrase(
        "The signal drops out: it holds one value for {milliseconds:,.4g} ms in all, in {count:count gap}."
    ),
    "dropouts_remedy": phrase(
        "Check the cable and the recorder's buffer, and record again or select an unbroken stretch."
    ),
    "fades_out": phrase("The signal drops out: about {share:.0%} of the recording is all but silent."),
    "fades_out_remedy": phrase(
        "Check the cable and that the rig ran throughout, and record again or select an unbroken stretch."
    ),
    "only_flickers": phrase(
        "The rig seems to be stopped: the signal only flickers by a step or two of the converter."
    ),
    "only_flickers_remedy": phrase(
        "Check that the shaft was turning and the sensor connected, raise the gain if it was, and record "
        "again."
    ),
    "only_sensor_noise": phrase(
        "The rig seems to be stopped: {rms_g:.2g} g RMS is no more than a sensor's own noise."
    ),
    "only_sensor_noise_remedy": phrase(
        "Check that the shaft was turning and the sensor connected, raise the gain if it was, and record "
        "again."
    ),
    "settling": phrase("The sensor is still settling: the zero line drifts by far more than the vibration."),
    "settling_remedy": phrase(
        "Let the sensor settle after power-up or a knock and record again, or select the steady stretch."
    ),
    "few_revolutions": phrase(
        "The recording covers only {revolutions:.2g} revolutions of the shaft; at least {fewest} are needed."
    ),
    "few_revolutions_remedy": phrase(
        "Check the speed, or record for {seconds:.3g} s or more, which is 50 revolutions."
    ),
    "clipped_in_places": phrase(
        "The signal is clipped in places ({count:,} samples), so peak, crest factor and kurtosis read low."
    ),
    "few_steps": phrase("The signal spans few steps of the converter; a higher gain would show more detail."),
    "plain_noise": phrase("The signal is plain noise, as from a stopped rig or a loose cable. Check both."),
    "pop": phrase("A pop or knock from {start_s:.3f} s to {end_s:.3f} s was left out."),
    "dropout_left_out": phrase("A dropout from {start_s:.3f} s to {end_s:.3f} s was left out."),
    "channel_left_out": phrase("The channel “{channel}” was left out."),
    # In an endurance run.
    "far_below_baseline": phrase("The rig seems to be stopped: the RMS is under a tenth of the baseline's."),
    "other_unit": phrase("Its unit ({unit:unit}) is not that of the first file ({first:unit})."),
}
