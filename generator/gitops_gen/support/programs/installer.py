"""Installing a pinned program into the cache."""

from __future__ import annotations

import logging
import os
import re
import shutil
import sys
from collections.abc import Callable
from pathlib import Path

from gitops_gen.errors import HostError, Problem
from gitops_gen.support import urls
from gitops_gen.support.cache import locked, write_atomically
from gitops_gen.support.paths import cache_dir
from gitops_gen.support.programs import platforms
from gitops_gen.support.programs.pins import CHANNEL, MIRROR_SETTING, Pin
from gitops_gen.support.programs.process import last_line, run

_COMPLETE = ".complete"


def _channel() -> str:
    return os.environ.get(MIRROR_SETTING) or CHANNEL


def source() -> str:
    """Return the channel that the programs come from, without any login, so that it can be printed."""
    return _without_login(_channel())


def _without_login(text: str) -> str:
    """Return `text` without logins in URLs, including a token that conda takes as `/t/TOKEN/` in the path."""
    return re.sub("/t/[^/ ]+", "", urls.without_credentials(text))


def _prefix(pin: Pin) -> Path:
    return cache_dir() / "programs" / f"{pin.package}-{pin.version}"


def installed(pin: Pin) -> Path | None:
    program = _prefix(pin) / "bin" / pin.name
    return program if (_prefix(pin) / _COMPLETE).is_file() and program.is_file() else None


def lack_of_build(pin: Pin) -> Problem | None:
    """Return a problem if the channel has no build of the program for this platform.

    On a platform that the pins do not know, the answer is None, because only an attempt can tell.
    """
    if (here := platforms.current()) in pin.platforms or here not in platforms.ALL:
        return None
    return Problem(f"{CHANNEL} has no {pin.name} {pin.version} for {here}", hint=_by_hand(pin))


def _by_hand(pin: Pin) -> str:
    versions = f"{'.'.join(map(str, pin.oldest))} or later, below {'.'.join(map(str, pin.below))}"
    return f"Put {pin.name} on PATH ({versions}), or set {pin.setting} to its path."


def install(pin: Pin, runs: Callable[[Path], bool]) -> Path:
    if problem := lack_of_build(pin):
        raise HostError(problem)
    prefix = _prefix(pin)
    with locked(prefix):
        if (program := installed(pin)) and runs(program):  # another run installed it during the wait for the lock
            return program
        for unpacked in prefix.parent.glob(f"packages/{prefix.name}-*") if program else ():
            shutil.rmtree(unpacked, ignore_errors=True)  # the damaged program is a hard link to a file in this folder
        logging.getLogger("gitops_gen").info(
            "installing %s %s from %s into %s", pin.name, pin.version, source(), prefix.parent
        )
        shutil.rmtree(prefix, ignore_errors=True)  # remove what an interrupted install left
        script = Path(__file__).with_name("conda.py")
        spec = f"{pin.package}=={pin.version}"
        done = run([sys.executable, "-P", script, spec, prefix, prefix.parent], stdin=_channel().encode(), timeout=1800)
        program = prefix / "bin" / pin.name
        if done.returncode or not program.is_file():
            reason = _without_login(last_line(done.stderr)) or f"the installer exited with {done.returncode}"
            hint = f"{_by_hand(pin)}\nIf you have no internet access, set {MIRROR_SETTING} to a mirror of {CHANNEL}."
            message = f"gitops-gen cannot install {pin.name} {pin.version} from {source()}: {reason}"
            raise HostError(Problem(message, hint=hint))
        write_atomically(prefix / _COMPLETE, b"")
        return program
