"""Stopping the programs that gitops-gen started, when their result is no longer wanted."""

from __future__ import annotations

import contextlib
import os
import signal
import subprocess
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from concurrent.futures import Future

T = TypeVar("T")
R = TypeVar("R")

_GRACE_SECONDS = 1
_running: dict[int, subprocess.Popen[bytes]] = {}  # each program, by the id of the thread that waits for it


@contextlib.contextmanager
def watched(process: subprocess.Popen[bytes]) -> Iterator[None]:
    """Stop the program if an exception ends the wait for it."""
    try:
        _running[threading.get_ident()] = process
        yield
    except BaseException:
        _stop([process])
        raise
    finally:
        _running.pop(threading.get_ident(), None)


def completed(futures: Iterable[Future[R]]) -> Iterator[Future[R]]:
    """Yield each future as it ends.

    The wait has a short time-out, because the kernel may hand a signal to another thread, which would not end a wait
    that has none.
    """
    from concurrent.futures import FIRST_COMPLETED, wait

    pending = set(futures)
    while pending:
        done, pending = wait(pending, 0.2, FIRST_COMPLETED)
        yield from done


def map_in_threads(function: Callable[[T], R], items: Iterable[T], count: int | None) -> list[R]:
    """Return `function` of each item, computed in up to `count` threads.

    A signal reaches only the main thread, so the main thread stops the programs that the other threads started.
    """
    from concurrent.futures import ThreadPoolExecutor

    threads: list[threading.Thread] = []
    pool = ThreadPoolExecutor(count, initializer=lambda: threads.append(threading.current_thread()))
    try:
        futures = [pool.submit(function, item) for item in items]
        for future in completed(futures):
            future.result()  # the first failure need not wait for the others
    except BaseException:
        pool.shutdown(wait=False, cancel_futures=True)
        while busy := [thread for thread in threads if thread.is_alive()]:  # a thread may yet start a program
            _stop([process for thread in busy if (process := _running.get(thread.ident or 0))])
            busy[0].join(0.05)
        raise
    pool.shutdown()
    return [future.result() for future in futures]


def _stop(processes: list[subprocess.Popen[bytes]]) -> None:
    """Stop the processes and their descendants, with SIGTERM first so that git can remove its lock files.

    The programs stay in the process group of gitops-gen, where they can use the terminal and are killed along with
    the job. Their descendants therefore have to be looked up, since no separate group holds them.
    """
    family = _with_descendants([process.pid for process in processes if process.poll() is None])
    for number in (signal.SIGTERM, signal.SIGKILL):
        for pid in family:
            with contextlib.suppress(OSError):
                os.kill(pid, number)
        deadline = time.monotonic() + _GRACE_SECONDS
        while any(process.poll() is None for process in processes) and time.monotonic() < deadline:
            time.sleep(0.01)


def _with_descendants(pids: list[int]) -> list[int]:
    """Return `pids` and all their descendants, or only `pids` where there is no /proc."""
    children = defaultdict(list)
    for file in Path("/proc").glob("[0-9]*") if pids else ():
        with contextlib.suppress(OSError, IndexError):
            children[int((file / "stat").read_bytes().rpartition(b")")[2].split()[1])].append(int(file.name))
    family = list(pids)
    for pid in family:
        family += children.pop(pid, [])
    return family
