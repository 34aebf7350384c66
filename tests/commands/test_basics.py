import subprocess
import sys

import pytest

from gitops_gen import __version__
from gitops_gen.cli import cli
from support.repo import run


def test_version():
    assert run("--version").stdout == f"gitops-gen {__version__}\n"


@pytest.mark.parametrize(
    "command", [[], *([name] for name in cli.list_commands(None) if name != "schemas"), ["schemas", "pull"]]
)
def test_help_has_an_example(command):
    assert "Example" in run(*command, "--help").stdout


def test_a_misspelt_command():
    assert "there is no command rendr\n  Did you mean render?" in run("rendr", code=2).stderr


def test_help_imports_no_heavy_library():
    script = "import sys; from gitops_gen.cli import cli; cli(['--help'], standalone_mode=False); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert "click" in loaded
    assert not {"jinja2", "yaml", "ruamel", "rich", "pyhelm3", "cookiecutter", "rattler"} & set(loaded)


def test_doctor_names_each_program_and_a_bad_setting(new, monkeypatch):
    new()
    assert any(line.split()[:2] == ["ok", "helm"] for line in run("doctor").stdout.splitlines())
    monkeypatch.setenv("GITOPS_GEN_HELM", "no-such-helm")
    assert "GITOPS_GEN_HELM is no-such-helm, which is not a program" in run("doctor", code=3).stdout
    assert "Set GITOPS_GEN_HELM to the path of helm" in run("render", "demo", code=3).stderr


def test_show_config_says_which_layer_set_a_value(new):
    repo = new("overlays: [dev]\nnodeDefaults: {replicas: 3}").write(
        "inherited.yaml", "network: {cni: none}\npodSecurity: {warn: restricted}"
    )
    repo.set("podSecurity.warn=privileged")
    origins = {
        key: (row["value"], row["origin"].partition(":")[0])
        for key, row in repo.json("show", "config", "--origins").items()
    }
    assert origins["network.cni"] == ("none", "inherited.yaml")
    assert origins["podSecurity.warn"] == ("privileged", "cluster.yaml")
    assert origins["nodes.control-plane.replicas"] == (3, "cluster.yaml")
    assert origins["addons.prometheus.values.retention"] == ("6h", "<overlays>/dev/settings.yaml")
    assert origins["network.pods"] == ("192.168.0.0/16", "default")
    assert "# inherited.yaml:1" in repo.run("show", "config", "--origins").stdout


def test_show_config_is_itself_a_configuration(new):
    repo = new()
    repo.write("cluster.yaml", repo.run("show", "config").stdout).run("render", "--check")


def test_layers_merge_as_described(new):
    inherited = """
    controlPlane: {scheduler: {extraArgs: {v: 1, profiling: false}}}
    nodes:
      - {name: a, role: worker, replicas: 2, taints: ["x:NoSchedule"], labels: {one: a}}
      - {name: b, role: worker}
    """
    own = (
        "controlPlane.scheduler.extraArgs.v=null",
        "nodes.a={taints: ['y:NoSchedule'], labels: {two: b}}",
        "nodes.b.enabled=false",
    )
    config = new("").write("inherited.yaml", inherited).set(*own).json("show", "config")
    assert config["controlPlane"]["scheduler"]["extraArgs"] == {"profiling": "false"}
    assert [entry.pop("healthCheck") for entry in config["nodes"]] == [{"enabled": True}] * 2
    assert config["nodes"] == [
        {"role": "worker", "name": "a", "replicas": 2, "labels": {"one": "a", "two": "b"}, "taints": ["y:NoSchedule"]},
        {"role": "control-plane", "name": "control-plane", "replicas": 1},
    ]
