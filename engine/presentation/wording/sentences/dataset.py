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
    "label_against_lines": phrase(
        "{file} is labelled “{label}”, but shows the fault lines of the {places:places}. Check its label."
    ),
    "label_against_neighbours": phrase(
        "{file} is labelled “{label}”, but is far more like the recordings of “{other}”. Check its label."
    ),
    "name_specimens": phrase(
        "Name the specimen of every recording. Only then can a model be tested on a new bearing."
    ),
    "record_good": phrase("Record a good bearing. Without one, a model can never say “Healthy”."),
    "record_second_good": phrase(
        "Record a second good bearing. With only one, a model cannot learn how good bearings differ."
    ),
    "record_class_at": phrase("Record “{label}” at {speeds:list 4} rpm."),
    "record_good_between": phrase(
        "Record a good bearing near {rpm:,.0f} rpm, since {low:,.0f} and {high:,.0f} rpm lie far apart."
    ),
    "record_second_specimen": phrase("Record a second bearing of {labels:list 4}."),
    "calls_faults_healthy": phrase("Faults that it called healthy: {count:,}."),
    "often_wrong": phrase("It was wrong on {count:,} of {total:,} recordings."),
    "clears_few": phrase("It cleared only {count:,} of {total:,} good recordings."),
    "often_undecided": phrase("It left {count:,} of {total:,} recordings undecided."),
    "labels_in_doubt": phrase("Check the label of {files:list 3}, and tune again."),
    "classifier_weak": phrase(
        "Its classifier got only {share:percent} of the windows right, so it adds little to the lines."
    ),
    "tested_on_training": phrase("It was trained on {count:,} of these recordings, which flatters it."),
    "tested_on_stretches": phrase("It could be tested only on stretches of its own recordings."),
    "tested_on_few": phrase("It was tested on only {count:count recording}."),
    "search_flattered": phrase(
        "The search reached an error of {error:percent 1}, but on cases more like its training data than the "
        "test's. Record each class more often."
    ),
    "level_follows_speed": phrase(
        "This method goes by the signal's level, which here changes {times:.1f} times within one class as "
        "the speed changes. So it confuses the classes. Use the recommended method, or train at one speed."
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
