import json

import jsonschema_rs
import pytest

from gitops_gen import __version__
from gitops_gen.support import yamlio
from support.repo import EXAMPLES, run, tree

DEPLOYMENT = "rendered/workload/tas/deployment-tas.yaml"


def test_a_second_render_changes_nothing(new):
    repo = new()
    before = {path: path.stat().st_mtime_ns for path in repo.root.rglob("*")}
    assert repo.run("render").stdout == "Up to date.\n"
    assert {path: path.stat().st_mtime_ns for path in repo.root.rglob("*")} == before


def test_the_output_does_not_depend_on_where_it_is(new):
    assert tree(new(folder="one").root) == tree(new(folder="deep/down/two").root)


def test_the_repository_is_found_from_below(new, monkeypatch, tmp_path):
    repo = new()
    assert "there is no cluster.yaml in this folder or above it" in run("render", code=2).stderr
    monkeypatch.chdir(repo.root / "rendered" / "workload")
    run("render", "--check")


def test_check_names_what_is_stale_and_writes_nothing(new):
    repo = new().set("nodes.general.replicas=4", "telemetry.policies.healthy=null")
    (repo.root / DEPLOYMENT).unlink()
    assert repo.error("render", "--check", code=1).splitlines() == [
        "gitops-gen.lock: this file is out of date",
        "rendered/management/cluster/cluster-demo.yaml: this file is out of date",
        "rendered/nodes.md: this file is out of date",
        "rendered/workload/tas-policies/kustomization.yaml: this file is out of date",
        "rendered/workload/tas-policies/taspolicy-healthy.yaml: this file is no longer generated",
        f"{DEPLOYMENT}: this file is missing",
        "the output is not up to date",
        "  Run: gitops-gen render",
    ]
    repo.render().run("render", "--check")


def test_a_hand_edit_stops_the_render_and_force_keeps_a_copy(new):
    repo = new()
    original = repo.read(DEPLOYMENT)
    repo.write(DEPLOYMENT, original + "# mine\n").set("nodes.general.replicas=4")
    assert repo.error(code=1).splitlines() == [
        f"{DEPLOYMENT}: this file was edited by hand",
        "a render would overwrite or delete these files",
        "  Move what you want to keep to cluster.yaml or patches/, and then run: gitops-gen render --force",
    ]
    repo.render("--force")
    assert repo.read(DEPLOYMENT) == original
    assert repo.read(f".gitops-gen/overwritten-1/{DEPLOYMENT}").endswith("# mine\n")


def test_an_edited_file_is_not_deleted_either(new):
    repo = new().write(DEPLOYMENT, "mine").set("addons.tas.enabled=false")
    assert f"{DEPLOYMENT}: this file was edited by hand" in repo.error(code=1)


def test_only_our_own_files_are_removed_or_replaced(new):
    repo = new().write("rendered/workload/tas/notes.md", "mine").set("addons.tas.enabled=false").render()
    assert list(tree(repo.root / "rendered/workload/tas")) == ["notes.md"]
    assert not (repo.root / "charts/tas").exists()
    repo.write(DEPLOYMENT, "mine").set("addons.tas.enabled=true")
    said = repo.error(code=1)
    assert f"{DEPLOYMENT}: gitops-gen generates a file at this path, but did not write the file that is there" in said


def test_a_bundled_chart_that_the_user_takes_over_is_theirs(new):
    repo = new().set("addons.prometheus.chart=./charts/prometheus")
    repo.write("charts/prometheus/templates/extra.yaml", "{apiVersion: v1, kind: ConfigMap, metadata: {name: extra}}")
    before = tree(repo.root / "charts/prometheus")
    assert tree(repo.render().root / "charts/prometheus") == before
    assert repo.one("ConfigMap", "extra")["metadata"]["namespace"] == "monitoring"
    assert not any(name.startswith("charts/prometheus/") for name in repo.load("gitops-gen.lock")["files"])


def test_a_template_rotates_in_its_own_file(new):
    repo = new()
    name = "rendered/management/templates/kubeadmconfigtemplate-pool-general.yaml"
    files, before = tree(repo.root).keys(), repo.load(name)["metadata"]["name"]
    after = repo.set("nodes.general.kubeletArgs.v=2").render().load(name)["metadata"]["name"]
    assert after != before
    assert tree(repo.root).keys() == files
    assert repo.machines.groups["general"].class_entry["bootstrap"]["templateRef"]["name"] == after


def rendered_by(repo, version, **changes):
    lock = repo.load("gitops-gen.lock") | {"tool": version} | changes
    return repo.write("gitops-gen.lock", yamlio.dump(lock))


def test_a_newer_tool_replaces_no_machine_unasked(new):
    repo = rendered_by(new(), "0.0.1").render()
    assert repo.load("gitops-gen.lock")["tool"] == __version__
    rendered_by(repo, "0.0.1", machines="other")
    assert repo.error(code=1).startswith(
        f"gitops-gen.lock: gitops-gen 0.0.1 rendered this repository, "
        f"and {__version__} would change its machine templates"
    )
    repo.error("render", "--force", code=1)
    repo.render("--upgrade").run("render", "--check")


def test_an_older_tool_refuses(new):
    repo = rendered_by(new(), "99.0.0", unheard_of=True)
    assert (
        repo.error("render", "--force")
        == f"gitops-gen.lock: gitops-gen 99.0.0 rendered this repository, but you are running the older {__version__}\n"
        "  Upgrade gitops-gen to 99.0.0 or later."
    )


def test_a_newer_kubernetes_gets_a_warning(new):
    assert "v1.37.0 is newer than 1.36" in new().set("kubernetesVersion=v1.37.0").run("render").stderr


def test_pod_security_can_be_turned_off(new):
    assert "admission" not in yamlio.dump(new("podSecurity: {enabled: false}").machines.control_plane.kubeadm)


@pytest.mark.parametrize(
    "example", sorted(path.name for path in EXAMPLES.glob("*.yaml") if "kind: ClusterConfig" in path.read_text())
)
def test_the_editors_schema_accepts_the_example_and_no_typo(new, example):
    repo = new(EXAMPLES / example)
    validator = jsonschema_rs.validator_for(json.loads(repo.read("cluster.schema.json")))
    assert repo.read("cluster.yaml").startswith("# yaml-language-server: $schema=cluster.schema.json\n")
    validator.validate(repo.load("cluster.yaml"))
    assert not validator.is_valid(repo.load("cluster.yaml") | {"nodes": [{"role": "worker", "replica": 1}]})


def test_null_removes_a_field_of_a_machine_template(new):
    machines = new(EXAMPLES / "aws.yaml", "--set", "nodes.gpu.machine.spec.iamInstanceProfile=null").machines
    has_profile = {
        group.pool: "iamInstanceProfile" in group.machine["spec"]["template"]["spec"]
        for group in machines.groups.values()
    }
    assert has_profile == {"control plane": True, "general": True, "gpu": False}


def test_a_version_that_would_float_gets_a_warning(new):
    assert (
        "kubernetesVersion: not set, so a newer gitops-gen would upgrade"
        in new().set("kubernetesVersion=null").run("render").stderr
    )
