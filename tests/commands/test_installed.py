"""The wheel, away from the checkout, on a machine with no Helm."""

import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

from support.repo import EXAMPLES, PROJECT, git, tree


def test_the_wheel_installs_helm_and_does_the_main_job(tmp_path, new):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", tmp_path],
        cwd=PROJECT,
        check=True,
        capture_output=True,
    )
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "venv"], check=True)
    python = tmp_path / "venv" / "bin" / "python"
    subprocess.run(
        [
            sys.executable,
            "-m",
            "pip",
            "--python",
            python,
            "install",
            "--quiet",
            "--no-index",
            "--no-deps",
            *tmp_path.glob("*.whl"),
        ],
        check=True,
    )
    # Our dependencies, by a plain path: that leaves out the .pth file that points at the checkout.
    (site,) = tmp_path.glob("venv/lib/*/site-packages")
    (site / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin" / "git").symlink_to(shutil.which("git"))
    env = {key: value for key, value in os.environ.items() if not key.startswith(("GITOPS_GEN", "PYTHONPATH"))}
    env |= {"PATH": str(tmp_path / "bin"), "GITOPS_GEN_CACHE": str(tmp_path / "cache")}

    command = [tmp_path / "venv" / "bin" / "gitops-gen", "new-cluster", "--config", EXAMPLES / "docker.yaml"]
    done = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)

    assert done.returncode == 0, done.stderr
    assert "installing helm 4.2.0 from conda-forge" in done.stderr
    data = subprocess.run(
        [python, "-c", "from gitops_gen import paths; print(paths.OVERLAYS)"],
        cwd=tmp_path,
        env=env,
        capture_output=True,
        text=True,
    ).stdout
    assert Path(data.strip()).is_relative_to(site)
    assert tree(data.strip()) == tree(PROJECT / "overlays")
    assert (git(tmp_path / "lab", "log", "--format=%s"), git(tmp_path / "lab", "status", "--porcelain")) == (
        "Create the cluster lab",
        "",
    )
    assert tree(tmp_path / "lab") == tree(new(EXAMPLES / "docker.yaml").root)
