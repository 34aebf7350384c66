"""From the first apply to a ready cluster, and what then holds on its machines."""

import json
import uuid

import pytest

from gitops_gen.support.kube.objects import dig, map_at
from support.controllers.server import name_of
from support.machines import kept
from support.machines.inputs import BUSYBOX, POOL
from support.machines.provider import BOOTSTRAPPED
from support.machines.smoke import metrics_of
from support.machines.workload import CommandError

pytestmark = [pytest.mark.machines, pytest.mark.isolated("kubectl", "rclone")]

CAPABILITIES = {"NET_ADMIN": 12, "NET_RAW": 13}


def test_the_machines_become_ready_and_each_pod_runs_under_its_security_context(repo, management, snapshot):
    cluster = management(repo)
    cluster.bring_up()
    kept.fill(snapshot, cluster.save)
    assert sorted(cluster.workload.nodes()) == sorted(cluster.guests)
    assert (len(cluster.of_group()), len(cluster.of_group(POOL))) == (1, 1)
    for guest in cluster.guests.values():
        assert json.loads(guest.run("cat /run/cloud-init/result.json"))["v1"]["errors"] == []

    pods = cluster.workload.pods()
    workloads = [obj for kind in ("Deployment", "DaemonSet") for obj in repo.objects("workload", kind)]
    assert len(workloads) == 5
    for obj in workloads:
        its_pods = [pod for pod in pods if dig(pod, "metadata", "labels", "app.kubernetes.io/name") == name_of(obj)]
        assert len(its_pods) == (2 if obj["kind"] == "DaemonSet" else 1), name_of(obj)
        for pod in its_pods:
            assert confinement(cluster, pod) == promised(obj["spec"]["template"]["spec"]), name_of(pod)


def promised(spec):
    (container,) = spec["containers"]
    context = map_at(spec, "securityContext") | container["securityContext"]
    assert context["capabilities"]["drop"] == ["ALL"]
    return {
        "user": context.get("runAsUser", 0),
        "capabilities": sum(1 << CAPABILITIES[name] for name in context["capabilities"].get("add", [])),
        "may gain privileges": False,
        "has a seccomp filter": True,
        "may write to its root": not context["readOnlyRootFilesystem"],
    }


def confinement(cluster, pod):
    """What the node's kernel says of the container's first process."""
    guest = cluster.guests[pod["spec"]["nodeName"]]
    container = pod["status"]["containerStatuses"][0]["containerID"].removeprefix("containerd://")
    process = f"/proc/$(cat /run/containerd/io.containerd.runtime.v2.task/k8s.io/{container}/init.pid)"
    status = {words[0]: words[1:] for words in map(str.split, guest.run(f"cat {process}/status").splitlines())}
    (root,) = (words for words in map(str.split, guest.run(f"cat {process}/mounts").splitlines()) if words[1] == "/")
    return {
        "user": int(status["Uid:"][1]),
        "capabilities": int(status["CapBnd:"][0], 16),
        "may gain privileges": status["NoNewPrivs:"] == ["0"],
        "has a seccomp filter": status["Seccomp:"] == ["2"],
        "may write to its root": "rw" in root[3].split(","),
    }


def test_the_settings_arrive_and_survive_a_reboot(cluster):
    written = cluster.repo.load("cluster.yaml")["nodes"][1]["files"][0]["content"]
    wanted = {
        "labels": {"example.com/team": "payments", "node-role.kubernetes.io/general": ""},
        "taints": [{"key": "example.com/batch", "value": "yes", "effect": "PreferNoSchedule"}],
        "file": f"daemon:daemon 640\n{written}",
        "commands": "before: 0\nafter: 1\n",
        "most pods": {"control plane": 88, "worker": 77},
        "patched pods": {"kube-apiserver": "strategic", "etcd": "json"},
    }
    cluster.eventually("the pool's settings", lambda: differences(settings(cluster), wanted), 120)
    assert_hardened(cluster)

    before = {name: dig(node, "status", "nodeInfo", "bootID") for name, node in cluster.workload.nodes().items()}
    containers = container_ids(cluster)
    for guest in cluster.guests.values():
        guest.reboot()
    cluster.eventually("new containers", lambda: sorted(container_ids(cluster) & containers)[:1])
    cluster.settle()
    assert all(
        dig(node, "status", "nodeInfo", "bootID") != before[name] for name, node in cluster.workload.nodes().items()
    )
    assert settings(cluster) == wanted
    assert_hardened(cluster)
    cluster.eventually("the metrics", lambda: set(cluster.guests) - set(metrics_of(cluster)))


