"""Querying a chart repository with the logins that the user has given to Helm. gitops-gen never reads the logins."""

from __future__ import annotations

import contextlib
import ipaddress
import json
import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import urlsplit

from gitops_gen.errors import HostError, InputError, Problem
from gitops_gen.support import urls, yamlio
from gitops_gen.support.charts.chart import read_archive
from gitops_gen.support.disk import temporary_folder
from gitops_gen.support.kube.objects import dig
from gitops_gen.support.programs import helm

_NOT_THERE = re.compile(r'chart ".*" (version ".*" |matching \S+ )?not found|: not found$', re.MULTILINE)
_REFUSED = re.compile(r"\b40[13]\b(?![.\d])|unauthorized|denied|credential not found|no basic auth", re.IGNORECASE)
_NO_TAGS = re.compile("unable to locate any tags|could not locate a version", re.IGNORECASE)


def download(repo: str, name: str, version: str) -> dict[str, bytes]:
    """Download a chart and return its files, after checking that they have the requested name and version."""
    with _asking(repo, f"Helm cannot pull {name} {version} from {repo}") as folder:
        try:
            if repo.startswith("oci://"):
                archive = helm.pull(f"{repo}/{name}", version, folder, _transport(repo))
            elif alias := _alias(repo, folder):
                archive = helm.pull(f"{alias}/{name}", version, folder, _refreshed(alias, folder))
            else:
                archive = helm.pull(name, version, folder, ["--repo", repo])
        except helm.HelmError as error:
            if _NOT_THERE.search(str(error)):
                message = f"{repo} has no chart {name} of version {version}"
                raise InputError(Problem(message, hint="Check the add-on's keys chart and version.")) from None
            raise
        files = read_archive(archive)
    described = yamlio.read_mapping(files["Chart.yaml"], f"{archive.name}/Chart.yaml")
    served = (described.text_at("name"), described.text_at("version"))
    if (served[0], _plain(served[1], version)) != (name, _plain(version, version)):
        message = f"{repo} served the chart {served[0]} {served[1]} in place of {name} {version}"
        raise HostError(Problem(message, hint="Ask the owners of the chart repository to correct it."))
    return files


def _plain(version: str, wanted: str) -> str:
    """Return `version` in the form in which Helm compares it with `wanted`.

    Helm takes v1.2.3 for 1.2.3, and accepts any build of a version that is requested without one.
    """
    return (version if "+" in wanted else version.partition("+")[0]).removeprefix("v")


def newest_version(repo: str, name: str) -> str:
    """Return the chart's highest version that is not a pre-release, or an empty string.

    In an OCI registry, Helm sees no tag that starts with a v.
    """
    with _asking(repo, f"Helm cannot list the versions of {name} in {repo}") as folder:
        if repo.startswith("oci://"):
            try:
                described = helm.call(folder, "show", "chart", f"{repo}/{name}", *_transport(repo))
            except helm.HelmError as error:
                if _NO_TAGS.search(str(error)):
                    return ""
                raise
            return str(dig(yamlio.load(described[described.find(b"apiVersion:") :]), "version"))
        if alias := _alias(repo, folder):
            flags = _refreshed(alias, folder)
        else:
            alias, flags = "asked", [*_cache(folder), f"--repository-config={folder}/repositories.yaml"]
            helm.call(folder, "repo", "add", alias, repo, *flags)
        found = json.loads(helm.call(folder, "search", "repo", f"{alias}/{name}", "--output=json", *flags))
        return next((str(one["version"]) for one in found if one["name"] == f"{alias}/{name}"), "")


@contextlib.contextmanager
def _asking(repo: str, failure: str) -> Iterator[Path]:
    """Yield a folder for Helm to work in, and turn a HelmError into a HostError with the message `failure`."""
    with temporary_folder() as folder:
        try:
            yield Path(folder)
        except helm.HelmError as error:
            said = urls.without_credentials(" ".join(str(error).split()))
            login = (
                f"helm registry login {urlsplit(repo).netloc}"
                if repo.startswith("oci://")
                else f"helm repo add NAME {repo} --username USER"
            )
            action = (
                f"Sign in with: {login}"
                if _REFUSED.search(said)
                else "Check the repository's address, the network and Helm's login."
            )
            raise HostError(Problem(failure, hint=f"Helm says: {said}\n{action}")) from None


def _alias(repo: str, folder: Path) -> str:
    """Return the name under which `helm repo add` registered the repository, or an empty string.

    Helm uses a login only for a chart that is requested by that name.
    """
    with contextlib.suppress(helm.HelmError):  # Helm 3 fails if it has no repository
        for known in yamlio.load(helm.call(folder, "repo", "list", "--output=json")) or ():
            if urls.without_credentials(known["url"]).rstrip("/") == repo:
                return str(known["name"])
    return ""


def _refreshed(alias: str, folder: Path) -> list[str]:
    """Fetch the index, and return the flags that make Helm read it. The user's own cache stays as it is."""
    said = helm.call(folder, "repo", "update", *_cache(folder), "--", alias).decode(errors="replace")
    if not any(
        folder.glob("indexes/*-index.yaml")
    ):  # Helm 3 exits with 0 and prints the error between two status lines
        raise helm.HelmError(" ".join(said.splitlines()[1:-1]))
    return _cache(folder)


def _cache(folder: Path) -> list[str]:
    return [f"--repository-cache={folder}/indexes"]


def _transport(repo: str) -> list[str]:
    host = urlsplit(repo).hostname or ""
    with contextlib.suppress(ValueError):
        if host == "localhost" or ipaddress.ip_address(host).is_loopback:
            return ["--plain-http"]
    return []
