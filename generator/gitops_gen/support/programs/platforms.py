"""The platforms that conda-forge builds for, by its names for them."""

from __future__ import annotations

import platform

LINUX, LINUX_ARM, MAC, MAC_ARM = ALL = ("linux-64", "linux-aarch64", "osx-64", "osx-arm64")


def current() -> str:
    """Return conda-forge's name for this platform, which may be absent from `ALL`."""
    system, machine = platform.system().lower(), platform.machine().lower()
    return f"{'osx' if system == 'darwin' else system}-{'64' if machine in ('x86_64', 'amd64') else machine}"
