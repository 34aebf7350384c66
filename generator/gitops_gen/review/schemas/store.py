"""Reading CRDs, and keeping them in the cache as JSON without their descriptions."""

from __future__ import annotations

import contextlib
import functools
import hashlib
import json
import logging
import os
import time
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from gitops_gen.errors import HostError, InputError, Problem
from gitops_gen.review.schemas.sources import URLS
from gitops_gen.support import yamlio
from gitops_gen.support.cache import read_entry, write_entry
from gitops_gen.support.kube.objects import Obj, dig, map_at, maps_at, unlisted
from gitops_gen.support.paths import cache_dir

SETTING = "GITOPS_GEN_CRDS"
_WITHOUT_NETWORK = f"Without a network, set {SETTING} to a folder of CRDs, or run: gitops-gen schemas pull --from DIR"

Crds = dict[tuple[str, str], Obj]  # by group and kind


def available_crds() -> Crds:
    """Return the CRDs in the folder that GITOPS_GEN_CRDS names, or else those that `pull` cached, if any."""
    if folder := os.environ.get(SETTING):
        return _from_folder(Path(folder).absolute())
    return _parsed(read_entry(_pulled()) or b"[]")


def fingerprint() -> str:
    """Return a digest that changes whenever `available_crds` may return something else."""
    folder = os.environ.get(SETTING)
    files = sorted(Path(folder).rglob("*")) if folder else [_pulled()]
    return hashlib.sha256(b"|".join(path.read_bytes() for path in files if path.is_file())).hexdigest()


def pull(folder: Path | None = None, urls: Sequence[str] = URLS) -> Crds:
    """Cache the CRDs of `folder`, or of GITOPS_GEN_CRDS, or else those of upstream's pinned releases."""
    if source := folder or os.environ.get(SETTING):
        crds = _from_folder(Path(source).absolute())
    else:
        crds = by_kind(crd for url in urls for crd in _released(url))
    write_entry(_pulled(), json.dumps(list(crds.values())).encode())
    return crds


def by_kind(documents: Iterable[Any]) -> Crds:
    objects = (obj for document in documents for obj in unlisted(document))
    crds = (
        _essentials(obj)
        for obj in objects
        if dig(obj, "kind") == "CustomResourceDefinition" and maps_at(obj, "spec", "versions")
    )
    return {(str(dig(crd, "spec", "group")), str(dig(crd, "spec", "names", "kind"))): crd for crd in crds}


@functools.lru_cache(maxsize=1)  # a fleet asks once for each cluster
def _parsed(cached: bytes) -> Crds:
    return by_kind(json.loads(cached))


def _pulled() -> Path:
    """Return the cache file of `pull`. Its name changes with the pins, so a newer gitops-gen never uses older CRDs."""
    return cache_dir() / "schemas" / f"pulled-{hashlib.sha256(' '.join(URLS).encode()).hexdigest()[:12]}"


@functools.cache
def _from_folder(folder: Path) -> Crds:
    files = sorted(path for path in folder.rglob("*") if path.suffix in (".yaml", ".yml", ".json") and path.is_file())
    contents = [path.read_bytes() for path in files]
    memo = cache_dir() / "schemas" / f"folder-{hashlib.sha256(b'|'.join(contents)).hexdigest()[:24]}"
    if cached := read_entry(memo):
        return _parsed(cached)
    candidates = (
        (path, content) for path, content in zip(files, contents, strict=True) if b"CustomResourceDefinition" in content
    )
    if not (crds := by_kind(obj for path, content in candidates for obj in yamlio.load_all(content, str(path)))):
        raise InputError(
            Problem(f"there is no CRD file in {folder}", hint=f"Check the folder that --from or {SETTING} names.")
        )
    with contextlib.suppress(HostError):
        write_entry(memo, json.dumps(list(crds.values())).encode())
    return crds


def _released(url: str) -> list[Obj]:
    """Return the CRDs at `url`. It names a release, so it is downloaded only once, and a failed pull can resume."""
    memo = cache_dir() / "schemas" / "downloads" / hashlib.sha256(url.encode()).hexdigest()[:24]
    if cached := read_entry(memo):
        return list(by_kind(json.loads(cached)).values())
    crds: list[Obj] = []
    with contextlib.suppress(InputError):
        crds += by_kind(yamlio.load_all(_download(url), url)).values()
    if not crds:
        raise HostError(
            Problem(f"the download from {url} holds no CRD, so a proxy may have answered", hint=_WITHOUT_NETWORK)
        )
    write_entry(memo, json.dumps(crds).encode())
    return crds


def _download(url: str, pauses: Sequence[float] = (1, 4)) -> bytes:
    """Return the content at `url`. If the server is busy or the transfer breaks, retry after each of `pauses`."""
    import http.client
    import urllib.error
    import urllib.request

    logging.getLogger("gitops_gen").info("downloading %s", url)
    try:
        with urllib.request.urlopen(url, timeout=60) as response:
            return bytes(response.read())
    except (OSError, http.client.HTTPException) as error:
        reason = getattr(error, "reason", error)
        is_busy = isinstance(error, urllib.error.HTTPError) and (error.code == 429 or error.code >= 500)
        if not (
            pauses and (is_busy or isinstance(reason, ConnectionResetError | TimeoutError | http.client.IncompleteRead))
        ):
            raise HostError(Problem(f"gitops-gen cannot download {url}: {reason}", hint=_WITHOUT_NETWORK)) from None
    time.sleep(pauses[0])
    return _download(url, pauses[1:])


def _essentials(crd: Obj) -> Obj:
    """Return the CRD without its descriptions, and without its conversion webhook, which `verify` could not call."""
    spec = {key: value for key, value in crd["spec"].items() if key != "conversion"}
    versions = [version | {"schema": _without_prose(version.get("schema"))} for version in maps_at(spec, "versions")]
    kept = {
        key: value for key, value in map_at(crd, "metadata", "annotations").items() if key.startswith("api-approved")
    }
    metadata = {"name": dig(crd, "metadata", "name"), "labels": map_at(crd, "metadata", "labels"), "annotations": kept}
    return {
        "apiVersion": crd.get("apiVersion"),
        "kind": crd["kind"],
        "metadata": metadata,
        "spec": spec | {"versions": versions},
    }


def _without_prose(schema: Any) -> Any:
    if not isinstance(schema, dict):
        return schema
    return {
        key: value if key == "default" else _without_prose(value)
        for key, value in schema.items()
        if not (key == "description" and isinstance(value, str))
    }


def lacks_version(crds: Crds, body: Obj) -> bool:
    """Return whether the object's kind has a CRD that does not serve the object's version."""
    group, _, version = body["apiVersion"].rpartition("/")
    listed = crds[group, body["kind"]]["spec"]["versions"] if (group, body["kind"]) in crds else None
    return listed is not None and not any(one["name"] == version and one["served"] for one in listed)
