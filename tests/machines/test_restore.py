"""The backup job takes a snapshot, and the guide's steps restore it."""

import re
import subprocess

import pytest

from support.machines import company, inputs
from support.machines.workload import CommandError
from support.manual import script_in
from support.repo import PROJECT
from support.s3 import LOGIN, serve_s3

pytestmark = [pytest.mark.machines, pytest.mark.isolated("kubectl", "rclone")]

GUIDE, SYSTEM = "guides/backup-and-restore.md", "--namespace=kube-system"


def take_snapshot(cluster, folder):
    """The file that the job sends. It has the Secret `before`, in whose place the cluster then has `after`."""
    workload, authority = cluster.workload, company.authority()
    (folder / "s3/etcd").mkdir(parents=True)
    login = [f"--from-literal={key}={value}" for key, value in LOGIN.items()]
    workload.kubectl("create", "secret", "generic", "s3", SYSTEM, *login, f"--from-file={authority.ca}")
    workload.kubectl("create", "secret", "generic", "before", "--from-literal=word=marmalade")
    with company.Proxy({"s3.corp.example": serve_s3(cluster.rig, folder / "s3", authority)}):
        workload.kubectl("create", "job", "now", SYSTEM, "--from=cronjob/gitops-gen-backup")
        cluster.eventually("the job", lambda: job_state(workload), 900)
    workload.kubectl("delete", "secret", "before")
    workload.kubectl("create", "secret", "generic", "after")
    (snapshot,) = (folder / "s3/etcd/demo").iterdir()
    return snapshot.read_bytes()


def job_state(workload):
    status = workload.raw("/apis/batch/v1/namespaces/kube-system/jobs/now")["status"]
    assert not status.get("failed"), workload.kubectl("logs", SYSTEM, "job/now", "--all-containers")
    return [] if status.get("succeeded") else ["it runs"]


def restore(cluster, plane, snapshot):
    workload = cluster.workload
    subprocess.run([*plane.ssh, "cat >/var/lib/snapshot.db"], input=snapshot, check=True, timeout=600)
    plane.run(script_in(GUIDE, "Restore a snapshot"))
    cluster.eventually("the old Secret", lambda: "before" not in workload.kubectl("get", "secrets"))
    workload.kubectl("delete", "job", "now", SYSTEM)


def assert_restored(workload):
    assert workload.kubectl("get", "secret", "before", "--template={{.data.word | base64decode}}") == "marmalade"
    with pytest.raises(CommandError, match="NotFound"):
        workload.kubectl("get", "secret", "after")
    assert workload.in_a_pod("default", "echo running") == "running\n"


def test_one_control_plane_machine_is_restored(cluster, tmp_path):
    (plane,) = cluster.of_group()
    snapshot = take_snapshot(cluster, tmp_path)
    assert b"/secrets/default/before" in snapshot
    assert b"marmalade" not in snapshot
    assert "\netcd_backup_last_success_timestamp_seconds " in plane.run(f"curl -s http://{plane.address}:9100/metrics")
    restore(cluster, plane, snapshot)
    cluster.settle()
    assert_restored(cluster.workload)


def test_of_three_machines_one_is_restored_and_cluster_api_replaces_the_others(management, tmp_path):
    machines = ("nodes=[{role: control-plane, replicas: 3}]", f"nodes.{inputs.POOL}.enabled=false")
    cluster = management(inputs.repository(tmp_path, *inputs.NO_TELEMETRY, *machines))
    cluster.bring_up()
    kept, *others = cluster.of_group()
    assert len(others) == 2
    snapshot = take_snapshot(cluster, tmp_path)

    (pause,) = re.findall("`(kubectl patch cluster .*?)`", (PROJECT / "docs" / GUIDE).read_text())
    pause = re.sub("NAME(SPACE)?", "demo", pause)
    cluster.api.management.shell(pause, tmp_path)
    for guest in others:
        guest.stop()
    restore(cluster, kept, snapshot)
    gone = " ".join(guest.name for guest in others)
    cluster.api.management.shell(pause.replace("true", "false"), tmp_path)
    cluster.api.management.shell(f"kubectl delete machines --namespace demo --wait=false {gone}", tmp_path)

    cluster.eventually("their removal", lambda: set(others) & set(cluster.guests.values()) and cluster.progress(), 2400)
    cluster.settle()
    assert kept in cluster.of_group()
    assert sorted(cluster.workload.nodes()) == [guest.name for guest in cluster.of_group()]
    assert len(cluster.of_group()) == 3
    assert_restored(cluster.workload)
