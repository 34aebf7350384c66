"""A management cluster with Cluster API's three managers, and the API server of its workload clusters."""

import socket
import time

from gitops_gen.review.rig import ApiError
from gitops_gen.review.rig.servers import free_port
from gitops_gen.state.machines import CONTROL_PLANE
from gitops_gen.support import programs
from gitops_gen.support.kube.objects import dig, with_metadata
from support import network
from support.controllers import webhooks
from support.controllers.authority import Authority, encoded
from support.controllers.binaries import controller
from support.controllers.infrastructure import Infrastructure
from support.controllers.server import Server, condition, name_of

DEPLOYMENT_NAME = "topology.cluster.x-k8s.io/deployment-name"
LAYERS = ("templates", "resources", "class", "cluster", "crs")
# How the names of each provider's kinds start.
PROVIDERS = {
    "docker": "Dev",
    "aws": "AWS",
    "gcp": "GCP",
    "azure": "Azure",
    "vsphere": "VSphere",
    "openstack": "OpenStack",
    "metal3": "Metal3",
}
# Without these, a provider's webhook refuses some fields whatever their value.
GATES = {"docker": "ClusterTopology=true", "aws": "BootstrapFormatIgnition=true", "azure": "EdgeZone=true"}


def group_of(obj):
    """The name that the Cluster's topology has for a Machine's or MachineDeployment's group."""
    return obj["metadata"]["labels"].get(DEPLOYMENT_NAME, CONTROL_PLANE)


def listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class ClusterApi:
    def __init__(self, rig, crds):
        assert network.is_isolated(), "these programs listen on every interface"
        self.rig, self.crds, self.authority = rig, crds, Authority(rig.folder / "authority")
        self._binaries = {manager: controller(manager) for manager in webhooks.KINDS}
        policies = [  # for cells, and for `withhold_workers`
            "--feature-gates=MutatingAdmissionPolicy=true",
            "--runtime-config=admissionregistration.k8s.io/v1beta1=true",
        ]
        trust = [
            f"--client-ca-file={self.authority.ca}",
            f"--tls-sni-cert-key={self.authority.cert},{self.authority.key}:localhost",
        ]
        clients = rig.api_servers(policies, policies + trust)
        self.management, self.workload = (Server(client, rig.folder) for client in clients)
        self.infrastructure = Infrastructure(self.management, self.workload)

    def start(self, *providers):
        """`providers` are the prefixes of infrastructure kinds, such as `AWS`."""
        self.install(*providers)
        self.start_managers(*webhooks.KINDS)
        self.infrastructure.start()
        return self

    def install(self, *providers):
        self.management.install(
            crd
            for (group, kind), crd in self.crds.items()
            if group.endswith("cluster.x-k8s.io")
            and (not group.startswith("infrastructure.") or kind.startswith(providers))
        )

    def start_managers(self, *managers):
        for manager, port in [(manager, self._start_manager(manager)) for manager in managers]:
            self.rig.wait_for(manager, lambda port=port: listens(port))
            webhooks.register(self.management, manager, port, self.authority)

    def start_webhooks(self, provider):
        """Those of a provider whose CRDs are installed. No object has the label that its reconcilers would want."""
        program, manifest, port = (
            controller(f"provider-{provider}"),
            controller(f"provider-{provider}.yaml"),
            free_port(),
        )
        flags = {"webhook-port": port, "webhook-cert-dir": self.authority.folder, "watch-filter": "nothing"}
        flags |= {"feature-gates": GATES[provider]} if provider in GATES else {}
        arguments = [f"--{name}={value}" for name, value in flags.items()]
        self.rig.start([program, *arguments], {"KUBECONFIG": str(self.management.kubeconfig)})
        self.rig.wait_for(program.name, lambda: listens(port))
        webhooks.register_manifest(self.management, manifest, port, self.authority)

    def collect_garbage(self):
        """Kubernetes' own controllers that finish a deletion."""
        flags = [
            "--controllers=garbage-collector-controller,namespace-controller",
            "--leader-elect=false",
            "--secure-port=0",
        ]
        for server in (self.management, self.workload):
            self.rig.start([programs.find("kube-controller-manager"), f"--kubeconfig={server.kubeconfig}", *flags])

    def _start_manager(self, manager):
        port = free_port()
        flags = {
            "kubeconfig": self.management.kubeconfig,
            "feature-gates": "ClusterTopology=true",
            "webhook-port": port,
            "webhook-cert-dir": self.authority.folder,
            "health-addr": "0",
            "diagnostics-address": "0",
        }
        self.rig.start([self._binaries[manager], *(f"--{name}={value}" for name, value in flags.items())])
        return port

    def trust(self, name, namespace=None):
        """Bring the cluster's CA, so that the kubeconfig that Cluster API writes opens the workload API server."""
        self.management.put("Namespace", "", namespace or name)
        data = {"tls.crt": self.authority.ca.read_bytes(), "tls.key": self.authority.ca_key.read_bytes()}
        self.put_secret(name, f"{name}-ca", data, namespace)

    def bring_etcd(self, name, namespace=None):
        """The Secrets of an external etcd. Cluster API never dials one, so a control plane then becomes ready."""
        self.infrastructure.runs_static_pods = True
        pair = {"tls.crt": self.authority.cert.read_bytes(), "tls.key": self.authority.key.read_bytes()}
        self.put_secret(name, f"{name}-etcd", {"tls.crt": self.authority.ca.read_bytes()}, namespace)
        self.put_secret(name, f"{name}-apiserver-etcd-client", pair, namespace)

    def withhold_workers(self, namespace):
        """Its MachineSets then make no machine, which saves most of a cluster's cost."""
        rule = {"apiGroups": ["cluster.x-k8s.io"], "apiVersions": ["*"], "resources": ["machinesets"]}
        mark = "Object{metadata: Object.metadata{annotations: {'cluster.x-k8s.io/disable-machine-create': 'true'}}}"
        policy = {
            "reinvocationPolicy": "Never",
            "matchConstraints": {"resourceRules": [rule | {"operations": ["CREATE", "UPDATE"]}]},
            "mutations": [{"patchType": "ApplyConfiguration", "applyConfiguration": {"expression": mark}}],
        }
        selector = {"namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": namespace}}}
        binding = {"policyName": "no-workers", "matchResources": selector}
        self.management.put("MutatingAdmissionPolicy", "", "no-workers", spec=policy)
        self.management.put("MutatingAdmissionPolicyBinding", "", namespace, spec=binding)

    def put_secret(self, cluster, name, data, namespace=None):
        labels = {"cluster.x-k8s.io/cluster-name": cluster}
        data = {key: encoded(text) for key, text in data.items()}
        self.management.put("Secret", namespace or cluster, name, labels, data=data)

    def apply(self, repo, tries=1, namespace=None, layers=LAYERS):
        """The management side, layer by layer. The answer is what is still refused after `tries` rounds."""
        waiting = [obj for layer in layers for obj in repo.objects(f"management/{layer}")]
        if namespace:
            waiting = [with_metadata(obj, namespace=namespace) for obj in waiting if obj["kind"] != "Namespace"]
        for attempt in range(tries):
            time.sleep(attempt)  # an engine's back-off
            refused = [(obj, refusal) for obj in waiting if (refusal := self._refusal(obj))]
            if not (waiting := [obj for obj, _ in refused]):
                break
        return [f"{obj['kind']}: {refusal}" for obj, refusal in refused]

    def _refusal(self, obj):
        try:
            self.management.client.apply(obj)
        except ApiError as error:
            return str(error)
        return ""

    def eventually(self, what, complaints, seconds=240):
        """Wait until `complaints()` is empty, and fail with the last of them."""
        deadline = time.monotonic() + seconds
        while found := self.rig.wait_for(what, lambda: [complaints()], seconds)[0]:
            assert time.monotonic() < deadline, f"gave up waiting for {what}: {found}"
            time.sleep(1)

    def cluster(self, name):
        """Here and below, `name` is the cluster's namespace."""
        (cluster,) = self.management.all("Cluster", name)
        return cluster

    def control_plane(self, name):
        return self.management.follow(self.cluster(name)["spec"]["controlPlaneRef"], name)

    def deployments(self, name):
        """Those of its topology."""
        found = self.management.all("MachineDeployment", name)
        return {group_of(obj): obj for obj in found if DEPLOYMENT_NAME in obj["metadata"]["labels"]}

    def machines(self, name):
        """The names of the machines of each group."""
        groups = {}
        for machine in self.management.all("Machine", name):
            groups.setdefault(group_of(machine), set()).add(name_of(machine))
        return groups

    def unsettled(self, name):
        """Why the cluster does not have all of its workers yet. Without etcd, a control plane stops at one machine."""
        cluster = self.cluster(name)
        if (topology := condition(cluster, "TopologyReconciled")).get("status") != "True":
            return [f"{name}: topology: {topology}"]
        if not dig(cluster, "status", "initialization", "controlPlaneInitialized"):
            return [f"{name}: control plane: {dig(self.control_plane(name), 'status', 'conditions')}"]
        wanted = {entry["name"] for entry in dig(cluster, "spec", "topology", "workers", "machineDeployments") or []}
        deployments = self.deployments(name)
        if set(deployments) != wanted:
            return [f"{name}: has the pools {sorted(deployments)}"]
        return [f"{name}: {group}: {obj.get('status')}" for group, obj in deployments.items() if not _is_complete(obj)]


def _is_complete(deployment):
    status = deployment.get("status", {})
    counts = {status.get(key) for key in ("replicas", "upToDateReplicas", "readyReplicas")}
    is_current = status.get("observedGeneration") == deployment["metadata"]["generation"]
    return is_current and counts == {deployment["spec"]["replicas"]}
