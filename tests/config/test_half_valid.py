"""Rules also run beside a value that could not be read. None may crash on its stand-in, or repeat the problem."""

import copy
import functools
import operator

import pytest

from gitops_gen import pipeline
from gitops_gen.blueprint import Blueprint
from gitops_gen.errors import InputError, Location
from gitops_gen.spec.schema import load_schema
from gitops_gen.support import yamlio
from support.repo import EXAMPLES, HEAD
from support.settings import PROVIDERS, findings

EVERY_KEY = """
kubernetesVersion: v1.36.1
provider: {name: docker}
edition: 2
gitops: {engine: flux, crossNamespaceRefs: false, delivery: sync, repoURL: "https://git.example.com/a.git", revision: main, path: a, namespace: flux, secretRef: git}
network: {pods: 10.1.0.0/16, services: 10.2.0.0/16, cni: kindnet}
nodeDefaults: {machine: {image: a}, labels: {example.com/a: b}}
nodes:
  - {role: control-plane, replicas: 3, enabled: true}
  - name: general
    role: worker
    autoscale: {min: 2, max: 4}
    zones: [a, b]
    taints: ["a:PreferNoSchedule"]
    kubeletArgs: {max-pods: 50, feature-gates: A=true}
    files: [{path: /a, content: a, permissions: "0600", owner: "root:root"}, {path: /b, secret: {name: a, key: b}}]
    preKubeadmCommands: [date]
    postKubeadmCommands: [date]
    healthCheck: {enabled: true, notReadyTimeout: 10m, startupTimeout: 1h, maxUnhealthy: 40%}
  - {role: external-load-balancer, endpoint: "lb.example.com:6443"}
  - {role: external-etcd, endpoints: ["https://etcd.example.com:2379"]}
controlPlane:
  apiServer: {extraArgs: {tls-min-version: VersionTLS13}}
  controllerManager: {extraArgs: {node-cidr-mask-size: 25}}
  scheduler: {extraArgs: {v: 2}, configuration: {parallelism: 4}}
  etcd: {}
  patches: [a.yaml, {path: b.yaml, target: kube-apiserver}]
  schedulable: false
podSecurity: {enabled: true, enforce: baseline, audit: baseline, warn: restricted}
telemetry:
  whenUnavailable: wait
  metrics:
    load: {preset: load}
    rx: {query: rx_total, labels: {a: b}, rate: 2m, aggregate: sum, scale: 2, default: 0, scrape: {port: 1, selector: {a: b}}}
  policies:
    calm:
      namespace: [apps]
      scheduleonmetric: lowest load
      dontschedule: {anyOf: ["load > 1"]}
      deschedule: {allOf: ["load > 2"]}
      labeling: [{when: "load > 3", labels: {hot: "yes"}}]
    other: {namespace: apps, dontschedule: ["rx > 1"], labeling: {anyOf: [{when: "rx > 3", labels: {busy: "yes"}}]}}
  scrapeJobs: {own: {port: 9000, path: /metrics, namespace: apps, selector: {app: own}}}
  textFiles: {rack: "rack 1"}
cells:
  fast:
    pools: [general]
    zones: [a]
    policy: calm
    namespaces: [apps]
    dedicated: true
    readers: [team]
    features:
      cpu: [avx2]
      pci: [{vendor: "8086", device: "1572", class: "0200"}]
      kernel: {minVersion: "6.1", modules: [kvm], config: [NO_HZ]}
      expressions:
        - feature: cpu.model
          matchExpressions: {family: {op: GtLt, value: ["1", "9"]}, id: {op: Ge, value: ["1.2"], type: version}}
          matchName: {op: Exists}
  plain: {pools: [general], zones: [b]}
addons:
  prometheus: {values: {scrapeIntervalSeconds: 15}}
  own: {enabled: true, namespace: own, delivery: sync, chart: own, repo: "https://charts.example.com", version: 1.0.0, dependsOn: [tas], apiVersions: [example.com/v1], podSecurity: baseline}
overlays: []
images: {mirror: registry.example.com}
secrets: {allow: [a/b], sops: {secretRef: age}}
review: {ci: none, toolSource: ./tool, failOn: blocked, accept: [a]}
settings: {}
"""
# These cannot stand beside an external etcd, or on docker.
PRODUCTION_KEYS = """
namespace: team
provider: {name: aws, region: eu-west-1, vpc: vpc-00000000, subnets: [subnet-00000000], nodeCIDR: 10.40.0.0/16, loadBalancer: internal, tags: {a: b}}
gitops: {engine: none}
network: {proxy: {url: "http://proxy:3128", noProxy: [.corp]}}
nodes:
  - role: control-plane
    machine: {instanceType: m6i.large, images: {v1.36.1: {eu-west-1: ami-00000000}}, dataDisks: [{name: a, sizeGiB: 10, mountPath: /a}]}
  - role: worker
    machine: {instanceType: m6i.large}
    rollout: {maxSurge: 2, maxUnavailable: 10%, drainTimeout: 1m, replaceAfter: "2030-01-01"}
    kubelet: {maxPods: 50, systemReserved: {cpu: 1}, tlsCipherSuites: [TLS_AES_128_GCM_SHA256], imageGCHighThresholdPercent: 90}
    users: [{name: a, sshKeys: ["ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA"], sudo: true, groups: [adm], shell: /bin/sh}]
    ntp: [a.example.com]
    trustedCAs: [{secret: {name: a, key: b}}]
    registryMirrors: {quay.io: ["https://a"]}
controlPlane:
  certSANs: [a]
  serviceAccountIssuer: https://a
  limitAnonymous: true
  apiServer: {extraVolumes: [{name: a, hostPath: /a, mountPath: /b, readOnly: true, pathType: File}], extraEnvs: [{name: A, value: b}]}
  oidc:
    - {issuerURL: "https://b", clientID: [a], usernameClaim: a, usernamePrefix: a, groupsClaim: a, groupsPrefix: a, requiredClaims: {a: b}, certificateAuthority: null, adminGroups: [b], roles: {view: [b]}}
  audit:
    maxAgeDays: 1
    maxBackups: 1
    maxSizeMB: 1
    policy:
      metadata: {name: a}
      omitStages: [Panic]
      omitManagedFields: true
      rules:
        - {level: None, users: [a], userGroups: [a], verbs: [get], resources: [{group: apps, resources: [a], resourceNames: [a]}]}
        - {level: None, nonResourceURLs: [/a]}
  encryption: {secret: {name: a, key: b}, prepare: false}
  backup: {schedule: "@daily", keep: 1, s3: {bucket: etcd, prefix: a, endpoint: "https://a", region: a, secretRef: a}}
upgrade: {order: [], hold: [], concurrency: 2, reached: v1.31.0}
blueprint: null
resources: []
"""
MANAGEMENT_KEYS = """
kubernetesVersion: v1.36.1
provider: {name: existing, secretRef: a}
gitops: {engine: flux, repoURL: "https://git.example.com/a.git"}
charts: {mirror: "oci://registry.example.com/charts", secretRef: a}
telemetry: {prometheus: {url: "http://a:9090", nodeLabel: node}}
addons:
  own: {chart: own, repo: "https://charts.example.com", version: 1.0.0, valuesFiles: [], valuesFrom: [{secret: {name: a, key: b}}]}
  cert-manager: {identity: null}
management: {version: v1.14.0, featureGates: {A: true}, providers: {a: {version: v1.0.0, kind: ipam, secretRef: a, featureGates: {A: true}}}}
"""
SAMPLES = {"every key": EVERY_KEY, "production keys": PRODUCTION_KEYS, "management keys": MANAGEMENT_KEYS}
_NEEDS_MORE = ("capacity", "mount", "gitops-gen.addressPool", "gitops-gen.gitSource")  # another provider, or git
GONE = object()
JUNK = (GONE, "", "%", [None], {"%": []})


