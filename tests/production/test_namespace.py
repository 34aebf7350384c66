"""`namespace`: the cluster's place on the management cluster."""

import re

import pytest

from gitops_gen.support.paths import BLUEPRINTS
from support.repo import EXAMPLES, run, tree
from support.settings import PROVIDERS

AUTOSCALED = "nodes.extra={role: worker, autoscale: {min: 3, max: 6}}"


@pytest.mark.parametrize(
    ("provider", "engine"), [*((provider, "flux") for provider in PROVIDERS), ("docker", "argocd"), ("docker", "none")]
)
def test_nothing_takes_the_name_for_the_namespace(new, provider, engine):
    settings = ["name=lighthouse", "namespace=harbour", f"gitops.engine={engine}", "gitops.delivery=null"]
    settings += [AUTOSCALED] if engine != "none" else []  # which would have to pull the autoscaler's chart
    repo = new(EXAMPLES / f"{provider}.yaml", *(f"--set={setting}" for setting in settings))
    text = b"".join(tree(repo.root).values()).decode() + repo.run("show", "secrets").stdout
    assert re.findall(r"(?i)namespaces?[:= ]+`?lighthouse\b", text) == []
    assert repo.one("Cluster")["metadata"]["namespace"] == "harbour"
    assert "lighthouse" not in [one["metadata"]["name"] for one in repo.objects("", "Namespace")]


def test_the_name_as_the_namespace_changes_nothing(new):
    assert new(commit=True).set("namespace=demo").json("plan")["level"] == "none"


def test_plan_blocks_a_move_and_says_that_the_old_cluster_stays(new):
    repo = new(commit=True).set("namespace=team-a")
    plan = repo.json("plan", code=1)
    assert (plan["changes"][0]["level"], plan["changes"][0]["id"]) == ("blocked", "namespace:team-a")
    accepted = repo.set("review.accept=[namespace:team-a]").json("plan", "--fail-on", "destructive", code=1)
    assert [one["machines"] for one in accepted["changes"] if one["level"] == "destructive"] == [4]
    assert any("keeps running" in one["what"] for one in plan["leftBehind"])


def test_an_older_copy_of_a_template_is_named(new):
    name = "management/30-class.yaml.j2"
    repo = new().write(f"blueprint/{name}", (BLUEPRINTS / name).read_text().replace("cluster_namespace", "name"))
    assert f"blueprint/{name} does not read this key" in repo.render().set("namespace=team-a").error()


def test_two_clusters_of_a_fleet_cannot_share_one(tmp_path):
    text = "apiVersion: gitops-gen/v1\nkind: Fleet\ndefaults: {namespace: 'NAME'}\nclusters: [{name: a}, {name: b}]\n"
    command = ("fleet", "render", tmp_path / "fleet.yaml", "--output", tmp_path / "out", "--no-git")
    (tmp_path / "fleet.yaml").write_text(text.replace("NAME", "team"))
    assert "b and a have the same namespace, team" in run(*command, code=2).stderr
    (tmp_path / "fleet.yaml").write_text(text.replace("NAME", "team-${gitops-gen:name}"))
    run(*command)
    assert list((tmp_path / "out/b/rendered/management/templates").glob("namespace*team-b*"))
