"""The warning about providers that make each other's autoscalers hang when they share a management cluster."""

from __future__ import annotations

from collections.abc import Iterator

from gitops_gen.blueprint import Blueprint
from gitops_gen.errors import Advice
from gitops_gen.fleet.definition import Fleet, Member
from gitops_gen.spec.layers import provider_name
from gitops_gen.support.kube.version import Version

# An older autoscaler asks for a machine template in the newest version of its API group, and waits for ever.
_FIRST_SOUND_AUTOSCALER = Version.parse("v1.35.0")


def hanging_autoscalers(fleet: Fleet) -> Iterator[Advice]:
    """Yield a warning for each provider that has a cluster whose autoscaler would hang. Only the fleet file is read."""
    versions = {name: _api_version(name) for name in {provider_name(member.layer) for member in fleet.members}}
    newer = sorted(name for name, version in versions.items() if version == "v1beta2")
    for provider in sorted(name for name, version in versions.items() if newer and version == "v1beta1"):
        members = (one for one in fleet.members if provider_name(one.layer) == provider)
        if first := next(filter(_has_old_autoscaler, members), None):
            yield Advice(
                f"before Kubernetes 1.35 the autoscaler hangs on {provider}'s machine templates if the management "
                f"cluster also has the {newer[0]} provider",
                hint=f"Upgrade {first.name}, and every other autoscaled {provider} cluster, to Kubernetes 1.35 "
                "or later. Or give the two providers separate management clusters.",
            )


def _api_version(provider: str) -> str:
    blueprint = Blueprint.bundled()
    if provider not in blueprint.subfolders("providers"):
        return ""
    return blueprint.mapping(f"providers/{provider}/provider.yaml").text_at("apiVersion").rpartition("/")[2]


def _has_old_autoscaler(member: Member) -> bool:
    nodes = member.layer.get("nodes")
    entries = [member.layer.get("nodeDefaults"), *(nodes.items if nodes else [])]
    try:
        is_old = Version.parse(member.layer.text_at("kubernetesVersion")) < _FIRST_SOUND_AUTOSCALER
    except ValueError:
        return False
    return is_old and any(entry and entry.get("autoscale", "max") for entry in entries)
