"""Platforms for which conda-forge lacks a program, and a Python that is too old."""

import platform
import subprocess

import pytest

from gitops_gen.support.programs import finder, installer
from gitops_gen.support.programs.pins import PINS
from support.repo import PROJECT, Repo, run

KUBERNETES = {"kubeadm", "kubelet", "kube-apiserver", "kube-controller-manager", "kube-scheduler"}


@pytest.fixture
def on(monkeypatch, tmp_path):
    """A machine of that kind, with none of the programs."""

    def become(system, machine):
        monkeypatch.setattr(platform, "system", lambda: system)
        monkeypatch.setattr(platform, "machine", lambda: machine)
        monkeypatch.setattr(finder.os, "get_exec_path", lambda env=None: ["/usr/bin", "/bin"])
        monkeypatch.setattr(finder, "version_of", lambda pin, path: None)
        monkeypatch.setenv("GITOPS_GEN_CACHE", str(tmp_path / "cache"))
        monkeypatch.delenv("GITOPS_GEN_CRDS", raising=False)
        for pin in PINS.values():
            monkeypatch.delenv(pin.setting, raising=False)

    return become


@pytest.mark.parametrize(
    ("system", "machine", "missing"),
    [
        ("Linux", "x86_64", set()),
        ("Darwin", "arm64", {"etcd"}),
        ("Darwin", "x86_64", KUBERNETES),
        ("Linux", "aarch64", {"etcd", *KUBERNETES}),
        ("Linux", "riscv64", set(PINS)),
    ],
)
def test_doctor_promises_only_what_can_be_installed(on, system, machine, missing):
    on(system, machine)
    rows = [line.split() for line in run("doctor").stdout.splitlines()]
    assert {row[1] for row in rows if row[0] == "missing"} == missing
    assert {row[1] for row in rows if "installed" in row} == PINS.keys() - missing


def test_the_hint_names_the_versions_that_will_do(on, monkeypatch):
    on("Darwin", "arm64")
    monkeypatch.setattr(finder, "install", installer.install)
    with pytest.raises(finder.HostError) as caught:
        finder.find("etcd")
    assert str(caught.value) == (
        "conda-forge has no etcd 3.4.16 for osx-arm64\n"
        "  Put etcd on PATH (3.4 or later, below 4), or set GITOPS_GEN_ETCD to its path."
    )


def test_a_test_that_needs_such_a_program_is_skipped(on):
    on("Darwin", "arm64")
    with pytest.raises(pytest.skip.Exception, match=r"conda-forge has no etcd 3\.4\.16 for osx-arm64"):
        finder.find("etcd")


def test_make_refuses_an_old_python_before_it_makes_anything(tmp_path):
    folder = Repo(tmp_path).write("old/sitecustomize.py", "import sys\nsys.version_info = (3, 9, 6)\n")
    for name in ("pyproject.toml", "constraints.txt", "hatch_build.py"):
        folder.write(name, "")
    command = ["make", "--file", PROJECT / "Makefile", "PYTHON=PYTHONPATH=old python3", "demo"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, "needs Python 3.11 or later" in done.stderr) == (2, True)
    assert not (tmp_path / ".venv").exists()
