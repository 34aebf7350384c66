"""The providers that `management.providers` asks for."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from gitops_gen.errors import Problem, nearest_hint
from gitops_gen.spec import Config
from gitops_gen.spec.keys import ManagedProviderKeys
from gitops_gen.spec.versions import Versions
from gitops_gen.support.kube.version import OLDEST_CLUSTER_API, Version

_KINDS = {"infrastructure": "InfrastructureProvider", "ipam": "IPAMProvider", "addon": "AddonProvider"}
_TOPOLOGY = {"ClusterTopology": True}


class Provider(NamedTuple):
    kind: str
    name: str
    namespace: str
    version: str
    gates: dict[str, bool]
    secret: str = ""
    variables: tuple[str, ...] = ()


def template_names(config: Config) -> dict[str, Any]:
    return {"managed_providers": list(_providers(config))}


def _providers(config: Config) -> Iterator[Provider]:
    management = config.keys["management"]
    if not management["providers"]:
        return
    core = _core_version(config)
    yield Provider("CoreProvider", "cluster-api", "capi-system", core, _TOPOLOGY | management["featureGates"])
    yield Provider("BootstrapProvider", "kubeadm", "capi-kubeadm-bootstrap-system", core, {})
    yield Provider("ControlPlaneProvider", "kubeadm", "capi-kubeadm-control-plane-system", core, _TOPOLOGY)
    for name, written in management["providers"].items():
        yield _provider(config, name, written)
        if (name, written["kind"]) == ("metal3", "infrastructure"):  # Metal3 has an IPAM provider too.
            yield Provider("IPAMProvider", name, "metal3-ipam-system", _versions(config).provider("metal3-ipam"), {})


def _versions(config: Config) -> Versions:
    return Versions(config.blueprint, config.source, config.version)


def _core_version(config: Config) -> str:
    return config.keys["management"]["version"] or _versions(config).provider("cluster-api")


def _provider(config: Config, name: str, written: ManagedProviderKeys) -> Provider:
    is_infrastructure = written["kind"] == "infrastructure"
    facts = config.blueprint.provider_facts(name) if is_infrastructure else {}
    needs = config.blueprint.mapping("management-cluster/providers.yaml").plain().get(name, {}) if facts else {}
    pinned = re.search(r"--infrastructure [-\w]+(?::(\S+))?", facts.get("clusterctl", ""))
    is_part_of_core = bool(pinned) and name == "docker"
    return Provider(
        kind=_KINDS[written["kind"]],
        name=name,
        namespace=facts.get("namespacePrefix", f"{name}-{written['kind']}-") + "system",
        version=written["version"] or (_core_version(config) if is_part_of_core else pinned and pinned[1]) or "",
        gates=needs.get("featureGates", {}) | written["featureGates"],
        secret=written["secretRef"] or "",
        variables=tuple(needs.get("variables", ())),
    )


def providers_can_be_installed(config: Config) -> Iterator[Problem]:
    management = config.keys["management"]
    for name, written in management["providers"].items():
        path, provider = ("management", "providers", name), _provider(config, name, written)
        if name in ("cluster-api", "kubeadm"):
            hint = f"Remove this entry. To choose the version of {name}, set management.version."
            yield config.problem(path, f"every management cluster gets {name}", hint)
        elif not provider.version:
            hint = nearest_hint(name, set(config.blueprint.subfolders("providers")) - {name})
            yield config.problem(path, f"gitops-gen pins no version of {name}", hint or "Set version in this entry.")
        if provider.variables and not provider.secret:
            message = f"the Cluster API operator cannot install {name} without {' and '.join(provider.variables)}"
            yield config.problem(
                path, message, "Set secretRef. To see how to create that Secret, run: gitops-gen show secrets"
            )
    if not management["providers"] and (management["version"] or management["featureGates"]):
        yield config.problem(
            ("management",), "these settings have no effect without a provider", "Set management.providers."
        )
    if management["version"] and Version.of_cluster(management["version"]) < OLDEST_CLUSTER_API:
        message = f"the clusters that gitops-gen makes need Cluster API {OLDEST_CLUSTER_API} or later"
        yield config.advice(("management", "version"), message, "Use a later version before you apply such a cluster.")


KEY_RULES = (providers_can_be_installed,)
