"""Sentences about the findings of an endurance run or a life test, and the recommended actions."""

from engine.core.language.phrases import phrase

SENTENCES = {
    # Headlines.
    "trend_alarm": phrase("Alarm"),
    "trend_alarm_at": phrase("Alarm: {place:place}"),
    "trend_carried": phrase("Carries the vibration of {source}"),
    "trend_already_damaged": phrase("Already damaged: {place:place}"),
    "trend_impacts": phrase("Regular impacts, as from damage"),
    "trend_warning": phrase("Warning"),
    "trend_learning": phrase("Learning the baseline"),
    "trend_no_alarm": phrase("No alarm"),
    "trend_silent": phrase("The bench has gone silent"),
    "trend_unreadable": phrase("The newest files cannot be read"),
    "trend_unplaced": phrase("The order of the files is in doubt"),
    "trend_behind": phrase("Catching up"),
    "trend_stopped": phrase("Rig stopped"),
    "trend_bad_signal": phrase("The signal cannot be judged"),
    # Reasons.
    "trend_began": phrase(
        "The change began at file {number:,} ({onset}), and was confirmed at file {confirmed:,} "
        "({causes:list 3})."
    ),
    "trend_growth": phrase("The RMS is {times:.1f} times the baseline's."),
    "trend_doubles": phrase("Lately it has doubled about every {span:,g} {unit}, which is no forecast."),
    "trend_not_rising": phrase("Lately it has not risen steadily."),
    "trend_latched": phrase("The latest values are below the alarm levels, but damage does not heal."),
    "trend_stop_reached": phrase("The stop level, an RMS of {level:g} {unit}, has been reached."),
    "trend_stop_length_reached": phrase("The defect has reached the stop length of {mm:g} mm."),
    "trend_length": phrase("The defect is about {mm:.1f} mm long."),
    "trend_no_length": phrase("The latest files show no length, so the stop at a length cannot act."),
    "trend_cannot_locate": phrase(
        "Locating the damage takes a bearing, a speed and five revolutions in each file."
    ),
    "trend_why_carried": phrase("Its change came no earlier than there and is weaker, as if passed on."),
    "trend_lines_without_rise": phrase(
        "The envelope spectrum shows damage, but no value has risen from the baseline to an alarm."
    ),
    "trend_impacts_without_rise": phrase(
        "Their place cannot be named, and no value has risen from the baseline to an alarm."
    ),
    "trend_remembers": phrase(
        "Files that were removed or overwritten while it was watched still count in this run."
    ),
    "trend_above": phrase(
        "{file} is above a level ({causes:list 4}), but not yet for longer than a knock can be."
    ),
    "trend_all_below": phrase("Up to {file}, no value has stayed above its warning level."),
    "trend_cleared": phrase("The alarm at {file} was acknowledged, and the values came back down."),
    "trend_why_learning": phrase("Until the baseline is complete, only a large change can raise an alarm."),
    "trend_silent_for": phrase("No file has come for {minutes:,.0f} min, which is far longer than usual."),
    "trend_behind_by": phrase("Still to be judged: {count:count file}."),
    "trend_unplaced_files": phrase("With no place among the others, and perhaps newer: {count:count file}."),
    "trend_unread_files": phrase("The last {count:count file} could not be read."),
    "trend_stopped_files": phrase("The last {count:count file} showed a stopped rig."),
    "trend_bad_signal_files": phrase("The last {count:count file} could not be judged."),
    "trend_no_recovery": phrase("That is not a recovery."),
    "trend_other_pace": phrase(
        "The spectrum shows the shaft turning {times:.2f} times as fast as in the first files, though no "
        "change of speed was recorded. Files at that speed have levels of their own. Check the rig's speed."
    ),
    "dates_in_doubt": phrase(
        "The dates in the files' names can be read in more than one way, and that changes the order of the "
        "run."
    ),
    # Actions.
    "trend_early_action": phrase(
        "Early damage: if the test ends at the first spall, stop and inspect. Otherwise record often."
    ),
    "trend_advancing_action": phrase(
        "Advancing damage: plan to stop soon, and do not leave the rig unattended."
    ),
    "trend_severe_action": phrase("Severe damage: stop the rig now, and inspect the bearing."),
    "trend_stop_action": phrase("Stop the rig now, and inspect the bearing."),
    "trend_ungraded_action": phrase("Stop the test if its end criterion is met, and inspect the bearing."),
    "trend_see_source": phrase(
        "Inspect the bearing at {source} first. Slighter damage here could hide behind it."
    ),
    "trend_inspect": phrase("Inspect the bearing, or type in levels."),
    "trend_warning_action": phrase("Watch the next files, and check load, speed and lubrication."),
    "trend_learning_action": phrase("Keep recording, or choose the baseline."),
    "trend_keep_running": phrase("Keep running."),
    "trend_silent_remedy": phrase("Check the rig and its recorder now: the bearing is not being watched."),
    "trend_unreadable_remedy": phrase("Check the rig now: a failing bearing can overload the input."),
    "trend_stopped_remedy": phrase("Find out why it stopped before starting it again."),
    "trend_bad_signal_remedy": phrase("Check the rig and the sensor now: the bearing is not being watched."),
    "trend_unplaced_remedy": phrase("Name them like the others, or move them out of the folder."),
    "trend_behind_remedy": phrase("Wait for the newest file."),
    # A life test.
    "life_above": phrase("The whole interval of L10 lies above the rating."),
    "life_below": phrase("The whole interval of L10 lies below the rating."),
    "life_undecided": phrase("The rating lies within the interval of L10, so the test does not decide."),
    "life_few_failures": phrase(
        "With only {count} failures, the shape and L10 tend to come out high, and the intervals narrow."
    ),
}
