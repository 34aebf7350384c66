"""What a new minor version means for feature gates, for CoreDNS, and for the add-ons that follow the version."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from gitops_gen.engines import CONTROLLERS
from gitops_gen.model.build import RESOURCES
from gitops_gen.model.layout import values_file
from gitops_gen.review.plan.gates_in_use import emulated_minors, gates_of, unread_files
from gitops_gen.review.plan.rules.cluster import version_refusal
from gitops_gen.spec import Config
from gitops_gen.spec.feature_gates import is_known, refusal
from gitops_gen.state import Machines
from gitops_gen.state.comparison import Comparison, State
from gitops_gen.state.findings import Change, Level, Note
from gitops_gen.support import yamlio
from gitops_gen.support.kube.feature_gates import KUBELET, Gate
from gitops_gen.support.kube.objects import containers, dig, map_at, pod_template
from gitops_gen.support.kube.version import Version

_COREDNS = "coredns.yaml"
_SKIP_COREDNS = "controlplane.cluster.x-k8s.io/skip-coredns"
# By kind: the holder of the metadata that reaches the KubeadmControlPlane.
_CONTROL_PLANE_METADATA = {
    "Cluster": ("spec", "topology", "controlPlane"),
    "ClusterClass": ("spec", "controlPlane"),
    "KubeadmControlPlaneTemplate": ("spec", "template"),
    "KubeadmControlPlane": (),
}
_FOLLOWERS = {
    "cloud-controller": "Kubernetes does not support a cloud controller that is newer than the API server",
    "cluster-autoscaler": "the autoscaler is made for a cluster of its own minor version",
}


def _minor(machines: Machines) -> int:
    return Version.of_cluster(machines.version).minor


def _uses(machines: Machines) -> Iterator[tuple[Gate, str, int | None]]:
    """Yield each gate, the program that reads it, and the minor version that the program emulates."""
    for group in machines.groups.values():
        owner = "the control plane" if group is machines.control_plane else f"pool {group.pool}"
        emulated = emulated_minors(group.kubeadm)
        for gate in gates_of(group.kubeadm):
            reader = f"the kubelets of {owner}" if gate.program == KUBELET else gate.program
            yield gate, reader, emulated.get(gate.program)


def _refused(config: Config, machines: Machines) -> dict[tuple[Gate, str], str]:
    return {
        (gate, reader): reason
        for gate, reader, emulated in _uses(machines)
        if (reason := refusal(config, gate, _minor(machines), emulated))
    }


def gates_fit_the_version(comparison: Comparison) -> Iterator[Change]:
    """Block the feature gates that the new version refuses.

    A gate that was already wrong in the base blocks only an upgrade, so that other edits can go on.
    """
    if version_refusal(comparison):
        return
    tolerated = {} if comparison.next_minor else _refused(comparison.config, comparison.old)
    uses, reasons = defaultdict(list), defaultdict(list)
    for (gate, reader), reason in _refused(comparison.config, comparison.new).items():
        if (gate, reader) not in tolerated:
            uses[gate.name].append(f"{gate} is set for {reader}; remove the setting")
            reasons[gate.name].append(reason)
    for name in sorted(uses):
        effect = f"cannot run 1.{_minor(comparison.new)} with its setting of the feature gate {name}"
        causes = [*dict.fromkeys(reasons[name]), *uses[name]]
        yield Change(Level.BLOCKED, f"cluster {comparison.new.name}", effect, 0, causes, f"featureGate:{name}")


def gates_are_listed(comparison: Comparison) -> Iterator[Note]:
    if not comparison.next_minor:
        return
    minor = _minor(comparison.new)
    readers = defaultdict(set)
    for gate, reader, _ in _uses(comparison.new):
        readers[str(gate)].add(reader)
    if readers:
        listed = "; ".join(f"{gate} ({', '.join(sorted(readers[gate]))})" for gate in sorted(readers))
        advice = (
            f"Read what the release notes of Kubernetes 1.{minor} say about each gate."
            if is_known(comparison.config, minor)
            else f"This gitops-gen does not know Kubernetes 1.{minor}, so check that 1.{minor} accepts each gate."
        )
        yield Note(f"These feature gates are in use: {listed}. {advice}")
    for path in sorted({path for group in comparison.new.groups.values() for path in unread_files(group.kubeadm)}):
        yield Note(
            f"The plan cannot read {path}. Check that Kubernetes 1.{minor} accepts any feature gate in that file."
        )


def _coredns_tag(machines: Machines) -> str:
    return str(dig(machines.control_plane.kubeadm, "clusterConfiguration", "dns", "imageTag") or "")


def _leaves_coredns_alone(state: State) -> bool:
    return any(
        _SKIP_COREDNS in map_at(placed.body, *_CONTROL_PLANE_METADATA[identity.kind], "metadata", "annotations")
        for (side, identity), placed in state.objects.items()
        if side == "management" and identity.kind in _CONTROL_PLANE_METADATA
    )


def coredns_stays(comparison: Comparison) -> Iterator[Note]:
    before, after = _coredns_tag(comparison.old), _coredns_tag(comparison.new)
    if not comparison.next_minor:
        return
    if _leaves_coredns_alone(comparison.after):
        yield Note(
            f"CoreDNS stays at its version, because the control plane has {_SKIP_COREDNS}. Upgrade CoreDNS yourself."
        )
        return
    if after and after != before:
        return
    table, minor = comparison.config.blueprint.mapping(_COREDNS), _minor(comparison.new)
    wanted = table.text_at("kubeadm", f"1.{minor}")
    stays = f"CoreDNS stays at {before or 'the version that it runs'}"
    if before and wanted and Version.of_cluster(before) >= Version.of_cluster(wanted):
        yield Note(f"{stays}, which is no older than the {wanted} that kubeadm 1.{minor} installs.")
        return
    tag = (
        f"{wanted}, which kubeadm 1.{minor} installs"
        if wanted
        else f"the tag that kubeadm 1.{minor} installs, but no later than {table.text_at('newestMigration')}"
    )
    is_imported = comparison.config.origin == "imported"
    edit = (
        "set that field of the control plane in imported/"
        if is_imported
        else "patch that field of the KubeadmControlPlaneTemplate"
    )
    yield Note(
        f"{stays}, because Cluster API upgrades it only when clusterConfiguration.dns.imageTag changes. "
        f"To upgrade CoreDNS, {edit} to {tag}."
    )


def coredns_can_be_migrated(comparison: Comparison) -> Iterator[Note]:
    after = _coredns_tag(comparison.new)
    if after in ("", _coredns_tag(comparison.old)) or _leaves_coredns_alone(comparison.after):
        return
    newest = comparison.config.blueprint.mapping(_COREDNS).text_at("newestMigration")
    if newest and Version.of_cluster(after) > Version.of_cluster(newest):
        yield Note(
            f"CoreDNS {after} is newer than {newest}, the last version that Cluster API v1.14 can migrate to. "
            f"Use {newest}, or check that your Cluster API knows {after}."
        )


def _tags_in_values(values: Any) -> Iterator[str]:
    for key, value in map_at(values).items():
        yield from [value] if key in ("tag", "imageTag") and isinstance(value, str) else _tags_in_values(value)


def _image_tags(state: State, addon: str) -> set[str]:
    """Return the add-on's image tags: from its pods if its chart is vendored, and otherwise from its values."""
    tags = set(_tags_in_values(yamlio.load(state.snapshot.files.get(values_file(addon), b""))))
    for placed in state.objects.values():
        if placed.deliverable.name == addon and (template := pod_template(placed.body)):
            images = (str(container.get("image")).partition("@")[0] for container in containers(template["spec"]))
            tags.update(image.rpartition(":")[2] for image in images)
        elif placed.deliverable.name != RESOURCES:
            given = (values for one in CONTROLLERS.values() for values in one.values_in(placed.body, addon))
            tags.update(tag for values in given for tag in _tags_in_values(values))
    return tags


