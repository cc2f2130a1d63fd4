"""Stand-ins for a sound card that PortAudio opens as it would a real one. Each is the device `rig`."""

import os
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import contextmanager
from ctypes.util import find_library
from pathlib import Path

import numpy as np
import pytest
import soundfile

from engine.core.control import Control
from engine.core.recording import Setup
from engine.inspection.acquisition.naming import free_path
from engine.workflows.record import plan_for, record

RATE = 48_000
needs_alsa = pytest.mark.skipif(
    sys.platform != "linux" or not find_library("portaudio"), reason="needs ALSA and libportaudio2"
)
needs_pulse = pytest.mark.skipif(
    not shutil.which("pulseaudio"), reason="needs pulseaudio, pulseaudio-utils and libasound2-plugins"
)

CARD = os.environ.get("BEARINGLAB_SOUND_CARD")
needs_card = pytest.mark.skipif(
    not CARD, reason="needs BEARINGLAB_SOUND_CARD, the name of an input to record from"
)


def noise(frames, channels=2):
    """Every bit of every sample matters."""
    return np.random.default_rng(0).integers(-(2**30), 2**30, (frames, channels), dtype="<i4")


def take_of(folder, wiring, setup=None, seconds=0.5):
    plan = plan_for(wiring, setup or Setup())
    return record(plan, seconds, free_path(folder, "take"), Control(), threading.Event())


def frames_in(path):
    return soundfile.read(path, dtype="int32", always_2d=True)[0]


def _configured(folder, definition, name="rig"):
    (folder / "alsa.conf").write_text(f'pcm."{name}" {{ {definition} }}\npcm.default {{ type null }}\n')
    return {"ALSA_CONFIG_PATH": str(folder / "alsa.conf")}


def file_card(folder, frames, name="rig"):
    """The environment in which the device gives `frames`, as fast as they are read."""
    frames.tofile(fed := folder / "fed.raw")
    definition = f'type file; slave.pcm {{ type null }}; file "/dev/null"; infile "{fed}"; format raw'
    return _configured(folder, definition, name)


@contextmanager
def real_time_card():
    """A private sound server, and the environment that reaches it. Ending it is a pulled cable."""
    with tempfile.TemporaryDirectory() as name:  # a socket's path must be short
        folder = Path(name)
        own = dict.fromkeys(("HOME", "XDG_RUNTIME_DIR", "XDG_CONFIG_HOME"), name)
        own["DBUS_SESSION_BUS_ADDRESS"] = own["DBUS_SYSTEM_BUS_ADDRESS"] = f"unix:path={folder}/no-bus"
        modules = (
            f"module-native-protocol-unix socket={folder}/socket auth-anonymous=1",
            f"module-null-sink sink_name=rig format=s32le rate={RATE} channels=2 norewinds=1",
        )
        command = ["pulseaudio", "-n", "--exit-idle-time=-1", *(f"--load={each}" for each in modules)]
        with subprocess.Popen(command, env=os.environ | own, stderr=subprocess.DEVNULL) as server:
            try:
                wait_for(lambda: (folder / "socket").exists())
                settings = _configured(folder, "type pulse; device rig.monitor")
                yield (
                    server,
                    settings | {"PULSE_SERVER": f"unix:{folder}/socket", "PULSE_COOKIE": f"{name}/cookie"},
                )
            finally:
                server.kill()


def wait_for(happened):
    for _ in range(3000):
        if happened():
            return
        time.sleep(0.02)
    raise TimeoutError
