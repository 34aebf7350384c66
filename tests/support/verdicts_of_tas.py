"""Policies and values on which `explain` is compared with real TAS."""

import json

from support.repo import run

CLUSTER = """
kubernetesVersion: v1.34.3
telemetry:
  metrics:
    heat: {query: heat}
    faults: {query: faults, default: 0}
    queue: {query: queue}
  policies:
    any: {namespace: default, scheduleonmetric: lowest heat, dontschedule: [heat > 80, faults > 0]}
    all: {namespace: default, scheduleonmetric: highest queue, dontschedule: {allOf: [heat > 60, queue < 5]}}
    equal: {namespace: default, scheduleonmetric: highest heat, dontschedule: [faults == 2]}
    ranking: {namespace: default, scheduleonmetric: lowest queue}
    filter: {namespace: default, dontschedule: [queue < 0]}
addons:
  prometheus: {values: {scrapeIntervalSeconds: 1}}
  prometheus-adapter: {values: {relistInterval: 1s}}
  tas: {values: {syncPeriodSeconds: 1}}
"""
VALUES = [
    {"a": {"heat": 50, "queue": 1}, "b": {"heat": 40, "queue": 9}, "c": {"heat": 70, "queue": 4}},
    {
        "a": {"heat": 80, "queue": 5},
        "b": {"heat": 80.5, "queue": 4.999},
        "c": {"heat": 80.0004, "queue": -1, "faults": 2},
    },
    {"a": {"heat": 61}, "b": {"queue": 3, "faults": 2.5}, "c": {"heat": 1500000, "queue": 0}},
    {"a": {"heat": 81, "queue": 1}, "b": {"heat": 82, "queue": 2}, "c": {"heat": 83, "queue": 3}},
]


def explained(repo, policy, values, folder):
    (file := folder / "values.json").write_text(json.dumps(values))
    flags = ["--policy", policy, "--metrics", file, "--dir", repo.root, "--format", "json"]
    nodes = json.loads(run("explain", *flags).stdout)["nodes"]
    scores = {node["name"]: node["score"] for node in nodes if node["score"] is not None}
    return {"eligible": sorted(node["name"] for node in nodes if node["eligible"]), "scores": scores}
