"""`verify` passes a sound repository, fails one for each of its checks, and leaves nothing running."""

import os
import signal
import subprocess
import time
from pathlib import Path

import pytest

from support.repo import EXAMPLES, EXECUTABLE

pytestmark = [pytest.mark.server, pytest.mark.usefixtures("crds")]


def messages(repo):
    return "\n".join(f"{problem['key']}: {problem['message']}" for problem in repo.json("verify", code=1)["problems"])


@pytest.mark.isolated
def test_the_example_passes_with_no_network_and_no_kubeconfig(new, tmp_path, monkeypatch):
    repo = new(EXAMPLES / "docker.yaml")
    (tmp_path / "kubeconfig").write_text("not: [a kubeconfig")
    monkeypatch.setenv("KUBECONFIG", str(tmp_path / "kubeconfig"))
    assert repo.json("verify") == {"problems": [], "unchecked": [], "warnings": [], "checked": len(repo.objects())}


def test_faults_that_only_the_real_programs_find(new):
    repo = new("""
        kubernetesVersion: v1.34.3
        controlPlane:
          apiServer: {extraArgs: {audit-log-max-age: 30}}
          scheduler: {configuration: {parallelism: -1}}
        nodes: [{name: a, role: worker}]
        """)
    repo.write(
        "resources/workload/a.yaml",
        """
        {apiVersion: v1, kind: Service, metadata: {name: web}, spec: {ports: [port: 99999]}}
        ---
        apiVersion: apps/v1
        kind: Deployment
        metadata: {name: nosy}
        spec:
          selector: {matchLabels: {a: b}}
          template: {metadata: {labels: {a: b}}, spec: {hostPID: true, containers: [{name: a, image: a}]}}
        """,
    )
    repo.patch("""
        patches:
          - patch: "{kind: KubeadmConfigTemplate, metadata: {name: pool-a}, spec: {template: {spec: {joinConfiguration: {nodeRegistration: {name: Not_A_Name}}}}}}"
          - patch: "{kind: Cluster, metadata: {name: demo}, spec: {topology: {controlPlane: {metadata: {}}}}}"
        """).render()
    found = messages(repo)
    for expected in (
        "kube-apiserver has no flag --audit-log-max-age",
        "kube-scheduler refuses its configuration: parallelism: Invalid value",
        "kubeadm refuses this template: nodeRegistration.name: Invalid value",
        "Cluster demo/demo: the API server refuses this object:",
        "Service default/web: the API server refuses this object:",
        'violates PodSecurity "baseline:latest": host namespaces',
    ):
        assert expected in found


def test_each_programs_parser_judges_its_flags(new):
    repo = new("""
        kubernetesVersion: v1.34.3
        controlPlane:
          apiServer: {extraArgs: {request-timeout: 5 minutes, event-ttl: 2h}}
          controllerManager: {extraArgs: {profiling: never}}
          etcd: {extraArgs: {quota-backend-bytes: 8Gi, snapshot-count: 5000, feature-gates: A=true}}
        nodes:
          - {role: control-plane, kubeletArgs: {max-pod: 50}}
          - {role: worker, kubeletArgs: {max-pods: many, pod-max-pids: 100}}
        """)
    report = repo.json("verify", code=1)
    assert {(problem["message"], problem["hint"]) for problem in report["problems"]} == {
        ("kube-apiserver cannot read the value of --request-timeout=5 minutes", ""),
        ("kube-controller-manager cannot read the value of --profiling=never", ""),
        ("etcd cannot read the value of --quota-backend-bytes=8Gi", ""),
        ("kubelet has no flag --max-pod", "Did you mean max-pods?"),
        ("kubelet cannot read the value of --max-pods=many", ""),
    }
    assert report["unchecked"] == [
        "etcd's flag --feature-gates: the etcd that verify runs is older than kubeadm's, and lacks this flag"
    ]


def test_a_flag_that_stops_the_api_server_and_the_skew(new):
    report = new("controlPlane: {apiServer: {extraArgs: {feature-gates: NoSuchGate=true}}}").json("verify", code=1)
    (problem,) = report["problems"]
    assert "unrecognized feature gate: NoSuchGate" in problem["message"]
    assert report["unchecked"] == [
        "version skew: verify ran the programs of v1.34.3, so it missed whatever differs in the cluster's v1.36.1"
    ]


def working_in(folder):
    pids = []
    for entry in Path("/proc").glob("[0-9]*"):
        try:
            pids += [entry.name] if str((entry / "cwd").readlink()).startswith(str(folder)) else []
        except OSError:
            continue
    return pids


def eventually(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL], ids=["Ctrl-C", "kill -9"])
def test_no_server_outlives_an_interruption(new, tmp_path, how):
    repo, scratch = new(), tmp_path / "scratch"
    scratch.mkdir()
    with subprocess.Popen(
        [*EXECUTABLE, "verify", repo.root],
        env=os.environ | {"TMPDIR": str(scratch)},
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        eventually(lambda: len(working_in(scratch)) >= 3)
        process.send_signal(how)
        said = process.stderr.read()
    eventually(lambda: not working_in(scratch))
    if how == signal.SIGINT:
        assert (process.returncode, said.splitlines()[-1], list(scratch.iterdir())) == (130, "interrupted", [])
