"""A control plane with no load balancer and no etcd of its own: kube-vip holds its address, and etcd is external."""

import shutil

import pytest

from gitops_gen.support import yamlio
from support.controllers.authority import Authority
from support.controllers.binaries import controller
from support.controllers.server import name_of
from support.machines import inputs, lan
from support.machines.kept import call

pytestmark = [pytest.mark.machines, pytest.mark.isolated("kubectl")]

VIRTUAL_IP, ETCD = lan.address(100), f"https://{lan.GATEWAY}:2379"
SETTINGS = (
    *inputs.NO_TELEMETRY,
    f"provider={{name: metal3, virtualIP: {VIRTUAL_IP}}}",
    "nodeDefaults.machine={image: 'https://example.com/a.raw', checksum: 'https://example.com/a.sha256sum'}",
    f"nodes=[{{role: control-plane, replicas: 1}}, {{role: external-etcd, endpoints: ['{ETCD}']}}]",
    *("network.cni=kindnet", "controlPlane.backup=null", "controlPlane.etcd=null"),
    "controlPlane.patches=[control-plane/patience.yaml]",
)


def repository(parent):
    source = shutil.copytree(inputs.FOLDER, parent / "source")
    patience = source / "control-plane/patience.yaml"
    kept = (patch for patch in yamlio.load_all(patience.read_bytes()) if name_of(patch) != "etcd")
    patience.write_text("---\n".join(map(yamlio.dump, kept)))
    return inputs.repository(parent, *SETTINGS, source=source)


def start_etcd(cluster, folder):
    """It admits only clients with a certificate, which Cluster API gets through the commands of `show secrets`."""
    authority = Authority(folder / "etcd", f"IP:{lan.GATEWAY}")
    flags = {
        "data-dir": folder / "etcd/data",
        "listen-client-urls": ETCD,
        "advertise-client-urls": ETCD,
        "client-cert-auth": "true",
        "trusted-ca-file": authority.ca,
        "cert-file": authority.cert,
        "key-file": authority.key,
    }
    cluster.rig.start([controller("etcd"), *(f"--{name}={value}" for name, value in flags.items())])
    shutil.copy(authority.ca, folder / "tls.crt")
    commands = {one["name"]: one["command"] for one in cluster.repo.json("show", "secrets")["secrets"]}
    cluster.api.management.put("Namespace", "", "demo")
    cluster.api.management.shell(commands["demo-etcd"], folder)
    cluster.api.management.shell(commands["demo-apiserver-etcd-client"], authority.folder)
    login = (f"--cacert={authority.ca}", f"--cert={authority.cert}", f"--key={authority.key}")
    return [controller("etcdctl"), f"--endpoints={ETCD}", *login]


def holders(cluster):
    return [guest for guest in cluster.guests.values() if f" {VIRTUAL_IP}/" in guest.run("ip -brief address")]


def test_the_address_moves_to_the_next_machine_and_the_objects_stay_in_the_external_etcd(management, tmp_path):
    cluster = management(repository(tmp_path))
    etcdctl = start_etcd(cluster, tmp_path)
    cluster.bring_up()
    workload, (first,), (worker,) = cluster.workload, cluster.of_group(), cluster.of_group(inputs.POOL)
    assert f"server: https://{VIRTUAL_IP}:6443" in workload.kubectl("config", "view")
    assert holders(cluster) == [first]
    assert "etcd.yaml" not in first.run("ls /etc/kubernetes/manifests").split()
    workload.kubectl("create", "configmap", "note", "--from-literal=word=marmalade")
    assert "/registry/configmaps/default/note" in call(*etcdctl, "get", "--keys-only", "--prefix", "/registry/config")

    cluster.repo.set("controlPlane.apiServer.extraArgs.event-ttl=2h").render()
    cluster.apply()
    cluster.eventually("the first machine's removal", lambda: first.name in cluster.guests and cluster.progress(), 3600)
    cluster.settle()
    (second,) = cluster.of_group()
    assert holders(cluster) == [second]
    assert sorted(workload.nodes()) == sorted([second.name, worker.name])
    assert workload.in_a_pod("default", "echo running") == "running\n"
    assert workload.kubectl("get", "configmap", "note", "--template={{.data.word}}") == "marmalade"
