"""What a plan says of a chart that Helm or an engine installs as a whole."""

import re

import pytest

from support import charts

WEB = "addons: {web: {chart: web, repo: 'https://charts.example.com', version: 1.0.0, namespace: default}}"
FLUX, ARGO_CD, SCRIPT = "{engine: flux}", "{engine: argocd}", "{delivery: helm}"
FORKED, MOVED, OFF = "addons.web.chart=fork", "addons.web.namespace=kube-system", "addons.web.enabled=false"
UPGRADED = ("disruptive", "gets another version of its chart")
REINSTALLED = ("disruptive", "is uninstalled by Flux, which runs the chart's delete hooks, and installed again")
DOUBLED = ("disruptive", "is installed a second time, beside the old installation")
GONE = ("safe", "is no longer delivered")
UNINSTALL = "helm --kubeconfig demo.kubeconfig uninstall --namespace default web --ignore-not-found"
PRUNE = (
    "kubectl patch --namespace argocd application.argoproj.io/demo-web --type merge --patch "
    """'{"operation":{"sync":{"prune":true,"syncOptions":["ServerSideApply=true","SkipDryRunOnMissingResource=true"]}}}'"""
)
RELEASE = "--namespace demo helmrelease.helm.toolkit.fluxcd.io/web"
HAND_OVER = (
    f'found=$(kubectl get {RELEASE} --ignore-not-found --output name) && echo "$found" | '
    """xargs -I NAME kubectl patch --namespace demo NAME --type merge --patch '{"spec":{"suspend":true}}' && """
    f"kubectl delete {RELEASE} helmchart.source.toolkit.fluxcd.io/demo-web --ignore-not-found"
)


class Rendering:
    """Equal to a command that renders the chart as the base had it. test_cleanup.py runs such commands."""

    def __eq__(self, command):
        chart = "web web --repo https://charts.example.com --version 1.0.0 --namespace default --kube-version v1."
        return command.startswith(f"objects=$(helm template {chart}")


class Strays:
    """Equal to a command that deletes what Flux leaves of a moved release. The tests of the controllers run it."""

    def __eq__(self, command):
        return bool(
            re.search(r"--selector helm.toolkit.fluxcd.io/name=.*release-namespace==.*\| kubectl.* delete", command)
        )


def said_of(repo, addon):
    plan, subject = repo.json("plan"), f"add-on {addon}"
    changes = [(change["level"], change["effect"]) for change in plan["changes"] if change["subject"] == subject]
    return changes, [leftover["command"] for leftover in plan["leftBehind"] if subject in leftover["what"]]


@pytest.mark.parametrize(
    ("gitops", "setting", "change", "commands"),
    [
        (FLUX, "addons.web.version=2.0.0", UPGRADED, []),
        (FLUX, "addons.web.repo=https://mirror.example.com", ("safe", "gets its chart from another repository"), []),
        (FLUX, FORKED, REINSTALLED, []),
        (FLUX, MOVED, REINSTALLED, [Strays()]),
        (FLUX, OFF, GONE, [f"kubectl delete {RELEASE} --ignore-not-found", Rendering()]),
        (FLUX, "addons.web.delivery=helm", ("disruptive", "moves to another kind of delivery"), [HAND_OVER]),
        (ARGO_CD, "addons.web.version=2.0.0", UPGRADED, []),
        (ARGO_CD, FORKED, DOUBLED, [PRUNE]),
        (ARGO_CD, MOVED, DOUBLED, [PRUNE]),
        (ARGO_CD, OFF, GONE, [Rendering(), Rendering()]),
        (SCRIPT, FORKED, ("disruptive", "gets another chart"), []),
        (SCRIPT, MOVED, DOUBLED, [UNINSTALL]),
        (SCRIPT, OFF, GONE, [UNINSTALL, Rendering()]),
    ],
)
def test_a_referenced_chart(new, gitops, setting, change, commands):
    repo = new(f"gitops: {gitops}\n{WEB}", commit=True).set(setting)
    assert said_of(repo, "web") == ([change], commands)


def test_having_flux_uninstall_the_cni_is_destructive(new):
    repo = new("gitops: {engine: flux}\nnetwork: {cni: cilium}", commit=True).set("addons.cilium.namespace=cilium")
    changes = [("destructive", f"{REINSTALLED[1]}, and nodes depend on this add-on"), ("safe", "adds 1 object")]
    assert said_of(repo, "cilium") == (changes, [Strays()])


def test_a_bundled_chart_that_the_script_moves_leaves_its_old_release(new):
    repo = new(None, "--delivery", "helm", commit=True).set("addons.prometheus-adapter.namespace=kube-system")
    changes, commands = said_of(repo, "prometheus-adapter")
    assert DOUBLED in changes
    assert commands == [UNINSTALL.replace("default web", "custom-metrics prometheus-adapter")]


@pytest.mark.parametrize("gitops", [FLUX, SCRIPT])
@pytest.mark.parametrize("order", [("a", "b", "c"), ("c", "b", "a"), ("b", "c", "a")], ids="".join)
def test_a_release_is_uninstalled_before_those_that_it_depends_on(new, gitops, order):
    chart = "repo: 'https://charts.example.com', version: 1.0.0, namespace: default"
    needs = {order[0]: order[1], order[1]: order[2], order[2]: ""}
    addons = ", ".join(f"{name}: {{chart: {name}, {chart}, dependsOn: [{need}]}}" for name, need in needs.items())
    repo = new(f"gitops: {gitops}\naddons: {{{addons}}}", commit=True).set(*(f"addons.{name}=null" for name in order))
    texts = " ".join(leftover["what"] for leftover in repo.json("plan")["leftBehind"])
    assert tuple(re.findall(r"Helm ?[rR]elease of add-on (\w)", texts)) == order


def test_the_crds_of_a_chart_that_another_addon_has_are_not_offered_for_deletion(new):
    repo = new(f"gitops: {SCRIPT}\n{WEB}", commit=True)
    repo.write("cluster.yaml", repo.read("cluster.yaml").replace("web:", "site:"))
    assert said_of(repo, "web")[1] == [UNINSTALL]
    advice = "used by add-on site, so delete by hand only the objects that add-on site does not need"
    assert any(advice in note for note in repo.json("plan")["notes"])


def test_what_a_chart_may_still_have_is_not_offered_for_deletion_when_it_leaves_git(new):
    repo = charts.add_local(new(commit=True), charts.web_chart(hooks=False)).render().commit()
    plan = repo.set("addons.web={chart: web, repo: 'https://charts.example.com', version: 1.0.0}").json("plan")
    assert plan["leftBehind"] == []
    (note,) = (note for note in plan["notes"] if "is now only referenced" in note)
    assert "CustomResourceDefinition widgets.example.com" in note
    assert "Job web/setup" in note  # Argo CD stops pruning in the add-on's folder.


def test_no_command_deletes_the_crds_of_an_add_on_that_stays(new):
    """Calico has a chart of its own for the CRDs only from 3.32 on."""
    repo = new("kubernetesVersion: v1.34.3\nnetwork: {cni: calico}", commit=True)
    plan = repo.set("addons.calico.version=v3.31.7").json("plan")
    assert "Do not delete its CRDs, because add-on calico still needs them." in str(plan["notes"])
    assert not any("deletes them and all the data" in leftover["what"] for leftover in plan["leftBehind"])
