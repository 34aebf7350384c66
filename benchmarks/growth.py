"""Time one cluster's render and plan with ten times the pools, add-ons, patches or resources.

    .venv/bin/python benchmarks/growth.py

It counts processor time in one process, so Python's start does not hide the growth.
"""

import json
import os
import tempfile
from pathlib import Path

from gitops_gen import pipeline, plan
from gitops_gen.review.base.moved import Before

HEAD = {"apiVersion": "gitops-gen/v1", "kind": "ClusterConfig", "name": "demo", "kubernetesVersion": "v1.34.3"}
COMPONENT = {"apiVersion": "kustomize.config.k8s.io/v1alpha1", "kind": "Component"}


def pools(count):
    return {"nodes": [{"role": "worker", "name": f"p{n}"} for n in range(count)]}, {}


def addons(count):
    chart = {"chart": "a", "repo": "https://charts.example.com", "version": "1.0.0"}
    return {"addons": {f"a{n}": chart for n in range(count)}}, {}


def resources(count):
    objects = [{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": f"c{n}"}} for n in range(count)]
    return {}, {"resources/workload/all.json": {"apiVersion": "v1", "kind": "List", "items": objects}}


def patches(count):
    patch = json.dumps([{"op": "add", "path": "/data", "value": {"a": "b"}}])
    listed = [{"target": {"kind": "ConfigMap", "name": f"c{n}"}, "patch": patch} for n in range(count)]
    return {}, resources(count)[1] | {"patches/kustomization.yaml": COMPONENT | {"patches": listed}}


def seconds(keys, files):
    with tempfile.TemporaryDirectory() as folder:
        for name, content in (files | {"cluster.yaml": HEAD | keys}).items():
            Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, name).write_text(json.dumps(content))
        before = Before(pipeline.generate(Path(folder)).files)
        Path(folder, "cluster.yaml").write_text(json.dumps(HEAD | keys | {"kubernetesVersion": "v1.34.4"}))
        start = sum(os.times()[:4])
        plan.compare(before, pipeline.generate(Path(folder)), "the base")
        return sum(os.times()[:4]) - start


if __name__ == "__main__":
    seconds({}, {})  # for the imports, and for Helm's cache
    for make, count in ((pools, 10), (addons, 50), (patches, 100), (resources, 500)):
        few, many = seconds(*make(count)), seconds(*make(10 * count))
        print(f"{count} {make.__name__}: {few:.2f} s; {10 * count}: {many:.2f} s, {many / few:.1f} times (target 12)")
