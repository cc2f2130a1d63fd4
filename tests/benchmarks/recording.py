"""Ten minutes through PortAudio in real time, with the window live: lost frames, memory and stalls.

Needs pulseaudio, pulseaudio-utils and libasound2-plugins. An argument gives other seconds.
"""

import os
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from pathlib import Path

import numpy as np
import psutil
import soundfile
from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication

from engine.core.recording import BenchProfile, Setup, Wiring
from gui import tasks, theme
from gui.main_window import MainWindow
from tests.sound_cards import RATE, noise, real_time_card

_PERIOD = 100_003


def counted_frames(first, count):
    """Noise in one channel, and each frame's number in the other."""
    numbers = np.arange(first, first + count)
    return np.column_stack([noise(_PERIOD, 1)[numbers % _PERIOD, 0], numbers]).astype("<i4")


def feed(player):
    with suppress(BrokenPipeError):
        for first in range(1, 2**31, RATE):
            player.stdin.write(counted_frames(first, RATE).tobytes())


def record(folder, seconds):
    """The memory in MB at each turn of a 50 ms timer, and the time of each turn."""
    app = QApplication([])
    theme.install(app)
    tasks.GarbageCollector(app)
    window = MainWindow()
    window.resize(1366, 700)
    window.show()
    window.show_tab("record")
    page, loop, turns = window.tabs["record"].recorder, QEventLoop(), []
    page.form.show_bench(BenchProfile("", Setup(), wiring=Wiring("rig", RATE, (1, 2))))
    page.folder = folder
    page.seconds.setValue(seconds)
    timer = QTimer(interval=50)
    timer.timeout.connect(lambda: turns.append((psutil.Process().memory_info().rss / 1e6, time.monotonic())))
    page.task.emitted.connect(
        lambda _: loop.quit() if page.message.text() else timer.isActive() or timer.start()
    )
    page.task.ended.connect(loop.quit)
    page.record_button.click()
    loop.exec()
    print(page.message.text())
    tasks.stop_all()
    return np.array(turns).T


def main():
    seconds = float(sys.argv[1]) if sys.argv[1:] else 600
    with real_time_card() as (_, settings), tempfile.TemporaryDirectory() as scratch:
        os.environ.update(settings, BEARINGLAB_HOME=scratch)
        play = ["paplay", "--raw", "--format=s32le", f"--rate={RATE}", "--channels=2", "--latency-msec=2000"]
        player = subprocess.Popen([*play, "--device=rig"], stdin=subprocess.PIPE, bufsize=0)
        threading.Thread(target=feed, args=(player,), daemon=True).start()
        memory, times = record(Path(scratch), seconds)
        player.kill()
        frames = soundfile.read(next(Path(scratch).glob("*.wav")), dtype="int32")[0]
    wrong = np.any(frames != counted_frames(frames[0, 1], len(frames)), axis=1).sum()
    print(f"{len(frames):,} of {round(seconds * RATE):,} frames; {wrong:,} lost or changed")
    print("Memory in MB, by tenths:", [round(float(np.median(part))) for part in np.array_split(memory, 10)])
    print(f"Longest wait for the window's 50 ms timer: {1000 * np.diff(times).max():.0f} ms")


if __name__ == "__main__":
    main()