def differences(found, wanted):
    return {key: value for key, value in found.items() if value != wanted[key]}


def container_ids(cluster):
    return {
        status.get("containerID", "")
        for pod in cluster.workload.pods()
        for status in pod["status"].get("containerStatuses", [])
    }


def settings(cluster):
    (control_plane,), (worker,) = cluster.of_group(), cluster.of_group(POOL)
    node = cluster.workload.nodes()[worker.name]
    marks = {
        dig(pod, "metadata", "labels", "component"): dig(pod, "metadata", "annotations", "example.com/patched")
        for pod in cluster.workload.pods()
    }
    return {
        "labels": {
            key: value for key, value in node["metadata"]["labels"].items() if "example" in key or "role" in key
        },
        "taints": node["spec"].get("taints"),
        "file": worker.run("stat --format '%U:%G %a' /etc/example/text; cat /etc/example/text"),
        "commands": worker.run("cat /var/log/order"),
        "most pods": {
            role: cluster.workload.raw(f"/api/v1/nodes/{guest.name}/proxy/configz")["kubeletconfig"]["maxPods"]
            for role, guest in (("control plane", control_plane), ("worker", worker))
        },
        "patched pods": {component: mark for component, mark in marks.items() if mark},
    }


def assert_hardened(cluster):
    workload, (control_plane,) = cluster.workload, cluster.of_group()
    name = f"audited-{uuid.uuid4()}"
    with pytest.raises(CommandError, match='violates PodSecurity "restricted'):
        workload.kubectl("run", name, f"--image={BUSYBOX}")
    control_plane.run(f"grep -q {name} /var/log/kubernetes/audit/audit.log")
    with pytest.raises(CommandError, match="NotFound"):
        workload.kubectl("get", "--raw", "/debug/pprof/")
    # The CNI enforces the NetworkPolicy of Prometheus, which admits its own namespace and no user's.
    fetch = "wget -q -T 20 -O - http://prometheus.monitoring.svc:9090/-/ready"
    assert "is Ready" in workload.in_a_pod("monitoring", fetch)
    assert "timed out" in workload.in_a_pod("default", fetch)


def test_a_failed_command_of_ours_stops_the_bootstrap_and_is_named(repo, management):
    cluster = management(repo)
    # A file is where the second of three certificates needs a folder.
    cluster.provider.vendor_data = (
        "#cloud-config\nbootcmd: [mkdir -p /etc/kubernetes/tas, touch /etc/kubernetes/tas/server]\n"
    )
    cluster.apply()
    cluster.eventually("a guest", lambda: not cluster.guests)
    (guest,) = cluster.guests.values()
    guest.wait_until("the second command", "test -e /run/cloud-init/result.json -o -e /etc/kubernetes/tas/adapter")
    assert guest.run("ls /etc/kubernetes/tas").split() == ["mint.sh", "scheduler", "server"]
    assert guest.run("ls /etc/kubernetes/tas/scheduler").split() == ["ca.crt", "tls.crt", "tls.key"]
    assert not guest.succeeds(f"{BOOTSTRAPPED} -o -e /etc/kubernetes/admin.conf")
    assert "error" in guest.run("cloud-init status || true")
    (said,) = (line for line in guest.log.splitlines() if line.startswith("gitops-gen:"))
    assert said.endswith(
        "this command failed: sh /etc/kubernetes/tas/mint.sh server 10001 serverAuth tas-service.telemetry-aware-scheduling.svc"
    )
