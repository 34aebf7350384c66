"""The keys for a production cluster, on its machines."""

import json
import subprocess

import pytest

from gitops_gen.support.kube.cluster_api import file_contents
from support import variants
from support.https import Site
from support.issuer import Issuer
from support.machines import company, images, lan
from support.machines.debian import guest_system
from support.machines.guest import Guest
from support.machines.inputs import POOL
from support.machines.kept import call
from support.machines.workload import CommandError
from support.manual import script_in
from support.s3 import LOGIN, serve_s3

pytestmark = [pytest.mark.machines, pytest.mark.isolated("kubectl", "rclone")]

GIB = 1 << 30


def test_the_kubelet_the_user_the_mirror_and_the_issuer_work(cluster):
    workload, (worker,) = cluster.workload, cluster.of_group(POOL)
    kubelet = workload.raw(f"/api/v1/nodes/{worker.name}/proxy/configz")["kubeletconfig"]
    wanted = {"systemReserved": {"cpu": "0.1", "memory": "64Mi"}, "seccompDefault": True, "podPidsLimit": 4096}
    assert {field: kubelet[field] for field in wanted} == wanted
    assert worker.run("stat --format %a /var/lib/kubelet/config.yaml") == "600\n"
    assert f"NTP={lan.GATEWAY}" in worker.run("systemd-analyze cat-config systemd/timesyncd.conf")

    worker.run("/usr/sbin/sshd -p 2222 -o UsePAM=yes")  # as in a real image. The guest's own server has no PAM
    as_ops = [
        "ssh",
        "-p2222",
        "-oControlPath=none",
        "-oConnectionAttempts=60",
        *worker.ssh[1:-1],
        f"ops@{worker.address}",
    ]
    assert call(*as_ops, "id -Gn; sudo id -un", timeout=600).split() == ["ops", "adm", "root"]

    authority = company.authority()
    with Site(authority) as mirror, Issuer(authority, "https://login.corp.example") as issuer:
        mirror.pages |= images.registry_pages("project/tools/shell", "1")
        ports = {"mirror.corp.example": mirror.server_port, "login.corp.example": issuer.server_port}
        with company.Proxy(ports) as proxy:
            printed = workload.in_a_pod("default", "cat /origin", "registry.example.com/tools/shell:1")
            assert printed == "project/tools/shell"

            server = json.loads(workload.kubectl("config", "view", "--output=json"))["clusters"][0]["cluster"]["server"]
            token = issuer.token(groups=["platform"])
            login = ["--kubeconfig=/dev/null", f"--server={server}", "--insecure-skip-tls-verify", f"--token={token}"]
            cluster.eventually("a login", lambda: workload.kubectl(*login, "get", "nodes") == "", 300)
            assert sorted(set(proxy.asked)) == ["login.corp.example:443", "mirror.corp.example:443"]


def test_the_backup_job_takes_a_snapshot_that_the_manual_restores(cluster, rig, tmp_path):
    workload, (plane,) = cluster.workload, cluster.of_group()
    system, authority = "--namespace=kube-system", company.authority()
    (tmp_path / "s3/etcd").mkdir(parents=True)
    login = [f"--from-literal={key}={value}" for key, value in LOGIN.items()]
    workload.kubectl("create", "secret", "generic", "s3", system, *login, f"--from-file={authority.ca}")
    workload.kubectl("create", "secret", "generic", "before", "--from-literal=word=marmalade")
    with company.Proxy({"s3.corp.example": serve_s3(rig, tmp_path / "s3", authority)}):
        workload.kubectl("create", "job", "now", system, "--from=cronjob/gitops-gen-backup")
        cluster.eventually("the job", lambda: job_state(workload), 900)
    (snapshot,) = (tmp_path / "s3/etcd/demo").iterdir()
    assert b"/secrets/default/before" in snapshot.read_bytes()
    assert b"marmalade" not in snapshot.read_bytes()
    assert "\netcd_backup_last_success_timestamp_seconds " in plane.run(f"curl -s http://{plane.address}:9100/metrics")

    workload.kubectl("delete", "secret", "before")
    workload.kubectl("create", "secret", "generic", "after")
    subprocess.run([*plane.ssh, "cat >/var/lib/snapshot.db"], input=snapshot.read_bytes(), check=True, timeout=600)
    plane.run(script_in("guides/backup-and-restore.md", "Restore a snapshot"))
    cluster.eventually("the old Secret", lambda: "before" not in workload.kubectl("get", "secrets"))
    assert workload.kubectl("get", "secret", "before", "--template={{.data.word | base64decode}}") == "marmalade"
    with pytest.raises(CommandError, match="NotFound"):
        workload.kubectl("get", "secret", "after")
    workload.kubectl("delete", "job", "now", system)
    cluster.settle()
    assert workload.in_a_pod("default", "echo running") == "running\n"


def job_state(workload):
    status = workload.raw("/apis/batch/v1/namespaces/kube-system/jobs/now")["status"]
    assert not status.get("failed"), workload.kubectl("logs", "--namespace=kube-system", "job/now", "--all-containers")
    return [] if status.get("succeeded") else ["it runs"]


def test_a_data_disk_is_mounted_for_good_and_a_used_one_is_left_alone(rig, new, tmp_path):
    disk = "nodeDefaults.machine.dataDisks=[{name: images, sizeGiB: 10, mountPath: /var/lib/containerd}]"
    setup = variants.create(new, "aws", disk).machines.groups["control plane"].kubeadm
    script = "/etc/gitops-gen/mount.sh"
    user_data = {
        "bootcmd": ["mkdir -p /var/lib/containerd", "cloud-init-per once mark touch /var/lib/containerd/preloaded"],
        "write_files": [{"path": script, "content": file_contents(setup)[script]}],
        "runcmd": [command for command in setup["preKubeadmCommands"] if script in command],
    }
    disks = {tmp_path / "used": 10, tmp_path / "larger": 11, tmp_path / "blank": 10}
    for path, size in disks.items():
        call("truncate", f"--size={size * GIB}", path)
    call("mke2fs", "-q", "-L", "used", tmp_path / "used")
    lan.start(rig)
    guest = Guest(rig, "disks", lan.NUMBERS[0])
    guest.boot(guest_system() / "disk.raw", f"#cloud-config\n{json.dumps(user_data)}", more_disks=disks)
    guest.wait_for_cloud_init()
    for step in (lambda: None, guest.reboot):
        step()
        assert guest.run("findmnt -no SOURCE,LABEL /var/lib/containerd").split() == ["/dev/vde", "images"]
        assert guest.run("lsblk -no LABEL /dev/vdc /dev/vdd").split() == ["used"]
        guest.run("test -e /var/lib/containerd/preloaded; systemctl is-active containerd")
