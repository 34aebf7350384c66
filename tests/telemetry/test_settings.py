"""From `telemetry` in cluster.yaml to objects, or to a refusal."""

import pytest

from gitops_gen.support import yamlio
from support.repo import HEAD, URL, Repo

TAIL = f"\nkubernetesVersion: v1.34.3\ngitops: {{repoURL: '{URL}'}}\n"
REFUSALS = [
    (
        "telemetry: {metrics: {m: {}}}",
        "cluster.yaml:4:23: telemetry.metrics.m: a metric needs exactly one of query and preset\n  The presets are: load, free_memory, temperature, power",
    ),
    (
        "telemetry: {metrics: {m: {query: a, preset: load}}}",
        "cluster.yaml:4:23: telemetry.metrics.m: a metric needs exactly one of query and preset\n  The presets are: load, free_memory, temperature, power",
    ),
    (
        "telemetry: {metrics: {m: {query: 'a +'}}}",
        "cluster.yaml:4:27: telemetry.metrics.m.query: this query is not valid PromQL: invalid promql query",
    ),
    (
        "telemetry: {metrics: {m: {query: 'a) or (b'}}}",
        "cluster.yaml:4:27: telemetry.metrics.m.query: this query is not valid PromQL: unexpected right parenthesis ')'",
    ),
    (
        "telemetry: {metrics: {m: {query: 'a[5m]'}}}",
        "cluster.yaml:4:27: telemetry.metrics.m.query: this query does not give one current value per series\n  For a counter, set rate: 2m",
    ),
    (
        "telemetry: {metrics: {m: {query: '1 + time()'}}}",
        "cluster.yaml:4:27: telemetry.metrics.m.query: this query does not give one current value per series\n  For a counter, set rate: 2m",
    ),
    (
        "telemetry: {metrics: {m: {query: 'sum(a)'}}}",
        "cluster.yaml:4:27: telemetry.metrics.m.query: this query drops the label instance, which names the node\n  Leave the aggregation to the key aggregate, or group by (instance).",
    ),
    (
        "telemetry: {metrics: {m: {query: 'max without (instance) (a)'}}}",
        "cluster.yaml:4:27: telemetry.metrics.m.query: this query drops the label instance, which names the node\n  Leave the aggregation to the key aggregate, or group by (instance).",
    ),
    (
        "telemetry: {metrics: {m: {query: 'sort_by_label(a, \"b\")'}}}",
        "cluster.yaml:4:27: telemetry.metrics.m.query: sort_by_label is experimental, and Prometheus refuses it by default",
    ),
    (
        "telemetry: {metrics: {m: {query: 'limitk(1, a)'}}}",
        "cluster.yaml:4:27: telemetry.metrics.m.query: limitk is experimental, and Prometheus refuses it by default",
    ),
    (
        'telemetry: {metrics: {m: {query: \'a{b="1" or c="2"}\'}}}',
        "cluster.yaml:4:27: telemetry.metrics.m.query: Prometheus has no `or` between label matchers\n  Write two selectors.",
    ),
    (
        "telemetry: {metrics: {m: {query: nan}}}",
        "cluster.yaml:4:27: telemetry.metrics.m.query: nan is a keyword of PromQL\n  To select a series of that name, write: '{__name__=\"nan\"}'",
    ),
    (
        "telemetry: {metrics: {m: {query: 'a + b', rate: 2m}}}",
        "cluster.yaml:4:27: telemetry.metrics.m.query: the keys labels and rate work only with the plain name of a series\n  Write the labels and the rate into the query.",
    ),
    (
        "telemetry: {metrics: {m: {preset: load, labels: {a: b}}}}",
        "cluster.yaml:4:27: telemetry.metrics.m.preset: the keys labels and rate work only with the plain name of a series\n  Write the labels and the rate into the query.",
    ),
    (
        "telemetry: {metrics: {m: {query: a, labels: {b: '=~('}}}}",
        "cluster.yaml:4:46: telemetry.metrics.m.labels.b: ( is not a regular expression",
    ),
    (
        "telemetry: {metrics: {m: {query: a, labels: {__name__: b}}}}",
        "cluster.yaml:4:46: telemetry.metrics.m.labels.__name__: __name__ cannot be matched, because the query already names the series",
    ),
    (
        "telemetry: {metrics: {m: {query: a, rate: 20s}}}",
        "cluster.yaml:4:37: telemetry.metrics.m.rate: a rate needs two samples, and 20s may hold only one\n  Use at least 30s.",
    ),
    (
        "telemetry: {metrics: {m: {query: a, scale: 0}}}",
        "cluster.yaml:4:37: telemetry.metrics.m.scale: a scale of 0 gives every node the same value\n  Use another scale, or remove the key.",
    ),
    (
        "telemetry: {metrics: {m: {query: a, default: .inf}}}",
        "cluster.yaml:4:37: telemetry.metrics.m.default: .inf is not a number",
    ),
    (
        "telemetry: {metrics: {m: {query: a, scrape: {port: 1, selector: {a: 'b,c'}}}}}",
        "cluster.yaml:4:66: telemetry.metrics.m.scrape.selector.a: this entry is not a valid Kubernetes label",
    ),
    (
        "telemetry: {scrapeJobs: {node-exporter: {port: 1}}}",
        "cluster.yaml:4:26: telemetry.scrapeJobs.node-exporter: there is already a scrape job called node-exporter\n  Choose another name.",
    ),
    (
        "telemetry: {scrapeJobs: {m: {port: 1}}, metrics: {m: {query: a, scrape: {port: 2}}}}",
        "cluster.yaml:4:65: telemetry.metrics.m.scrape: there is already a scrape job called m\n  Choose another name.",
    ),
    (
        "telemetry: {textFiles: {a: 'a{b=c} 1'}}",
        "cluster.yaml:4:25: telemetry.textFiles.a: 'a{b=c} 1' is not a sample, so node-exporter would drop the whole file\n  Write NAME VALUE or NAME{LABEL=\"TEXT\"} VALUE, with no timestamp.",
    ),
    (
        "telemetry: {textFiles: {a: 'a 1 1700000000'}}",
        "cluster.yaml:4:25: telemetry.textFiles.a: 'a 1 1700000000' is not a sample, so node-exporter would drop the whole file\n  Write NAME VALUE or NAME{LABEL=\"TEXT\"} VALUE, with no timestamp.",
    ),
    (
        "telemetry: {metrics: {a.b: {query: a}}}",
        "cluster.yaml:4:23: telemetry.metrics.a.b: a.b does not have the expected form\n  For example, write: free_memory",
    ),
    (
        "telemetry: {metrics: {m: {query: a}}, policies: {p: {}}}",
        "cluster.yaml:4:50: telemetry.policies.p: this policy has no rule\n  Add one of: scheduleonmetric, dontschedule, deschedule, labeling",
    ),
    (
        "telemetry: {metrics: {m: {query: a}}, policies: {p: {dontschedule: []}}}",
        "cluster.yaml:4:50: telemetry.policies.p: this policy has no rule\n  Add one of: scheduleonmetric, dontschedule, deschedule, labeling",
    ),
    (
        "telemetry: {metrics: {m: {query: a}}, policies: {p: {dontschedule: {oneOf: []}}}}",
        "cluster.yaml:4:50: telemetry.policies.p: this policy has no rule\n  Add one of: scheduleonmetric, dontschedule, deschedule, labeling\ncluster.yaml:4:69: telemetry.policies.p.dontschedule.oneOf: this key is unknown\n  Choose from: allOf, anyOf",
    ),
    (
        "telemetry: {metrics: {m: {query: a}}, policies: {p: {dontschedule: n > 1}}}",
        "cluster.yaml:4:54: telemetry.policies.p.dontschedule: there is no metric called n\n  Choose from: m",
    ),
    (
        "telemetry: {metrics: {m: {query: a}}, policies: {p: {dontschedule: load > 1}}}",
        "cluster.yaml:4:54: telemetry.policies.p.dontschedule: there is no metric called load\n  Add the metric to telemetry.metrics as load: {preset: load}",
    ),
    (
        "telemetry: {metrics: {m: {query: a}}, policies: {p: {dontschedule: m > 0.75}}}",
        "cluster.yaml:4:54: telemetry.policies.p.dontschedule: TAS compares with whole numbers only, not 0.75\n  Multiply the metric by 100 with its key scale, and write: m > 75",
    ),
    (
        "telemetry: {metrics: {m: {query: a}}, policies: {p: {dontschedule: m >= 1}}}",
        "cluster.yaml:4:54: telemetry.policies.p.dontschedule: TAS has no operator >=\n  Use one of: >, <, ==",
    ),
    (
        "telemetry: {metrics: {m: {query: a}}, policies: {p: {dontschedule: m > 1e3}}}",
        "cluster.yaml:4:54: telemetry.policies.p.dontschedule: 1e3 is not a whole number of up to 18 digits",
    ),
    (
        "telemetry: {metrics: {m: {query: a}}, policies: {p: {dontschedule: m}}}",
        "cluster.yaml:4:54: telemetry.policies.p.dontschedule: m is not a rule\n  Write one comparison, as in: temperature > 80",
    ),
    (
        "telemetry: {metrics: {m: {query: a}}, policies: {p: {dontschedule: {anyOf: [m > 1], allOf: [m > 2]}}}}",
        "cluster.yaml:4:54: telemetry.policies.p.dontschedule: a strategy cannot have both anyOf and allOf\n  Keep one of the two.",
    ),
    (
        "telemetry: {metrics: {m: {query: a}}, policies: {p: {dontshedule: m > 1}}}",
        "cluster.yaml:4:50: telemetry.policies.p: this policy has no rule\n  Add one of: scheduleonmetric, dontschedule, deschedule, labeling\ncluster.yaml:4:54: telemetry.policies.p.dontshedule: this key is unknown\n  Did you mean dontschedule?",
    ),
    (
        "telemetry: {metrics: {m: {query: a}}, policies: {p: {scheduleonmetric: [lowest m, highest m]}}}",
        "cluster.yaml:4:83: telemetry.policies.p.scheduleonmetric[1]: TAS reads only the first scheduleonmetric rule\n  Keep one rule, or combine the metrics in one query.",
    ),
    (
        "telemetry: {metrics: {m: {query: a}}, policies: {p: {scheduleonmetric: m > 1}}}",
        "cluster.yaml:4:54: telemetry.policies.p.scheduleonmetric: 'm > 1' does not say how to rank the nodes\n  Write lowest METRIC or highest METRIC.",
    ),
    (
        "telemetry: {metrics: {m: {query: a}}, policies: {p: {labeling: [{when: m > 1, labels: {a/b: c}}]}}}",
        "cluster.yaml:4:88: telemetry.policies.p.labeling[0].labels.a/b: this entry is not a valid node label\n  Use up to 63 letters, digits, '-', '_' and '.' in the key and in the value. TAS adds the key's prefix.",
    ),
    (
        "telemetry: {metrics: {m: {query: a}}, policies: {p: {labeling: [{when: m > 1, labels: {a: b=c}}]}}}",
        "cluster.yaml:4:88: telemetry.policies.p.labeling[0].labels.a: this entry is not a valid node label\n  Use up to 63 letters, digits, '-', '_' and '.' in the key and in the value. TAS adds the key's prefix.",
    ),
    (
        "telemetry: {metrics: {m: {query: a}}, policies: {p: {labeling: [{when: m > 1, labels: {a: b}}, {when: m < 0, labels: {a: c}}]}}}",
        "cluster.yaml:4:119: telemetry.policies.p.labeling[1].labels.a: TAS needs the same operator in all rules that set a",
    ),
    (
        "telemetry: {metrics: {m: {query: a}}, policies: {pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp: {dontschedule: m > 1}}}",
        "cluster.yaml:4:50: telemetry.policies.pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp: the name has 64 characters, and the limit is 63",
    ),
    (
        "telemetry: {metrics: {m: {query: a}}, policies: {p: {deschedule: m > 1}}}\nnodes: [{role: control-plane}, {role: worker, labels: {p: x}}]",
        "cluster.yaml:4:50: telemetry.policies.p: deschedule takes over the node label p, and TAS would remove it from the pool worker\n  Rename the policy or the label.",
    ),
    (
        "controlPlane: {scheduler: {extraArgs: {config: /a}}}",
        "cluster.yaml:4:40: controlPlane.scheduler.extraArgs.config: this flag would replace the configuration that connects the scheduler to TAS\n  Add to that configuration with controlPlane.scheduler.configuration, or turn the add-on tas off.",
    ),
    (
        "addons: {prometheus: {enabled: false}}",
        "cluster.yaml:4:23: addons.prometheus.enabled: prometheus-adapter would have no Prometheus to query\n  Set telemetry.prometheus.url to your own Prometheus, or turn the add-on tas off.",
    ),
]
WARNINGS = [
    (
        "telemetry: {metrics: {m: {query: a_total}}}",
        "warning: cluster.yaml:4:27: telemetry.metrics.m.query: this looks like a counter, which only grows\n  To use the counter's growth per second, add rate: 2m",
    ),
    (
        "addons: {prometheus-adapter: {enabled: false}}",
        "warning: cluster.yaml:4:31: addons.prometheus-adapter.enabled: TAS reads its metrics from this add-on\n  Serve custom.metrics.k8s.io with another adapter, or turn the add-on tas off too.",
    ),
    (
        "telemetry: {textFiles: {a: a 1}}\naddons: {node-exporter: {enabled: false}}",
        "warning: cluster.yaml:4:25: telemetry.textFiles.a: the add-on node-exporter is off, so nothing publishes this\n  Turn node-exporter on, or remove this text file.",
    ),
    (
        "telemetry: {scrapeJobs: {a: {port: 1}}}\naddons: {prometheus: {enabled: false}, tas: {enabled: false}}",
        "warning: cluster.yaml:4:26: telemetry.scrapeJobs.a: the add-on prometheus is off, so nothing scrapes this",
    ),
]


