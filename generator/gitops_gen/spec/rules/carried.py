"""Checks for keys that the provider does not support, or that a template of the user's blueprint would ignore."""

from __future__ import annotations

from collections.abc import Iterator

from gitops_gen.blueprint import Blueprint
from gitops_gen.errors import Problem
from gitops_gen.spec import formats
from gitops_gen.spec.config import Config
from gitops_gen.spec.defaults import MACHINE_ROLES
from gitops_gen.spec.pools import entries

_Path = tuple[str | int, ...]
_PROVIDER_KEYS = ("loadBalancer", "tags")
_MACHINE_KEYS = ("dataDisks", "addressPool")
_NETWORK_KEYS = {"aws": "vpc", "azure": "vnet", "openstack": "network"}


def _given(config: Config) -> Iterator[tuple[_Path, str]]:
    """Yield the path of each key that is set and that only some providers have, and the template that reads it."""
    for key in _PROVIDER_KEYS:
        if config.keys["provider"][key]:
            yield ("provider", key), "cluster.yaml.j2"
    for path, entry in entries(config, *MACHINE_ROLES):
        yield from (((*path, "machine", key), "machine.yaml.j2") for key in _MACHINE_KEYS if entry["machine"][key])


def provider_has_the_keys(config: Config) -> Iterator[Problem]:
    name, bundled = config.keys["provider"]["name"], Blueprint.bundled()
    for path, _ in _given(config):
        if (key := str(path[-1])) not in config.provider_facts["supports"]:
            others = [one for one in bundled.subfolders("providers") if key in _supported(bundled, one)]
            if name in others or name not in bundled.subfolders("providers"):
                hint = "Read the key in the provider's templates, and list the key under supports in provider.yaml."
            else:
                hint = f"Remove the key. These providers support it: {', '.join(others)}"
            yield config.problem(path, f"the provider {name} does not support {key}", hint)
    has_endpoint = any(entry["endpoint"] for _, entry in entries(config, "external-load-balancer"))
    if config.keys["provider"]["loadBalancer"] and has_endpoint:
        message = "the provider creates no load balancer, because the external-load-balancer entry has an endpoint"
        yield config.problem(("provider", "loadBalancer"), message, "Remove either this key or the endpoint.")


def _supported(blueprint: Blueprint, provider: str) -> list[str]:
    return list(blueprint.provider_facts(provider).get("supports", []))


def own_templates_read_the_keys(config: Config) -> Iterator[Problem]:
    """Report each key that the user's copy of an older template does not read.

    A template counts as reading a key if it has a word that the bundled template uses for that key.
    """
    blueprint, folder = config.blueprint, config.provider_folder
    if blueprint is Blueprint.bundled():
        return
    needs = [(path, f"{folder}/{template}", str(path[-1])) for path, template in _given(config)]
    if (key := _NETWORK_KEYS.get(config.keys["provider"]["name"], "")) and config.keys["provider"].get(key):
        needs.append((("provider", key), f"{folder}/cluster.yaml.j2", "keys.provider"))
    for path, entry in entries(config, *MACHINE_ROLES):
        if any(entry["rollout"].values()):
            needs.append(((*path, "rollout"), "management/40-cluster.yaml.j2", ".rollout"))
        if entry["role"] == "control-plane" and entry["rollout"]["maxSurge"]:
            needs.append(((*path, "rollout"), "management/10-kubeadm.yaml.j2", ".rollout"))
    if config.names.namespace != config.name:
        bundled = Blueprint.bundled()
        names = (name for top in ("management", "addons", folder) for name in bundled.under(top))
        word = "cluster_namespace"
        needs += [
            (("namespace",), name, word) for name in names if name.endswith(".yaml.j2") and word in bundled.source(name)
        ]
    for at, name, word in needs:
        if blueprint.has(name) and formats.is_own(blueprint, name) and word not in blueprint.source(name):
            message = f"{blueprint.label(name)} does not read this key"
            yield config.problem(at, message, f"Copy the lines with {word} from gitops-gen's blueprints/{name}.")


RULES = (provider_has_the_keys, own_templates_read_the_keys)
