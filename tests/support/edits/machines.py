"""Edits that reach machines by patches or `resources/`, and edits that only seem to."""

from support.edits.model import ALL, KUBEADM, NO_PATCHES, PLANE, Edit, Step, add, patch, patches

DEPLOYMENTS = "/spec/topology/workers/machineDeployments"  # batch, burst, general-a, -b, -c, spare
TEAM = "{labels: {example.com/team: a}}"
UPGRADE = ("kubernetesVersion=v1.34.8",)
A_TIME = "2030-01-01T00:00:00Z"
PAUSED = patch("Cluster", "demo", add("/spec/paused", "true"))
MORE_PODS = ("nodes.batch.kubeletArgs.max-pods=50",)
EXTRA = "MachineDeployment demo/extra"
UNREAD = "plan has no rule for"


def on_plane(*operations):
    return patch("KubeadmControlPlaneTemplate", "control-plane", *operations)


def on_cluster(*operations):
    return patch("Cluster", "demo", *operations)


def holding(index, annotation):
    return on_cluster(
        add(f"{DEPLOYMENTS}/{index}/metadata", f"{{annotations: {{topology.cluster.x-k8s.io/{annotation}: ''}}}}")
    )


def class_patch(operation, *, value="one"):
    """A patch of the pool batch, beside the variable `word`."""
    selector = (
        "{apiVersion: bootstrap.cluster.x-k8s.io/v1beta2, kind: KubeadmConfigTemplate, "
        "matchResources: {machineDeploymentClass: {names: [batch]}}}"
    )
    definition = f"{{name: own, definitions: [{{selector: {selector}, jsonPatches: [{operation}]}}]}}"
    variable = "{name: word, required: false, schema: {openAPIV3Schema: {type: string}}}"
    return patches(
        ("ClusterClass", "demo", add("/spec/patches/-", definition), add("/spec/variables/-", variable)),
        ("Cluster", "demo", add("/spec/topology/variables", f"[{{name: word, value: {value}}}]")),
    )


def echo(expression):
    return (
        f"{{op: add, path: /spec/template/spec/bootCommands, valueFrom: {{template: '[echo {{{{ {expression} }}}}]'}}}}"
    )


def deployment(replicas=20, template="extra-1", command="date", labels="", image="a", more=""):
    """A MachineDeployment that no class makes, with its templates."""
    text = f"""
apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
kind: KubeadmConfigTemplate
metadata: {{name: extra, namespace: demo}}
spec: {{template: {{spec: {{preKubeadmCommands: [{command}]}}}}}}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: DevMachineTemplate
metadata: {{name: {template}, namespace: demo}}
spec: {{template: {{spec: {{backend: {{docker: {{customImage: "example.com/{image}:1"}}}}}}}}}}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineDeployment
metadata: {{name: extra, namespace: demo}}
spec:
  clusterName: demo
  replicas: {replicas}
  selector: {{matchLabels: {{pool: extra}}}}
  {more}
  template:
    metadata: {{labels: {{pool: extra, {labels}}}}}
    spec:
      clusterName: demo
      version: v1.34.3
      bootstrap: {{configRef: {{apiGroup: bootstrap.cluster.x-k8s.io, kind: KubeadmConfigTemplate, name: extra}}}}
      infrastructureRef: {{apiGroup: infrastructure.cluster.x-k8s.io, kind: DevMachineTemplate, name: {template}}}
"""
    return {"resources/management/extra.yaml": text}


def control_plane(version="v1.34.3", replicas=3, flags="{v: '2'}", dns="v1.12.1"):
    """The control plane of another cluster, in the older API version."""
    text = f"""
apiVersion: controlplane.cluster.x-k8s.io/v1beta1
kind: KubeadmControlPlane
metadata: {{name: old, namespace: demo}}
spec:
  version: {version}
  replicas: {replicas}
  machineTemplate:
    infrastructureRef: {{apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: DockerMachineTemplate, name: old}}
  kubeadmConfigSpec:
    clusterConfiguration: {{apiServer: {{extraArgs: {flags}}}, dns: {{imageTag: {dns}}}}}
"""
    return {"resources/management/old.yaml": text}


