"""From `cells` in cluster.yaml to objects, or to a refusal."""

import contextlib
import itertools
import os
import re
import signal
import subprocess

import pytest

from gitops_gen.features.cells.members import feature_terms
from gitops_gen.review.rig import Rig
from gitops_gen.support import yamlio
from gitops_gen.support.kube.cluster_api import by_name
from support.repo import HEAD, URL, Repo

NODES = "\nnodes: [{role: control-plane}, {name: general, role: worker, zones: [a]}]"
TAIL = f"{NODES}\nkubernetesVersion: v1.34.3\ngitops: {{repoURL: '{URL}'}}\n"
REFUSALS = [
    (
        "cells: {c: {}}",
        "cluster.yaml:4:9: cells.c: this cell does not say which nodes it has\n  Give the cell pools, zones or features.",
    ),
    (
        "cells: {c: {pools: [genral]}}",
        "cluster.yaml:4:21: cells.c.pools[0]: there is no pool called genral\n  Did you mean general?",
    ),
    (
        "cells: {c: {pools: [control-plane]}}",
        "cluster.yaml:4:21: cells.c.pools[0]: the control plane runs no workloads\n  Set controlPlane.schedulable: true",
    ),
    (
        "cells: {c: {pools: [control-plane], dedicated: true}}\ncontrolPlane: {schedulable: true}",
        "cluster.yaml:4:21: cells.c.pools[0]: a cell that is dedicated or has zones cannot include the control plane\n  Remove the control plane from the cell's pools.",
    ),
    (
        "cells: {c: {features: {cpu: [AVX]}, dedicated: true}}\ncontrolPlane: {schedulable: true}",
        "cluster.yaml:4:37: cells.c.dedicated: this dedicated cell could include the control-plane nodes, and its taint would keep the cluster's own add-ons off them\n  List the cell's pools under pools.",
    ),
    (
        "cells: {c: {zones: [b]}}",
        "cluster.yaml:4:21: cells.c.zones[0]: none of this cell's pools has the zone b\n  Choose from: a",
    ),
    (
        "cells: {c: {features: {pci: [{}]}, zones: [a]}}",
        "cluster.yaml:4:30: cells.c.features.pci[0]: a PCI device needs vendor, device or class",
    ),
    (
        "cells: {c: {features: {expressions: [{feature: cpu.model}]}}}",
        "cluster.yaml:4:38: cells.c.features.expressions[0]: an expression needs matchExpressions or matchName",
    ),
    (
        "cells: {c: {features: {expressions: [{feature: cpu.model, matchExpressions: {id: {op: In}}}]}}}",
        "cluster.yaml:4:78: cells.c.features.expressions[0].matchExpressions.id: In takes one or more values, not 0",
    ),
    (
        "cells: {c: {features: {expressions: [{feature: cpu.model, matchName: {op: Exists, value: [a]}}]}}}",
        "cluster.yaml:4:59: cells.c.features.expressions[0].matchName: Exists takes no value, not 1",
    ),
    (
        "cells: {c: {features: {expressions: [{feature: cpu.model, matchExpressions: {id: {op: Gt, value: ['1.5']}}}]}}}",
        "cluster.yaml:4:78: cells.c.features.expressions[0].matchExpressions.id: Gt compares whole numbers, not 1.5\n  To compare versions, add type: version",
    ),
    (
        "cells: {c: {features: {expressions: [{feature: cpu.model, matchExpressions: {id: {op: GtLt, value: [2, 1]}}}]}}}",
        "cluster.yaml:4:78: cells.c.features.expressions[0].matchExpressions.id: GtLt takes the lower bound first, then a higher one",
    ),
    (
        "cells: {c: {zones: [a], namespaces: [kube-system]}}",
        "cluster.yaml:4:38: cells.c.namespaces[0]: cells never apply to the pods of kube-system\n  Use another namespace.",
    ),
    (
        "cells: {c: {zones: [a], policy: q}}\ntelemetry: {metrics: {m: {query: a}}, policies: {p: {dontschedule: m > 1}}}",
        "cluster.yaml:4:25: cells.c.policy: there is no policy called q\n  Choose from: p",
    ),
    (
        "cells: {c: {zones: [a], policy: p, namespaces: [ml]}}\ntelemetry: {metrics: {m: {query: a}}, policies: {p: {dontschedule: m > 1}}}",
        "cluster.yaml:4:25: cells.c.policy: TAS looks for a policy in the pod's namespace, and p is not in ml\n  Set telemetry.policies.p.namespace: [default, ml]",
    ),
    (
        "cells: {c: {zones: [a], policy: p}}\naddons: {tas: {enabled: false}}",
        "cluster.yaml:4:25: cells.c.policy: TAS is off, so the pods of this cell would stay Pending\n  Remove the cell's policy, or turn the add-on tas on.",
    ),
    (
        "cells: {c: {zones: [a], dedicated: true}, d: {pools: [general]}}",
        "cluster.yaml:4:25: cells.c.dedicated: every node of the cell d is in this dedicated cell, so the pods of d could run nowhere\n  Give the two cells different pools or zones.",
    ),
    (
        "cells: {c: {zones: [a]}}\ncontrolPlane: {apiServer: {extraArgs: {feature-gates: [A=true, MutatingAdmissionPolicy=false]}}}",
        "cluster.yaml:5:40: controlPlane.apiServer.extraArgs.feature-gates: cells cannot work with MutatingAdmissionPolicy=false\n  Remove MutatingAdmissionPolicy=false from this flag.",
    ),
    (
        "cells: {cccccccccccccccccccccccccccccccccccccccccccccccccccccccccccccccc: {zones: [a]}}",
        "cluster.yaml:4:9: cells.cccccccccccccccccccccccccccccccccccccccccccccccccccccccccccccccc: the name has 64 characters, and the limit is 63",
    ),
]


