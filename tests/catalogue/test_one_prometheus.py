"""TAS reads from kube-prometheus-stack or from the user's Prometheus, in place of the bundled one."""

import re

from gitops_gen.support import yamlio
from gitops_gen.support.kube.objects import strings

TELEMETRY = """
controlPlane:
  backup: {s3: {bucket: etcd, endpoint: "https://s3.example.com", secretRef: s3}}
telemetry:
  metrics:
    load: {preset: load}
    GPU_busy: {query: busy, scrape: {port: 9400, namespace: gpu, selector: {b: "2", app: dcgm}}}
    gpu-busy: {query: busy, default: 0, scrape: {port: 9500, path: "/{{m}}"}}
"""


def prometheus_url(repo):
    (flag,) = (text for text in strings(repo.one("Deployment", "prometheus-adapter")) if "--prometheus-url" in text)
    return flag.partition("=")[2]


def as_prometheus_has_it(spec):
    """A ScrapeConfig in the spelling of Prometheus' own file."""

    def spelt(data):
        if isinstance(data, dict):
            return {re.sub("[A-Z]", lambda c: f"_{c[0].lower()}", key): spelt(value) for key, value in data.items()}
        return [*map(spelt, data)] if isinstance(data, list) else data.lower() if data in ("Pod", "Node") else data

    names = {
        "jobName": "job_name",
        "metricsPath": "metrics_path",
        "kubernetesSDConfigs": "kubernetes_sd_configs",
        "relabelings": "relabel_configs",
        "metricRelabelings": "metric_relabel_configs",
    }
    return {name: spelt(spec[key]) for key, name in names.items() if key in spec}


def test_the_stack_gets_the_jobs_and_the_alerts_that_the_bundled_prometheus_had(new):
    repo = new(TELEMETRY)
    files = {name: yamlio.load(text) for name, text in repo.one("ConfigMap", "prometheus")["data"].items()}
    jobs = {job["job_name"]: {"metrics_path": "/metrics"} | job for job in files["prometheus.yml"]["scrape_configs"]}

    repo.set("addons.kube-prometheus-stack.enabled=true").render()

    assert repo.objects("workload/prometheus") == []
    assert prometheus_url(repo) == "http://kube-prometheus-stack-prometheus.monitoring.svc:9090"
    configs = [as_prometheus_has_it(one["spec"]) for one in repo.objects("workload", "ScrapeConfig")]
    assert {job["job_name"]: job for job in configs} == jobs
    assert len(jobs) == 5
    (group,), (before,) = repo.one("PrometheusRule")["spec"]["groups"], files["alerts.yml"]["groups"]
    assert sorted(group["rules"], key=lambda rule: rule["alert"]) == before["rules"]
    assert "EtcdBackupStale" in str(group)


def test_the_adapter_follows_the_stack_to_another_name_and_namespace(new):
    moved = "{namespace: watch, values: {fullnameOverride: kps, prometheus: {prometheusSpec: {routePrefix: /p/}}}}"
    repo = new(f"addons: {{kube-prometheus-stack: {moved}}}")
    assert prometheus_url(repo) == "http://kps-prometheus.watch.svc:9090/p"
    assert {one["metadata"]["namespace"] for one in repo.objects("workload", "ScrapeConfig")} == {"watch"}


def test_with_the_users_prometheus_every_query_names_nodes_by_its_label(new):
    repo = new("""
        telemetry:
          prometheus: {url: "https://thanos.example.com/api", nodeLabel: "node"}
          metrics:
            load: {preset: load}
            power: {preset: power, default: 0}
            errors: {query: errors_total, rate: 2m}
            own: {query: "sum by (node) (x)"}
    """)
    assert repo.objects("workload/prometheus") == []
    assert prometheus_url(repo) == "https://thanos.example.com/api"
    text = repo.one("ConfigMap", "prometheus-adapter")["data"]["config.yaml"]
    assert "instance" not in text
    for rule in yamlio.load(text)["rules"]:
        assert rule["resources"]["overrides"] == {"node": {"resource": "node"}}
        assert "by (node)" in rule["metricsQuery"].replace("<<.GroupBy>>", "node")
    assert "this query drops the label node" in repo.set("telemetry.metrics.own.query=sum by (instance) (x)").error()
