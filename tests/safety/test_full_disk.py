"""Each write that finds no room says where, and leaves nothing behind that would stop the next run."""

import os
import subprocess

import pytest

from support.repo import EXECUTABLE, URL, git, run, tree

FULL = "No space left on device"


@pytest.fixture
def small(tmp_path):
    (folder := tmp_path / "small").mkdir()
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=16k", "none", folder], check=True)
    return folder


def grow(folder):
    subprocess.run(["mount", "-o", "remount,size=16m", folder], check=True)


@pytest.mark.isolated
def test_a_new_repository(small):
    arguments = ["new-cluster", "demo", "--output", small / "demo"]
    assert run(*arguments, code=3).stderr.startswith(
        f"gitops-gen cannot write to {small}/demo: {FULL}\n  Nothing was changed"
    )
    assert not list(small.iterdir())
    grow(small)
    run(*arguments)


@pytest.mark.isolated
def test_a_fleet_with_a_new_folder_and_a_fresh_clone(small, tmp_path):
    entries = "".join(f"- {{name: {name}, gitops: {{repoURL: '{URL}/{name}'}}}}\n" for name in "ab")
    (tmp_path / "fleet.yaml").write_text(f"apiVersion: gitops-gen/v1\nkind: Fleet\nclusters:\n{entries}")
    arguments = ["fleet", "render", tmp_path / "fleet.yaml", "--output"]
    git(small, "init", "--quiet", "--template=", "b")
    said = run(*arguments, small, code=3).stderr
    assert f"a: gitops-gen cannot write to {small}/a: {FULL}" in said
    assert f"b: gitops-gen cannot write to {small}/b: {FULL}" in said
    grow(small)
    run(*arguments, small)
    run(*arguments, tmp_path / "roomy")
    assert tree(small) == tree(tmp_path / "roomy")


@pytest.mark.isolated
def test_the_temporary_folder(small, tmp_path):
    arguments = [*EXECUTABLE, "new-cluster", "demo", "--output", tmp_path / "demo"]
    environment = os.environ | {"TMPDIR": str(small)}
    done = subprocess.run(arguments, env=environment, capture_output=True, text=True, check=False)
    assert (done.returncode, done.stderr.splitlines()[0]) == (3, f"gitops-gen cannot write to {small}: {FULL}")
    assert "TMPDIR" in done.stderr


@pytest.mark.isolated
def test_the_output(small, new):
    repo = new()
    (small / "ballast").write_bytes(bytes(16 << 10))
    with (small / "out").open("w") as stream:
        arguments = [*EXECUTABLE, "show", "config", repo.root]
        done = subprocess.run(arguments, stdout=stream, stderr=subprocess.PIPE, text=True, check=False)
    assert (done.returncode, done.stderr) == (3, f"gitops-gen cannot write the output: {FULL}\n")
