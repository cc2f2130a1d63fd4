"""The devices that can record. PortAudio is loaded only when it is first needed."""

import re
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from types import ModuleType
from typing import TypeVar

from engine.core.bearings.places import CONDITION_NAMES, Condition
from engine.core.errors import InputError
from engine.core.language.phrases import Text, phrase
from engine.reading.formats.digiducer import Calibration, calibration_in_name

T = TypeVar("T")

SIMULATED_RATE_HZ = 25_600
# This lock is held while a device is open, since a cancelled job may not have released the device yet.
IN_USE = threading.Lock()
PLAYING = threading.Lock()  # held while a sound plays, since restarting PortAudio would cut it off
_DRIVER_THREAD = ThreadPoolExecutor(1, "PortAudio")
# These always pass through Windows' mixer, and every device is also reached by another interface.
_MIXING_INTERFACES = ("MME", "Windows DirectSound")  # not shown
_KERNEL_STREAMING = "Windows WDM-KS"  # not shown
# ALSA numbers the cards in the order in which they were plugged in, and Windows puts "2- " before the name of
# a USB device in a second port.
_PORT = re.compile(r"\s*\(hw:\d+,\d+\)$|(?<![^(])\d+- ")
_INTERFACE = re.compile(r" \(Windows [\w-]+\)$")


@dataclass(frozen=True)
class Device:
    name: str  # profiles and recordings store it, so it is never translated
    inputs: int
    usual_rate_hz: int
    index: int | None = None  # PortAudio's device index
    interface: str = ""
    simulates: Condition | None = None

    @property
    def title(self) -> Text:
        if self.simulates:
            return phrase("Simulated rig: {condition}", condition=CONDITION_NAMES[self.simulates])
        return self.name

    @property
    def direct(self) -> bool:
        """Return whether the samples come straight from the converter, with nothing that could resample."""
        return self.interface != "ALSA" or bool(re.search(r"\(hw:\d+,\d+\)", self.name))

    @property
    def calibration(self) -> Calibration | None:
        return calibration_in_name(self.name)


_CONDITIONS: tuple[Condition, ...] = ("healthy", "outer", "inner")
SIMULATED = tuple(
    Device(f"Simulated rig: {CONDITION_NAMES[each].text}", 2, SIMULATED_RATE_HZ, simulates=each)
    for each in _CONDITIONS
)  # not shown


def on_driver_thread(call: Callable[[], T]) -> T:
    """Run `call` on the thread that started PortAudio, and wait for its result.

    Windows' WASAPI needs COM on the thread that opens a stream, and PortAudio starts COM only on that one.
    """
    return _DRIVER_THREAD.submit(call).result()


def portaudio() -> ModuleType:
    try:
        return on_driver_thread(_load)
    except Exception as error:  # PortAudioError too, which cannot be named without the import
        raise InputError(
            phrase("The audio library cannot be loaded ({why}).", why=error),
            phrase(
                "On Linux, install PortAudio (the package libportaudio2). Only recording and listening "
                "need it."
            ),
        ) from error


def _load() -> ModuleType:
    import sounddevice  # this starts PortAudio

    return sounddevice


def list_devices(look_again: bool = False) -> tuple[list[Device], InputError | None]:
    """Return the devices, direct first and simulated last, and the error if PortAudio cannot be loaded."""
    try:
        audio = portaudio()
    except InputError as error:
        return list(SIMULATED), error
    with IN_USE:
        if look_again:  # PortAudio lists its devices only as it starts
            with PLAYING:
                on_driver_thread(audio._terminate)
                on_driver_thread(audio._initialize)
        interfaces = [each["name"] for each in audio.query_hostapis()]
        found = audio.query_devices()
    devices = []
    for each in found:
        interface = interfaces[each["hostapi"]]
        on_windows = interface.startswith("Windows")  # not shown
        name = f"{each['name']} ({interface})" if on_windows else each["name"]
        if each["max_input_channels"] and interface not in _MIXING_INTERFACES:
            rate = round(each["default_samplerate"])
            devices.append(Device(name, each["max_input_channels"], rate, each["index"], interface))
    return [*sorted(devices, key=lambda device: not device.direct), *SIMULATED], None


def find_device(name: str) -> Device:
    """Find a device by its name or a unique part of it. "simulated" means the healthy simulated bearing."""
    if name.casefold() == "simulated":
        return SIMULATED[0]
    devices, trouble = list_devices()
    fitting = devices_called(name, devices)
    if len(fitting) == 1:
        return fitting[0]
    if trouble and not fitting:
        raise trouble
    cause = (
        phrase("Several devices fit “{name}”.") if fitting else phrase("There is no device called “{name}”.")
    )
    names = "; ".join(each.name for each in fitting or devices)
    raise InputError(
        cause.given(name=name), phrase("Check its cable, or choose one of: {names}.", names=names)
    )


def devices_called(name: str, devices: Sequence[Device]) -> list[Device]:
    """Return the devices that `name` may mean, whichever port they are in now."""
    wanted, identity = _without_port(name), _identity(name)
    real = [each for each in devices if not each.simulates or "simulated" in wanted]
    fitting = (
        [each for each in devices if each.name == name]
        or [each for each in real if _without_port(each.name) == wanted]
        or [each for each in real if _identity(each.name) == identity]
        or [each for each in real if name.casefold() in each.name.casefold()]
        or [each for each in real if wanted in _without_port(each.name)]
    )
    # Windows lists a device once for each interface. Digiducer's maker records through kernel streaming.
    identities, interfaces = {_identity(each.name) for each in fitting}, {each.interface for each in fitting}
    if len(identities) == 1 and len(interfaces) == len(fitting):
        return [each for each in fitting if each.interface == _KERNEL_STREAMING] or fitting
    return fitting


def _without_port(name: str) -> str:
    return _PORT.sub("", name).casefold()


def _identity(name: str) -> str:
    """Return what stays the same through another port, another interface or a new calibration."""
    calibration = calibration_in_name(name)
    return (
        f"{calibration.unit} {calibration.serial}" if calibration else _without_port(_INTERFACE.sub("", name))
    )
