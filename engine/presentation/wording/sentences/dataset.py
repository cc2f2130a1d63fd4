"""Sentences about a dataset and the model trained on it."""

from engine.core.language.phrases import phrase

SENTENCES = {
    "no_recordings": phrase("The data set has no recordings. Add some, and label them."),
    "one_class": phrase(
        "There is only one class, “{label}”. If these are good bearings, give them the location healthy. "
        "Otherwise add recordings of another condition."
    ),
    "too_many_classes": phrase(
        "The data set has {count} classes; the limit is {most}. Give recordings of the same condition the "
        "same label."
    ),
    "unlabelled": phrase(
        "{files:list 2}: no label yet. Give one, or remove the recording from the data set."
    ),
    "several_places": phrase(
        "The class “{label}” has several locations: the {places:places}. Give all its recordings the same "
        "location, or different labels."
    ),
    "unusable_files": phrase("{files:list 4}: {cause} {remedy}"),
    "bad_signals": phrase("{files:list 4}: bad signal."),
    "remove_or_record_again": phrase("Remove it from the data set, or record again."),
    "copy_left_out": phrase("{copy} holds the same signal as {original} and is left out of training."),
    "copy_relabelled": phrase(
        "{copy} holds the same signal as {original}, under different labels ({labels:list 2}). Correct the "
        "label or the channel, or remove one of them."
    ),
    "shared_signal": phrase("{files:list 4} share a stretch of signal. It stays on one side of every split."),
    "shared_signal_relabelled": phrase(
        "{files:list 4} share a stretch of signal, under different labels ({labels:list 4}). It stays on "
        "one side of every split. Check the labels."
    ),
    "twin_channels": phrase(
        "{files:list 2}: two channels are one signal, at most rescaled (“{channel}” and “{twin}”). Check "
        "which sensor it came from."
    ),
    "classes_differ_in_rate": phrase(
        "The classes differ in sample rate: {rare:g} Hz for {rare_labels:list 4}; {usual:g} Hz for "
        "{usual_labels:list 4}. A model can learn that difference instead of the fault."
    ),
    "classes_differ_in_unit": phrase(
        "The classes differ in unit: {rare:unit} for {rare_labels:list 4}; {usual:unit} for "
        "{usual_labels:list 4}. A model can learn that difference instead of the fault."
    ),
    "brought_to_slowest_rate": phrase(
        "Recordings at up to {fastest:g} Hz were brought to the slowest rate, {rate:g} Hz."
    ),
    "trained_without_orders": phrase(
        "Not every recording has a shaft speed and two revolutions in a window, so the model holds less "
        "well at other speeds."
    ),
    "trained_without_lines": phrase(
        "The model has not learned fault lines, which carry over to other bearings. For that, give every "
        "recording its bearing and speed."
    ),
    "classes_without_place": phrase(
        "No location is given for {labels:list 50}. Give each class one, healthy too, so that a diagnosis "
        "can name the place and check it against the envelope spectrum."
    ),
    # These name the hold-out data of a score, and follow "Set aside:".
    "held_out_windows": phrase("{percent} % of the windows"),
    "held_out_specimens": phrase("specimens {names:list 12}"),
    "held_out_recordings": phrase("recordings {names:list 12}"),
    "held_out_each_specimen": phrase("each specimen in turn, where its class has another"),
    "held_out_each_specimen_by_place": phrase("each specimen in turn, scored on the fault's location"),
    "held_out_each_speed": phrase("each speed in turn"),
}
