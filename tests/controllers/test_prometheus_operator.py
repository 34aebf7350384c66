"""Upstream's Prometheus Operator, from kube-prometheus-stack with our values, turns our objects into a configuration."""

import base64
import gzip

import pytest

from gitops_gen.support import yamlio
from support import chart_folder, network
from support.controllers.binaries import controller
from support.machines.kept import call
from support.programs import program
from support.scheduling import LiveCluster, pod, prometheus_api, run_pod
from support.stand_ins import Exporter

pytestmark = [pytest.mark.controllers, pytest.mark.isolated]

STACK = "kube-prometheus-stack"
CLUSTER = """
kubernetesVersion: v1.34.3
telemetry:
  metrics:
    heat: {query: heat}
    GPU_busy: {query: busy, scrape: {port: 9400, namespace: gpu, selector: {app: dcgm}}}
addons:
  kube-prometheus-stack:
    values:
      # The chart's Job, which would make the operator's certificate, does not run here.
      prometheusOperator: {tls: {enabled: false}, admissionWebhooks: {enabled: false}}
"""


def vendored(repo, folder):
    (folder / "served").mkdir()
    call(program("helm"), "package", controller(f"{STACK}-chart/Chart.yaml").parent, cwd=folder)
    with chart_folder.serving(folder.glob("*.tgz"), folder / "served") as server:
        repo.set(f"charts.mirror={server.url}").run("vendor", f"--only={STACK}")
    return repo


def start_prometheus(cluster, folder):
    """With the operator's files, and the service account of its StatefulSet."""
    (workload,) = cluster.rig.wait_for("the operator", lambda: prometheus_sets(cluster))
    secret = cluster.api.get("v1", "Secret", "monitoring", workload["metadata"]["name"])
    config = yamlio.load(gzip.decompress(base64.b64decode(secret["data"]["prometheus.yaml.gz"])))
    rules = cluster.api.get("v1", "ConfigMap", "monitoring", f"{workload['metadata']['name']}-rulefiles-0")
    for name, text in rules["data"].items():
        (folder / name).write_text(text)
    config["rule_files"] = [str(folder / name) for name in rules["data"]]
    (folder / "prometheus.yml").write_text(yamlio.dump(config).replace("$(SHARD)", "0"))  # as its side-car does
    arguments = [f"--config.file={folder}/prometheus.yml", f"--storage.tsdb.path={folder}/data"]
    workload["spec"]["template"]["spec"]["containers"] = [{"args": arguments}]
    return cluster.start_workload(workload, controller("prometheus"))


def prometheus_sets(cluster):
    found = cluster.api.get("apps/v1", "StatefulSet", "monitoring")
    return [one for one in found if one["metadata"]["name"].startswith("prometheus-")]


def values(query):
    return {one["metric"].get("instance"): one["value"][1] for one in prometheus_api("query", query=query)["result"]}


def test_its_prometheus_scrapes_our_jobs_and_has_our_alerts(new, rig, tmp_path):
    repo = vendored(new(CLUSTER), tmp_path)
    cluster = LiveCluster(rig, repo)
    cluster.apply(STACK, "gitops-gen-monitors")
    cluster.add_namespaces("gpu")
    cluster.add_node("a", address=network.add_address("10.0.0.1"))
    Exporter("10.0.0.1", "heat 50\n")
    run_pod(cluster, pod("gpu", {"app": "dcgm"}, nodeName="a"), network.add_address("10.2.0.1"))
    Exporter("10.2.0.1", "busy 9\n", port=9400)
    template = repo.one("Deployment", "tas")["spec"]["template"]
    spec = {key: template["spec"][key] for key in ("containers", "volumes")}
    run_pod(cluster, pod("telemetry-aware-scheduling", template["metadata"]["labels"], **spec), "10.2.0.9")

    operator = cluster.start_addon(f"{STACK}-operator", controller("prometheus-operator"))
    prometheus = start_prometheus(cluster, tmp_path)

    rig.wait_for("both metrics", lambda: (values("heat"), values("busy")) == ({"a": "50"}, {"a": "9"}), 120)
    (ours,) = (group for group in prometheus_api("rules")["groups"] if group["name"] == "gitops-gen")

    def holding():
        return [rule["name"] for rule in ours["rules"] if values(rule["query"])]

    assert len(ours["rules"]) == 4
    rig.wait_for("only the adapter to be missing", lambda: holding() == ["MetricsAdapterDown"], 60)
    assert "is forbidden" not in rig.log_of(operator) + rig.log_of(prometheus)
