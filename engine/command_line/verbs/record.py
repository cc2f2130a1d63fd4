"""`bearinglab record`."""

import signal
import threading
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from engine.command_line.console import DONE, INTERRUPTED, UNUSABLE_INPUT, Console
from engine.command_line.options.recording import add_fields, add_profile, bench_of, setup_of
from engine.command_line.options.values import count
from engine.command_line.outputs import Output
from engine.command_line.verb import Verb
from engine.core.errors import InputError
from engine.core.language.phrases import Text, listed, phrase, plural, tr
from engine.core.recording import BenchProfile, Setup, Wiring
from engine.reading.precedence import outranking

if TYPE_CHECKING:
    from engine.inspection.acquisition.devices import Device
    from engine.inspection.acquisition.plan import Plan
    from engine.workflows.record import Take


def _add_options(verb: ArgumentParser) -> None:
    verb.add_argument("--list", action="store_true", help=tr("list the devices, and record nothing"))
    verb.add_argument("--device", metavar="NAME", help=tr("its name, a part of it, or simulated"))
    verb.add_argument("-o", "--output", type=Path, metavar="FILE.wav", help=tr("with --every, a folder"))
    verb.add_argument("--seconds", type=float, default=5, metavar="S", help=tr("5 by default"))
    which = verb.add_mutually_exclusive_group()
    which.add_argument("--channels", type=count, metavar="N", help=tr("record inputs 1 to N"))
    which.add_argument("--inputs", type=_inputs, metavar="1,3", help=tr("record these inputs"))
    verb.add_argument("--tacho", dest="tacho_input", type=count, metavar="INPUT", help=tr("has tacho pulses"))
    verb.add_argument(
        "--full-scale", type=float, metavar="VOLTS", help=tr("the peak at which an input clips")
    )
    verb.add_argument(
        "--every", type=float, metavar="SECONDS", help=tr("record at this interval, for a trend")
    )
    verb.add_argument("--count", type=count, metavar="N", help=tr("with --every, stop after N files"))
    add_fields(verb, "--rate", "--rpm", "--bearing", "--turning-ring", "--pulses", "--sensitivity")
    add_profile(verb)
    verb.add_argument("--save-profile", metavar="NAME", help=tr("keep this setup as a bench profile"))


def _inputs(text: str) -> tuple[int, ...]:
    from engine.inspection.acquisition.plan import inputs_in

    try:
        return inputs_in(text)
    except InputError as error:
        raise ArgumentTypeError(str(error)) from error


def _run(arguments: Namespace, console: Console) -> int:
    if arguments.list:
        return _list(console)
    from engine.presentation.wording.notices import sentences
    from engine.records.profiles import save_profile
    from engine.workflows.record import plan_for

    bench = bench_of(arguments) or BenchProfile("", Setup())
    wiring = _wiring(arguments, bench.wiring)
    setup = outranking(options=replace(setup_of(arguments), sample_rate_hz=None), bench=bench.setup)
    plan, files, status = plan_for(wiring, setup), [], DONE
    if arguments.save_profile:
        amended = bench.name.casefold() == arguments.save_profile.casefold()
        profile = replace(bench, name=arguments.save_profile, setup=setup, wiring=wiring)
        save_profile(profile, arguments.overwrite or amended)
    with _stopped_by_interrupt() as stop:
        try:
            for take in _takes(plan, arguments, console, stop):
                seconds, remarks = take.frames / take.rate, sentences(take.notices)
                files.append(
                    {
                        "file": str(take.path),
                        "frames": take.frames,
                        "seconds": seconds,
                        "broke_off": take.broke_off and take.broke_off.code,
                        "remarks": remarks,
                    }
                )
                if not console.as_json:
                    saved = tr("Saved {path}: {seconds:.4g} s", path=take.path, seconds=seconds)
                    console.answer({}, "\n  ".join([saved, *remarks]))
                if take.broke_off:
                    status = UNUSABLE_INPUT
        except InputError as error:
            if not files:
                raise
            console.tell(error)
            status = UNUSABLE_INPUT
    about = {"device": plan.device.name, "sample_rate_hz": plan.rate, "channels": len(wiring.kept)}
    console.answer({**about, "simulated": bool(plan.device.simulates), "recordings": files}, "")
    return INTERRUPTED if stop.is_set() else status