def followers_run_ahead(comparison: Comparison) -> Iterator[Note]:
    if not comparison.next_minor:
        return
    # The cloud controller of gcp has the minor version of Kubernetes as its major version.
    of_new_minor = re.compile(rf"v?(1\.)?{_minor(comparison.new)}\.")
    for addon, risk in _FOLLOWERS.items():
        added = _image_tags(comparison.after, addon) - _image_tags(comparison.before, addon)
        if tags := sorted(filter(of_new_minor.match, added)):
            yield Note(
                f"The add-on {addon} moves to {' and '.join(tags)} at once, so it is newer than the API server until "
                f"the control plane is upgraded, and {risk}. To avoid the mismatch, change upgrade.reached, or the "
                f"image tag in addons.{addon}.values, in a later commit."
            )


def followers_wait(comparison: Comparison) -> Iterator[Note]:
    lock, version = comparison.after.lock, comparison.new.version
    if lock.follows and comparison.config.lagging_minor and not version_refusal(comparison):
        names = " and ".join(sorted({key.name for key in lock.units} & _FOLLOWERS.keys()))
        yield Note(
            f"These add-ons stay at their versions for 1.{lock.follows}, so as not to run ahead of the API server: "
            f"{names}. When gitops-gen status shows the control plane at {version}, set upgrade.reached in "
            f"the fleet file if the cluster has one, and otherwise run: gitops-gen set upgrade.reached={version}"
        )


RULES = (
    gates_fit_the_version,
    gates_are_listed,
    coredns_stays,
    coredns_can_be_migrated,
    followers_run_ahead,
    followers_wait,
)
