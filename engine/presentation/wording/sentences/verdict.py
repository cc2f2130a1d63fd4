"""Sentences about a model's opinion of a recording, and the recommended action for each verdict."""

from engine.core.language.phrases import phrase

SENTENCES = {
    "matches_class": phrase(
        "The recording matches the model's class “{label}”: {votes} of {windows} windows vote for it."
    ),
    "votes_weak": phrase("The model is unsure: {votes} of {windows} windows vote for “{label}”."),
    "votes_loose": phrase(
        "The model's nearest class is “{label}”, but the recording does not match it closely enough to rely "
        "on."
    ),
    "model_votes": phrase("In the model, {votes} of {windows} windows vote for “{label}”."),
    "model_disagrees": phrase(
        "The model disagrees ({votes} of {windows} windows vote for “{label}”), but the lines outrank it."
    ),
    "healthy_but": phrase(
        "{votes} of {windows} windows vote for “{label}”, but that does not clear the bearing."
    ),
    "class_unplaced": phrase("The model was not told whether that class is healthy or faulty."),
    "unlike_training": phrase("The recording is unlike the data that the model was trained on."),
    "unlike_so_no_class": phrase("The recording is unlike the model's training data, so no class is named."),
    "unsure_so_no_class": phrase("The model is unsure, so no class is named."),
    "model_needs_other_unit": phrase(
        "This model compares signal levels in {needed}, but the recording is in {unit}."
    ),
    "model_needs_a_unit": phrase(
        "This model compares signal levels in {needed}, but the recording has no stated unit."
    ),
    "louder_than_healthy": phrase(
        "It vibrates {times:.2g} times as hard as any healthy recording that the model was trained on."
    ),
    "stretch_not_healthy": phrase(
        "From {start_s:.2f} s to {end_s:.2f} s it is unlike the model's healthy recordings."
    ),
    "between_classes": phrase("It lies between the model's healthy recordings and those of another class."),
    "too_slow_for_model": phrase(
        "The model was not used: the sample rate, {rate:g} Hz, is too slow for it. It needs {needed:g} Hz."
    ),
    "too_short_for_model": phrase(
        "The model was not used: the recording, {seconds:.3g} s, is too short for it. One window takes "
        "{needed:.3g} s."
    ),
    "model_sees_no_signal": phrase("The model was not used: the signal is flat in every window."),
    "no_speed_for_orders": phrase("No shaft speed is known, so the model judged without its order features."),
    "too_slow_for_orders": phrase(
        "The shaft turns too slowly for the model's order features, so it judged without them."
    ),
    "voted_by_lines": phrase(
        "The model does not know this bearing, so its votes lean on the fault lines. The envelope "
        "spectrum reads the same lines, so the votes are no second proof."
    ),
    "bearing_from_model": phrase("No bearing was named, so the model's own, {bearing}, was assumed."),
    # A model from good bearings alone.
    "within_good": phrase("Its level, bands and impulsiveness stay within the spread of the good bearings."),
    "within_good_but": phrase(
        "Its levels are within the spread of the good bearings, but that does not clear it."
    ),
    "within_good_but_lines": phrase("Its levels are those of a good bearing, but the lines outrank that."),
    "outside_good": phrase(
        "It is outside the spread of the good bearings, though no clear lines place any damage."
    ),
    "unlike_good": phrase(
        "The recording is unlike the good ones, as from another bench, speed, sensor or unit."
    ),
    "differs_from_good": phrase(
        "Against the good ones, the level is {level_db:+z.1f} dB (limit +{level_limit:.1f}), the band of "
        "{low_hz:,.0f} to {high_hz:,.0f} Hz {band_db:+z.1f} dB (limit +{band_limit:.1f}) and the "
        "impulsiveness {impulsiveness_db:+z.1f} dB (limit +{impulsiveness_limit:.1f})."
    ),
    "good_have_no_unit": phrase("The good bearings were recorded with no unit, and this one in {unit}."),
    "good_need_speed": phrase(
        "The good bearings ran at {speeds:list 8} rpm, and this one's speed is not known."
    ),
    "good_at_other_speed": phrase(
        "The good bearings ran at {speeds:list 8} rpm, and this one at {rpm:.0f} rpm."
    ),
    "good_at_steady_speed": phrase(
        "The good bearings ran at {speeds:list 8} rpm, and this one's speed strays."
    ),
    "good_in_other_channels": phrase(
        "The good bearings were recorded in other channels ({channels:list 6})."
    ),
    # Actions.
    "set_aside": phrase("Do not pass this bearing yet. Check its load and mounting, and the sensor's."),
    "set_aside_if_same_bench": phrase("If they are, do not pass this bearing, and inspect it."),
    "replace_early": phrase("Plan to replace the bearing, and until then measure often."),
    "replace_advancing": phrase("Replace the bearing at the next stop, and until then measure often."),
    "replace_severe": phrase("Replace the bearing before running on."),
    "inspect": phrase("Inspect the {places:places}."),
    "inspect_whole": phrase("Inspect the whole bearing."),
    "keep_recording": phrase("No action is needed. Keep this recording to compare later ones with."),
    "record_again": phrase(
        "Record again for longer and under load, with the sensor on the housing close to the load zone."
    ),
    "give_bearing": phrase("Give the bearing, so that the envelope spectrum can be searched for faults."),
    "give_bearing_and_speed": phrase(
        "Give the bearing and the shaft speed, so that the envelope spectrum can be searched for faults."
    ),
    "check_bearing_and_speed": phrase(
        "Check the bearing type and the shaft speed, and whether another part of the rig strikes at that "
        "rate."
    ),
    "check_model": phrase("Check that the model, bench, unit and sensor position are the right ones."),
    "add_and_retrain": phrase(
        "Once this bearing's condition is known, add it to the data set and train again."
    ),
    "place_classes": phrase("Give each class a location and train again."),
    "use_model": phrase("To confirm it, use a model trained on healthy bearings on this bench."),
}