def _takes(plan: "Plan", arguments: Namespace, console: Console, stop: threading.Event) -> Iterator["Take"]:
    from engine.inspection.acquisition.naming import free_path
    from engine.records.atomic import write_error
    from engine.workflows.record import record, record_at_interval

    output, control = arguments.output, console.control
    if arguments.every is not None:
        takes = record_at_interval(plan, arguments.seconds, arguments.every, output, control, stop)
        yield from islice(takes, arguments.count)
        return
    # With --overwrite, the old file stays until the new one is complete.
    take = record(
        plan, arguments.seconds, free_path(output.parent, output.stem, output.suffix), control, stop
    )
    if arguments.overwrite and not (take.broke_off or stop.is_set()):
        try:
            take = replace(take, path=take.path.replace(output))
        except OSError as error:
            console.tell(write_error(output, error))
    yield take


@contextmanager
def _stopped_by_interrupt() -> Iterator[threading.Event]:
    """Yield an event that Ctrl+C sets, so that the recording ends but is still kept and reported."""
    stop = threading.Event()
    before = signal.signal(signal.SIGINT, lambda *_: stop.set())
    try:
        yield stop
    finally:
        signal.signal(signal.SIGINT, before)


def _wiring(arguments: Namespace, usual: Wiring | None) -> Wiring:
    # A bench profile's inputs and calibration do not apply to another device.
    if arguments.device and not (usual and arguments.device.casefold() in usual.device.casefold()):
        usual = Wiring(arguments.device)
    if not usual:
        raise InputError(
            phrase("No device is named."), phrase("Give --device, or a profile with one. --list names them.")
        )
    tacho = arguments.tacho_input or usual.tacho_input
    first = arguments.channels and tuple(n for n in range(1, arguments.channels + 1) if n != tacho)
    rate = round(arguments.sample_rate_hz) if arguments.sample_rate_hz else usual.sample_rate_hz
    volts = usual.full_scale_v if arguments.full_scale is None else arguments.full_scale
    return Wiring(usual.device, rate, arguments.inputs or first or usual.inputs, tacho, volts)


def _list(console: Console) -> int:
    from engine.inspection.acquisition.devices import list_devices

    devices, trouble = list_devices()
    if trouble:
        console.tell(trouble)
    values = [
        {
            "name": each.name,
            "channels": each.inputs,
            "sample_rate_hz": each.usual_rate_hz,
            "simulated": bool(each.simulates),
            "calibrated": bool(each.calibration),
            "direct": each.direct,
        }
        for each in devices
    ]
    return console.answer({"devices": values}, "\n".join(map(_device_text, devices)))


def _device_text(device: "Device") -> str:
    """Return a device's line in the list, starting with the name that --device accepts."""
    facts: list[Text] = [
        plural("{count} input", "{count} inputs", device.inputs),
        f"{device.usual_rate_hz} Hz",
    ]
    if not device.direct:
        facts.append(tr("may resample"))
    return f"{device.name}  ({listed(facts)})"


def _check(arguments: Namespace) -> None:
    if arguments.list:
        return
    if not arguments.output:
        raise InputError(
            phrase("It is unclear where to record to."), phrase("Give -o, or --list for the devices.")
        )
    if arguments.every is None and (arguments.count or arguments.output.suffix.lower() != ".wav"):
        raise InputError(
            phrase("One recording is one WAV file."), phrase("End -o with .wav, or give --every for several.")
        )


def _outputs(arguments: Namespace) -> list[Output]:
    one = arguments.output and arguments.every is None and not arguments.list
    return (
        [Output(arguments.output, phrase("something that can be made again"), lambda path: False)]
        if one
        else []
    )


VERB = Verb(
    "record", phrase("record from a sound card or USB accelerometer"), _add_options, _run, _check, _outputs
)
