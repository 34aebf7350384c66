import functools
import json
import shutil

import pytest

from gitops_gen.support import yamlio
from support import edits
from support.repo import EXAMPLES, Repo, git, tree


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    @functools.cache
    def of(example):
        return edits.create(functools.partial(Repo.create, tmp_path_factory.mktemp("base")), example=example)

    return of


@pytest.fixture
def repo(base, tmp_path):
    return Repo(shutil.copytree(base("").root, tmp_path / "demo"))


@pytest.mark.parametrize("edit", edits.EDITS, ids=lambda edit: edit.name)
def test_an_edit_gets_its_level_and_machines(base, tmp_path, edit):
    repo = edit.prepare(Repo(shutil.copytree(base(edit.example).root, tmp_path / "demo")))
    before = tree(edit.apply(repo).root)
    plan = repo.json("plan", code=int(edit.level == "blocked" and "review.accept" not in str(edit.settings)))
    assert edit.as_planned(plan) == edit._replace(replaced=tuple(sorted(edit.replaced))), plan["changes"]
    assert edit.says in json.dumps([plan["changes"], plan["notes"]])
    assert all(change["certain"] != bool(change.get("check")) for change in plan["changes"])
    assert tree(repo.root) == before


def test_comments_order_and_format_give_an_empty_plan(repo):
    data = repo.load("cluster.yaml")
    data["nodes"].reverse()
    next(entry for entry in data["nodes"] if entry.get("name") == "general").update(zones=["c", "a", "b"], replicas="5")
    data["kubernetesVersion"] = "1.34.3"
    repo.write("cluster.yaml", "# A comment.\n---\n" + yamlio.dump(data))
    repo.write("resources/workload/claim.yaml", "# Another.\n" + yamlio.dump(yamlio.load(edits.CLAIM)))
    plan = repo.json("plan", "--fail-on", "safe")
    assert (plan["level"], plan["changes"], plan["diff"], plan["notes"]) == ("none", [], [], [])
    repo.run("render", "--check")


def test_rendering_first_changes_nothing_in_the_plan(repo):
    before = repo.set("nodes.batch=null").json("plan")
    assert repo.render().json("plan") == before


def test_a_class_cannot_go_in_the_commit_that_removes_its_pool(repo):
    repo.set("nodes.batch=null").render().render("--drop-retired")
    assert repo.json("plan", code=1)["changes"][0]["id"] == "class:batch"
    git(repo.root, "checkout", "--quiet", ".")
    repo.set("nodes.batch=null").render().commit().render("--drop-retired")
    plan = repo.json("plan")
    assert plan["level"] == "safe"
    assert "kubeadmconfigtemplate.bootstrap.cluster.x-k8s.io/pool-batch-" in plan["leftBehind"][0]["command"]


def test_a_region_is_blocked_until_that_very_change_is_accepted(new):
    repo = new(EXAMPLES / "aws.yaml", "--set", "nodes.general.zones=null", "--set", "nodes.gpu.zones=null", commit=True)
    (change,) = (
        c for c in repo.set("provider.region=eu-west-2").json("plan", code=1)["changes"] if c["level"] == "blocked"
    )
    assert (change["id"], change["causes"]) == ("region:eu-west-2", ["region eu-west-1 -> eu-west-2"])
    assert repo.set("review.accept=['region:eu-west-2']").json("plan", "--fail-on", "destructive")["changes"][0][
        "accepted"
    ]
    plan = repo.set("provider.region=eu-west-3").json("plan", code=1)
    assert (
        "The entry region:eu-west-2 of review.accept matches no blocked change in this plan. Remove the entry."
        in plan["notes"]
    )


@pytest.mark.parametrize(
    ("setting", "failing"),
    [
        ("nodes.batch.replicas=3", ["safe"]),
        ("nodes.batch.replicas=1", ["safe", "disruptive"]),
        ("nodes.batch=null", ["safe", "disruptive", "destructive"]),
    ],
)
def test_fail_on(repo, setting, failing):
    repo.set(setting)
    assert [
        level
        for level in ("safe", "disruptive", "destructive")
        if repo.run("plan", "--fail-on", level, code=None).exit_code
    ] == failing


def test_only_part_of_a_lists_items_is_fixed(new):
    repo = new(EXAMPLES / "openstack.yaml", commit=True).set("provider.nodeCIDR=10.77.0.0/24")
    assert repo.json("plan", code=1)["changes"][0]["id"] == "managedSubnets.cidr:10.77.0.0/24"


def test_a_plan_is_empty_only_if_no_byte_of_the_output_changes(repo):
    repo.write("rendered/nodes.md", "Older text.\n").write("rendered/mine.txt", "Not generated.\n").commit()
    (change,) = repo.json("plan", "--fail-on", "disruptive")["changes"]
    assert (change["level"], change["causes"]) == ("safe", ["rendered/nodes.md"])


def test_line_ends_in_the_base_are_no_change(repo):
    (repo.root / "rendered/nodes.md").write_bytes(repo.read("rendered/nodes.md").replace("\n", "\r\n").encode())
    assert repo.commit().json("plan")["level"] == "none"


@pytest.mark.parametrize(
    "name",
    ["gitops-gen.lock", "rendered/management/cluster/cluster-demo.yaml", "rendered/workload/tas/kustomization.yaml"],
)
def test_a_damaged_base_is_not_called_safe(repo, name):
    whole = repo.read(name)
    plan = repo.write(name, "a: [\n").commit().write(name, whole).json("plan")
    assert (plan["level"], plan["changes"][0]["certain"]) == ("disruptive", False)


def test_an_object_that_moves_to_another_folder_may_be_pruned_on_the_way(repo):
    text = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: moving, namespace: default}\n"
    repo.write("resources/workload/moving.yaml", text).render().commit()
    (repo.root / "resources/workload/moving.yaml").unlink()
    repo.write("own/Chart.yaml", "apiVersion: v2\nname: own\nversion: 1.0.0\n").write("own/templates/a.yaml", text)
    change = repo.set("addons.own={chart: ./own, namespace: default}").json("plan")["changes"][0]
    assert (change["level"], change["causes"]) == (
        "disruptive",
        ["ConfigMap default/moving moves here from resources/workload"],
    )


def test_more_classes_than_cluster_api_allows(new):
    def pools(prefix):
        return "nodes:\n  - {role: control-plane}\n" + "".join(
            f"  - {{role: worker, name: {prefix}{n}}}\n" for n in range(51)
        )

    repo = new(pools("old"), commit=True)
    repo.write("cluster.yaml", repo.read("cluster.yaml").replace("name: old", "name: new"))
    assert repo.json("plan", code=1)["changes"][0]["id"] == "classes:102"
