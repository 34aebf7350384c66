"""A generated cluster's control plane, on real programs, with Nodes that have no kubelet behind them."""

import itertools
import json
import os
import subprocess
import urllib.parse
import urllib.request
from pathlib import Path
from unittest import mock

from gitops_gen.review.rig import ApiError, Client
from gitops_gen.review.rig.kubeadm import Machine, make_ca
from gitops_gen.review.verify.api_server import trial_of
from gitops_gen.support.kube.objects import identity, maps_at, pod_template
from gitops_gen.support.kube.order import apply_order
from support import network
from support.programs import program

_numbers = itertools.count(1)


def pod(namespace="default", labels=None, **spec):
    metadata = {"name": f"pod-{next(_numbers)}", "namespace": namespace, "labels": labels or {}}
    containers = [{"name": "app", "image": "example.invalid/app"}]
    return {"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": {"containers": containers} | spec}


def tas_pod(policy, namespace="default", amount="0"):
    asking = pod(namespace, {"telemetry-policy": policy})
    asking["spec"]["containers"][0]["resources"] = {"limits": {"telemetry/scheduling": amount}}
    return asking


def run_pod(cluster, wanted, address, ready="True"):
    status = {
        "phase": "Running",
        "podIP": address,
        "podIPs": [{"ip": address}],
        "conditions": [{"type": "Ready", "status": ready}],
    }
    created = cluster.api.create(wanted)
    cluster.patch(created, {"status": status}, "/status")
    return created


def control_plane_machine(repo, disk):
    machines = repo.machines
    machine = Machine(machines, machines.control_plane, Path(disk))
    machine.write_files()
    return machine


def can_chown(folder):
    probe = Path(folder, "probe")
    probe.touch()
    try:
        os.chown(probe, 10001, 10001)
    except OSError:
        return False
    return True


def mint(machine, *more):
    """Run the machine's own commands for its certificates, and mint.sh with each of `more`."""
    if not machine.on_disk("/etc/kubernetes/pki/ca.key").exists():
        make_ca(machine.on_disk("/etc/kubernetes/pki"))
    commands = [command for command in machine.group.kubeadm["preKubeadmCommands"] if "mint.sh" in command]
    commands += [f"sh /etc/kubernetes/tas/mint.sh {words}" for words in more]
    tools = machine.disk / "bin"
    tools.mkdir(exist_ok=True)
    if not can_chown(machine.disk):
        (tools / "chown").write_text("#!/bin/sh\n")
        (tools / "chown").chmod(0o755)
    script = "\n".join(commands).replace("/etc/kubernetes", str(machine.on_disk("/etc/kubernetes")))
    env = os.environ | {"PATH": f"{tools}{os.pathsep}{os.environ['PATH']}"}
    subprocess.run(["sh", "-ec", script], env=env, check=True, capture_output=True)


def prometheus_api(path, **parameters):
    """Ask the Prometheus of this private network."""
    assert network.is_isolated()
    url = f"http://127.0.0.1:9090/api/v1/{path}?{urllib.parse.urlencode(parameters)}"
    with urllib.request.urlopen(url, timeout=30) as response:
        return json.load(response)["data"]


