"""Sentences about how a file was read."""

from engine.core.language.phrases import phrase, phrase_as

NAMES = {
    "channel": phrase("channel"),
    "sample_rate_hz": phrase("sample rate"),
    "rpm": phrase("speed"),
    "bearing": phrase("bearing"),
    "unit": phrase("unit"),
    "sensitivity_mv_per_g": phrase("sensitivity"),
    "tacho": phrase("tacho channel"),
    "pulses_per_rev": phrase("count of pulses"),
    "turning_ring": phrase("turning ring"),
    "row": phrase_as("before its number", "row"),
    "sample": phrase_as("before its number", "sample"),
    "low": phrase("The low band"),
    "medium": phrase("The medium band"),
    "high": phrase("The high band"),
    "peak": phrase("The peak"),
    "crest": phrase("The crest factor"),
}
SENTENCES = {
    "unreadable": phrase("{file}: {cause}"),
    "not_kept": phrase("Not kept in the history. {why}"),
    "word_overruled": phrase("Two values were given for the {field:name}: {used:g} was used, not {lost:g}."),
    "file_rate_overruled": phrase("The file states {stated:g} Hz; the given {used:g} Hz was used."),
    "file_unit_overruled": phrase("The file states the unit {stated}; the given {used} was used."),
    "sensitivity_not_applied": phrase(
        "The file is in {unit} already, so the given sensitivity was not applied."
    ),
    "unlike_the_bench": phrase(
        "The recording is at {rate:g} Hz, but the bench “{bench}” records at {usual:g} Hz. If it is from "
        "another rig, choose that one: the bench fills in any speed, bearing and unit that the file lacks."
    ),
    "sensitivity_needs_volts": phrase("A sensitivity applies only once the unit is given as V or mV."),
    "channel_is_sound": phrase("“{channel}” is sound pressure, not vibration."),
    "channel_is_other": phrase("“{channel}” is another quantity, not vibration."),
    "rates_disagree": phrase("The file states {stated:g} Hz, but its time column gives {timed:g} Hz."),
    "time_too_uneven": phrase("The time steps in “{channel}” are too uneven to give a rate."),
    "time_uneven": phrase("The time steps are uneven. The rate is their average over the whole recording."),
    "time_unreadable": phrase("The time column has no readable time at {counted:name} {at}."),
    "time_gap": phrase("The time column has a gap of {seconds:.3g} s at {counted:name} {at}{more:more}."),
    "time_jump_back": phrase(
        "The time column has a jump back of {seconds:.3g} s at {counted:name} {at}{more:more}."
    ),
    "footer_taken_as_notes": phrase("The text from row {row} on (“{text}”) was taken as notes."),
    "column_ends_early": phrase("“{channel}” is empty from row {row} on, so it ends there."),
    "channel_is_strain": phrase("“{channel}” is strain, not vibration."),
    "fewer_than_declared": phrase("The file holds {held:,} of the {declared:,} samples that it declares."),
    "segments_apart": phrase(
        "The file's segments were joined, though up to about {seconds:.4g} s lie between them."
    ),
    "label_outranks_system": phrase(
        "The signal is labelled {label}, which was used, but the file's system of units would make it "
        "{system}."
    ),
    "calibration_not_applied": phrase(
        "The file carries a calibration that could not be applied, so it has no unit."
    ),
    "factor_not_applied": phrase(
        "The file states a “{key}” of {factor:g}, which was not applied, so its unit was not used."
    ),
    "never_closed": phrase("The file was not closed by the program that wrote it, and may be unfinished."),
    "rate_changes": phrase("Parts of the file were written at {low:g} Hz and at {high:g} Hz."),
    "archive_notes": phrase(
        "“{used}” was read from the archive; {files:list 3} beside it were taken as notes."
    ),
    "log_impossible": phrase("The speed column gives {rpm:,.4g} rpm, which no bench has. Give the speed."),
    "passed_over_kind": phrase(
        "Passed over {count:count file} of another kind ({files:list 3}). To try one, choose it by name."
    ),
    "passed_over_notes": phrase(
        "Passed over {count:count file} taken for notes, or hidden ({files:list 3})."
    ),
    "passed_over_reports": phrase("Passed over {count:count BearingLab report} ({files:list 3})."),
    "passed_over_manifests": phrase("Passed over {count:count manifest} ({files:list 3})."),
    "passed_over_closed": phrase("Passed over {count:count item} that could not be opened ({files:list 3})."),
}
