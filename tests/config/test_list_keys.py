"""`KEY+` and `KEY-`, and the warning for a list that replaces an inherited one."""

import json

import jsonschema
import pytest

from gitops_gen.blueprint import Blueprint
from gitops_gen.spec.layers.editing import edit
from gitops_gen.spec.layers.settings import Setting
from gitops_gen.spec.schema.editor import editor_schema
from gitops_gen.support import yamlio
from support.repo import HEAD, Repo, run
from support.settings import configure, findings

DEFAULTS = """
nodeDefaults:
  files: [{path: /a, content: a}, {path: /b, content: b}]
  preKubeadmCommands: [one, two]
  taints: ["a=1:NoSchedule", "b:NoExecute"]
  kubeletArgs: {allowed-unsafe-sysctls: "a.*,b.*"}
"""


def pool(keys):
    return f"{DEFAULTS}nodes: [{{name: w, role: worker, {keys}}}, {{role: worker, taints: null}}]"


def worker(keys):
    config = configure(pool(keys)).config
    assert config.warnings == ()
    return config.keys["nodes"][0]


@pytest.mark.parametrize(
    ("keys", "name", "expected"),
    [
        ("preKubeadmCommands+: [three, one]", "preKubeadmCommands", ["one", "two", "three", "one"]),
        ("preKubeadmCommands+: [one], preKubeadmCommands-: [one]", "preKubeadmCommands", ["two", "one"]),
        ("preKubeadmCommands: [x], preKubeadmCommands-: [one, two]", "preKubeadmCommands", ["x"]),
        ("preKubeadmCommands: null, preKubeadmCommands+: [x]", "preKubeadmCommands", ["x"]),
        ("preKubeadmCommands+: null", "preKubeadmCommands", ["one", "two"]),
        ("zones+: [z]", "zones", ["z"]),
        ("taints+: ['a=2:NoSchedule']", "taints", ["a=2:NoSchedule", "b:NoExecute"]),
        ("taints-: [a]", "taints", ["b:NoExecute"]),
        (
            "kubeletArgs: {allowed-unsafe-sysctls+: [c.*], allowed-unsafe-sysctls-: [a.*]}",
            "kubeletArgs",
            {"allowed-unsafe-sysctls": "b.*,c.*"},
        ),
        ("kubeletArgs: {allowed-unsafe-sysctls-: [a.*, b.*]}", "kubeletArgs", {}),
    ],
)
def test_an_entry_changes_the_lists_of_node_defaults(keys, name, expected):
    assert worker(keys)[name] == expected


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ("files+: [{path: /c, content: c}, {path: /a, content: new}]", "/a=new /b=b /c=c"),
        ("files-: [/a]", "/b=b"),
        ("files-: [{path: /b}]", "/a=a"),
        ("files: [{path: /b, content: x}, {path: /a, content: y}]", "/b=x /a=y"),
        ("files: null", ""),
    ],
)
def test_files_go_by_path(keys, expected):
    assert " ".join(f"{file['path']}={file['content']}" for file in worker(keys)["files"]) == expected


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ("files: [{path: /a, content: x}]", "warning: nodes[0].files: this list replaces the inherited one, and so drops: /b | Write files+ to add to the inherited list."),
        ("preKubeadmCommands: [x]", "warning: nodes[0].preKubeadmCommands: this list replaces the inherited one, and so drops: one, two |"),
        ("preKubeadmCommands-: [twoo]", "warning: nodes[0].preKubeadmCommands-[0]: the inherited list has no twoo, so this takes nothing out | Did you mean two?"),
        ("files+: /c", "nodes[0].files+: the value must be a list"),
        ("files+: [{path: c, content: c}]", "nodes[0].files+[0].path: c does not have the expected form"),
        ("replicas+: [1]", "nodes[0].replicas+: replicas is not a list"),
        ("filez+: []", "nodes[0].filez+: this key is unknown | Did you mean files?"),
    ],
)  # fmt: skip
def test_findings(keys, expected):
    (found,) = findings(pool(keys))
    assert found.startswith(expected)


def test_free_form_maps_keep_their_keys():
    free = {"a": [1], "a+": [2], "a-": [1], "files+": [3]}
    config = configure(f"addons: {{prometheus: {{values: {free}}}}}\nprovider: {{spec: {free}}}").config
    assert config.keys["addons"]["prometheus"]["values"] == config.keys["provider"]["spec"] == free


