"""Live reads, against a real API server: what they ask for, and what is said when they cannot."""

import json
import socket

import pytest

from gitops_gen.support import yamlio
from support.controllers.server import Server
from support.imports import definition
from support.repo import EXAMPLES, URL, Repo, run

AUDIT = "apiVersion: audit.k8s.io/v1\nkind: Policy\nomitStages: [RequestReceived]\nrules: [level: Metadata]"


def kubeconfig(folder, client, **changes):
    settings = client.kubeconfig()
    settings["current-context"] = settings["contexts"][0]["name"] = "management"
    settings["users"][0]["user"] |= changes.get("user", {})
    settings["clusters"][0]["cluster"] |= changes.get("cluster", {})
    (file := folder / "access.yaml").write_text(yamlio.dump(settings))
    return ["--kubeconfig", file]


def with_cluster_api(client, crds, folder):
    server = Server(client, folder)
    server.install(
        crd
        for (group, kind), crd in crds.items()
        if group.endswith("cluster.x-k8s.io") and (not group.startswith("infrastructure.") or kind.startswith("Dev"))
    )
    return server


def manager(server, namespace, name, image, *arguments):
    container = {"name": "manager", "image": image, "args": list(arguments)}
    pod = {"metadata": {"labels": {"app": name}}, "spec": {"containers": [container]}}
    server.put("Namespace", "", namespace)
    labels = {"cluster.x-k8s.io/provider": name}
    made = server.put(
        "Deployment", namespace, name, labels, spec={"selector": {"matchLabels": {"app": name}}, "template": pod}
    )
    server.merge(made, "status", status={"replicas": 1, "readyReplicas": 1})


def test_live_commands_only_read_and_ask_for_no_secrets_data(rig, crds, tmp_path):
    (tmp_path / "audit.yaml").write_text(AUDIT)
    client = rig.api_server(f"--audit-policy-file={tmp_path}/audit.yaml", f"--audit-log-path={tmp_path}/audit.log")
    server = with_cluster_api(client, crds, tmp_path)
    server.put("Namespace", "", "fleet")
    server.put("Secret", "fleet", "shop-kubeconfig", stringData={"value": "made-up-word"})
    for obj in definition():
        client.apply(obj)
    access, root = kubeconfig(tmp_path, client), tmp_path / "shop"
    wanted = ["--cluster", "shop", "--namespace", "fleet", "--engine", "none", "--repo-url", URL]
    run("import", "--live", *wanted, "--output", root, *access)
    repo = Repo(root)
    assert len(repo.objects("management")) == len(definition())
    assert [one for one in repo.json("plan", "--live", *access)["changes"] if one["level"] != "safe"] == []
    assert repo.json("status", *access, code=1)["state"] == "progressing"
    assert "Did you mean shop" in run("import", "--live", *wanted, "--cluster", "shp", *access, code=2).stderr

    events = map(json.loads, (tmp_path / "audit.log").read_text().splitlines())
    ours = [event for event in events if event.get("userAgent", "").startswith("kubectl")]
    assert {event["verb"] for event in ours} == {"get", "list"}
    assert not [event for event in ours if "secrets" in event["requestURI"]]


def test_doctor_names_what_the_management_cluster_lacks(rig, crds, new, tmp_path):
    client = rig.api_server()
    repo = new("nodeDefaults: {files: [{path: /a, secret: {name: needed, key: a}}]}", "--engine", "none")
    access = kubeconfig(tmp_path, client)

    def problems(code=1):
        lines = repo.run("doctor", "--live", *access, code=code).stdout.splitlines()
        return "\n".join(" ".join(line.split()[1:]) for line in lines if line.startswith("problem"))

    for words in (
        "cluster-api This provider is not installed",
        "does not serve Cluster, ClusterClass",
        "Secret needed The Secret is not",
    ):
        assert words in problems()
    server, gate = with_cluster_api(client, crds, tmp_path), "--feature-gates=ClusterTopology=true"
    server.put("Namespace", "", "demo")
    server.put("Secret", "demo", "needed", stringData={"a": "made-up-word"})
    manager(server, "capi", "cluster-api", "manager:v1.14.0")
    manager(server, "capi", "bootstrap-kubeadm", "manager:v1.11.0")
    manager(server, "capi", "control-plane-kubeadm", "manager:v1.14.0", gate)
    manager(server, "capi", "infrastructure-docker", "manager:v1.14.0", gate)
    first, second = problems().splitlines()
    assert "Add ClusterTopology=true" in first
    assert "The version is v1.11.0" in second
    manager(server, "capi", "cluster-api", "manager:v1.14.0", gate)
    manager(server, "capi", "bootstrap-kubeadm", "manager:v1.14.0")
    assert problems(code=0) == ""
    assert "Install Flux" in repo.set("gitops.engine=flux").run("doctor", "--live", *access, code=1).stdout


def test_no_access_is_exit_3_with_the_context_and_what_to_do(rig, crds, new, tmp_path):
    client, repo = rig.api_server(), new(EXAMPLES / "minimal.yaml", commit=True)
    with_cluster_api(client, crds, tmp_path)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        ways = [
            ({"user": {"token": "made-up-word"}}, "Sign in to the cluster again"),
            ({"user": {"as": "nobody"}}, "Ask for the right"),
            ({"cluster": {"server": f"https://127.0.0.1:{closed.getsockname()[1]}"}}, "Check the kubeconfig"),
        ]
        for changes, advice in ways:
            access = kubeconfig(tmp_path, client, **changes)
            said = [
                repo.error(*command, *access, code=3)
                for command in (["status"], ["plan", "--live"], ["doctor", "--live"])
            ]
            said.append(run("explain", "default/web", *access, code=3).stderr)
            said.append(run("import", "--live", "--cluster", "a", "--namespace", "b", *access, code=3).stderr)
            for text in said:
                assert ("the context management" in text, advice in text, "made-up-word" in text) == (
                    True,
                    True,
                    False,
                ), text


@pytest.mark.server
def test_a_server_that_does_not_answer_is_exit_3(new, tmp_path, monkeypatch):
    monkeypatch.setattr("gitops_gen.support.programs.kubectl._SECONDS", 1)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        cluster = {"name": "a", "cluster": {"server": f"http://127.0.0.1:{silent.getsockname()[1]}"}}
        settings = {"clusters": [cluster], "contexts": [{"name": "slow", "context": {"cluster": "a"}}]}
        (tmp_path / "access.yaml").write_text(yamlio.dump(settings))
        said = new().error("status", "--kubeconfig", tmp_path / "access.yaml", "--context", "slow", code=3)
    assert said.startswith("gitops-gen cannot read from the context slow")
