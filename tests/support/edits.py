"""Edits of one repository, each with the level and the number of machines that `plan` must give."""

from typing import NamedTuple

BASE = """
kubernetesVersion: v1.34.3
nodes:
  - role: control-plane
    replicas: 3
  - name: general
    role: worker
    replicas: 5
    zones: [a, b, c]
  - name: batch
    role: worker
    replicas: 2
  - name: burst
    role: worker
    autoscale: {min: 1, max: 4}
  - name: spare
    role: worker
    replicas: 0
telemetry:
  metrics:
    heat: {query: node_hwmon_temp_celsius}
  policies:
    cool:
      namespace: ml
      dontschedule: [heat > 80]
"""
CLAIM = """
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data, namespace: default}
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
"""
SCHEDULER_PATCH = "kind: Pod\nmetadata: {name: kube-scheduler}\nspec: {terminationGracePeriodSeconds: 60}\n"


def patch(kind, name, operation):
    head = "apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component\n"
    return {
        "patches/kustomization.yaml": f"{head}patches:\n- target: {{kind: {kind}, name: {name}}}\n  patch: |\n    - {operation}\n"
    }


class Edit(NamedTuple):
    """`machines` is the sum over the changes of `level`. `replaced` names the pools whose machines roll."""

    name: str
    level: str
    machines: int
    settings: tuple = ()
    files: dict | None = None  # by path: the text, or None to delete it
    replaced: tuple = ()

    def apply(self, repo):
        for name, text in (self.files or {}).items():
            (repo.root / name).unlink() if text is None else repo.write(name, text)
        return repo.set(*self.settings)


def create(new, *flags, **options):
    """The repository that the edits start from, committed."""
    return new(BASE, *flags, commit=True, **options).write("resources/workload/claim.yaml", CLAIM).render().commit()


PLANE = ("control plane",)
ALL = (*PLANE, "batch", "burst", "general", "spare")
KUBEADM = "/spec/template/spec/kubeadmConfigSpec"