def paths_in(data, path=()):
    for step, value in data.items() if isinstance(data, dict) else enumerate(data) if isinstance(data, list) else ():
        yield (*path, step)
        yield from paths_in(value, (*path, step))


def specify(data):
    return pipeline.specify(pipeline.configure(EXAMPLES, yamlio.Node.of(data, Location("cluster.yaml", 1))))


def test_the_sample_is_valid_and_has_every_key():
    data = [yamlio.load(HEAD + text) for text in SAMPLES.values()]
    assert [specify(one).config.warnings for one in data] == [()] * len(SAMPLES)
    schema = load_schema(Blueprint.bundled(), "docker")
    keys = {key for include, fields in schema.items() if include not in ("provider", "machine") for key in fields}
    unused = {key for include in _NEEDS_MORE for key in schema.get(include, ())}
    assert keys - unused - {path[-1] for path in paths_in(data)} == set()


@pytest.mark.parametrize("sample", [*SAMPLES, *PROVIDERS])
def test_no_value_in_any_place_crashes_a_rule(sample):
    is_provider = sample in PROVIDERS
    data = yamlio.load((EXAMPLES / f"{sample}.yaml").read_text() if is_provider else HEAD + SAMPLES[sample])
    refused = 0
    for *parents, last in paths_in(data):
        if is_provider and not {"provider", "machine", "zones", "name"} & {*parents, last}:
            continue
        for junk in JUNK:
            changed = copy.deepcopy(data)
            parent = functools.reduce(operator.getitem, parents, changed)
            if junk is GONE:
                del parent[last]
            else:
                parent[last] = junk
            try:
                specify(changed)
            except InputError as error:
                refused += 1
                assert {problem.at.file for problem in error.problems} == {"cluster.yaml"}, (parents, last, junk)
    assert refused


@pytest.mark.parametrize(
    ("text", "key"),
    [
        ("nodes: [{role: worker, autoscale: {min: 2, max: many}}]", "nodes[0].autoscale.max"),
        ("nodes: [{role: worker, files: [{content: a}, {content: b, path: /b}]}]", "nodes[0].files[0].path"),
        ("nodes: [{role: worker, files: [3]}]", "nodes[0].files[0]"),
        ("telemetry: {metrics: {a: 3}}", "telemetry.metrics.a"),
        (
            "cells: {a: {features: {expressions: [{feature: a.b, matchName: {op: Near}}]}}}",
            "cells.a.features.expressions[0].matchName.op",
        ),
    ],
)
def test_one_mistake_is_one_problem(text, key):
    assert [found.partition(":")[0] for found in findings(text)] == [key]


def test_a_rule_still_speaks_of_what_follows_a_bad_value():
    found = findings("cells:\n  a: 3\n  b: {pools: [nowhere]}")
    assert [one.partition(":")[0] for one in found] == ["cells.a", "cells.b.pools[0]"]
