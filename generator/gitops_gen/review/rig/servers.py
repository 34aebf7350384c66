"""Starting etcd, API servers and other programs in a temporary folder, and stopping every one of them."""

from __future__ import annotations

import contextlib
import itertools
import re
import secrets
import socket
import subprocess
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeVar

from gitops_gen.errors import HostError, Problem
from gitops_gen.review.rig.client import ApiError, Client
from gitops_gen.review.rig.kubeadm import make_ca
from gitops_gen.support import programs
from gitops_gen.support.disk import temporary_folder
from gitops_gen.support.programs.process import (
    ISOLATED,
    Argv,
    Environment,
    cannot_start,
    die_with_parent,
    environment,
    killed_by,
    last_line,
)

T = TypeVar("T")


def free_port() -> int:
    """Return a free port below the kernel's ephemeral range, so that no connection takes it before it is used."""
    while True:
        port = 10_000 + secrets.randbelow(22_000)
        with contextlib.suppress(OSError), socket.socket() as probe:
            probe.bind(("127.0.0.1", port))
            return port


class Rig:
    """A context manager. Leaving it, for any reason, ends its processes and removes its folder."""

    def __init__(self) -> None:
        self._stack = contextlib.ExitStack()
        self._numbers, self._api_numbers = itertools.count(), itertools.count()
        self._running: dict[subprocess.Popen[bytes], Path] = {}
        self._etcd = ""
        self.folder = Path(self._stack.enter_context(temporary_folder("gitops-gen-rig-")))

    def __enter__(self) -> Rig:
        return self

    def __exit__(self, *failure: Any) -> None:
        self._stack.__exit__(*failure)

    def start(self, argv: Argv, env: Environment | None = None) -> subprocess.Popen[bytes]:
        """Start a server, whose output `log_of` returns."""
        log = self.folder / f"{Path(argv[0]).name}-{next(self._numbers)}.log"
        try:
            with log.open("wb") as stream:
                process = subprocess.Popen(
                    [str(word) for word in argv],
                    stdin=subprocess.DEVNULL,
                    stdout=stream,
                    stderr=stream,
                    cwd=self.folder,
                    env=environment(ISOLATED | dict(env or {})),
                    start_new_session=True,
                    preexec_fn=die_with_parent,
                )
        except OSError as error:
            raise cannot_start(argv[0], error) from None
        self._running[process] = log
        self._stack.callback(self.stop, process)
        return process

    def stop(self, process: subprocess.Popen[bytes]) -> None:
        self._running.pop(process, None)
        process.kill()
        process.wait()

    def forget_stopped(self) -> None:
        """Forget the servers that have exited, so that they do not end a later wait."""
        self._running = {process: log for process, log in self._running.items() if process.poll() is None}

    def log_of(self, process: subprocess.Popen[bytes]) -> str:
        return self._running[process].read_text(errors="replace")

    def wait_for(self, what: str, probe: Callable[[], T | None], seconds: float = 120) -> T:
        """Return the first true answer of `probe`. Raise HostError if a server exits or the time runs out."""
        deadline, failure = time.monotonic() + seconds, ""
        while time.monotonic() < deadline:
            for process, log in self._running.items():
                if process.poll() is not None:
                    killer = killed_by(process.returncode)
                    end = f"was killed by {killer}" if killer else f"stopped: {_last_words(log.read_bytes())}"
                    raise HostError(Problem(f"{log.stem.rpartition('-')[0]} {end}"))
            try:
                if answer := probe():
                    return answer
                failure = ""
            except (OSError, ApiError) as error:
                failure = f": {error}"
            time.sleep(0.1)
        raise HostError(Problem(f"gitops-gen gave up waiting for {what} after {seconds:g} s{failure}"))

    def api_servers(self, *flag_lists: Sequence[str]) -> list[Client]:
        """Start an empty API server for each list of extra flags, all at once, and return their clients."""
        clients = [self._api_server(flags) for flags in flag_lists]
        for client in clients:
            self.wait_for("kube-apiserver", client.is_ready)
        return clients

    def api_server(self, *flags: str) -> Client:
        return self.api_servers(flags)[0]

    def etcd(self) -> str:
        """Return the address of the shared etcd, starting it if need be. Each API server has its own prefix there."""
        if not self._etcd:
            self._etcd, peers = (f"http://127.0.0.1:{free_port()}" for _ in range(2))
            urls = {
                "listen-client": self._etcd,
                "advertise-client": self._etcd,
                "listen-peer": peers,
                "initial-advertise-peer": peers,
            }
            flags = [f"--{name}-urls={url}" for name, url in urls.items()]
            self.start(
                [
                    programs.find("etcd"),
                    "--data-dir=etcd",
                    f"--initial-cluster=default={peers}",
                    "--unsafe-no-fsync",
                    *flags,
                ]
            )
        return self._etcd

    def _api_server(self, extra: Sequence[str]) -> Client:
        folder = self.folder / f"api-{next(self._api_numbers)}"
        folder.mkdir()
        port, token = free_port(), secrets.token_hex(16)
        (folder / "tokens.csv").write_text(f"{token},admin,admin,system:masters\n")
        signing_key = self.folder / "signing" / "ca.key"  # any key will do, and Python can make none
        if not signing_key.exists():
            make_ca(signing_key.parent)
        flags = {
            "etcd-servers": self.etcd(),
            "etcd-prefix": f"/{folder.name}",
            "cert-dir": folder,
            "bind-address": "127.0.0.1",
            "advertise-address": "127.0.0.1",
            "secure-port": port,
            "endpoint-reconciler-type": "none",
            "enable-aggregator-routing": "true",  # so that it dials endpoints, of which there are none, and no Service
            "token-auth-file": folder / "tokens.csv",
            "authorization-mode": "RBAC",
            "service-account-issuer": "https://rig.invalid",
            "service-account-key-file": signing_key,
            "service-account-signing-key-file": signing_key,
            "service-cluster-ip-range": "10.128.0.0/12",
            "allow-privileged": "true",
            "disable-admission-plugins": "ServiceAccount",  # no controller makes the default ServiceAccounts
        }
        given = {flag.partition("=")[0] for flag in extra}
        ours = [f"--{name}={value}" for name, value in flags.items() if f"--{name}" not in given]
        self.start([programs.find("kube-apiserver"), *ours, *extra], {"GOGC": "300"})
        return Client(port, folder / "apiserver.crt", token)


def _last_words(log: bytes) -> str:
    """Return the line that says why a server stopped. Its other threads may log notices and warnings after that."""
    return last_line(re.sub(rb"(?m)^[IW]\d{4} .*", b"", log)) or last_line(log)
