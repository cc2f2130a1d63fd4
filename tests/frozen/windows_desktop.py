"""Works a Windows program with the real mouse. Its controls are found by name, through UI Automation."""

import ctypes
import re
import time
import uuid
from contextlib import suppress
from ctypes import byref, c_int, c_void_p, c_wchar_p, wintypes

from PySide6.QtGui import QImage

from tests.frozen.desktop import wait_for

user32, gdi32, ole32 = ctypes.WinDLL("user32"), ctypes.WinDLL("gdi32"), ctypes.OleDLL("ole32")
user32.GetDC.restype = gdi32.CreateCompatibleDC.restype = gdi32.CreateCompatibleBitmap.restype = c_void_p

# From UIAutomationClient.h: the class, its interface, and the place of each method in its table.
_AUTOMATION = "ff48dba4-60ef-4201-aa87-54103eef594e", "30cbe57d-d9d0-452a-ab13-7ac5ac4825ee"
_RELEASE, _ELEMENT_FROM_HANDLE, _TRUE_CONDITION = 2, 6, 21
_FIND_ALL, _CONTROL_TYPE, _NAME, _RECTANGLE = 6, 21, 23, 43
_LENGTH, _ITEM = 3, 4
_CHILDREN = 2
BUTTON, COMBO_BOX, LIST_ITEM, MENU_ITEM, TAB = 50000, 50003, 50007, 50011, 50019
_NOT_ENTERED = {BUTTON, COMBO_BOX, MENU_ITEM, TAB, 50023, 50028, 50036}  # the last are trees and tables

_LEFT_DOWN, _LEFT_UP, _WM_SETTEXT, _WM_CLOSE, _WORK_AREA, _SRCCOPY = 2, 4, 0xC, 0x10, 0x30, 0xCC0020
PATIENCE_S = 400


class _Com:
    def __init__(self, pointer):
        self.pointer = pointer

    def _call(self, place, *arguments):
        table = ctypes.cast(self.pointer, ctypes.POINTER(ctypes.POINTER(c_void_p)))[0]
        signature = ctypes.WINFUNCTYPE(ctypes.HRESULT, *[c_void_p] * (1 + len(arguments)))
        signature(table[place])(self.pointer, *arguments)

    def value(self, place, kind, *arguments):
        self._call(place, *arguments, byref(result := kind()))
        return result

    def object(self, place, *arguments):
        return _Com(self.value(place, c_void_p, *arguments))

    def __del__(self):
        if self.pointer:
            self._call(_RELEASE)


def _text(getter, window):
    getter(window, text := ctypes.create_unicode_buffer(300), len(text))
    return text.value


def _listed(enumerate_windows, *parent):
    found = []
    collect = ctypes.WINFUNCTYPE(c_int, c_void_p, c_void_p)(lambda window, _: found.append(window) or 1)
    enumerate_windows(*parent, collect, None)
    return [window for window in found if user32.IsWindowVisible(window)]


