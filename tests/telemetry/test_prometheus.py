"""Real Prometheus, with the chart's arguments, files and RBAC, discovering Nodes and scraping stand-ins."""

import json
import re
import time

import pytest

from gitops_gen.support import yamlio
from support import network
from support.programs import program
from support.scheduling import LiveCluster, pod, prometheus_api, run_pod
from support.stand_ins import Exporter

AWKWARD = ["no", "1e3", "", "a: b", "{{ $labels.instance }}", "<<.Series>>", "<<<", "# x", "it's \"quoted\"", "back\\slash", "two\nlines", "é😀", "${1}", 'instance!=""}', " padded "]  # fmt: skip
TEXT_FILE = "# HELP odd It's {{ awkward }}: yes\n" + "\n".join(
    f"odd{{text={json.dumps(text, ensure_ascii=False)}}} {number}" for number, text in enumerate(AWKWARD)
)
METRICS = {
    **{name: {"preset": name} for name in ("load", "free_memory", "temperature", "power")},
    "coolest": {"query": "node_hwmon_temp_celsius", "aggregate": "min", "scale": 10},
    "matched": {"query": "node_hwmon_temp_celsius", "aggregate": "sum", "labels": {"chip": r"=~cpu\d", "kind": "!=x"}},
    "unmatched": {"query": "node_hwmon_temp_celsius", "aggregate": "avg", "labels": {"chip": "!~cpu.*"}},
    "errors": {"query": "errors_total", "rate": "4s"},
    "selected": {"query": '{__name__="errors_total"}', "rate": "4s"},
    "remarks": {"query": '# first <<\nodd{text="<<.Series>>"}\n  + on (instance) odd{text=\'# x\'} # "last" >>'},
    "health": {"query": "node_health_metric", "default": -1},
    "doubled": {"query": "node_health_metric * 2", "default": 0},
    "gpu": {
        "query": "gpu_load",
        "scrape": {"port": 9400, "path": "/a\"b'#c", "namespace": "gpu", "selector": {"app": "true"}},
    },
    "fan": {"query": "fan_speed"},
    "never": {"query": "no_such_series"},
    **{f"odd{number}": {"query": "odd", "labels": {"text": text}} for number, text in enumerate(AWKWARD)},
}
EXPECTED = {
    "load": {"a": 50, "b": 100},
    "free_memory": {"a": 25, "b": 50},
    "temperature": {"a": 61, "b": 62},
    "power": {"a": 200, "b": pytest.approx(10, rel=0.5)},
    "coolest": {"a": 200, "b": 200},
    "matched": {"a": 101, "b": 102},
    "unmatched": {"a": 20, "b": 20},
    "errors": {"a": pytest.approx(10, rel=0.5), "b": pytest.approx(10, rel=0.5)},
    "selected": {"a": pytest.approx(10, rel=0.5), "b": pytest.approx(10, rel=0.5)},
    "remarks": {"a": 12, "b": 12},
    "health": {"a": 1, "b": -1},
    "doubled": {"a": 2, "b": 0},
    "gpu": {"b": 9},
    "fan": {"a": 1200},
    "never": {},
    **{f"odd{number}": {"a": number, "b": number} for number in range(len(AWKWARD))},
}
CLUSTER = {
    "telemetry": {
        "metrics": METRICS,
        "textFiles": {"odd": TEXT_FILE},
        "scrapeJobs": {"fans": {"port": 9500, "selector": {"example.com/fans": "yes"}}},
    },
    "addons": {"prometheus": {"values": {"scrapeIntervalSeconds": 1}}},
}


def node_report(number, text_file):
    started = time.time()

    def text():
        counted = 1000 + 10 * (time.time() - started)
        own = "node_hwmon_power_average_watt 200\nnode_health_metric 1" if number == 1 else ""
        return f"""node_load1 {number}
node_cpu_seconds_total{{cpu="0",mode="idle"}} 1
node_cpu_seconds_total{{cpu="1",mode="idle"}} 1
node_cpu_seconds_total{{cpu="1",mode="user"}} 1
node_memory_MemAvailable_bytes {number}
node_memory_MemTotal_bytes 4
node_hwmon_temp_celsius{{chip="cpu0"}} {60 + number}
node_hwmon_temp_celsius{{chip="cpu1"}} 40
node_hwmon_temp_celsius{{chip="disk"}} 20
node_rapl_package_joules_total {counted}
errors_total {counted}
{own}
{text_file}"""

    return text