class LiveCluster:
    """An API server with the cluster's admission flags. With `aggregation`, it can call the adapter as well."""

    def __init__(self, rig, repo, aggregation=False):
        self.rig, self.repo, self._routed = rig, repo, []
        self.machine = control_plane_machine(repo, rig.folder / f"machine-{next(_numbers)}")
        self.static_pods = self.machine.static_pods()
        flags, env = trial_of(self.machine, self.static_pods).flags, {}
        if aggregation:
            mint(self.machine)
            flags += self._front_proxy_flags()
            (container,) = self.static_pods["kube-apiserver"]["spec"]["containers"]
            env = {entry["name"]: self.rewritten(entry["value"]) for entry in container.get("env", [])}
        with mock.patch.dict(os.environ, env):
            self.api = rig.api_server(*flags)

    def _front_proxy_flags(self):
        assert network.is_isolated()
        other = control_plane_machine(self.repo, self.rig.folder / "front-proxy")
        mint(other, "proxy 0 clientAuth proxy")
        folder = other.on_disk("/etc/kubernetes/tas/proxy")
        return [
            f"--proxy-client-cert-file={folder}/tls.crt",
            f"--proxy-client-key-file={folder}/tls.key",
            f"--requestheader-client-ca-file={folder}/ca.crt",
            "--requestheader-allowed-names=tas-proxy",
            "--requestheader-username-headers=X-Remote-User",
            "--requestheader-group-headers=X-Remote-Group",
            "--requestheader-extra-headers-prefix=X-Remote-Extra-",
            f"--client-ca-file={self.machine.on_disk('/etc/kubernetes/pki/ca.crt')}",
        ]

    def rewritten(self, text):
        return text.replace("/etc/kubernetes", str(self.machine.on_disk("/etc/kubernetes")))

    def apply(self, *addons):
        """These add-ons, and every Namespace."""
        objects = [obj for addon in addons for obj in self.repo.objects(f"workload/{addon}")]
        for obj in sorted(
            [*self.repo.objects("workload", "Namespace"), *objects], key=lambda o: apply_order(identity(o))
        ):
            if obj["kind"] == "CustomResourceDefinition":
                self.api.install([obj])
            else:
                self.api.apply(obj)

    def add_namespaces(self, *names):
        for name in names:
            self.api.apply({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name}})

    def add_node(self, name, labels=None, taints=(), address=None):
        room = {"cpu": "64", "memory": "64Gi", "pods": "200"}
        status = {
            "capacity": room,
            "allocatable": room,
            "conditions": [{"type": "Ready", "status": "True"}],
            "addresses": [{"type": "InternalIP", "address": address}] if address else [],
            "daemonEndpoints": {"kubeletEndpoint": {"Port": 10250}},
        }
        metadata = {"name": name, "labels": {"kubernetes.io/hostname": name} | (labels or {})}
        node = self.api.create({"apiVersion": "v1", "kind": "Node", "metadata": metadata, "status": status})
        self.patch(node, {"spec": {"taints": list(taints)}})  # admission made it not-ready

    def add_workers(self):
        """A Node for each MachineDeployment, with the labels and taints that Cluster API would give it."""
        for group in self.repo.machines.groups.values():
            if group is not self.machine.group and "class" in group.entry:
                registration = group.kubeadm.get("joinConfiguration", {}).get("nodeRegistration", {})
                self.add_node(group.name, group.entry.get("metadata", {}).get("labels"), registration.get("taints", []))

    def labels_of(self, node):
        return self.api.get("v1", "Node", name=node)["metadata"]["labels"]

    def patch(self, obj, change, subresource=""):
        return self.api.request("PATCH", self.api.path_of(obj) + subresource, change, "application/merge-patch+json")

    def client_of(self, user, group="system:authenticated"):
        headers = {"Impersonate-User": user, "Impersonate-Group": group}
        return Client(self.api.port, self.api.ca_file, self.api.token, headers)

    def refusal(self, obj, client=None):
        """Why `obj` would not be created, if it would not."""
        try:
            (client or self.api).create(obj, dry_run=True)
        except ApiError as error:
            return str(error).rpartition("denied request: ")[2]
        return ""

    def kubeconfig(self):
        path = self.machine.on_disk("/etc/kubernetes/scheduler.conf")
        path.write_text(json.dumps(self.api.kubeconfig()))
        return path

    def start_scheduler(self):
        """kubeadm's own command. It finds files only in the folders that its pod mounts."""
        self.kubeconfig()
        spec = self.static_pods["kube-scheduler"]["spec"]
        name, *flags = spec["containers"][0]["command"]
        for path in (flag.removeprefix("--config=") for flag in flags if flag.startswith("--config=")):
            text = self.machine.on_disk(path).read_text()
            assert "extenders" not in text or network.is_isolated()
            mounts = tuple(mount["mountPath"] for mount in spec["containers"][0]["volumeMounts"])
            assert all(word.startswith(mounts) for word in [path, *text.split()] if word.startswith("/etc/"))
            self.machine.on_disk(path).write_text(self.rewritten(text))
        return self.rig.start([program(name), *map(self.rewritten, flags), "--secure-port=0", "--leader-elect=false"])

    def place(self, wanted):
        """The node that the scheduler binds this pod to, or `Pending: REASON`."""
        created = self.api.create(wanted)

        def outcome():
            found = self.api.request("GET", self.api.path_of(created))
            reasons = [one["message"] for one in found["status"].get("conditions", []) if one["status"] == "False"]
            return found["spec"].get("nodeName") or (reasons and f"Pending: {reasons[0]}")

        result = self.rig.wait_for("the scheduler", outcome)
        self.api.request("DELETE", self.api.path_of(created) + "?gracePeriodSeconds=0")
        return result

    def route(self, service_name):
        """Stand in for DNS and endpoints: this Service leads to an address of loopback, which is returned."""
        service = self.repo.one("Service", service_name, "workload")
        metadata = {key: service["metadata"][key] for key in ("name", "namespace")}
        address = network.add_address(f"10.1.0.{len(self._routed) + 1}")
        self._routed.append(service_name)
        if len(self._routed) == 1:
            network.resolve(self.rig.folder, {})
        with Path(self.rig.folder, "hosts").open("a") as hosts:
            hosts.write(f"{address} {service_name}.{metadata['namespace']}.svc\n")
        workload = self.repo.one("Deployment", service["spec"]["selector"]["app.kubernetes.io/name"], "workload")
        numbers = {port["name"]: port["containerPort"] for port in self.container_of(workload)["ports"]}
        ports = [{"name": port["name"], "port": numbers[port["targetPort"]]} for port in service["spec"]["ports"]]
        subsets = [{"addresses": [{"ip": address}], "ports": ports}]
        self.api.apply({"apiVersion": "v1", "kind": "Endpoints", "metadata": metadata, "subsets": subsets})
        self.api.apply(
            {
                "apiVersion": "discovery.k8s.io/v1",
                "kind": "EndpointSlice",
                "metadata": metadata | {"labels": {"kubernetes.io/service-name": service_name}},
                "addressType": "IPv4",
                "endpoints": [{"addresses": [address], "conditions": {"ready": True}}],
                "ports": ports,
            }
        )
        return address

    @staticmethod
    def container_of(workload):
        return pod_template(workload)["spec"]["containers"][0]

    def arguments_of(self, workload):
        """The container's arguments, leading to folders that hold what its volumes would."""
        container, namespace = self.container_of(workload), workload["metadata"]["namespace"]
        volumes = {volume["name"]: volume for volume in maps_at(pod_template(workload), "spec", "volumes")}
        arguments = container["args"]
        for mount in maps_at(container, "volumeMounts"):
            folder = self._folder_for(volumes[mount["name"]], namespace)
            arguments = [word.replace(f"={mount['mountPath']}", f"={folder}") for word in arguments]
        return arguments

    def _folder_for(self, volume, namespace):
        if "hostPath" in volume:
            return self.machine.on_disk(volume["hostPath"]["path"])
        folder = self.rig.folder / f"volume-{next(_numbers)}"
        folder.mkdir()
        if "configMap" in volume:
            for name, text in self.api.get("v1", "ConfigMap", namespace, volume["configMap"]["name"])["data"].items():
                (folder / name).write_text(text)
        return folder

    def start_workload(self, workload, executable):
        """Run `executable` as that workload's container: with its arguments, files and service account."""
        assert network.is_isolated()
        namespace, account = workload["metadata"]["namespace"], pod_template(workload)["spec"]["serviceAccountName"]
        path = f"/api/v1/namespaces/{namespace}/serviceaccounts/{account}/token"
        token = self.api.request("POST", path, {"spec": {}})["status"]["token"]
        run = self.rig.folder / f"run-{next(_numbers)}"
        secrets = run / "secrets/kubernetes.io/serviceaccount"
        secrets.mkdir(parents=True)
        for name, text in {"token": token, "namespace": namespace, "ca.crt": self.api.ca_file.read_text()}.items():
            (secrets / name).write_text(text)
        launcher = run / Path(executable).name  # the rig names a log for its program
        launcher.write_text(
            """#!/bin/sh\nexec unshare --mount sh -c 'mount --bind "$0" /var/run && exec "$@"' "$@"\n"""
        )
        launcher.chmod(0o755)
        env = {"KUBERNETES_SERVICE_HOST": "127.0.0.1", "KUBERNETES_SERVICE_PORT": str(self.api.port)}
        return self.rig.start([launcher, run, executable, *self.arguments_of(workload)], env)

    def start_addon(self, name, executable):
        return self.start_workload(self.repo.one("Deployment", name, "workload"), executable)