@pytest.mark.parametrize(("text", "message"), REFUSALS, ids=[text for text, _ in REFUSALS])
def test_refusals(tmp_path, text, message):
    assert Repo(tmp_path).write("cluster.yaml", HEAD + text + TAIL).error() == message


BETA = {
    "feature-gates": "Other=true,MutatingAdmissionPolicy=true",
    "runtime-config": "admissionregistration.k8s.io/v1beta1=true",
}
OWN = {"feature-gates": "Other=true"}


@pytest.mark.parametrize(
    ("version", "api", "flags"),
    [("v1.33.4", None, OWN), ("v1.34.3", "v1beta1", BETA), ("v1.36.1", "v1beta1", BETA), ("v1.37.0", "v1", OWN)],
)
def test_each_version_gets_an_api_that_it_and_the_one_before_can_serve(new, version, api, flags):
    text = "cells: {c: {zones: [a]}}\ncontrolPlane: {apiServer: {extraArgs: {feature-gates: Other=true}}}"
    repo = new(text + NODES, f"--kubernetes-version={version}")
    mutating = [obj["apiVersion"] for obj in repo.objects("workload/cells") if obj["kind"].startswith("Mutating")]
    assert mutating == ([f"admissionregistration.k8s.io/{api}"] * 2 if api else [])
    given = by_name(repo.machines.control_plane.kubeadm, "clusterConfiguration", "apiServer", "extraArgs")
    assert {flag: value for flag, value in given.items() if flag in BETA} == flags
    messages = [one.get("message") for one in repo.one("ValidatingAdmissionPolicy")["spec"]["validations"]]
    pointer = "before Kubernetes 1.34 the label alone does nothing; use the Kustomize component rendered/cells/c"
    assert (pointer in messages) == (api is None)
    assert (repo.root / "rendered/cells/c/kustomization.yaml").is_file()


def test_without_cells_nothing_of_them_is_rendered(new):
    repo = new()
    assert not [obj for obj in repo.objects() if "Admission" in obj["kind"] or "cell" in obj["metadata"]["name"]]
    assert "MutatingAdmissionPolicy" not in str(repo.machines.control_plane.kubeadm)


FEATURES = """
nodes:
  - role: control-plane
  - {name: general, role: worker, replicas: 2, zones: [a, b]}
cells:
  any:
    features:
      cpu: [avx512f, avx512_vnni, sse4_2, AVX10_256]
      pci: [{vendor: 10DE, class: 0302}]
      kernel: {modules: [vfio-pci], config: [CONFIG_PREEMPT_RT]}
      expressions:
        - {feature: kernel.version, matchExpressions: {full: {op: GeLe, type: version, value: [5.10, 6.2]}}}
        - {feature: kernel.loadedmodule, matchName: {op: InRegexp, value: ["^mlx"]}}
  some: {zones: [b], dedicated: true, features: {cpu: [AVX2]}}
"""


