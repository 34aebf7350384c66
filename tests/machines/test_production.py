"""The keys for a production cluster, on its machines."""

import json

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
