"""How long the person has been away from this machine. No answer means that they are here."""

import os
import re
import subprocess
import sys
import time
from collections.abc import Callable

_MUTTER = (
    *("gdbus", "call", "--session", "--dest", "org.gnome.Mutter.IdleMonitor"),
    *("--object-path", "/org/gnome/Mutter/IdleMonitor/Core", "--method", "org.gnome.Mutter.IdleMonitor.GetIdletime"),
)


def _output(*command: str) -> str:
    try:
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=5, check=True)
    except (OSError, subprocess.SubprocessError):
        return ""
    return done.stdout.decode(errors="replace")


def _seconds(pattern: str, output: str, per_second: float) -> float | None:
    return min((int(number) / per_second for number in re.findall(pattern, output)), default=None)


def macos() -> float | None:
    return _seconds(r'"HIDIdleTime" = (\d{1,20})', _output("ioreg", "-c", "IOHIDSystem"), 1e9)


def windows() -> float | None:
    if sys.platform != "win32":
        return None
    import ctypes

    # LASTINPUTINFO: its own size, then the tick of the last input.
    last = (ctypes.c_uint32 * 2)(8, 0)
    if not ctypes.windll.user32.GetLastInputInfo(last):
        return None
    return between_ticks(last[1], ctypes.windll.kernel32.GetTickCount())


def between_ticks(then: int, now: int) -> float | None:
    """The seconds between two of Windows' ticks, which are milliseconds in 32 bits."""
    passed = (now - then) % 2**32
    # A tick that lies ahead would otherwise look like seven weeks away.
    return passed / 1000 if passed < 2**31 else None


def gnome() -> float | None:
    if "DBUS_SESSION_BUS_ADDRESS" not in os.environ:
        return None
    return _seconds(r"\(uint64 (\d{1,20}),\)", _output(*_MUTTER), 1000)


def x11() -> float | None:
    # Under Wayland, X sees only the input of its own clients.
    is_wayland = os.environ.get("WAYLAND_DISPLAY") or os.environ.get("XDG_SESSION_TYPE") == "wayland"
    is_x11 = os.environ.get("DISPLAY") and not is_wayland
    return _seconds(r"\A(\d{1,20})\s*\Z", _output("xprintidle"), 1000) if is_x11 else None


def logind() -> float | None:
    session = os.environ.get("XDG_SESSION_ID", "")
    if not session and sys.platform == "linux" and "XDG_RUNTIME_DIR" in os.environ:
        session = _output("loginctl", "show-user", str(os.getuid()), "-p", "Display", "--value").strip()
    if not session.isalnum():
        return None
    hints = _output("loginctl", "show-session", session, "-p", "IdleHint", "-p", "IdleSinceHint")
    since = _seconds(r"IdleSinceHint=(\d{1,20})", hints, 1e6)
    # A desktop that never sets the hint says `no` and 0, which is no answer.
    if not since:
        return None
    return max(time.time() - since, 0) if "IdleHint=yes" in hints else 0


def idle_seconds() -> float | None:
    probes: dict[str, list[Callable[[], float | None]]] = {"darwin": [macos], "win32": [windows]}
    answers = (probe() for probe in probes.get(sys.platform, [gnome, x11, logind]))
    return next((seconds for seconds in answers if seconds is not None), None)
