"""Running a program to its end, and reporting how it failed."""

from __future__ import annotations

import ctypes  # imported now: `die_with_parent` runs between fork and exec, where an import can deadlock
import os
import signal
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

from gitops_gen.errors import HostError, Problem
from gitops_gen.support.programs import stopping

Argv = Sequence[str | Path]
Environment = Mapping[str, str | None]

_PR_SET_PDEATHSIG = 1
_FATAL_SIGNALS = (signal.SIGINT, signal.SIGABRT, signal.SIGKILL, signal.SIGSEGV, signal.SIGTERM)
_PROXIES = [
    name for scheme in ("http", "https", "all", "no") for name in (f"{scheme}_proxy", f"{scheme.upper()}_PROXY")
]
# For a program that must know nothing of the user's clusters and network.
ISOLATED: dict[str, str | None] = dict.fromkeys(["KUBECONFIG", "KUBERNETES_SERVICE_HOST", *_PROXIES])


def run(
    argv: Argv,
    *,
    stdin: bytes | None = None,
    cwd: Path | str | None = None,
    env: Environment | None = None,
    timeout: float = 300,
) -> subprocess.CompletedProcess[bytes]:
    """Run `argv` with no shell and capture its output.

    The caller judges a non-zero exit code. HostError is raised if the program cannot start, times out or is killed.
    `env` is added to the environment of gitops-gen; a value of None removes that variable.
    """
    words, name, pipe = [str(word) for word in argv], Path(argv[0]).name, subprocess.PIPE
    try:
        process = subprocess.Popen(words, stdin=pipe, stdout=pipe, stderr=pipe, cwd=cwd, env=environment(env))
    except OSError as error:
        raise cannot_start(argv[0], error) from None
    try:
        with process, stopping.watched(process):
            stdout, stderr = process.communicate(stdin or b"", timeout)
    except subprocess.TimeoutExpired:
        raise HostError(Problem(f"{name} did not finish in {timeout:g} s and was stopped")) from None
    if killer := killed_by(process.returncode):
        hint = "Check whether this machine is short of memory, and run the command again."
        raise HostError(Problem(f"{name} was killed by {killer}", hint=hint))
    return subprocess.CompletedProcess(words, process.returncode, stdout, stderr)


def killed_by(code: int) -> str:
    """Return the name of the signal that ended a program, or an empty string.

    A wrapper script reports the signal that ended its program as 128 plus the signal's number.
    """
    if code >= 0 and code - 128 not in _FATAL_SIGNALS:
        return ""
    number = -code if code < 0 else code - 128
    return next((known.name for known in signal.Signals if known == number), f"signal {number}")


def answered(done: subprocess.CompletedProcess[bytes]) -> subprocess.CompletedProcess[bytes]:
    """Return `done`, or raise HostError if the program printed neither a result nor an error.

    Use this for a program that always prints one of them, so that silence is not blamed on the input.
    """
    if not (done.stderr.strip() if done.returncode else done.stdout):
        raise broken(done.args[0], f"exited with {done.returncode} and printed nothing")
    return done


def broken(program: str | Path, what_it_did: str) -> HostError:
    hint = f"Check that {program} works. To list the programs in use, run: gitops-gen doctor"
    return HostError(Problem(f"{Path(program).name} {what_it_did}", hint=hint))


def die_with_parent() -> None:
    """Have this process killed when its parent dies, even by `kill -9`, after which no clean-up can run."""
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)


def environment(changes: Environment | None) -> dict[str, str]:
    return {name: value for name, value in {**os.environ, **(changes or {})}.items() if value is not None}


def cannot_start(program: str | Path, error: OSError) -> HostError:
    if error.filename not in (None, str(program)):  # the working folder is at fault
        return HostError(Problem(f"gitops-gen cannot run {program} in {error.filename}: {error.strerror}"))
    missing = isinstance(error, FileNotFoundError)
    hint = f"Install {Path(program).name} and put it on PATH." if missing else ""
    return HostError(Problem(f"gitops-gen cannot run {program}: {error.strerror}", hint=hint))


def last_line(output: bytes) -> str:
    """Return the last line that a program wrote, which is where most programs say what went wrong."""
    lines = output.decode(errors="replace").strip().splitlines()
    return lines[-1].strip() if lines else ""
