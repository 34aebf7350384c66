"""`gitops-gen import` from files, and the changes that follow it."""

import copy

import pytest

from gitops_gen.support import yamlio
from gitops_gen.support.kube.objects import identity, with_metadata
from support import definitions
from support.imports import definition, edit, imported, named
from support.repo import EXAMPLES, URL, Repo, run, tree

SECRET = {"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "shed-login", "namespace": "fleet"}}


def specs(objects):
    return {identity(obj)[1::2]: (obj["apiVersion"], obj.get("spec")) for obj in objects if "spec" in obj}


def rollouts(repo, code=0):
    changes = repo.json("plan", code=code)["changes"]
    return sorted((one["level"], one["subject"], one["machines"]) for one in changes if one["level"] != "safe")


def without(objects, kind, name=None):
    return [obj for obj in objects if obj is not named(objects, kind, name)]


@pytest.mark.parametrize("engine", ["argocd", "flux", "none"])
@pytest.mark.parametrize("name", ["plain", "with-class"])
def test_the_output_has_each_object_as_it_was(tmp_path, name, engine):
    repo, _ = imported(tmp_path, definition(name), "--engine", engine)
    assert specs(repo.objects("management")) == specs(definition(name))
    assert repo.objects("workload") == []
    assert repo.json("plan")["changes"] == []
    assert repo.json("plan", "--against", tmp_path / "input.yaml")["level"] in ("none", "safe")
    repo.run("render", "--check")


def test_the_version_and_the_sizes_move_to_cluster_yaml(tmp_path):
    repo, _ = imported(tmp_path, definition("with-class"))
    keys = repo.load("cluster.yaml")
    assert (keys["name"], keys["namespace"], keys["kubernetesVersion"]) == ("shop", "fleet", "v1.33.4")
    assert keys["nodes"] == [
        {"role": "control-plane", "replicas": 3},
        {"name": "web", "role": "worker", "replicas": 2},
        {"name": "batch", "role": "worker", "autoscale": {"min": 1, "max": 9}},
    ]
    assert not [
        word for word in ("replicas", "version:", "autoscaler") if word in repo.read("imported/cluster-shop.yaml")
    ]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("plain", [("control plane", 1), ("pool shop-web", 2)]),
        ("with-class", [("control plane", 3), ("pool batch", 9), ("pool web", 2)]),
    ],
)
def test_an_upgrade_replaces_every_machine_and_a_skipped_minor_is_blocked(tmp_path, name, expected):
    repo, _ = imported(tmp_path, definition(name))
    assert rollouts(repo.set("kubernetesVersion=v1.34.3")) == [("disruptive", *one) for one in expected]
    assert "blocked" in [level for level, _, _ in rollouts(repo.set("kubernetesVersion=v1.35.0"), code=1)]


def test_a_pool_grows_and_can_be_removed(tmp_path):
    repo, _ = imported(tmp_path, definition())
    repo.set("nodes=[{role: control-plane, replicas: 1}, {name: shop-web, role: worker, replicas: 5}]")
    assert rollouts(repo) == []
    assert repo.render().one("MachineDeployment")["spec"]["replicas"] == 5
    repo.commit().set("nodes.shop-web=null")
    plan = repo.json("plan", code=None)
    assert [one["subject"] for one in plan["changes"] if one["level"] != "safe"] == ["pool shop-web"]
    assert "machinedeployment.cluster.x-k8s.io/shop-web" in str(plan["leftBehind"])


@pytest.mark.parametrize(
    ("name", "template", "old", "expected"),
    [
        ("plain", "devmachinetemplate-shop-web", "node:small", [("pool shop-web", 2)]),
        ("plain", "devmachinetemplate-shop-masters", "node:large", [("control plane", 1)]),
        ("plain", "kubeadmconfigtemplate-shop-web", "max-pods", [("pool shop-web", 2)]),
        ("with-class", "shedmachinetemplate-small", "size: small", [("pool batch", 9), ("pool web", 2)]),
        ("with-class", "kubeadmcontrolplanetemplate-standard", "profiling", [("control plane", 3)]),
    ],
)
def test_an_edited_template_gets_a_new_name_and_the_old_one_when_the_edit_is_undone(
    tmp_path, name, template, old, expected
):
    repo, _ = imported(tmp_path, definition(name))
    before = specs(repo.objects("management"))
    assert rollouts(edit(repo, template, old, f"{old}x")) == [("disruptive", *one) for one in expected]
    ((_, new_name),) = specs(repo.render().objects("management")).keys() - before.keys()
    assert str([spec for _, spec in specs(repo.objects("management")).values()]).count(new_name) == 1
    assert specs(edit(repo, template, f"{old}x", old).render().objects("management")) == before


def test_status_lists_the_template_that_an_edit_left_although_its_pool_has_the_same_name(tmp_path):
    repo, _ = imported(tmp_path, definition(), "--engine", "none")
    old = repo.one("DevMachineTemplate", "shop-web")
    live = [old, *edit(repo, "devmachinetemplate-shop-web", "node:small", "node:big").render().objects("management")]
    (tmp_path / "live.yaml").write_text(yamlio.dump_all(live))
    (left,) = repo.json("status", "--from", tmp_path / "live.yaml", code=1)["leftBehind"]
    assert "devmachinetemplate.infrastructure.cluster.x-k8s.io/shop-web " in left["command"]


def test_an_add_on_replaces_no_machine(tmp_path):
    repo, _ = imported(tmp_path, definition())
    assert rollouts(repo.set("addons.metrics-server.enabled=true", "addons.tas.enabled=true")) == []
    assert repo.render().one("Deployment", "tas-scheduler")
    assert specs(definition()).items() <= specs(repo.objects("management")).items()