@pytest.mark.parametrize(("text", "message"), REFUSALS, ids=[text for text, _ in REFUSALS])
def test_refusals(tmp_path, text, message):
    assert Repo(tmp_path).write("cluster.yaml", HEAD + text + TAIL).error() == message


@pytest.mark.parametrize(("text", "message"), WARNINGS, ids=[text for text, _ in WARNINGS])
def test_warnings(tmp_path, text, message):
    said = Repo(tmp_path).write("cluster.yaml", HEAD + text + TAIL).run("render").stderr
    assert said.rpartition("\n  To accept this warning, add ")[0] == message


def test_what_only_looks_wrong_is_taken(new):
    queries = [
        "topk(3, a)",
        "a / on () group_left sum(b)",
        "sum without (cpu) (a) > bool 1",
        'label_replace(sum by (node) (a), "instance", "$1", "node", "(.*)")',
        "-max_over_time((a + 1)[5m:1m])",
        "sum",
    ]
    metrics = {str(number): {"query": query} for number, query in enumerate(queries)}
    text_file = '# TYPE a gauge\n\na{b="c\\"}",} -1.5e3\n  b:c +Inf\nd{} NaN'
    repo = new(yamlio.dump({"telemetry": {"metrics": metrics, "textFiles": {"no": text_file}}}))
    rules = yamlio.load(repo.one("ConfigMap", "prometheus-adapter")["data"]["config.yaml"])["rules"]
    assert [rule["name"]["as"] for rule in rules] == [*metrics, "scrape_up"]
    assert repo.one("ConfigMap", "node-exporter")["data"] == {"no.prom": f"{text_file}\n"}