def test_features_become_the_terms_of_a_rule(new):
    (rule,) = new(FEATURES).one("NodeFeatureRule", "cell-any")["spec"]["rules"]
    exists = {"op": "Exists"}
    assert rule == {
        "name": "cell-any",
        "labels": {"cell.node.cluster.x-k8s.io/any": "true"},
        "matchFeatures": [
            {
                "feature": "cpu.cpuid",
                "matchExpressions": dict.fromkeys(["AVX512F", "AVX512VNNI", "SSE42", "AVX10_256"], exists),
            },
            {
                "feature": "pci.device",
                "matchExpressions": {
                    "vendor": {"op": "In", "value": ["10de"]},
                    "class": {"op": "In", "value": ["0302"]},
                },
            },
            {"feature": "kernel.loadedmodule", "matchExpressions": {"vfio_pci": exists}},
            {"feature": "kernel.config", "matchExpressions": {"PREEMPT_RT": {"op": "In", "value": ["y", "m"]}}},
            {
                "feature": "kernel.version",
                "matchExpressions": {"full": {"op": "GeLe", "type": "version", "value": ["5.10", "6.2"]}},
            },
            {"feature": "kernel.loadedmodule", "matchName": {"op": "InRegexp", "value": ["^mlx"]}},
        ],
    }


@pytest.mark.parametrize("oldest", ["4.0", "5.4", "5.10", "5.15", "9.99"])
def test_the_oldest_kernel(oldest):
    features = {"cpu": [], "pci": [], "expressions": [], "kernel": {"modules": [], "config": [], "minVersion": oldest}}
    (term,) = feature_terms(features)
    patterns = term["matchExpressions"]["full"]["value"]
    for version in itertools.product(range(3, 12), range(100)):
        matches = any(re.search(pattern, "{}.{}.0-91-generic".format(*version)) for pattern in patterns)
        assert matches == (version >= tuple(map(int, oldest.split(".")))), version


def test_features_and_zones_meet_through_a_marker(new, tmp_path):
    repo = new(FEATURES)
    candidate, label = "cell-candidate.node.cluster.x-k8s.io/some", "cell.node.cluster.x-k8s.io/some"
    groups = repo.machines.groups
    assert [
        name for name, group in groups.items() if candidate in group.entry.get("metadata", {}).get("labels", {})
    ] == ["general-b"]
    assert label not in str([(group.entry, group.kubeadm) for group in groups.values()])
    (rule,) = repo.one("NodeFeatureRule", "cell-some")["spec"]["rules"]
    assert rule["taints"] == [{"key": label, "value": "true", "effect": "NoSchedule"}]
    assert rule["matchFeatures"][-1] == {"feature": "local.feature", "matchExpressions": {candidate: {"op": "Exists"}}}
    (marker,) = repo.objects("workload/cell-features", "DaemonSet")
    spec = marker["spec"]["template"]["spec"]
    assert spec["nodeSelector"] == {candidate: "true"}

    (container,) = spec["containers"]
    env = {entry["name"]: entry["value"].replace("/features", str(tmp_path)) for entry in container["env"]}
    file = tmp_path / "cell-some"
    with Rig() as rig:
        # A container's end takes its `sleep` along. Here, the process group stands in for that.
        process = subprocess.Popen(container["command"], env=os.environ | env, start_new_session=True)
        try:
            assert rig.wait_for("the marker", file.read_text) == f"# +no-label\n{candidate}=true\n"
            process.terminate()
            process.wait(60)
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
    assert not file.exists()


def test_the_longest_name_fits_everywhere(new):
    name = "c" * 63
    repo = new(yamlio.dump({"cells": {name: {"zones": ["a"], "features": {"cpu": ["AVX"]}}}}) + NODES)
    assert len(repo.one("DaemonSet", folder="workload/cell-features")["metadata"]["name"]) <= 63