@pytest.mark.parametrize(
    ("setting", "file"),
    [
        ("controlPlane.apiServer.extraArgs.v='2'", "kubeadmcontrolplane-shop-masters"),
        ("nodeDefaults.labels.a=b", "kubeadmconfigtemplate-shop-web"),
        ("nodeDefaults.machine.image=other", "devmachinetemplate-shop-web"),
        ("network.pods=10.0.0.0/16", "cluster-shop"),
    ],
)
def test_another_machine_key_names_the_file_to_edit(tmp_path, setting, file):
    said = imported(tmp_path, definition())[0].set(setting).error()
    assert said.startswith("cluster.yaml:")
    assert f"imported/{file}.yaml" in said


def test_a_secret_is_listed_and_never_written(tmp_path):
    repo, printed = imported(tmp_path, [*definition("with-class"), SECRET | {"stringData": {"a": "made-up-word"}}])
    assert "Secret shed-login: It is a Secret" in printed
    assert "fleet/shed-login" in printed
    assert not [name for name, content in tree(repo.root).items() if b"made-up-word" in content]


def test_what_a_server_and_the_old_owner_added_is_dropped(tmp_path):
    marks = {"argocd.argoproj.io/tracking-id": "old:cluster.x-k8s.io/Cluster:fleet/shop", "team": "retail"}
    live = [with_metadata(obj, uid="1", annotations=marks) | {"status": {"ready": True}} for obj in definition()]
    repo, printed = imported(tmp_path, [{"apiVersion": "v1", "kind": "List", "items": live}])
    cluster = repo.load("imported/cluster-shop.yaml")
    assert ("status" in cluster, "uid" in cluster["metadata"]) == (False, False)
    assert cluster["metadata"]["annotations"] == {"team": "retail"}
    assert "applications.argoproj.io old --cascade=orphan" in printed
    assert "helm uninstall" not in printed


def test_a_class_that_another_cluster_uses_stays_where_it_is(tmp_path):
    objects = definition("with-class")
    objects.append(with_metadata(named(objects, "Cluster"), name="other"))
    assert "several Clusters: fleet/other, fleet/shop" in imported(tmp_path, objects, code=2)[1]
    repo, printed = imported(tmp_path, objects, "--cluster", "shop")
    assert [obj["kind"] for obj in repo.objects("management")] == ["Cluster"]
    assert "The Cluster fleet/other uses it too" in printed
    assert [one[1:] for one in rollouts(repo.set("kubernetesVersion=v1.34.3"))] == [
        ("control plane", 3),
        ("pool batch", 9),
        ("pool web", 2),
    ]


def changed(kind, *path, value):
    holder = named(objects := copy.deepcopy(definition()), kind)
    for key in path[:-1]:
        holder = holder[key]
    holder[path[-1]] = value
    return objects


@pytest.mark.parametrize(
    ("objects", "words"),
    [
        (without(definition(), "Cluster"), "the input has no Cluster"),
        (without(definition(), "DevMachineTemplate", "shop-web"), "the DevMachineTemplate shop-web, which is missing"),
        (without(definition("with-class"), "ClusterClass"), "the ClusterClass standard, which is missing"),
        (changed("KubeadmControlPlane", "spec", "version", value="${KUBERNETES_VERSION}"), "KUBERNETES_VERSION is not"),
        (changed("KubeadmControlPlane", "spec", "version", value="v1.34.3"), "Finish the upgrade"),
        (changed("Cluster", "spec", "controlPlaneRef", "kind", value="TalosControlPlane"), "--provider existing"),
        ([*definition(), named(changed("DevCluster", "spec", value={}), "DevCluster")], "with different content"),
        ([*definition(), {"name": "values"}], "this document is not a Kubernetes object"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_is_named_and_nothing_is_written(tmp_path, objects, words):
    assert words in imported(tmp_path, objects, code=2)[1]


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [("[10.64.0.0/16]", "[${POD_RANGE}]", "POD_RANGE is not filled in"), ("  backend", "\tbackend", "Use spaces")],
)
def test_a_variable_is_blamed_for_bad_yaml_only_on_its_own_line(tmp_path, old, new, words):
    (tmp_path / "in.yaml").write_text((EXAMPLES / "running/shop.yaml").read_text().replace(old, new))
    assert words in run("import", tmp_path / "in.yaml", "--output", tmp_path / "out", code=2).stderr


def test_a_file_saved_on_windows_gives_the_same_repository(tmp_path):
    repo, _ = imported(tmp_path, definition(), "--no-git")
    (saved := tmp_path / "saved.yaml").write_text(yamlio.dump_all(definition()), "utf-8-sig", newline="\r\n")
    run("import", saved, "--output", tmp_path / "again", "--repo-url", URL, "--no-git")
    assert tree(tmp_path / "again") == tree(repo.root)


if definitions.folders():  # they are not ours to commit, and under CI a skipped test fails

    @pytest.mark.parametrize("folder", definitions.folders(), ids=lambda folder: folder.name)
    def test_other_peoples_definitions_import_and_upgrade(tmp_path, folder):
        files = definitions.filled(folder, tmp_path)
        run("import", *files, "--output", tmp_path / "prod", "--repo-url", URL)
        repo, given = Repo(tmp_path / "prod"), [obj for file in files for obj in yamlio.load_all(file.read_bytes())]
        assert specs(repo.objects("management")) == specs(filter(None, given))
        assert not [name for name, content in tree(repo.root).items() if b"secret-of-the-test" in content]
        minor = repo.load("cluster.yaml")["kubernetesVersion"].rpartition(".")[0]
        subjects = [subject for _, subject, _ in rollouts(repo.set(f"kubernetesVersion={minor}.99"))]
        assert len(subjects) == len(repo.load("cluster.yaml")["nodes"])
