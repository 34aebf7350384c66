"""An own blueprint's `features/NAME/setup.yaml.j2`, on the control plane and on workers."""

import pytest

from support.repo import Repo

AUDIT = """
{% if pool.is_control_plane %}
clusterConfiguration:
  apiServer:
    extraArgs:
      - {name: audit-policy-file, value: /etc/audit/policy.yaml}
      - {name: audit-log-path, value: "-"}
      - {name: audit-log-maxage, value: "7"}
    extraVolumes:
      - {name: audit, hostPath: /etc/audit, mountPath: /etc/audit, readOnly: true}
{% endif %}
files:
  - {path: /etc/audit/policy.yaml, contentFrom: {secret: {name: audit, key: policy}}}
  - {path: /etc/audit/rules, content: theirs}
joinConfiguration:
  nodeRegistration:
    kubeletExtraArgs: {{ {'v': '2', 'event-qps': '0'} | args }}
preKubeadmCommands:
  - audit {{ pool.name }}
postKubeadmCommands: [audited]
"""
SETTINGS = """
controlPlane: {apiServer: {extraArgs: {audit-log-maxage: 30}}}
nodeDefaults:
  kubeletArgs: {v: 4}
  files: [{path: /etc/audit/rules, content: "mine\\n"}]
  preKubeadmCommands: [before]
  postKubeadmCommands: [after]
nodes: [{name: general, role: worker}]
"""


def specs(repo):
    """The KubeadmConfigSpec of the control plane, and that of the only pool of workers."""
    plane, worker = (
        repo.one(kind)["spec"]["template"]["spec"] for kind in ("KubeadmControlPlaneTemplate", "KubeadmConfigTemplate")
    )
    return plane["kubeadmConfigSpec"], worker


def values(flags, name):
    return [flag["value"] for flag in flags if flag["name"] == name]


def feature(repo, name, text):
    return repo.write(f"blueprint/features/{name}/setup.yaml.j2", text)


def test_one_template_reaches_every_machine_beneath_the_users_settings(new, tmp_path):
    own = Repo(tmp_path / "ours").write("features/audit/setup.yaml.j2", AUDIT)
    plane, worker = specs(new(SETTINGS, "--blueprint", own.root))

    server = plane["clusterConfiguration"]["apiServer"]
    assert values(server["extraArgs"], "audit-policy-file") == ["/etc/audit/policy.yaml"]
    assert values(server["extraArgs"], "audit-log-maxage") == ["30"]
    assert [volume["name"] for volume in server["extraVolumes"]] == ["admission", "audit"]
    assert "clusterConfiguration" not in worker
    for pool, spec in (("control-plane", plane), ("general", worker)):
        flags = spec["joinConfiguration"]["nodeRegistration"]["kubeletExtraArgs"]
        assert (values(flags, "v"), values(flags, "event-qps")) == (["4"], ["0"])
        assert [file.get("content") for file in spec["files"] if "audit" in file["path"]] == [None, "mine\n"]
        assert spec["preKubeadmCommands"][:2] == [f"audit {pool}", "before"]
        assert spec["postKubeadmCommands"] == ["audited", "after"]


def test_features_apply_in_the_order_of_their_names(new):
    repo = new(SETTINGS)
    for name in "ab":
        feature(repo, name, f"files: [{{path: /shared, content: {name}}}]\npostKubeadmCommands: [{name}]")
    for spec in specs(repo.render()):
        assert [file["content"] for file in spec["files"] if file["path"] == "/shared"] == ["b"]
        assert spec["postKubeadmCommands"] == ["a", "b", "after"]


def test_a_repeated_flag_is_kept_for_the_check_that_refuses_it(new):
    repo = feature(new(SETTINGS), "audit", AUDIT.replace("audit-log-maxage", "audit-log-path"))
    assert repo.error().endswith("the flag audit-log-path is set twice\n  Set the flag only once.")


def test_a_feature_that_gives_nothing_changes_nothing(new):
    repo = feature(new(), "off", "{% if settings.get('on') %}\nfiles: [{path: /a, content: a}]\n{% endif %}")
    repo.write("blueprint/features/notes/README.md", "This folder has no setup.").run("render", "--check")


def test_a_bundled_feature_is_replaced_by_either_of_its_paths(new):
    repo = feature(new(SETTINGS), "pod-security", "postKubeadmCommands: [replaced]").render()
    plane, worker = specs(repo)
    assert (plane["postKubeadmCommands"], worker["postKubeadmCommands"]) == (
        ["after", "replaced"],
        ["replaced", "after"],
    )
    assert "admission" not in str(plane)
    plane, _ = specs(repo.write("blueprint/management/20-pod-security.yaml.j2", "").render())
    assert plane["postKubeadmCommands"] == ["after"]


@pytest.mark.parametrize(
    ("setup", "message"),
    [
        ("- a", "this template must give a map"),
        (
            "clusterConfiguration:\n  apiServer:\n    extraArgs: {v: a}",
            "extraArgs: this key must be a list, but is a map",
        ),
        ("preKubeadmCommands: a", "preKubeadmCommands: this key must be a list, but is a single value"),
    ],
)
def test_a_setup_of_the_wrong_shape_is_refused(new, setup, message):
    assert feature(new(), "a", setup).error() == f"blueprint/features/a/setup.yaml.j2: {message}"


def test_a_setup_with_no_template_to_join_is_refused(new):
    repo = feature(new(), "a", "preKubeadmCommands: [a]").write("blueprint/management/10-kubeadm.yaml.j2", "")
    assert "renders no KubeadmConfigTemplate called pool-general to add this setup to" in repo.error()
