"""What a plan says of a chart that Helm or an engine installs as a whole."""

import pytest

WEB = "addons: {web: {chart: web, repo: 'https://charts.example.com', version: 1.0.0, namespace: default}}"
FLUX, ARGO_CD, SCRIPT = "{engine: flux}", "{engine: argocd}", "{delivery: helm}"
FORKED, MOVED, OFF = "addons.web.chart=fork", "addons.web.namespace=kube-system", "addons.web.enabled=false"
UPGRADED = ("safe", "is upgraded; its chart is not vendored, so the effect is unknown")
REINSTALLED = ("disruptive", "is uninstalled by Flux, with its delete hooks, and installed anew")
DOUBLED = ("disruptive", "is installed anew, beside the old one")
GONE = ("safe", "is no longer delivered")
UNINSTALL = "helm --kubeconfig demo.kubeconfig uninstall --namespace default web"
PRUNE = (
    "kubectl patch --namespace argocd application.argoproj.io/demo-web --type merge --patch "
    """'{"operation":{"sync":{"prune":true,"syncOptions":["ServerSideApply=true","SkipDryRunOnMissingResource=true"]}}}'"""
)
HAND_OVER = (
    """kubectl patch --namespace demo helmrelease/web --type merge --patch '{"spec":{"suspend":true}}' && """
    "kubectl delete --namespace demo helmrelease/web helmchart/demo-web --ignore-not-found"
)
DELETE_RENDERED = (
    "helm template web web --repo https://charts.example.com --version 1.0.0 --namespace default | "
    "kubectl --kubeconfig demo.kubeconfig delete --namespace default --ignore-not-found --filename -"
)


def said_of(repo, addon):
    plan, subject = repo.json("plan"), f"add-on {addon}"
    changes = [(change["level"], change["effect"]) for change in plan["changes"] if change["subject"] == subject]
    return changes, [leftover["command"] for leftover in plan["leftBehind"] if subject in leftover["what"]]


@pytest.mark.parametrize(
    ("gitops", "setting", "change", "commands"),
    [
        (FLUX, "addons.web.version=2.0.0", UPGRADED, []),
        (FLUX, "addons.web.repo=https://mirror.example.com", UPGRADED, []),
        (FLUX, FORKED, REINSTALLED, []),
        (FLUX, MOVED, REINSTALLED, []),
        (FLUX, OFF, GONE, ["kubectl delete --namespace demo helmrelease/web"]),
        (FLUX, "addons.web.delivery=helm", ("disruptive", "changes hands"), [HAND_OVER]),
        (ARGO_CD, "addons.web.version=2.0.0", UPGRADED, []),
        (ARGO_CD, FORKED, DOUBLED, [PRUNE]),
        (ARGO_CD, MOVED, DOUBLED, [PRUNE]),
        (ARGO_CD, OFF, GONE, [DELETE_RENDERED]),
        (SCRIPT, FORKED, UPGRADED, []),
        (SCRIPT, MOVED, DOUBLED, [UNINSTALL]),
        (SCRIPT, OFF, GONE, [UNINSTALL]),
    ],
)
def test_a_referenced_chart(new, gitops, setting, change, commands):
    repo = new(f"gitops: {gitops}\n{WEB}", commit=True).set(setting)
    assert said_of(repo, "web") == ([change], commands)


def test_having_flux_uninstall_the_cni_is_destructive(new):
    repo = new("gitops: {engine: flux}\nnetwork: {cni: cilium}", commit=True).set("addons.cilium.namespace=cilium")
    assert said_of(repo, "cilium") == ([("destructive", f"{REINSTALLED[1]}, and nodes depend on it")], [])


def test_a_bundled_chart_that_the_script_moves_leaves_its_old_release(new):
    repo = new(None, "--delivery", "helm", commit=True).set("addons.prometheus-adapter.namespace=kube-system")
    changes, commands = said_of(repo, "prometheus-adapter")
    assert DOUBLED in changes
    assert commands == ["helm --kubeconfig demo.kubeconfig uninstall --namespace custom-metrics prometheus-adapter"]
