"""A stand-in for the infrastructure provider and the kubelets.

Every cluster's endpoint is one real API server. A machine "boots" once it has bootstrap data, and its Node
is not ready until that server has the CNI's DaemonSet.
"""

import contextlib
import threading

from gitops_gen.review.rig import ApiError
from gitops_gen.support.kube.objects import dig
from support.controllers.server import is_true, name_of

CNI = ("DaemonSet", "kube-system", "kindnet")
KUBEADM_CONFIGURATION = "apiVersion: kubeadm.k8s.io/v1beta4\nkind: ClusterConfiguration\n"


class Infrastructure(threading.Thread):
    def __init__(self, management, workload):
        super().__init__(daemon=True)
        self.management, self.workload = management.for_another_thread(), workload.for_another_thread()
        self.stopped = threading.Event()
        self.needs_cni = True
        self.runs_static_pods = False  # with these and an external etcd, a control plane can become ready
        self.may_boot = lambda _machine: True
        self.booting = threading.Lock()
        self._done = set()

    def run(self):
        while not self.stopped.wait(1):
            with contextlib.suppress(ApiError, OSError):  # an object went away; the next round will see
                self._reconcile()

    def _reconcile(self):
        for cluster in self.management.all("Cluster"):
            if not dig(cluster, "status", "initialization", "infrastructureProvisioned"):
                # On the Cluster, because where a template names an endpoint the topology controller restores that.
                self.management.merge(cluster, spec={"controlPlaneEndpoint": self._endpoint()})
                self._provision(cluster, {})
        if self.booting.acquire(blocking=False):
            try:
                self._boot_machines()
            finally:
                self.booting.release()

    def _boot_machines(self):
        ready = not self.needs_cni or bool(self.workload.find(*CNI))
        for machine in self.management.all("Machine"):
            state = (machine["metadata"]["uid"], ready)
            has_data = dig(machine, "spec", "bootstrap", "dataSecretName")
            if has_data and state not in self._done and self.may_boot(machine):
                self._boot(machine, ready)
                self._done.add(state)

    @contextlib.contextmanager
    def fresh_start(self):
        """Meanwhile no machine boots, and new clusters find no sign that kubeadm has run on the shared server."""
        with self.booting:
            self.workload.for_another_thread().client.request(
                "DELETE", "/api/v1/namespaces/kube-system/configmaps?fieldSelector=metadata.name=kubeadm-config"
            )
            yield

    def _endpoint(self):
        return {"host": "localhost", "port": self.workload.client.port}

    def _provision(self, owner, spec):
        reference = dig(owner, "spec", "infrastructureRef")
        if reference and (obj := self.management.follow(reference, owner["metadata"]["namespace"])):
            self.management.merge(obj, spec=spec)
            # One field for each provider contract. The server drops the other.
            self.management.merge(obj, "status", status={"ready": True, "initialization": {"provisioned": True}})

    def _boot(self, machine, ready):
        name = name_of(machine)
        provider_id = f"stand-in:///{machine['metadata']['namespace']}/{name}"
        self._provision(machine, {"providerID": provider_id})
        self.workload.put(
            "ConfigMap", "kube-system", "kubeadm-config", data={"ClusterConfiguration": KUBEADM_CONFIGURATION}
        )
        is_plane = self.runs_static_pods and "cluster.x-k8s.io/control-plane" in machine["metadata"]["labels"]
        labels = {"node-role.kubernetes.io/control-plane": ""} if is_plane else {}
        taints = {"taints": [{"key": key, "effect": "NoSchedule"} for key in labels]} if labels else {}
        node = self.workload.put("Node", "", name, labels, spec={"providerID": provider_id} | taints)
        for component in ("kube-apiserver", "kube-controller-manager", "kube-scheduler") if is_plane else ():
            self._run_static_pod(component, name)
        if not is_true(node, "Ready"):
            conditions = [{"type": "Ready", "status": str(ready)}]
            conditions += [{"type": f"{what}Pressure", "status": "False"} for what in ("Memory", "Disk", "PID")]
            info = {"kubeletVersion": machine["spec"]["version"]}
            self.workload.merge(node, "status", status={"conditions": conditions, "nodeInfo": info})

    def _run_static_pod(self, component, node):
        notes = {"kubernetes.io/config.mirror": "stand-in"}
        metadata = {"name": f"{component}-{node}", "namespace": "kube-system", "annotations": notes}
        metadata["labels"] = {"component": component, "tier": "control-plane"}
        spec = {"nodeName": node, "containers": [{"name": component, "image": "example.invalid/stand-in"}]}
        pod = self.workload.client.apply({"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": spec})
        status = {"phase": "Running", "conditions": [{"type": "Ready", "status": "True"}]}
        self.workload.merge(pod, "status", status=status)
