"""A virtual X screen, and a keyboard to work a real window with."""

import os
import subprocess
import time
from contextlib import contextmanager


def wait_for(condition, what, seconds=60):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, f"No {what} after {seconds} s"
        time.sleep(0.05)
    return found


class Desktop:
    def __init__(self, display):
        self.display = display

    def xdotool(self, *arguments):
        settings = {**os.environ, "DISPLAY": self.display}
        return subprocess.run(["xdotool", *arguments], env=settings, capture_output=True, text=True).stdout

    def windows(self, title):
        return self.xdotool("search", "--onlyvisible", "--name", title).split()

    def press(self, title, keys, text=""):
        """Types `text`, then presses `keys`, in the newest window of that title."""
        window = max(wait_for(lambda: self.windows(title), f"window '{title}'"), key=int)
        self.xdotool("windowfocus", "--sync", window, "sleep", "0.5")
        if text:
            self.xdotool("key", "ctrl+a", "type", "--delay", "20", text)
        self.xdotool("key", keys)


@contextmanager
def virtual_desktop():
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1366x768x24", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            yield Desktop(f":{server.stdout.readline().strip()}")
        finally:
            server.terminate()