POLICIES = """
telemetry:
  metrics:
    load: {preset: load}
    heat: {preset: temperature}
  policies:
    all:
      namespace: [web, ml]
      scheduleonmetric: highest load
      dontschedule:
        anyOf: [load>80, heat < -5.0]
      deschedule:
        allOf: [load == 100, heat > 90]
      labeling:
        - {when: heat > 70, labels: {heat: warm}}
        - {when: heat < 10, labels: {cold: "yes"}}
        - {when: heat > 90, labels: {heat: hot}}
        - {when: heat < 0, labels: {cold: very}}
"""


def rule(metric, operator, target, *labels):
    return {"metricname": metric, "operator": operator, "target": target} | ({"labels": [*labels]} if labels else {})


def test_the_whole_policy_language(new):
    policies = new(POLICIES).objects("workload", "TASPolicy")
    assert [policy["metadata"]["namespace"] for policy in policies] == ["ml", "web"]
    assert policies[0]["spec"] == policies[1]["spec"]
    assert policies[0]["spec"]["strategies"] == {
        "scheduleonmetric": {"rules": [{"metricname": "load", "operator": "GreaterThan"}]},
        "dontschedule": {"rules": [rule("load", "GreaterThan", 80), rule("heat", "LessThan", -5)]},
        "deschedule": {
            "logicalOperator": "allOf",
            "rules": [rule("load", "Equals", 100), rule("heat", "GreaterThan", 90)],
        },
        "labeling": {
            # TAS takes the first rule that holds, so in the order written a node would never be hot.
            "rules": [
                rule("heat", "GreaterThan", 90, "heat=hot"),
                rule("heat", "GreaterThan", 70, "heat=warm"),
                rule("heat", "LessThan", 0, "cold=very"),
                rule("heat", "LessThan", 10, "cold=yes"),
            ]
        },
    }