def _click_in(box):
    user32.SetCursorPos((box.left + box.right) // 2, (box.top + box.bottom) // 2)
    for event in (_LEFT_DOWN, _LEFT_UP):
        time.sleep(0.1)
        user32.mouse_event(event, 0, 0, 0, None)


def _frame(window):
    user32.GetWindowRect(window, byref(box := wintypes.RECT()))
    return box


class WindowsDesktop:
    def __init__(self, process_id):
        user32.SetProcessDPIAware()  # so that every position is in real pixels
        with suppress(OSError):  # Qt or PortAudio may have started COM in the other mode
            ole32.CoInitializeEx(None, 0)
        kind, interface = (uuid.UUID(each).bytes_le for each in _AUTOMATION)
        ole32.CoCreateInstance(kind, None, 1, interface, byref(pointer := c_void_p()))
        self._automation, self._process_id = _Com(pointer), process_id
        self._everything = self._automation.object(_TRUE_CONDITION)
        self._seen = {}  # the controls of each window, since a search takes seconds under Wine

    def windows(self):
        """The program's windows and their titles, the foremost first."""
        found = {}
        for window in _listed(user32.EnumWindows):
            user32.GetWindowThreadProcessId(window, byref(owner := wintypes.DWORD()))
            if owner.value == self._process_id and "ToolTip" not in _text(user32.GetClassNameW, window):
                found[window] = _text(user32.GetWindowTextW, window)
        assert "Unexpected error" not in found.values()
        return found

    def window(self, title):
        def find():
            return next((window for window, text in self.windows().items() if re.search(title, text)), None)

        return wait_for(find, f"window '{title}'", PATIENCE_S)

    def wait_until_closed(self, window):
        wait_for(lambda: window not in self.windows(), "closing of the window", PATIENCE_S)

    def close(self, window):
        """Does what the cross in the title bar does."""
        user32.PostMessageW(window, _WM_CLOSE, 0, 0)
        self.wait_until_closed(window)

    def control(self, name, kind=BUTTON):
        """The rectangle of the foremost window's control whose name fits the pattern, once there is one."""

        def find():
            with suppress(OSError, StopIteration):  # a control may vanish during the search
                for its_kind, its_name, element in self._controls(window := next(iter(self.windows()))):
                    if its_kind == kind and re.fullmatch(name, its_name):
                        box = element.value(_RECTANGLE, wintypes.RECT)
                        if box.right > box.left:  # a hidden control has no size
                            return self._on_screen(box, window)
            self._seen.clear()

        return wait_for(find, f"control '{name}'", PATIENCE_S)

    def _on_screen(self, box, window):
        """Under Wine, a window's own position is reported without the scaling. Its foot shows by how much."""
        reported = self._automation.object(_ELEMENT_FROM_HANDLE, window).value(_RECTANGLE, wintypes.RECT)
        user32.GetClientRect(window, byref(inside := wintypes.RECT()))
        user32.ClientToScreen(window, byref(foot := wintypes.POINT(inside.right // 2, inside.bottom)))
        user32.OffsetRect(
            byref(box), foot.x - (reported.left + reported.right) // 2, foot.y - reported.bottom
        )
        return box

    def _controls(self, window):
        seen = self._seen.setdefault(window, [])
        yield from reversed(seen)
        parents = [self._automation.object(_ELEMENT_FROM_HANDLE, window)]
        for parent in parents:
            children = parent.object(_FIND_ALL, _CHILDREN, self._everything.pointer)
            for at in range(children.value(_LENGTH, c_int).value if children.pointer else 0):
                child = children.object(_ITEM, at)
                kind, name = child.value(_CONTROL_TYPE, c_int).value, child.value(_NAME, c_wchar_p).value
                seen.append((kind, name or "", child))
                yield seen[-1]
                parents += [] if kind in _NOT_ENTERED else [child]

    def click(self, name, kind=BUTTON):
        _click_in(self.control(name, kind))

    def choose_path(self, title, path):
        """Answers the system's own file dialog."""
        dialog = self.window(title)

        def child(class_name, text=""):
            for each in _listed(user32.EnumChildWindows, dialog):
                if _text(user32.GetClassNameW, each) == class_name:  # noqa: SIM102
                    if re.match(text, _text(user32.GetWindowTextW, each)):
                        return each

        def answered():
            time.sleep(2)  # the dialog moves its buttons as it opens, so a click may miss
            if (field := child("Edit")) and (accept := child("Button", "&?(Open|Save|Select)")):
                user32.SendMessageW(field, _WM_SETTEXT, 0, str(path))
                _click_in(_frame(accept))
            return dialog not in self.windows()

        wait_for(answered, "answer to the file dialog", PATIENCE_S)

    def overflowing(self):
        """The titles of the windows that are larger than the desktop."""
        user32.SystemParametersInfoW(_WORK_AREA, 0, byref(room := wintypes.RECT()), 0)
        frames = {title: _frame(window) for window, title in self.windows().items()}
        return [
            title
            for title, box in frames.items()
            if box.right - box.left > room.right - room.left or box.bottom - box.top > room.bottom - room.top
        ]

    def screenshot(self, path):
        width, height = user32.GetSystemMetrics(0), user32.GetSystemMetrics(1)
        screen = c_void_p(user32.GetDC(None))
        memory = c_void_p(gdi32.CreateCompatibleDC(screen))
        bitmap = c_void_p(gdi32.CreateCompatibleBitmap(screen, width, height))
        gdi32.SelectObject(memory, bitmap)
        gdi32.BitBlt(memory, 0, 0, width, height, screen, 0, 0, _SRCCOPY)
        gdi32.GetBitmapBits(
            bitmap, 4 * width * height, pixels := ctypes.create_string_buffer(4 * width * height)
        )
        assert QImage(pixels.raw, width, height, QImage.Format.Format_RGB32).save(str(path))
