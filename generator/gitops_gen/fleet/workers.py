"""Worker processes that clean up and exit as soon as the run is stopped."""

from __future__ import annotations

import contextlib
import gc
import multiprocessing
import os
import signal
import sys
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass
from typing import TypeVar, cast

from gitops_gen.errors import HostError, Problem
from gitops_gen.support.programs.process import die_with_parent
from gitops_gen.support.programs.stopping import completed

T = TypeVar("T")
R = TypeVar("R")


@dataclass
class _Worker:
    """The state of a worker process.

    After SIGINT a worker refuses further work but stays alive, so that no result is left half sent. Other signals make
    it exit.
    """

    is_busy: bool = False
    is_stopped: bool = False
    must_exit: bool = False

    def on_signal(self, number: int, _frame: object) -> None:
        was_stopped, self.is_stopped = self.is_stopped, True
        self.must_exit |= number != signal.SIGINT
        if self.is_busy and not was_stopped:  # a second signal must not cut the clean-up short
            raise KeyboardInterrupt
        self.exit_if_due()

    def exit_if_due(self) -> None:
        if self.must_exit and not self.is_busy:
            os._exit(1)


_WORKER = _Worker()


def map_in_processes(function: Callable[[T], R], items: Iterable[T], count: int) -> Generator[R, None, None]:
    """Yield the result of `function` for each item, in the order in which the workers finish."""
    # Python 3.14 would start the workers from a fork server, and `die_with_parent` would then watch that server.
    context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    others = set(multiprocessing.active_children())
    gc.freeze()  # the workers then share these pages, and their collector skips them
    pool = ProcessPoolExecutor(count, context, initializer=_become_worker)
    try:
        for done in completed([pool.submit(_work, function, item) for item in items]):
            yield done.result()
    except BrokenProcessPool:
        raise HostError(
            Problem("a worker process was killed, perhaps for lack of memory", hint="Try a lower --jobs.")
        ) from None
    except BaseException:
        for worker in set(multiprocessing.active_children()) - others:
            with contextlib.suppress(ProcessLookupError):
                os.kill(cast("int", worker.pid), signal.SIGINT)
        raise
    finally:
        pool.shutdown(cancel_futures=True)
        gc.unfreeze()


def _become_worker() -> None:
    die_with_parent()
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, _WORKER.on_signal)


def _work(function: Callable[[T], R], item: T) -> R:
    try:
        _WORKER.is_busy = True
        if _WORKER.is_stopped:
            raise KeyboardInterrupt
        return function(item)
    finally:
        _WORKER.is_busy = False
        _WORKER.exit_if_due()
