"""Comparing what the topology controller made with `machines_of`, our model of it."""

from gitops_gen.state.class_patches import COMPUTED
from gitops_gen.state.machines import CONTROL_PLANE
from gitops_gen.support.kube.objects import dig, map_at, with_metadata
from support.controllers.server import condition

_TEMPLATE = ("spec", "template", "spec")


def differences(api, namespace, model, waiting=()):
    """The groups in `waiting` are held, so they may still be as they were."""
    topology = condition(api.cluster(namespace), "TopologyReconciled")
    if topology.get("status") != "True" and not (waiting and topology.get("reason", "").endswith("UpgradeDeferred")):
        return [f"topology: {topology}"]
    live = api.deployments(namespace) | {CONTROL_PLANE: api.control_plane(namespace)}
    if live.keys() != model.groups.keys():
        return [f"the groups are {sorted(live)}"]
    return [
        f"{name}: {what} is {actual}, and our model has {expected}"
        for name, group in model.groups.items()
        if name not in waiting
        for what, actual, expected in _pairs(api.management, live[name], group, model.version)
        if actual != expected
    ]


def _pairs(server, obj, group, version):
    namespace, spec = obj["metadata"]["namespace"], obj["spec"]
    template = spec["machineTemplate" if group.name == CONTROL_PLANE else "template"]
    machine = template["spec"]
    if group.name == CONTROL_PLANE:
        bootstrap = {"spec": {"template": {"spec": {"kubeadmConfigSpec": spec["kubeadmConfigSpec"]}}}}
        yield "the version", spec["version"], version
        yield "kubeadm", *_specs(server, namespace, bootstrap, group.bootstrap, "kubeadmConfigSpec")
    else:
        bootstrap = server.follow(machine["bootstrap"]["configRef"], namespace)
        yield "the version", machine["version"], version
        yield "the zone", machine.get("failureDomain"), group.zone
        yield "kubeadm", *_specs(server, namespace, bootstrap, group.bootstrap)
    infrastructure = server.follow(machine["infrastructureRef"], namespace)
    yield "the machine", *_specs(server, namespace, infrastructure, group.machine)
    yield "the size", spec["replicas"], min(max(spec["replicas"], group.size.min), group.size.max)
    labels = dig(group.entry, "metadata", "labels") or {}
    yield "the labels", {key: dig(template, "metadata", "labels", key) for key in labels}, labels
    # Not status.observedGeneration, which a control plane holds back while it cannot reach etcd.
    yield "whether its controller has seen it", bool(condition(obj, "RollingOut")), True


def _specs(server, namespace, live, modelled, *below):
    """Both with the server's defaults, and without what a patch computes, which the model does not try to."""
    for operation, *_ in modelled.get(COMPUTED, []):
        _undo(live, operation["path"])
    body = {key: value for key, value in modelled.items() if key != COMPUTED}
    defaulted = server.client.create(with_metadata(body, name="model", namespace=namespace), dry_run=True)
    if "sshPublicKey" not in map_at(modelled, *_TEMPLATE):  # azure's webhook makes up a new one each time
        for obj in (live, defaulted):
            map_at(obj, *_TEMPLATE).pop("sshPublicKey", None)
    return dig(live, *_TEMPLATE, *below), dig(defaulted, *_TEMPLATE, *below)


def _undo(obj, pointer):
    *parents, last = pointer.split("/")[1:]
    if holder := dig(obj, *parents):
        holder.pop({"-": -1, "0": 0}.get(last, last))
