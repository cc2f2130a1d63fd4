"""The devices that can record. PortAudio is loaded only when it is first needed."""

import re
import threading
from dataclasses import dataclass
from types import ModuleType

from engine.core.bearings.places import CONDITION_NAMES, Condition
from engine.core.errors import InputError
from engine.core.language.phrases import Text, phrase
from engine.reading.formats.digiducer import full_scales

SIMULATED_RATE_HZ = 25_600
# This lock is held while a device is open, since a cancelled job may not have released the device yet.
IN_USE = threading.Lock()
PLAYING = threading.Lock()  # held while a sound plays, since restarting PortAudio would cut it off
# These always pass through Windows' mixer, and every device is also reached by another interface.
_MIXING_INTERFACES = ("MME", "Windows DirectSound")  # not shown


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
    def calibration(self) -> tuple[float, ...]:
        """Return each input's full scale in m/s2, or () if the device does not report it."""
        return full_scales(self.name) if "333D" in self.name else ()


_CONDITIONS: tuple[Condition, ...] = ("healthy", "outer", "inner")
SIMULATED = tuple(
    Device(f"Simulated rig: {CONDITION_NAMES[each].text}", 2, SIMULATED_RATE_HZ, simulates=each)
    for each in _CONDITIONS
)  # not shown


def portaudio() -> ModuleType:
    try:
        import sounddevice
    except Exception as error:  # PortAudioError too, which cannot be named without the import
        raise InputError(
            phrase("The audio library cannot be loaded ({why}).", why=error),
            phrase(
                "On Linux, install PortAudio (the package libportaudio2). Only recording and listening "
                "need it."
            ),
        ) from error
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
                audio._terminate()
                audio._initialize()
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
    # ALSA numbers the cards in the order in which they were plugged in.
    wanted = re.sub(r"\s*\(hw:\d+,\d+\)$", "", name).casefold()
    fitting = [each for each in devices if each.name == name] or [
        each
        for each in devices
        if wanted in each.name.casefold() and (not each.simulates or "simulated" in wanted)
    ]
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
