"""`plan` takes Helm's upgrade of an object for a server-side apply. Real Helm 3 and 4 say how far that holds."""

import json
import subprocess

import pytest

from support.programs import program
from support.update_trials import bind_if_a_claim, both_ways, predicted, start_server
from support.updates import DEPENDS

pytestmark = pytest.mark.charts

# Helm 3 sends a patch that clears the default which is in the way, so `plan` blocks more than it must.
PASSED_BY_HELM_3 = [
    *(
        f"Deployment: Recreate {how}"
        for how in ("after the default", "after a bare RollingUpdate", "with a null", "with a null after one step")
    ),
    *(
        f"{kind}: a source for a bare volume"
        for kind in ("Deployment", "DaemonSet", "ReplicaSet", "ReplicationController", "StatefulSet", "CronJob")
    ),
]


@pytest.mark.parametrize(("version", "also_passed"), [("helm3", PASSED_BY_HELM_3), ("helm4", [])], ids=["3", "4"])
def test_helm_fails_on_the_updates_that_plan_blocks(rig, tmp_path, version, also_passed):
    server, kubeconfig = start_server(rig), tmp_path / "kubeconfig"
    kubeconfig.write_text(json.dumps(server.kubeconfig()))
    (tmp_path / "chart/templates").mkdir(parents=True)
    (tmp_path / "chart/Chart.yaml").write_text("{apiVersion: v2, name: one, version: 1.0.0}")

    def upgrade(release, body):
        (tmp_path / "chart/templates/one.yaml").write_text(json.dumps(body))
        command = [program(version), "upgrade", "--install", release, "./chart", f"--kubeconfig={kubeconfig}"]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    differences = {}
    for number, (name, old, new) in enumerate(both_ways()):
        first = upgrade(f"r{number}", old)
        assert first.returncode == 0, (name, first.stderr)
        bind_if_a_claim(server, old)
        second = upgrade(f"r{number}", new)
        if predicted(old, new) not in (DEPENDS, second.returncode != 0):
            differences[name] = second.stderr or "passes"
    assert differences == dict.fromkeys(also_passed, "passes")