def machine_pool(name="big", replicas=30, image="a"):
    templates = f"""
apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
kind: KubeadmConfigTemplate
metadata: {{name: set, namespace: demo}}
spec: {{template: {{spec: {{preKubeadmCommands: [date]}}}}}}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: DevMachinePoolTemplate
metadata: {{name: set-{image}, namespace: demo}}
spec: {{template: {{spec: {{image: {image}}}}}}}
"""
    bootstrap = "{apiVersion: bootstrap.cluster.x-k8s.io/v1beta2, kind: KubeadmConfigTemplate, name: set}"
    machine = (
        f"{{apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: DevMachinePoolTemplate, name: set-{image}}}"
    )
    of_class = f"[{{class: set, bootstrap: {{templateRef: {bootstrap}}}, infrastructure: {{templateRef: {machine}}}}}]"
    entry = f"[{{name: {name}, class: set, replicas: {replicas}}}]"
    return {"resources/management/set.yaml": templates} | patches(
        ("ClusterClass", "demo", add("/spec/workers/machinePools", of_class)),
        ("Cluster", "demo", add("/spec/topology/workers/machinePools", entry)),
    )


HEALTH_CHECK = """
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineHealthCheck
metadata: {name: own, namespace: demo}
spec: {clusterName: demo, selector: {matchLabels: {pool: extra}}}
"""
WITH_EXTRA, WITH_OLD, WITH_POOL = (Step(files=files()) for files in (deployment, control_plane, machine_pool))
OLD = ("KubeadmControlPlane demo/old",)
ON_DELETE = on_cluster(add(f"{DEPLOYMENTS}/0/rollout", "{strategy: {type: OnDelete}}"))
WAIT = "{controlPlaneComponentHealthCheckSeconds: 1200}"

