"""What plugs TAS and the adapter into the control plane, judged by kubeadm, openssl, the scheduler and the API server."""

import fcntl
import json
import shutil
import socket
import stat
import struct
import subprocess

import pytest

from gitops_gen.review.rig import ApiError
from gitops_gen.support import yamlio
from support import network, stand_ins
from support.programs import program
from support.repo import tree
from support.scheduling import LiveCluster, can_chown, control_plane_machine, mint, pod, tas_pod

TAS = "/etc/kubernetes/tas"


def mounts_of(static_pod):
    """Each folder of the host that the pod sees: where, and whether only to read."""
    hosts = {volume["name"]: volume["hostPath"]["path"] for volume in static_pod["spec"]["volumes"]}
    mounts = static_pod["spec"]["containers"][0]["volumeMounts"]
    return {hosts[mount["name"]]: (mount["mountPath"], mount.get("readOnly", False)) for mount in mounts}


def assert_wired(pods):
    scheduler, server = pods["kube-scheduler"], pods["kube-apiserver"]
    assert scheduler["spec"]["dnsPolicy"] == "ClusterFirstWithHostNet"
    assert "--config=/etc/kubernetes/scheduler/config.yaml" in scheduler["spec"]["containers"][0]["command"]
    seen = ("/etc/kubernetes/scheduler.conf", "/etc/kubernetes/scheduler", f"{TAS}/scheduler")
    assert mounts_of(scheduler) == {path: (path, True) for path in seen}
    (container,) = server["spec"]["containers"]
    assert container["env"] == [{"name": "SSL_CERT_FILE", "value": "/etc/kubernetes/pki/ca.crt"}]
    assert "--admission-control-config-file=/etc/kubernetes/admission/config.yaml" in container["command"]
    assert "--tls-min-version=VersionTLS12" in container["command"]
    assert {"/etc/kubernetes/admission", "/etc/kubernetes/pki"} <= mounts_of(server).keys()
    assert "dnsPolicy" not in server["spec"]


def test_kubeadm_init_wires_the_static_pods(new, tmp_path):
    assert_wired(control_plane_machine(new(), tmp_path / "disk").static_pods())


def add_bridge(address):
    """kubeadm wants an interface other than loopback. This one leads nowhere."""
    assert network.is_isolated()
    add, set_address, set_flags, up = 0x89A0, 0x8916, 0x8914, 1
    with socket.socket() as handle:
        fcntl.ioctl(handle, add, struct.pack("16s", b"bridge"))
        fcntl.ioctl(
            handle, set_address, struct.pack("16sH2x4s16x", b"bridge", socket.AF_INET, socket.inet_aton(address))
        )
        fcntl.ioctl(handle, set_flags, struct.pack("16sH22x", b"bridge", up))