def as_the_adapter_fills_it(template, nodes):
    fields = {".LabelMatchers": f'instance=~"{"|".join(nodes)}"', ".GroupBy": "instance", ".Series": "up", '"<<"': "<<"}
    return re.sub(r"<<(.*?)>>", lambda action: fields[action[1]], template)


def values(query):
    series = prometheus_api("query", query=query)["result"]
    assert all(list(one["metric"]) == ["instance"] for one in series)
    return {one["metric"]["instance"]: float(one["value"][1]) for one in series}


def alerts():
    return {
        alert["labels"]["alertname"]: alert["annotations"]["summary"] for alert in prometheus_api("alerts")["alerts"]
    }


@pytest.mark.isolated("prometheus")
def test_each_query_gives_one_value_per_node_and_alerts_follow_the_cluster(new, rig):
    repo = new(yamlio.dump(CLUSTER))
    text_file = repo.one("ConfigMap", "node-exporter")["data"]["odd.prom"]
    assert text_file == f"{TEXT_FILE}\n"
    cluster = LiveCluster(rig, repo)
    cluster.apply("prometheus")
    cluster.add_namespaces("gpu")
    exporters = {}
    for number, name in enumerate("abc", 1):
        address = network.add_address(f"10.0.0.{number}")
        cluster.add_node(name, {"example.com/fans": "yes"} if name == "a" else {}, address=address)
        exporters[name] = Exporter(address, node_report(number, text_file))
        Exporter(address, "fan_speed 1200\n", port=9500)
    for node, label, address in (("b", "true", "10.2.0.1"), ("a", "other", "10.2.0.2")):
        run_pod(cluster, pod("gpu", {"app": label}, nodeName=node), network.add_address(address))
        Exporter(address, "gpu_load 9\n", port=9400, path="/a%22b%27%23c")
    addons = {}
    for name in ("tas", "prometheus-adapter"):
        deployment = repo.one("Deployment", name)
        namespace, template = deployment["metadata"]["namespace"], deployment["spec"]["template"]
        wanted = pod(
            namespace,
            template["metadata"]["labels"],
            containers=template["spec"]["containers"],
            volumes=template["spec"]["volumes"],
        )
        addons[name] = run_pod(cluster, wanted, "10.2.0.9")
    prometheus = cluster.start_addon("prometheus", program("prometheus"))

    rules = {
        rule["name"]["as"]: rule
        for rule in yamlio.load(repo.one("ConfigMap", "prometheus-adapter")["data"]["config.yaml"])["rules"]
    }
    queries = {name: as_the_adapter_fills_it(rules[name]["metricsQuery"], "ab") for name in EXPECTED}
    for name, query in queries.items():
        rig.wait_for(f"{name} to be {EXPECTED[name]}", lambda: values(query) == EXPECTED[name], 60)  # noqa: B023
        assert bool(prometheus_api("series", **{"match[]": rules[name]["seriesQuery"]})) == (name != "never")

    missing = {"TelemetryMetricStale": "No node reports never, so policies use old values of it, or none."}
    rig.wait_for("the one alert", lambda: alerts() == missing and len(prometheus_api("alerts")["alerts"]) == 1, 60)
    exporters["c"].stop()
    for addon in addons.values():
        cluster.patch(addon, {"status": {"conditions": [{"type": "Ready", "status": "False"}]}}, "/status")
    raised = missing | {
        "TASExtenderDown": "No TAS pod is ready, so pods that ask for it stay Pending.",
        "MetricsAdapterDown": "No adapter pod is ready, so TAS keeps using the last values that it read.",
        "NodeMetricsStale": "The exporter on c does not answer, so policies cannot see that node.",
    }
    rig.wait_for("every alert", lambda: alerts() == raised, 60)
    assert "forbidden" not in rig.log_of(prometheus)
