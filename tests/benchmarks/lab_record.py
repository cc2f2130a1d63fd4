"""Searching 100,000 diagnoses and opening a specimen, in the engine and in the window; then a handover.

The record is simulated: 2,000 jobs of 10 specimens with 5 diagnoses each, a note and a report on every second
specimen, and one endurance specimen with 2,000 diagnoses more. The findings are a real diagnosis's. Only the
opened specimens keep their curves, which lie in a table that no search reads.
"""

import statistics
import time
from dataclasses import replace
from datetime import timedelta
from functools import partial

from engine.core.control import Control
from engine.core.recording import Source
from engine.records import history
from engine.records.backup.pack import back_up
from engine.records.backup.restore import restore
from engine.records.history_file import history_path, record_in, writing
from engine.records.lab import store, timeline
from engine.records.lab.items import IssuedReport, Job, Note, Specimen
from gui.tabs.history.tab import FIRST_LISTED, find
from tests.benchmarks.processes import processor
from tests.benchmarks.window_driver import Watch, running_window, settle
from tests.lab_record import diagnose, recording

JOBS, SPECIMENS, EACH, OF_THE_RUN = 2000, 10, 5, 2000
SEARCHES = ("", "sn-0012340", "R-0012340", "洛阳 77", "customer 7 burnt", "absent", "0", "sn 0 npy customer")


def fill(folder):
    """Return the ids of an ordinary specimen and of the endurance specimen."""
    (whole,) = history.recall([diagnose(recording(folder, "simulated")).id])
    brief = replace(whole, measurement=None, evidence=None, passages=())
    for number in range(JOBS):
        with writing() as database:
            job = store.save(
                database,
                Job(name=f"RMA {number}", customer=f"Customer 洛阳 {number % 300}", order=f"PO-{number}"),
            )
        serials = [f"SN-{number * SPECIMENS + at:07}" for at in range(SPECIMENS) for _ in range(EACH)]
        diagnoses = [
            replace(
                whole if number == 1234 else brief,
                source=Source(folder / "Measurements" / job.name / f"{serial} position {at % EACH}.npy"),
                diagnosed_at=whole.diagnosed_at - timedelta(hours=JOBS - number, seconds=-at),
            )
            for at, serial in enumerate(serials)
        ]
        ids = history.keep(diagnoses, serials, job.id)
        with writing() as database:
            for at in range(0, len(ids), 2 * EACH):
                owner, uids = (
                    store.specimen_in(database, job.id, serials[at]).id,
                    history.uids_of(database, ids[at : at + EACH]),
                )
                store.save(
                    database, Note(owner=owner, text="The grease is dark and smells burnt. Mounted by press.")
                )
                fields = {
                    "number": serials[at].replace("SN", "R"),
                    "customer": job.customer,
                    "serial": serials[at],
                }
                store.save(
                    database,
                    IssuedReport(owner=owner, particulars=fields, diagnoses=uids, name="Diagnosis.pdf"),
                )
    history.keep(
        [brief] * (OF_THE_RUN - 1) + [replace(whole, diagnosed_at=whole.diagnosed_at + timedelta(seconds=1))],
        ["Endurance 1"] * OF_THE_RUN,
    )
    with writing() as database:
        return [store.named(database, Specimen, serial)[0].id for serial in ("SN-0012341", "Endurance 1")]


def median_ms(measure):
    return f"{1000 * statistics.median(measure() for _ in range(5)):.0f} ms"


def timed(call, clock=time.perf_counter):
    started = clock()
    call()
    return clock() - started


def until_shown(tab, start):
    """Return the seconds from `start` until its result is on screen, without the pause after typing."""
    settle()
    shown = []
    signal = start()
    signal.connect(shown.append)
    seconds = Watch(lambda: shown).seconds + timed(tab.repaint)
    signal.disconnect(shown.append)
    return seconds


def main():
    with running_window() as (window, scratch):
        specimens, total = fill(scratch), JOBS * SPECIMENS * EACH + OF_THE_RUN
        print(f"{total:,} diagnoses, {history_path().stat().st_size / 1e6:.0f} MB; {processor()}")
        window.show_tab("history")
        tab = window.tabs["history"]

        def search(signal):
            tab._search()
            return signal

        def open_specimen(id):
            tab.specimens.view.open(id)
            return tab.specimens.view._reader.done

        for text in SEARCHES:
            job = partial(find, history.Search(text), FIRST_LISTED, False, Control())
            tab.filters.text.setText(text)
            engine = median_ms(partial(timed, job, time.process_time))
            first, every = (
                median_ms(partial(until_shown, tab, partial(search, signal)))
                for signal in (tab._searcher.emitted, tab._searcher.done)
            )
            print(f"Search {text!r}: diagnoses on screen {first}, all pages {every} ({engine} of processor)")
        tab.filters.clear()
        tab.page_bar.setCurrentIndex(1)
        for id, count in zip(specimens, (EACH, OF_THE_RUN), strict=True):
            engine = median_ms(partial(timed, partial(timeline.timeline, id), time.process_time))
            shown = median_ms(partial(until_shown, tab, partial(open_specimen, id)))
            print(f"Open a specimen of {count:,} diagnoses: {engine} of processor time, on screen {shown}")
        print(f"Back up: {timed(partial(back_up, scratch / 'all.zip', Control())):.1f} s")
        with record_in(scratch / "empty"):
            for turn in ("Restore", "Restore again"):
                print(f"{turn}: {timed(partial(restore, scratch / 'all.zip', Control())):.1f} s")


if __name__ == "__main__":
    main()