@pytest.mark.isolated
def test_kubeadm_join_wires_them_too(new, rig):
    machine = control_plane_machine(new("kubernetesVersion: v1.34.3"), rig.folder / "disk")
    add_bridge("10.0.0.2")
    token = "abcdef.0123456789abcdef"
    api = rig.api_server("--enable-bootstrap-token-auth", "--authorization-mode=AlwaysAllow")
    api.create(
        {
            "apiVersion": "v1",
            "kind": "Secret",
            "type": "bootstrap.kubernetes.io/token",
            "metadata": {"name": f"bootstrap-token-{token[:6]}", "namespace": "kube-system"},
            "stringData": {"token-id": token[:6], "token-secret": token[7:], "usage-bootstrap-authentication": "true"},
        }
    )
    uploaded = {"apiVersion": "kubeadm.k8s.io/v1beta4"} | machine.init_configuration()[1]
    kubelet = {"apiVersion": "kubelet.config.k8s.io/v1beta1", "kind": "KubeletConfiguration"}
    for namespace, name, key, content in (
        ("kube-system", "kubeadm-config", "ClusterConfiguration", uploaded),
        ("kube-system", "kubelet-config", "kubelet", kubelet),
        ("kube-public", "cluster-info", "kubeconfig", api.kubeconfig()),
    ):
        metadata = {"name": name, "namespace": namespace}
        api.create({"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata, "data": {key: yamlio.dump(content)}})
    join = machine.group.kubeadm["joinConfiguration"] | {
        "apiVersion": "kubeadm.k8s.io/v1beta4",
        "kind": "JoinConfiguration",
        "nodeRegistration": {"name": "second", "criSocket": "unix:///nonexistent"},
        "timeouts": {"discovery": "20s", "kubernetesAPICall": "20s"},
        "controlPlane": {"localAPIEndpoint": {"advertiseAddress": "10.0.0.2"}},
        "discovery": {"file": {"kubeConfigPath": "/discovery.conf"}, "tlsBootstrapToken": token},
    }
    for path in ("/discovery.conf", "/etc/kubernetes/admin.conf"):
        machine.on_disk(path).write_text(json.dumps(api.kubeconfig()))
    machine.on_disk("/join.yaml").write_text(yamlio.dump(join))
    phase = [
        "join",
        "phase",
        "control-plane-prepare",
        "control-plane",
        "--config=/join.yaml",
        f"--rootfs={machine.disk}",
    ]
    done = subprocess.run([program("kubeadm"), *phase], capture_output=True, text=True, timeout=90)
    assert done.returncode == 0, done.stderr
    assert_wired(
        {path.stem: yamlio.load(path.read_text()) for path in machine.on_disk("/etc/kubernetes/manifests").iterdir()}
    )


def openssl(*arguments):
    return subprocess.run(["openssl", *arguments], capture_output=True, text=True)


def test_the_script_mints_a_certificate_for_one_use_each(new, tmp_path):
    repo = new("addons: {tas: {namespace: placement}}")
    machine = control_plane_machine(repo, tmp_path / "disk")
    mint(machine)
    mint(machine)  # a second run must not fail
    ca = machine.on_disk("/etc/kubernetes/pki/ca.crt")
    for name, user, purpose, other_purpose, host in (
        ("scheduler", 0, "sslclient", "sslserver", "tas-scheduler"),
        ("server", 10001, "sslserver", "sslclient", "tas-service.placement.svc"),
        ("adapter", 10002, "sslserver", "sslclient", "prometheus-adapter.custom-metrics.svc"),
    ):
        folder = machine.on_disk(f"{TAS}/{name}")
        modes = {path.name: stat.S_IMODE(path.stat().st_mode) for path in (folder, *folder.iterdir())}
        assert modes == {name: 0o700, "ca.crt": 0o600, "tls.crt": 0o600, "tls.key": 0o600}
        assert not can_chown(tmp_path) or {path.stat().st_uid for path in (folder, *folder.iterdir())} == {user}
        assert (folder / "ca.crt").read_text() == ca.read_text()
        verify = ["verify", "-CAfile", ca, "-verify_hostname", host, "-purpose"]
        assert openssl(*verify, purpose, folder / "tls.crt").returncode == 0
        assert openssl(*verify, other_purpose, folder / "tls.crt").returncode != 0
    users = {
        name: repo.one("Deployment", name)["spec"]["template"]["spec"]["securityContext"]["runAsUser"]
        for name in ("tas", "prometheus-adapter")
    }
    assert users == {"tas": 10001, "prometheus-adapter": 10002}


def test_the_script_fails_without_the_key_of_the_ca(new, tmp_path):
    machine = control_plane_machine(new(), tmp_path / "disk")
    script = machine.on_disk(f"{TAS}/mint.sh")
    assert subprocess.run(["sh", script, "server", "0", "serverAuth", "a"], capture_output=True).returncode
    assert subprocess.run([program("shellcheck"), script]).returncode == 0


def from_another_ca(cluster, folder):
    """The same certificate, as a machine of another cluster would mint it."""
    stranger = control_plane_machine(cluster.repo, cluster.rig.folder / "stranger")
    mint(stranger)
    for name in ("tls.crt", "tls.key"):
        shutil.copy(stranger.on_disk(f"{TAS}/{folder}/{name}"), cluster.machine.on_disk(f"{TAS}/{folder}/{name}"))


@pytest.mark.isolated
def test_the_scheduler_and_the_api_server_verify_what_they_call(new, rig):
    cluster = LiveCluster(rig, new(), aggregation=True)
    cluster.apply("tas", "prometheus-adapter")
    for name in ("a", "b", "c", "d-bad"):
        cluster.add_node(name)
    scheduler = cluster.start_scheduler()

    address = cluster.route("tas-service")
    flags = stand_ins.flags_of(cluster.arguments_of(cluster.repo.one("Deployment", "tas")))
    for choice, outcomes in (("b", {"b"}), ("c", {"c"}), ("d-bad", {"a", "b", "c"})):
        extender = stand_ins.extender(address, flags, choice)
        assert {cluster.place(tas_pod("healthy")) for _ in range(4)} <= outcomes
        extender.stop()
    assert "connection refused" in cluster.place(tas_pod("healthy"))
    assert not cluster.place(pod()).startswith("Pending")
    from_another_ca(cluster, "server")
    stand_ins.extender(address, flags, "b")
    assert "certificate signed by unknown authority" in cluster.place(tas_pod("healthy"))

    rig.stop(scheduler)
    cluster.repo.set("telemetry.whenUnavailable=ignore").render()
    cluster.machine = control_plane_machine(cluster.repo, cluster.machine.disk)
    cluster.start_scheduler()
    assert not cluster.place(tas_pod("healthy")).startswith("Pending")

    address = cluster.route("prometheus-adapter")
    flags = stand_ins.flags_of(cluster.arguments_of(cluster.repo.one("Deployment", "prometheus-adapter")))
    adapter = stand_ins.adapter(address, flags, {"a": "7"})
    path = "/apis/custom.metrics.k8s.io/v1beta2/nodes/*/health_metric"
    rig.wait_for("the APIService", lambda: cluster.api.request("GET", path))
    kubectl = [program("kubectl"), f"--kubeconfig={cluster.kubeconfig()}", f"--cache-dir={rig.folder}/cache"]
    answer = subprocess.run([*kubectl, "get", "--raw", path], capture_output=True, check=True)
    assert [item["value"] for item in json.loads(answer.stdout)["items"]] == ["7"]
    adapter.stop()
    from_another_ca(cluster, "adapter")
    stand_ins.adapter(address, flags, {"a": "7"})

    def failure():
        with pytest.raises(ApiError) as refused:
            cluster.api.request("GET", path)
        return "certificate signed by unknown authority" in str(refused.value)

    rig.wait_for("the refusal", failure)


def test_without_tas_all_of_the_wiring_goes(new, tmp_path):
    repo = new()
    result = repo.set("addons.tas.enabled=false").run("render", "--drop-retired")
    assert "telemetry.policies: TAS is off, so these policies are not rendered" in result.stderr
    assert sorted(path.name for path in (repo.root / "charts").iterdir()) == ["kindnet", "node-exporter", "prometheus"]
    text = b"\n".join(tree(repo.root / "rendered").values()).decode()
    for trace in (
        "tas-",
        "/tas",
        "TAS",
        "mint.sh",
        "extenders",
        "SSL_CERT_FILE",
        "custom.metrics",
        "telemetry",
        "adapter",
    ):
        assert trace not in text
    pods = control_plane_machine(repo, tmp_path / "disk").static_pods()
    assert "dnsPolicy" not in pods["kube-scheduler"]["spec"]
    assert list(mounts_of(pods["kube-scheduler"])) == ["/etc/kubernetes/scheduler.conf"]


@pytest.mark.parametrize(
    ("addons", "minted"),
    [
        ("{tas: {enabled: false}, prometheus-adapter: {enabled: true}}", ["adapter"]),
        ("{prometheus-adapter: {values: {tls: {existingSecret: own}}}}", ["scheduler", "server"]),
    ],
)
def test_only_what_is_used_is_minted(new, addons, minted):
    kubeadm = new(f"addons: {addons}").machines.control_plane.kubeadm
    assert [command.split()[2] for command in kubeadm["preKubeadmCommands"] if "mint.sh" in command] == minted
    assert ("extraEnvs" in kubeadm["clusterConfiguration"]["apiServer"]) == ("adapter" in minted)


def test_the_users_scheduler_configuration_is_added_to_ours(new, tmp_path):
    repo = new("""
        controlPlane:
          scheduler:
            configuration:
              percentageOfNodesToScore: 100
              extenders: [{urlPrefix: "https://other.example.com", filterVerb: filter}]
    """)
    path = control_plane_machine(repo, tmp_path / "disk").on_disk("/etc/kubernetes/scheduler/config.yaml")
    written = yamlio.load(path.read_text())
    assert written["percentageOfNodesToScore"] == 100
    urls = [extender["urlPrefix"] for extender in written["extenders"]]
    assert urls == ["https://tas-service.telemetry-aware-scheduling.svc:9001", "https://other.example.com"]


@pytest.mark.parametrize(
    ("removed", "message"),
    [
        (
            "/clusterConfiguration/scheduler/extraArgs",
            "the scheduler could not reach TAS: the scheduler has lost its config flag",
        ),
        (
            "/clusterConfiguration/scheduler/extraVolumes/0",
            "the scheduler could not reach TAS: /etc/kubernetes/scheduler/config.yaml is not mounted into the scheduler",
        ),
        (
            "/clusterConfiguration/scheduler/extraVolumes/1",
            f"the scheduler could not reach TAS: {TAS}/scheduler/ca.crt is not mounted into the scheduler",
        ),
        (
            "/joinConfiguration/patches",
            "the scheduler could not reach TAS: after kubeadm join, the scheduler's dnsPolicy is not ClusterFirstWithHostNet",
        ),
        ("/preKubeadmCommands", "the scheduler could not reach TAS: no command creates the scheduler's certificate"),
        ("/preKubeadmCommands", f"no command creates the certificate in {TAS}/server"),
        (
            "/clusterConfiguration/apiServer/extraEnvs",
            "the API server cannot verify prometheus-adapter without SSL_CERT_FILE",
        ),
    ],
)
def test_a_patch_cannot_unplug_tas_in_silence(new, removed, message):
    repo = new().patch(f"""
        patches:
          - target: {{kind: KubeadmControlPlaneTemplate}}
            patch: '[{{"op": "remove", "path": "/spec/template/spec/kubeadmConfigSpec{removed}"}}]'
    """)
    assert f": {message}\n" in repo.error()