def test_changes_reach_through_overlays_to_our_defaults(new):
    repo = new("nodes: [{name: w, role: worker}, {name: old, role: worker}]")
    repo.write("team/settings.yaml", "nodeDefaults: {postKubeadmCommands+: [team]}\nnodes: [{name: t, role: worker}]")
    repo.write("inherited.yaml", "overlays: [ha, ./team/]\nnodeDefaults: {postKubeadmCommands+: [fleet]}")
    suite = "TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384"
    repo.set("overlays+=[dev, ./team]", "overlays-=[ha]", "nodes.w.postKubeadmCommands+=[own]", "nodes-=[t]")
    repo.set(f"controlPlane.apiServer.extraArgs.tls-cipher-suites-=[{suite}]")
    result = repo.run("show", "config", "--format", "json")
    keys = json.loads(result.stdout)
    assert (keys["overlays"], result.stderr) == (["./team", "dev"], "")
    assert [entry["name"] for entry in keys["nodes"]] == ["w", "old", "control-plane"]
    assert keys["nodes"][0]["postKubeadmCommands"] == ["team", "fleet", "own"]
    suites = keys["controlPlane"]["apiServer"]["extraArgs"]["tls-cipher-suites"].split(",")
    assert len(suites) == 5
    assert suite not in suites


@pytest.mark.parametrize(
    ("before", "assignments", "after"),
    [
        ("overlays: [a]", ["overlays+=[b]"], "overlays: [a, b]"),
        ("overlays+: [a]", ["overlays+=[b]", "overlays+=[c]"], "overlays+: [a, b, c]"),
        ("overlays+: [a, b]", ["overlays-=[a]"], "{overlays+: [b], overlays-: [a]}"),
        ("overlays+: [a]", ["overlays=[b]"], "overlays: [b]"),
        ("overlays:", ["overlays+=[b]"], "overlays+: [b]"),
        ("nodes: [{name: w, zones+: [a]}]", ["nodes.w.zones+=[b]"], "nodes: [{name: w, zones+: [a, b]}]"),
        ("nodes+: [{name: w, replicas: 1}]", ["nodes.w.replicas=2"], "nodes+: [{name: w, replicas: 2}]"),
        ("addons: {x: {values: {a: [1]}}}", ["addons.x.values.a+=[2]"], "addons: {x: {values: {a: [1], a+: [2]}}}"),
    ],
)
def test_set_joins_what_the_file_has(before, assignments, after):
    assert yamlio.load(edit(before + "\n", [Setting.parse(text) for text in assignments])) == yamlio.load(after)


def test_a_fleet_saves_what_its_layers_add_up_to(tmp_path):
    Repo(tmp_path).write("team/settings.yaml", "nodeDefaults: {preKubeadmCommands: [team]}").write(
        "fleet.yaml",
        """
        apiVersion: gitops-gen/v1
        kind: Fleet
        defaults:
          overlays: [./team]
          nodeDefaults: {preKubeadmCommands+: [all, most]}
        groups:
          adds: {overlays+: [ha], nodeDefaults: {preKubeadmCommands-: [most], preKubeadmCommands+: [group]}}
          replaces: {overlays: [ha]}
          removes: {overlays-: [./team]}
        clusters:
          - {name: a, groups: [adds], gitops: {repoURL: "https://git.example.com/a.git"}}
          - {name: b, groups: [replaces], gitops: {repoURL: "https://git.example.com/b.git"}}
          - {name: c, groups: [removes], gitops: {repoURL: "https://git.example.com/c.git"}}
        """,
    )
    result = run("fleet", "render", tmp_path / "fleet.yaml", "--output", tmp_path / "out")
    assert result.stderr.count("warning:") == 1
    assert "fleet.yaml:8:14: groups.replaces.overlays: this list replaces the inherited one, and so drops: ./team" in (
        result.stderr
    )
    for name, overlays, commands in (
        ("a", ["./inherited/team", "ha"], ["team", "all", "group"]),
        ("c", None, ["all", "most"]),
    ):
        repo = Repo(tmp_path / "out" / name)
        assert repo.run("render", "--check").stderr == ""
        keys = repo.json("show", "config")
        assert (keys.get("overlays"), keys["nodes"][0]["preKubeadmCommands"]) == (overlays, commands)


def test_editors_know_the_changes():
    validator = jsonschema.Draft7Validator(json.loads(editor_schema(Blueprint.bundled(), "docker")))
    assert validator.is_valid(yamlio.load(HEAD + "overlays+: [ha]\nnodes: [{role: worker, files-: [/a]}]"))
    assert not validator.is_valid(yamlio.load(HEAD + "network+: []"))


@pytest.mark.parametrize(
    ("defaults", "lost"),
    [
        ("nodeDefaults: {kubeletArgs: {max-pods: 50}}", ["tls-min-version", "tls-cipher-suites"]),
        ("controlPlane: {apiServer: {extraArgs: {tls-min-version: null}}}", ["tls-cipher-suites"]),
        ("controlPlane: {apiServer: {extraArgs: {tls-min-version: VersionTLS13}}}", []),
    ],
)
def test_own_defaults_that_drop_ours(new, defaults, lost):
    said = new().write("blueprint/defaults.yaml", defaults).run("show", "config").stderr
    assert [flag for flag in ("tls-min-version", "tls-cipher-suites") if flag in said] == lost
    assert said.startswith("warning: blueprint/defaults.yaml: this file replaces the bundled one") == bool(lost)
