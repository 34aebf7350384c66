"""Real Renovate reads a new repository's renovate.json, and looks for newer charts."""

import json
import subprocess

import pytest

from support import charts
from support.controllers.binaries import controller

pytestmark = [pytest.mark.controllers, pytest.mark.isolated]


def test_it_finds_the_versions_in_cluster_yaml_alone_and_proposes_a_newer_chart(new, tmp_path):
    with charts.serving() as server:
        server.charts = {version: charts.web_chart(version) for version in ("1.0.0", "1.10.0", "2.0.0-rc.1")}
        addons = f"{{web: {{chart: web, repo: '{server.url}', version: 1.0.0}}}}"
        repo = new(f"kubernetesVersion: v1.34.3\naddons: {addons}", commit=True)
        report = tmp_path / "report.json"
        flags = ["--platform=local", "--report-type=file", f"--report-path={report}", f"--base-dir={tmp_path}/renovate"]
        env = {"HOME": str(tmp_path), "PATH": "/usr/bin:/bin"}
        done = subprocess.run([controller("renovate"), *flags], cwd=repo.root, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    ((read,),) = json.loads(report.read_text())["repositories"]["local"]["packageFiles"].values()
    assert read["packageFile"] == "cluster.yaml"
    found = {one["depName"]: (one["currentValue"], [new["newValue"] for new in one["updates"]]) for one in read["deps"]}
    # Kubernetes' releases are on GitHub, which this network cannot reach.
    assert found == {"web": ("1.0.0", ["1.10.0"]), "kubernetes/kubernetes": ("v1.34.3", [])}