COMPARED = [
    Edit(
        "label inside every machine template",
        "disruptive",
        14,
        files=patch("DevMachineTemplate", None, add("/spec/template/metadata", TEAM)),
        replaced=ALL,
        says="example.com/team",
    ),
    Edit(
        "label inside a bootstrap template",
        "disruptive",
        2,
        files=patch("KubeadmConfigTemplate", "pool-batch", add("/spec/template/metadata", TEAM)),
        replaced=("batch",),
    ),
    Edit(
        "label on a machine template",
        "safe",
        0,
        files=patch("DevMachineTemplate", None, add("/metadata/labels", "{team: a}")),
        says="metadata.labels.team",
    ),
    Edit("label inside the control plane's template", "safe", 0, files=on_plane(add("/spec/template/metadata", TEAM))),
    Edit("label on the Cluster", "safe", 0, files=on_cluster(add("/metadata/labels/team", "a")), says="labels.team"),
    Edit(
        "time that kubeadm waits",
        "safe",
        0,
        files=on_plane(*(add(f"{KUBEADM}/{step}Configuration/timeouts", WAIT) for step in ("init", "join"))),
    ),
    Edit(
        "discovery",
        "safe",
        0,
        files=on_plane(add(f"{KUBEADM}/joinConfiguration/discovery", "{file: {kubeConfigPath: /etc/discovery.conf}}")),
    ),
    Edit(
        "setting of the first machine alone",
        "safe",
        0,
        files=on_plane(add(f"{KUBEADM}/initConfiguration/skipPhases", "[addon/kube-proxy]")),
    ),
    Edit(
        "control plane's default format written out",
        "safe",
        0,
        files=on_plane(add(f"{KUBEADM}/format", "cloud-config")),
    ),
    Edit(
        "pool's default format left out",
        "safe",
        0,
        files=patch("KubeadmConfigTemplate", "pool-batch", "{op: remove, path: /spec/template/spec/format}"),
    ),
    Edit(
        "Cluster's defaults written out",
        "safe",
        0,
        files=on_cluster(add("/spec/paused", "false"), add("/spec/clusterNetwork/apiServerPort", 6443)),
    ),
    Edit(
        "order of commands",
        "disruptive",
        2,
        ("nodes.batch.postKubeadmCommands=[id, date]",),
        replaced=("batch",),
        says="(order)",
        given=Step(("nodes.batch.postKubeadmCommands=[date, id]",)),
    ),
    Edit(
        "variable of a Go template",
        "disruptive",
        2,
        files=class_patch(echo(".word"), value="two"),
        replaced=("batch",),
        certain=False,
        given=Step(files=class_patch(echo(".word"))),
    ),
    Edit(
        "scaling a pool whose Go template reads its size",
        "disruptive",
        2,
        ("nodes.batch.replicas=3",),
        replaced=("batch",),
        certain=False,
        given=Step(files=class_patch(echo(".builtin.machineDeployment.replicas"))),
    ),
    Edit(
        "scaling a pool whose Go template reads its name",
        "safe",
        1,
        ("nodes.batch.replicas=3",),
        given=Step(files=class_patch(echo(".builtin.machineDeployment.topologyName"))),
    ),
    Edit(
        "class patch that cannot apply",
        "blocked",
        0,
        files=class_patch(add("/spec/template/spec/ntp/enabled", "true")),
        says="would stall",
    ),
    Edit(
        "rollout.after of a pool",
        "disruptive",
        2,
        files=on_cluster(add(f"{DEPLOYMENTS}/0/rollout", f"{{after: '{A_TIME}'}}")),
        replaced=("batch",),
        certain=False,
        says=A_TIME,
    ),
    Edit(
        "rollout.after of the control plane",
        "disruptive",
        3,
        files=on_cluster(add("/spec/topology/controlPlane/rollout", f"{{after: '{A_TIME}'}}")),
        replaced=PLANE,
        certain=False,
    ),
]
WAITING = [
    Edit("hold with no upgrade", "safe", 0, files=holding(0, "defer-upgrade"), says="is held"),
    Edit(
        "upgrade with a deferred pool",
        "disruptive",
        12,
        UPGRADE,
        holding(0, "defer-upgrade"),
        (*PLANE, "burst", "general", "spare"),
        says="waits to replace its 2 machines",
    ),
    Edit(
        "upgrade with a held sequence",
        "disruptive",
        9,
        UPGRADE,
        holding(2, "hold-upgrade-sequence"),
        (*PLANE, "batch", "burst"),
        says="waits to replace its 5 machines",
    ),
    Edit(
        "end of a hold",
        "disruptive",
        2,
        files=NO_PATCHES,
        replaced=("batch",),
        certain=False,
        given=Step(UPGRADE, holding(0, "defer-upgrade")),
    ),
    Edit(
        "upgrade of a held pool whose class changes too",
        "disruptive",
        14,
        (*UPGRADE, *MORE_PODS),
        holding(0, "defer-upgrade"),
        ALL,
        says="The ClusterClass syncs before the Cluster",
    ),
    Edit(
        "second upgrade during a hold",
        "disruptive",
        12,
        ("kubernetesVersion=v1.34.9",),
        replaced=(*PLANE, "burst", "general", "spare"),
        says="cannot take a new version",
        given=Step(UPGRADE, holding(0, "defer-upgrade")),
    ),
    Edit(
        "note on an upgrade",
        "disruptive",
        14,
        ("kubernetesVersion=v1.34.9",),
        replaced=ALL,
        says="A pool cannot grow or be repaired",
    ),
    Edit(
        "scaling a held pool",
        "safe",
        1,
        ("nodes.batch.replicas=3",),
        says="its new size and settings wait",
        given=Step(files=holding(0, "defer-upgrade")),
    ),
    Edit("pause", "safe", 0, files=PAUSED, says="is paused"),
    Edit(
        "change while paused",
        "safe",
        0,
        MORE_PODS,
        certain=False,
        says="until the pause ends",
        given=Step(files=PAUSED),
    ),
    Edit("end of a pause", "disruptive", 14, files=NO_PATCHES, replaced=ALL, certain=False, given=Step(files=PAUSED)),
    Edit(
        "change under OnDelete",
        "safe",
        0,
        MORE_PODS,
        certain=False,
        says="until you delete them",
        given=Step(files=ON_DELETE),
    ),
    Edit(
        "end of OnDelete",
        "disruptive",
        2,
        files=NO_PATCHES,
        replaced=("batch",),
        certain=False,
        given=Step(files=ON_DELETE),
    ),
    Edit(
        "order of an upgrade",
        "safe",
        0,
        files=on_cluster(f"{{op: move, from: {DEPLOYMENTS}/2, path: {DEPLOYMENTS}/0}}"),
        says="upgrades its pools in a new order",
    ),
    Edit(
        "pools upgraded at once",
        "safe",
        0,
        files=on_cluster(add("/metadata/annotations", "{topology.cluster.x-k8s.io/upgrade-concurrency: '2'}")),
        says="at once",
    ),
]
ELSEWHERE = [
    Edit("plain deployment added", "safe", 20, files=deployment()),
    Edit(
        "plain deployment deleted", "destructive", 20, files={"resources/management/extra.yaml": None}, given=WITH_EXTRA
    ),
    Edit("plain deployment scaled down", "disruptive", 5, files=deployment(15), given=WITH_EXTRA),
    Edit("plain deployment's label", "safe", 0, files=deployment(labels="team: a"), given=WITH_EXTRA),
    Edit(
        "plain deployment's new template",
        "disruptive",
        20,
        files=deployment(template="extra-2", image="b"),
        replaced=(EXTRA,),
        says="example.com/b:1",
        given=WITH_EXTRA,
    ),
    Edit(
        "plain deployment's bootstrap template edited",
        "safe",
        0,
        files=deployment(command="id"),
        says="only machines created later",
        given=WITH_EXTRA,
    ),
    Edit(
        "plain deployment's machine template edited",
        "blocked",
        0,
        files=deployment(image="b"),
        certain=False,
        given=WITH_EXTRA,
    ),
    Edit(
        "plain control plane's flag",
        "disruptive",
        3,
        files=control_plane(flags="{v: '3'}"),
        replaced=OLD,
        given=WITH_OLD,
    ),
    Edit("plain control plane's CoreDNS", "safe", 0, files=control_plane(dns="v1.12.4"), given=WITH_OLD),
    Edit("plain control plane downgraded", "blocked", 0, files=control_plane("v1.33.1"), replaced=OLD, given=WITH_OLD),
    Edit("machine pool swapped for a smaller one", "destructive", 30, files=machine_pool("small", 1), given=WITH_POOL),
    Edit("machine pool scaled up", "safe", 5, files=machine_pool(replicas=35), given=WITH_POOL),
    Edit(
        "machine pool's image",
        "disruptive",
        30,
        files=machine_pool(image="b"),
        replaced=("machine pool set",),
        certain=False,
        given=WITH_POOL,
    ),
]
UNACCOUNTED = [
    Edit(
        "field with no rule in a pool",
        "disruptive",
        0,
        files=on_cluster(add(f"{DEPLOYMENTS}/0/readinessGates", "[{conditionType: Odd}]")),
        certain=False,
        says="machineDeployments[batch].readinessGates",
    ),
    Edit(
        "field with no rule in the class",
        "disruptive",
        0,
        files=patch("ClusterClass", "demo", add("/spec/infrastructure/naming", "{template: own}")),
        certain=False,
        says="spec.infrastructure.naming.template",
    ),
    Edit(
        "annotation that steers Cluster API",
        "disruptive",
        0,
        files=on_cluster(
            add(
                "/spec/topology/controlPlane/metadata",
                "{annotations: {controlplane.cluster.x-k8s.io/skip-coredns: ''}}",
            )
        ),
        certain=False,
        says="skip-coredns",
    ),
    Edit(
        "kind with no rule",
        "disruptive",
        0,
        files={"resources/management/check.yaml": HEALTH_CHECK},
        certain=False,
        says=UNREAD,
    ),
    Edit(
        "field with no rule in a plain deployment",
        "disruptive",
        0,
        files=deployment(more="unheardOf: 1"),
        certain=False,
        says="spec.unheardOf",
        given=WITH_EXTRA,
    ),
    Edit(
        "new health condition",
        "disruptive",
        3,
        files=patch(
            "ClusterClass",
            "demo",
            add(
                "/spec/controlPlane/healthCheck/checks/unhealthyNodeConditions/-",
                "{type: DiskPressure, status: 'True', timeoutSeconds: 60}",
            ),
        ),
        certain=False,
        says="DiskPressure=True",
    ),
]
EDITS = [*COMPARED, *WAITING, *ELSEWHERE, *UNACCOUNTED]
