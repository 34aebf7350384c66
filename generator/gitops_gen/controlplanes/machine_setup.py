"""What features add to the machines: each `features/NAME/setup.yaml.j2` gives part of a KubeadmConfigSpec."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

from gitops_gen.errors import InputError, Location, Problem, raise_if_any
from gitops_gen.model.build import Manifest
from gitops_gen.spec import Config, formats
from gitops_gen.spec.cluster import ClusterSpec
from gitops_gen.spec.topology.model import Pool
from gitops_gen.support.kube.control_plane import API_SERVER
from gitops_gen.support.kube.lists import Use, lists_for
from gitops_gen.support.kube.objects import dig, maps_at

# The templates `management/20-` to `24-` put these features on the control plane, where they override the user's
# settings. Users' blueprints replace those templates by path, and another order of commands would replace every
# cluster's control-plane machines.
_PLACED_BY_TEMPLATES = ("pod-security", "certificates", "scheduler", "static-pods", "cells")
_KEYED = lists_for(Use.PATCH)


def add_features(spec: ClusterSpec, manifests: Iterable[Manifest]) -> list[Manifest]:
    """Return `manifests` with each feature's setup merged in as the weaker part.

    Of two features, the one whose name sorts later wins.
    """
    blueprint, merged = spec.config.blueprint, list(manifests)
    for feature in reversed(blueprint.subfolders("features")):
        if not blueprint.has(template := f"features/{feature}/setup.yaml.j2"):
            continue
        for pool in spec.topology.workers if feature in _PLACED_BY_TEMPLATES else spec.topology.pools:
            if setup := blueprint.map(template, spec.context | {"pool": pool}):
                if feature not in (*_PLACED_BY_TEMPLATES, "components") and not formats.is_own(blueprint, template):
                    raise_if_any(_clashes(spec.config, pool, setup, feature))
                merged = _with_setup(merged, pool, setup, Location(blueprint.label(template)))
    return merged


def _clashes(config: Config, pool: Pool, setup: dict[str, Any], feature: str) -> Iterator[Problem]:
    """Yield a problem for each file or volume of the user's that would override the feature's, and so disable it."""
    paths = {file["path"] for file in maps_at(setup, "files")}
    for number, file in enumerate(pool.files):
        if file["path"] in paths:
            message = f"gitops-gen writes this file for the feature {feature}"
            yield config.problem(
                ("nodes", pool.index, "files", number, "path"), message, "Remove this entry from files."
            )
    ours = maps_at(setup, *API_SERVER.path, "extraVolumes")
    for number, volume in enumerate(config.keys["controlPlane"]["apiServer"]["extraVolumes"]):
        mount = volume["mountPath"] or volume["hostPath"]
        if any(volume["name"] == one["name"] or mount == one["mountPath"] for one in ours):
            message = f"gitops-gen mounts a volume of this name, or at this path, for the feature {feature}"
            path = ("controlPlane", "apiServer", "extraVolumes", number)
            yield config.problem(path, message, "Remove the volume, or give it another name and path.")


def _with_setup(manifests: list[Manifest], pool: Pool, setup: dict[str, Any], at: Location) -> list[Manifest]:
    kind = "KubeadmControlPlaneTemplate" if pool.is_control_plane else "KubeadmConfigTemplate"
    target = next((one for one in manifests if (one.identity.kind, one.identity.name) == (kind, pool.stem)), None)
    if target is None:
        raise InputError(Problem(f"the blueprint renders no {kind} called {pool.stem} to add this setup to", at))
    part = {"spec": {"template": {"spec": {"kubeadmConfigSpec": setup} if pool.is_control_plane else setup}}}
    return [one.with_body(_beneath(part, one.body, "", at)) if one is target else one for one in manifests]


def _beneath(weaker: Any, stronger: Any, field: str, at: Location) -> Any:
    """Merge `weaker` into `stronger`. A list gets the weaker items first, except those whose key `stronger` has.

    Items are never merged with one another, so a flag that either list repeats stays repeated.
    """
    if weaker is None or stronger is None:
        return weaker if stronger is None else stronger
    if isinstance(weaker, dict) and isinstance(stronger, dict):
        return stronger | {key: _beneath(value, stronger.get(key), key, at) for key, value in weaker.items()}
    if isinstance(weaker, list) and isinstance(stronger, list):
        if field not in _KEYED:
            return weaker + stronger
        key = _KEYED[field].key
        taken = [dig(item, key) for item in stronger]
        return [item for item in weaker if dig(item, key) not in taken] + stronger
    if _shape(weaker) != _shape(stronger):
        raise InputError(Problem(f"this key must be {_shape(stronger)}, but is {_shape(weaker)}", at, field))
    return stronger


def _shape(value: Any) -> str:
    return "a map" if isinstance(value, dict) else "a list" if isinstance(value, list) else "a single value"
