"""Each way to install gitops-gen, away from the checkout."""

import os
import shutil
import subprocess
import sys
import sysconfig
import tomllib
import zipfile
from importlib import metadata
from pathlib import Path

import pytest

from support.repo import EXAMPLES, PROJECT, Repo, git, tree

DEFINITIONS = "gitops_gen/support/kube/openapi"
OFFLINE = ("--no-index", "--no-build-isolation")
ENV = {key: value for key, value in os.environ.items() if key != "PYTHONPATH"}


def call(*command, cwd=None, env=ENV, code=0):
    done = subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True)
    assert done.returncode == code, done.stdout + done.stderr
    return done


def build(source, target, folder):
    call(sys.executable, "-m", "hatchling", "build", "--target", target, "--directory", folder / target, cwd=source)
    (built,) = (folder / target).iterdir()
    return built


def install(folder, *arguments):
    """The site-packages of a new virtual environment that has gitops-gen."""
    call(sys.executable, "-m", "venv", "--without-pip", folder / "venv")
    # Our dependencies, by a plain path: that leaves out the .pth file that points at the checkout.
    (site,) = folder.glob("venv/lib/*/site-packages")
    (site / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    call(folder / "venv/bin/python", "-m", "pip", "install", "--no-deps", "--ignore-installed", *arguments)
    return site


@pytest.fixture
def clone(tmp_path):
    """The working tree as a git repository of its own, without what git ignores."""
    for name in git(PROJECT, "ls-files", "-z", "--cached", "--others", "--exclude-standard").split("\0"):
        if (PROJECT / name).is_file() and not name.startswith("tests/"):
            (tmp_path / "clone" / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(PROJECT / name, tmp_path / "clone" / name)
    git(tmp_path / "clone", "init", "--quiet")
    return Repo(tmp_path / "clone").commit().root


def test_the_wheel_installs_helm_and_does_the_main_job(tmp_path, new):
    site = install(tmp_path, *OFFLINE, build(PROJECT, "wheel", tmp_path))
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin" / "git").symlink_to(shutil.which("git"))
    env = {key: value for key, value in ENV.items() if not key.startswith("GITOPS_GEN")}
    env |= {"PATH": str(tmp_path / "bin"), "GITOPS_GEN_CACHE": str(tmp_path / "cache")}

    done = call(tmp_path / "venv/bin/gitops-gen", "new-cluster", "--config", EXAMPLES / "docker.yaml", env=env)

    assert "installing helm 4.2.0 from conda-forge" in done.stderr
    script = "from gitops_gen.support import paths; print(paths.OVERLAYS)"
    overlays = Path(call(tmp_path / "venv/bin/python", "-c", script).stdout.strip())
    assert overlays.is_relative_to(site)
    assert tree(overlays) == tree(PROJECT / "overlays")
    assert git(tmp_path / "lab", "log", "--format=%s") == "Create the cluster lab"
    assert git(tmp_path / "lab", "status", "--porcelain") == ""
    assert tree(tmp_path / "lab") == tree(new(EXAMPLES / "docker.yaml").root)


def test_the_wheel_is_small_and_has_the_licence_of_the_definitions(tmp_path):
    with zipfile.ZipFile(build(PROJECT, "wheel", tmp_path)) as wheel:
        assert len(set(wheel.namelist())) == len(wheel.namelist())
        assert sum(entry.file_size for entry in wheel.infolist()) < 4_000_000
        assert b"Apache License" in wheel.read(f"{DEFINITIONS}/LICENSE")
        (listing,) = (name for name in wheel.namelist() if name.endswith(".dist-info/METADATA"))
        needed = [line for line in wheel.read(listing).decode().splitlines() if line.startswith("Requires-Dist:")]
    assert not [line for line in needed if "kubernetes-validate" in line and "extra ==" not in line]


def test_the_build_and_the_tests_have_the_same_definitions():
    required = tomllib.loads((PROJECT / "pyproject.toml").read_text())["build-system"]["requires"]
    assert f"kubernetes-validate=={metadata.version('kubernetes-validate')}" in required


@pytest.mark.parametrize("way", ["wheel", "sdist", "editable", "git"])
def test_each_install_knows_the_fields_of_kubernetes(way, clone, tmp_path, new):
    if way == "git":  # pip fetches what the build requires from its index, as it does for a user
        arguments = [f"git+{clone.as_uri()}"]
    elif way == "editable":
        arguments = [*OFFLINE, "--editable", clone]
    else:
        arguments = [*OFFLINE, build(clone, way, tmp_path)]
    site = install(tmp_path, *arguments)

    script = "import gitops_gen; print(gitops_gen.__file__)"
    package = Path(call(tmp_path / "venv/bin/python", "-c", script).stdout.strip()).parent
    assert package.parent == (clone / "generator" if way == "editable" else site)
    assert tree(package.parent / DEFINITIONS).keys() == tree(PROJECT / "generator" / DEFINITIONS).keys()
    assert git(clone, "status", "--porcelain") == ""
    repo = new().write("resources/workload/a.yaml", "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}, dta: {}}")
    done = call(tmp_path / "venv/bin/gitops-gen", "validate", repo.render().root, code=1)
    assert "Did you mean data?" in done.stdout + done.stderr
