"""Patches that Kustomize would apply, or refuse in its own words, and that are probably not what the user meant."""

import json

import pytest

from gitops_gen.render.patches import shapes
from gitops_gen.support.kube.objects import dig

NO_TAS = "addons: {tas: {enabled: false}}\n"
VSPHERE = """
kubernetesVersion: v1.34.3
provider: {name: vsphere, server: vc.example.com, datacenter: dc, thumbprint: "01:01:01:01:01:01:01:01:01:01:01:01:01:01:01:01:01:01:01:01", virtualIP: 192.0.2.10}
nodeDefaults: {machine: {image: node-v1.34.3, network: lan}}
"""
PLANE, KUBEADM = "KubeadmControlPlaneTemplate", "/spec/template/spec/kubeadmConfigSpec"


def in_kubeadm(text):
    return f"spec: {{template: {{spec: {{kubeadmConfigSpec: {{{text}}}}}}}}}"


def in_pod(text):
    return f"spec: {{template: {{spec: {{{text}}}}}}}"


def patch(repo, kind, text):
    target = {"kind": kind} | ({"name": "prometheus"} if kind == "Deployment" else {})
    return repo.patch(f"patches:\n- {json.dumps({'target': target, 'patch': text})}")


def test_a_wrong_shape_is_refused_with_its_field(new):
    repo = new()
    as_a_list = "expected a list, found a map\n  Write a list of items with a name and a value"
    for kind, text, says in [
        (PLANE, in_kubeadm("clusterConfiguration: {apiServer: {extraArgs: {v: '3'}}}"), f"apiServer.extraArgs: {as_a_list}"),
        (PLANE, in_kubeadm("clusterConfiguration: {etcd: {local: {extraArgs: {a: b}}}}"), f"local.extraArgs: {as_a_list}"),
        (PLANE, in_kubeadm("clusterConfiguration: {apiServer: {extraArgs: [--v=3]}}"), "merges by name, but an item has no name"),
        (PLANE, in_kubeadm("postKubeadmCommands: {a: b}, preKubeadmCommands: date"), "expected a list, found text"),
        (PLANE, f"[{{op: add, path: {KUBEADM}/clusterConfiguration/apiServer/extraArgs/v, value: '3'}}]", "this field is a list, so it has no key v"),
        (PLANE, in_pod("rolloutStrategy: {type: RollingUpdate}"), "is v1beta2\n  Use rollout.strategy"),
        ("ClusterClass", "[{op: add, path: /spec/controlPlane/machineHealthCheck/maxUnhealthy, value: 1}]", "Use healthCheck"),
        ("Cluster", "spec: {topology: {controlPlane: {replicas: '3'}}}", "expected a number, found text"),
        ("Deployment", in_pod("hostNetwork: 'true'"), "spec.hostNetwork: expected true or false, found text"),
        ("Deployment", in_pod("containers: [{name: prometheus, env: {A: b}}]"), f"containers.env: {as_a_list}"),
        ("Deployment", in_pod("containers: [{image: a}]"), "merges by name, but an item has no name"),
        ("Deployment", in_pod("tolerations: [{key: a, $patch: delete}]"), "Kustomize does not act on $patch here"),
    ]:  # fmt: skip
        message = patch(repo, kind, text).error()
        assert message.startswith("patches/kustomization.yaml:4:3: ") and says in message, message


def test_in_a_file_the_message_is_at_the_line_of_the_field(new):
    text = "kind: Cluster\nmetadata: {name: demo}\nspec:\n  topology:\n    class: mine\n"
    repo = new().write("patches/a.yaml", text).patch("patches: [path: a.yaml]")
    assert repo.error().startswith("patches/a.yaml:5:5: topology.class: this field belongs to Cluster API's v1beta1")


def test_the_moved_fields_are_in_v1beta1_and_not_in_v1beta2(crds):
    def places(schema, fields=()):
        for name, part in schema.get("items", schema).get("properties", {}).items():
            yield from [(*fields, name), *places(part, (*fields, name))]

    endings = {"v1beta1": set(), "v1beta2": set()}
    for (group, kind), crd in crds.items():
        for version in crd["spec"]["versions"] if kind in shapes._KINDS and group.endswith("cluster.x-k8s.io") else []:
            for place in places(dig(version, "schema", "openAPIV3Schema", "properties", "spec")):
                endings.get(version["name"], set()).update([place[-1:], place[-2:]])
    assert shapes._MOVED.keys() <= endings["v1beta1"] - endings["v1beta2"]


def test_a_suffix_needs_a_tag_and_the_images_field(new):
    pod = "{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{name: a, image: web}]}}"
    repo = new().write("resources/workload/a.yaml", pod)
    assert "uses the image web with no tag" in repo.patch("images: [{name: web, tagSuffix: -slim}]").error()
    repo.write("patches/t.yaml", "{apiVersion: builtin, kind: ImageTagTransformer, imageTag: {tagSuffix: -slim}}")
    assert "imageTag.tagSuffix: Kustomize would add this suffix twice" in repo.patch("transformers: [t.yaml]").error()


def test_a_list_that_is_replaced_says_what_it_loses(new):
    repo = new(VSPHERE + NO_TAS)
    commands = repo.machines.control_plane.kubeadm["preKubeadmCommands"]
    for text, lost in [
        (in_kubeadm("preKubeadmCommands: [date]"), "hostname"),
        (f"[{{op: add, path: {KUBEADM}/preKubeadmCommands, value: [date]}}]", "hostname"),
        (in_kubeadm("files: [{$patch: replace}, {path: /etc/a, content: a}]"), "kube-vip.yaml"),
        (in_kubeadm(f"preKubeadmCommands: {json.dumps([*commands, 'date'])}"), None),
        (f"[{{op: add, path: {KUBEADM}/preKubeadmCommands/-, value: date}}]", None),
        (f"[{{op: remove, path: {KUBEADM}/preKubeadmCommands/0}}]", None),
    ]:
        said = patch(repo, PLANE, text).run("render").stderr
        assert ("this patch replaces kubeadmConfigSpec." in said and lost in said) if lost else said == "", said


@pytest.mark.parametrize(("values", "warns"), [("{tolerations: [{key: mine, operator: Exists}]}", True), ("{}", False)])
def test_in_an_add_on_only_the_users_own_items_get_a_warning(new, values, warns):
    repo = new(f"addons: {{prometheus: {{values: {values}}}}}")
    text = in_pod("tolerations: [{key: other, operator: Exists}], containers: [{name: prometheus, args: [--help]}]")
    said = patch(repo, "Deployment", text).run("render").stderr
    assert (said.count("this patch replaces"), '"key": "mine"' in said) == (warns, warns)