def test_tas_may_read_the_metrics_and_label_nodes_only_if_a_policy_does(new):
    def rights(repo):
        return {
            resource: rule["verbs"]
            for rule in repo.one("ClusterRole", "tas")["rules"]
            for resource in rule["resources"]
        }

    reading = {"taspolicies": ["list", "watch"], "nodes/heat": ["get"], "nodes/load": ["get"]}
    repo = new(POLICIES)
    assert rights(repo) == reading | {"nodes": ["list", "patch"]}
    assert (
        rights(repo.set("telemetry.policies.all.deschedule=null", "telemetry.policies.all.labeling=null").render())
        == reading
    )


def test_deschedule_brings_the_descheduler_for_node_affinity_alone(new):
    repo = new(POLICIES + "gitops: {engine: flux}")
    values = repo.one("HelmRelease")["spec"]["values"]
    (profile,) = values["deschedulerPolicy"]["profiles"]
    assert profile["plugins"] == {"deschedule": {"enabled": ["RemovePodsViolatingNodeAffinity"]}}
    assert values["tolerations"] == [{"key": "node-role.kubernetes.io/control-plane", "operator": "Exists"}]
    assert repo.set("telemetry.policies.all.deschedule=null").render().objects(kind="HelmRelease") == []


@pytest.mark.parametrize(
    ("engine", "annotation", "value"),
    [
        ("argocd", "argocd.argoproj.io/sync-options", "Prune=false"),
        ("flux", "kustomize.toolkit.fluxcd.io/prune", "disabled"),
    ],
)
def test_a_policys_namespace_comes_first_and_is_never_pruned(new, engine, annotation, value):
    objects = new(POLICIES, f"--engine={engine}").objects("workload/tas-policies")
    assert [obj["kind"] for obj in objects] == ["Namespace", "Namespace", "TASPolicy", "TASPolicy"]
    assert all(value in obj["metadata"]["annotations"][annotation] for obj in objects[:2])
