"""What the queries of a new repository's renovate.json find in cluster.yaml."""

import json

import jsonata

ADDONS = """
kubernetesVersion: v1.34.3
addons:
  cert-manager: {enabled: true}
  node-exporter: {enabled: false}
  local: {enabled: false, chart: ./local}
  shop: {chart: shop, repo: "https://charts.example.com/stable/", version: 2.1.0}
  one: {chart: "oci://registry.example.com/charts/one", version: 1.0.0}
  two: {chart: two, repo: "oci://registry.example.com/charts", version: 2.0.0}
"""


def found(repo):
    (manager,) = json.loads(repo.read("renovate.json"))["customManagers"]
    results = (jsonata.Jsonata(query).evaluate(repo.load("cluster.yaml")) for query in manager["matchStrings"])
    matches = (one for result in results if result for one in (result if isinstance(result, list) else [result]))
    return {(one["datasource"], one.get("registryUrl"), one["depName"], one["currentValue"]) for one in matches}


def test_each_written_version_is_found_with_its_repository(new):
    repo = new(ADDONS).set("addons.envoy-gateway.version=v1.9.0", "addons.metallb.version=0.16.0")
    assert found(repo) == {
        ("github-releases", None, "kubernetes/kubernetes", "v1.34.3"),
        ("helm", "https://charts.example.com/stable", "shop", "2.1.0"),
        ("docker", None, "registry.example.com/charts/one", "1.0.0"),
        ("docker", None, "registry.example.com/charts/two", "2.0.0"),
        ("docker", None, "docker.io/envoyproxy/gateway-helm", "v1.9.0"),
        ("helm", "https://metallb.github.io/metallb", "metallb", "0.16.0"),
    }
    mirrored = {name for _, _, name, _ in found(repo.set("charts.mirror=oci://m.example.com/c/"))}
    charts = ("shop", "one", "two", "gateway-helm", "metallb")
    assert mirrored == {"kubernetes/kubernetes", *(f"m.example.com/c/{chart}" for chart in charts)}


def test_a_cluster_with_no_addons_has_only_kubernetes(new):
    assert [name for _, _, name, _ in found(new(""))] == ["kubernetes/kubernetes"]