EDITS = [
    Edit("scale up", "safe", 2, ("nodes.general.replicas=7",)),
    Edit("scale the control plane up", "safe", 2, ("nodes.control-plane.replicas=5",)),
    Edit("scale up from zero", "safe", 3, ("nodes.spare.replicas=3",)),
    Edit("new pool", "safe", 2, ("nodes.extra={role: worker, replicas: 2}",)),
    Edit("new zone with its own machines", "safe", 2, ("nodes.general={zones: [a, b, c, d], replicas: 7}",)),
    Edit("raise the autoscaler's max", "safe", 2, ("nodes.burst.autoscale.max=6",)),
    Edit("lower the autoscaler's min", "safe", 0, ("nodes.burst.autoscale.min=0",)),
    Edit("in-place label", "safe", 0, ("nodes.general.labels.node-role.kubernetes.io/web=yes",)),
    Edit(
        "in-place control-plane label", "safe", 0, ("nodes.control-plane.labels.node-restriction.kubernetes.io/tier=a",)
    ),
    Edit("change an empty pool", "safe", 0, ("nodes.spare.kubeletArgs.max-pods=50",), replaced=("spare",)),
    Edit("add-on values", "safe", 0, ("addons.prometheus.values.retention=7d",)),
    Edit("add-on image", "safe", 0, ("addons.node-exporter.values.image.tag=v1.13.1",)),
    Edit("new policy", "safe", 0, ("telemetry.policies.calm={scheduleonmetric: lowest heat}",)),
    Edit("new metric", "safe", 0, ("telemetry.metrics.load.preset=load",)),
    Edit("removed policy", "safe", 0, ("telemetry.policies.cool=null",)),
    Edit("policy that deschedules", "safe", 0, ("telemetry.policies.cool.deschedule=[heat > 90]",)),
    Edit(
        "new referenced chart",
        "safe",
        0,
        ("addons.web={chart: web, repo: 'https://charts.example.com', version: 1.0.0}",),
    ),
    Edit("ha overlay", "safe", 0, ("overlays=[ha]",)),
    Edit("repository address", "safe", 0, ("gitops.repoURL=https://git.example.com/moved.git",)),
    Edit(
        "health check",
        "safe",
        0,
        files=patch(
            "ClusterClass",
            "demo",
            "{op: replace, path: /spec/controlPlane/healthCheck/checks/nodeStartupTimeoutSeconds, value: 600}",
        ),
    ),
    Edit(
        "CoreDNS image",
        "safe",
        0,
        files=patch(
            "KubeadmControlPlaneTemplate",
            "control-plane",
            f"{{op: add, path: {KUBEADM}/clusterConfiguration/dns, value: {{imageTag: v1.12.4}}}}",
        ),
    ),
    Edit(
        "drain time-out",
        "safe",
        0,
        files=patch(
            "Cluster",
            "demo",
            "{op: add, path: /spec/topology/controlPlane/deletion, value: {nodeDrainTimeoutSeconds: 60}}",
        ),
    ),
    Edit("patch version", "disruptive", 14, ("kubernetesVersion=v1.34.8",), replaced=ALL),
    Edit("minor version", "disruptive", 14, ("kubernetesVersion=v1.35.5",), replaced=ALL),
    Edit("pool image", "disruptive", 5, ("nodes.general.machine.image=kindest/node:v1.34.0",), replaced=("general",)),
    Edit("image of every machine", "disruptive", 14, ("nodeDefaults.machine.image=example.com/node:1",), replaced=ALL),
    Edit(
        "machine template",
        "disruptive",
        2,
        ("nodes.batch.machine.mounts=[{hostPath: /a, containerPath: /b}]",),
        replaced=("batch",),
    ),
    Edit("kubelet label", "disruptive", 5, ("nodes.general.labels.example.com/tier=web",), replaced=("general",)),
    Edit("taint", "disruptive", 2, ("nodes.batch.taints=['batch=true:NoSchedule']",), replaced=("batch",)),
    Edit(
        "kubelet flag of an autoscaled pool",
        "disruptive",
        4,
        ("nodes.burst.kubeletArgs.max-pods=50",),
        replaced=("burst",),
    ),
    Edit("file", "disruptive", 2, ("nodes.batch.files=[{path: /etc/motd, content: hello}]",), replaced=("batch",)),
    Edit("command", "disruptive", 3, ("nodes.control-plane.postKubeadmCommands=[date]",), replaced=PLANE),
    Edit("API server flag", "disruptive", 3, ("controlPlane.apiServer.extraArgs.audit-log-maxage=30",), replaced=PLANE),
    Edit("etcd flag", "disruptive", 3, ("controlPlane.etcd.extraArgs.snapshot-count=5000",), replaced=PLANE),
    Edit("Pod Security level", "disruptive", 3, ("podSecurity.enforce=restricted",), replaced=PLANE),
    Edit("TAS ignorable", "disruptive", 3, ("telemetry.whenUnavailable=ignore",), replaced=PLANE),
    Edit("first cell", "disruptive", 3, ("cells.jobs.pools=[batch]",), replaced=PLANE),
    Edit(
        "cell dedicated in one zone",
        "disruptive",
        5,
        ("cells.east={pools: [general], zones: [a], dedicated: true}",),
        replaced=(*PLANE, "general"),
    ),
    Edit(
        "static-pod patch",
        "disruptive",
        3,
        ("controlPlane.patches=[scheduler.yaml]",),
        {"scheduler.yaml": SCHEDULER_PATCH},
        PLANE,
    ),
    Edit(
        "patched template",
        "disruptive",
        2,
        files=patch(
            "KubeadmConfigTemplate", "pool-batch", "{op: add, path: /spec/template/spec/ntp, value: {enabled: true}}"
        ),
        replaced=("batch",),
    ),
    Edit("scale down", "disruptive", 2, ("nodes.general.replicas=3",)),
    Edit("scale the control plane down", "disruptive", 2, ("nodes.control-plane.replicas=1",)),
    Edit("scale to zero", "disruptive", 2, ("nodes.batch.replicas=0",)),
    Edit(
        "scale down and replace",
        "disruptive",
        5,
        ("nodes.general={replicas: 3, kubeletArgs: {v: 2}}",),
        replaced=("general",),
    ),
    Edit("new zone that takes a machine from another", "disruptive", 1, ("nodes.general.zones=[a, b, c, d]",)),
    Edit("fixed to autoscaled", "disruptive", 1, ("nodes.batch.autoscale={min: 1, max: 5}",)),
    Edit("autoscaled to fixed", "disruptive", 2, ("nodes.burst.replicas=2",)),
    Edit("lower the autoscaler's max", "disruptive", 1, ("nodes.burst.autoscale.max=3",)),
    Edit("delivery of one add-on", "disruptive", 0, ("addons.kindnet.delivery=crs",)),
    Edit("delivery of all", "disruptive", 0, ("gitops.delivery=helm",)),
    Edit("engine", "disruptive", 0, ("gitops.engine=flux",)),
    Edit("CNI", "disruptive", 0, ("network.cni=cilium",)),
    Edit("pool removed", "destructive", 2, ("nodes.batch=null",)),
    Edit("pool renamed", "destructive", 2, ("nodes.batch=null", "nodes.jobs={role: worker, replicas: 2}")),
    Edit("zone removed", "destructive", 1, ("nodes.general.zones=[a, b]",)),
    Edit("zone renamed", "destructive", 1, ("nodes.general.zones=[a, b, d]",)),
    Edit("zones given to a pool", "destructive", 2, ("nodes.batch.zones=[a, b]",)),
    Edit("CRD dropped with TAS", "destructive", 0, ("addons.tas.enabled=false",), replaced=PLANE),
    Edit("volume dropped", "destructive", 0, files={"resources/workload/claim.yaml": None}),
    Edit("namespace dropped", "destructive", 0, ("addons.prometheus.namespace=metrics",)),
    Edit("cluster renamed", "destructive", 14, ("name=other",)),
    Edit("patch downgrade", "blocked", 0, ("kubernetesVersion=v1.34.0",)),
    Edit("minor downgrade", "blocked", 0, ("kubernetesVersion=v1.33.7",)),
    Edit("skipped minor", "blocked", 0, ("kubernetesVersion=v1.36.1",)),
    Edit("pod range", "blocked", 0, ("network.pods=172.16.0.0/16",)),
    Edit("Service range", "blocked", 0, ("network.services=10.96.0.0/16",)),
    Edit(
        "provider",
        "blocked",
        0,
        (
            "provider={name: aws, region: eu-west-1}",
            "nodeDefaults.machine.instanceType=m6i.large",
            "nodes.general.zones=null",
        ),
    ),
    Edit(
        "etcd mode", "blocked", 0, ("nodes.external-etcd.endpoints=['https://etcd.example.com:2379']",), replaced=PLANE
    ),
    Edit(
        "certificates folder",
        "blocked",
        0,
        files=patch(
            "KubeadmControlPlaneTemplate",
            "control-plane",
            f"{{op: add, path: {KUBEADM}/clusterConfiguration/certificatesDir, value: /pki}}",
        ),
        replaced=PLANE,
    ),
    Edit(
        "selector of a Deployment",
        "blocked",
        0,
        files=patch(
            "Deployment",
            "prometheus",
            "{op: add, path: /spec/selector/matchLabels/app.kubernetes.io~1instance, value: prometheus}",
        ),
    ),
]
