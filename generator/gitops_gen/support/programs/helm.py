"""Every call of Helm, through pyhelm3's `Command`."""

from __future__ import annotations

import asyncio
import importlib
import importlib.machinery
import importlib.util
import json
import re
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from gitops_gen.support import yamlio
from gitops_gen.support.programs.finder import find
from gitops_gen.support.programs.process import answered, broken, run

# Helm renders on one thread and then exits, so collecting its garbage on other threads only costs time.
_ENVIRONMENT = {"KUBECONFIG": "/dev/null", "HELM_NO_PLUGINS": "1", "HELM_DEBUG": None, "GOGC": "400", "GOMAXPROCS": "1"}
# A chart formats dates in the local zone, and `helm template` opens the store of releases that HELM_DRIVER names.
_ENVIRONMENT |= {"TZ": "UTC", "HELM_DRIVER": None}
# Helm stops at a damaged file of logins, even where it needs none.
_NO_LOGINS = {"HELM_REGISTRY_CONFIG": "no-logins/config.json", "DOCKER_CONFIG": "no-logins"}


class HelmError(Exception):
    """Helm failed. The text of the error is Helm's own message."""


def _command_class() -> Any:
    """Return `pyhelm3.command.Command`, without the pydantic models that take pyhelm3 0.2 s to import.

    pyhelm3's `__init__` imports the models, so its modules are loaded under an empty package of another name.
    """
    spec = importlib.machinery.ModuleSpec("_pyhelm3", None, is_package=True)
    installed = importlib.util.find_spec("pyhelm3")
    assert installed is not None
    spec.submodule_search_locations = installed.submodule_search_locations
    sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    return importlib.import_module(f"{spec.name}.command").Command


class _Helm(_command_class()):  # type: ignore[misc]
    """A command that starts Helm with no shell, with a time-out, in a temporary folder and with no kubeconfig.

    `flags` holds the flags for which pyhelm3 has no argument. They come last, so they override pyhelm3's own.
    """

    def __init__(self, folder: Path, flags: Sequence[str]) -> None:
        super().__init__(unpack_directory=str(folder))
        self.folder, self.flags, self.output = folder, flags, b""

    async def run(self, command: Sequence[str | Path], input: bytes | None = None) -> bytes:
        # pyhelm3 sends values as JSON. Helm reads them as YAML, which refuses JSON's escapes for an emoji.
        values = input and yamlio.dump(json.loads(input)).encode()
        env = _ENVIRONMENT | (_NO_LOGINS if command[0] == "template" else {})
        done = run([find("helm"), *command, *self.flags], stdin=values, cwd=self.folder, env=env, timeout=300)
        if done.returncode:
            text = answered(done).stderr.decode(errors="replace")
            if re.search(r"^(SIG[A-Z]+: |fatal error: .*memory)", text, re.MULTILINE):  # Go's runtime wrote this
                raise broken(done.args[0], f"crashed: {text.strip().splitlines()[0]}")
            raise HelmError(re.sub(r"(?s)^.*?Error: |\s*Use --debug flag.*", "", text).strip())
        self.output = done.stdout
        return done.stdout


def template(
    chart: Path, release: str, namespace: str, kube_version: str, values: dict[str, Any], apis: Sequence[str] = ()
) -> str:
    """Return what Helm renders from the chart at `chart`, with its CRDs and without its tests."""
    helm = _Helm(
        chart.parent, ["--kube-version", kube_version, "--skip-tests", *(f"--api-versions={api}" for api in apis)]
    )
    # The result is a lazy parser, which is left unread: it is slow, and drops the comments that name each template.
    asyncio.run(helm.template(release, chart, values, namespace=namespace, include_crds=True))
    if not helm.output:  # even a chart with no objects gives a line break
        raise broken(find("helm"), "exited with 0 and printed nothing")
    return helm.output.decode(errors="surrogateescape")


def call(folder: Path, *words: str | Path) -> bytes:
    """Run a Helm command for which pyhelm3 has no method, and return its output."""
    return asyncio.run(_Helm(folder, ()).run(words))


def pull(reference: str, version: str, into: Path, flags: Sequence[str]) -> Path:
    """Download a chart's archive to somewhere below the folder `into`."""
    # The caller checks the archive's entries and size, and extracts nothing.
    folder: Path = asyncio.run(_Helm(into, ["--untar=false", *flags]).pull(reference, version=version))
    if not (archive := next(folder.iterdir(), None)):  # its name comes from its URL, and need not end in .tgz
        raise broken(find("helm"), f"exited with 0 and did not download the chart {reference.rpartition('/')[2]}")
    return archive
