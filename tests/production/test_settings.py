"""What the keys for a production cluster put on machines, and what they warn of."""

import subprocess
import tomllib

import pytest

from gitops_gen.review.rig.kubeadm import Machine
from gitops_gen.support import yamlio
from gitops_gen.support.kube.cluster_api import by_name, file_contents
from gitops_gen.support.kube.objects import dig
from gitops_gen.support.paths import BLUEPRINTS
from support.programs import program
from support.repo import EXAMPLES, tree
from support.settings import configure, findings, on

BACKUP = "controlPlane: {backup: {s3: {bucket: etcd, secretRef: a}}}"


def flags_of(repo):
    return by_name(repo.machines.control_plane.kubeadm, "clusterConfiguration", "apiServer", "extraArgs")


def test_kubeadm_gives_the_settings_to_the_kubelet_and_the_static_pods(new, tmp_path):
    repo = new("""
        kubernetesVersion: v1.34.3
        overlays: [hardened]
        controlPlane:
          apiServer: {extraEnvs: {GOGC: 50}, extraVolumes: [{name: hooks, hostPath: /etc/hooks, mountPath: /hooks}]}
          etcd: {extraEnvs: [{name: A, value: "no"}, {name: B, value: $(A)}]}
        nodeDefaults:
          kubelet: {maxPods: 50, systemReserved: {cpu: 1, memory: 1Gi}, podPidsLimit: null}
        nodes:
          - {role: control-plane, kubelet: {maxPods: 60, systemReserved: {memory: null}}}
        """)
    machine = Machine(repo.machines, repo.machines.control_plane, tmp_path / "machine")
    pods, kubelet = machine.static_pods(), machine.kubelet_configuration()
    wanted = {"maxPods": 60, "systemReserved": {"cpu": "1"}, "seccompDefault": True, "podPidsLimit": None}
    assert {field: kubelet.get(field) for field in wanted} == wanted
    api_server, etcd = (pods[name]["spec"]["containers"][0] for name in ("kube-apiserver", "etcd"))
    assert by_name(api_server, "env")["GOGC"] == "50"
    assert {"name": "hooks", "mountPath": "/hooks", "readOnly": True} in api_server["volumeMounts"]
    assert etcd["env"] == [{"name": "A", "value": "no"}, {"name": "B", "value": "$(A)"}]


def test_each_mirror_is_listed_in_order(new):
    mirrors = "{docker.io: ['https://a.example.com/v2/hub/', 'http://b:5000/v2'], '*': 'https://c.example.com'}"
    files = file_contents(new(f"nodeDefaults: {{registryMirrors: {mirrors}}}").machines.control_plane.kubeadm)
    hub, rest = (tomllib.loads(files[f"/etc/containerd/certs.d/{one}/hosts.toml"]) for one in ("docker.io", "_default"))
    overrides = [(url, host.get("override_path")) for url, host in hub["host"].items()]
    assert overrides == [("https://a.example.com/v2/hub", True), ("http://b:5000/v2", None)]
    assert rest == {"host": {"https://c.example.com": {"capabilities": ["pull", "resolve"]}}}


@pytest.mark.parametrize(
    ("provider", "nodes", "more"),
    [
        ("aws", "[]", ["10.0.0.0/16", "169.254.169.254"]),
        ("vsphere", "[]", ["10.20.0.10"]),
        ("docker", "[{role: external-load-balancer, endpoint: 'lb.example.com:6443'}]", ["lb.example.com"]),
        ("docker", "[{role: external-etcd, endpoints: ['https://etcd.example.com:2379']}]", ["etcd.example.com"]),
    ],
)
def test_no_proxy_is_worked_out(provider, nodes, more):
    text = f"network: {{proxy: {{url: 'http://proxy:3128', noProxy: [.corp, localhost]}}}}\nnodes: {nodes}"
    ours = ["localhost", "127.0.0.0/8", ".svc", ".cluster.local", "192.168.0.0/16", "10.128.0.0/12"]
    assert configure(on(provider, text)).context["proxy"]["direct"] == [*ours, *more, ".corp"]


def test_a_time_server_can_be_an_address():
    assert findings(on("aws", "nodeDefaults: {ntp: [10.0.0.1, 0.pool.example.com, '2001:db8::1']}")) == []


def test_the_image_follows_the_version_and_the_region():
    text = """
    nodeDefaults:
      machine: {images: {1.34.3: {eu-west-1: ami-00000001, us-east-1: ami-00000002}, v1.35.2: ami-00000003}}
    nodes: [{role: control-plane}, {role: worker, machine: {image: ami-00000009}}]
    """
    for version, image in (("v1.34.3", "ami-00000001"), ("1.35.2", "ami-00000003")):
        pools = configure(on("aws", text) + f"kubernetesVersion: {version}").topology.pools
        assert [pool.machine["image"] for pool in pools] == [image, "ami-00000009"]


def test_a_rollout_reaches_each_deployment_and_the_control_plane_inherits_no_surge(new):
    repo = new("""
        nodeDefaults: {rollout: {maxSurge: 0, drainTimeout: 1h30m}}
        nodes: [{role: worker, replicas: 2, zones: [a, b], rollout: {replaceAfter: "2030-01-01T02:00:00+02:00"}}]
        """)
    plane, *workers = repo.machines.groups.values()
    strategy = {"type": "RollingUpdate", "rollingUpdate": {"maxSurge": 0, "maxUnavailable": 1}}
    assert [one.entry["rollout"] for one in workers] == [{"after": "2030-01-01T00:00:00Z", "strategy": strategy}] * 2
    assert [one.entry["deletion"] for one in (plane, *workers)] == [{"nodeDrainTimeoutSeconds": 5400}] * 3
    assert dig(plane.bootstrap, "spec", "template", "spec", "rollout", "strategy") is None


def test_an_audit_policy_in_a_file_comes_along_and_equals_one_in_place(new, tmp_path):
    rules = "rules: [{level: None, users: ['no']}, {level: Metadata, resources: [{group: ''}]}]"
    (tmp_path / "audit.yaml").write_text(f"# Ours.\n{rules}\n")
    from_file = new("controlPlane: {audit: {policy: audit.yaml}}", folder="a").machines.control_plane.kubeadm
    in_place = new("controlPlane: {audit: {policy: {RULES}}}".replace("RULES", rules), folder="b")
    assert from_file == in_place.machines.control_plane.kubeadm
    policy = yamlio.load(file_contents(from_file)["/etc/kubernetes/audit/policy.yaml"])
    assert policy == {"apiVersion": "audit.k8s.io/v1", "kind": "Policy"} | yamlio.load(rules)


@pytest.mark.parametrize(
    ("rules", "leak"),
    [
        ("{level: RequestResponse}", 0),
        ("{level: Metadata, resources: [{resources: [secrets]}]}, {level: Request}", None),
        ("{level: Metadata, verbs: [get], resources: [{resources: [secrets]}]}, {level: Request}", 1),
        ("{level: Request, resources: [{group: apps}]}, {level: Request, resources: [{group: ''}]}", 1),
        ("{level: Request, nonResourceURLs: [/a]}, {level: Metadata}, {level: Request}", None),
    ],
)
def test_a_policy_that_logs_secrets_gets_a_warning(rules, leak):
    found = findings("controlPlane: {audit: {policy: {rules: [RULES]}}}".replace("RULES", rules))
    keys = [one.split(": ")[1] for one in found]
    assert keys == ([] if leak is None else [f"controlPlane.audit.policy.rules[{leak}]"])


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("nodeDefaults: {kubelet: {maxPods: 300}}", "addresses for only 254 pods"),
        ("nodeDefaults: {kubelet: {maxPods: 30}, kubeletArgs: {max-pods: 40}}", "flag max-pods takes the place"),
        ("nodeDefaults: {kubelet: {serverTLSBootstrap: true}}", "until its certificate request is approved"),
        (on("aws", "nodeDefaults: {kubelet: {evictionHard: {memory.available: 5%}}}"), "nodefs.available"),
        ("nodeDefaults: {ntp: [a.example.com]}", "run no cloud-init"),
        ("nodeDefaults: {registryMirrors: {index.docker.io: 'https://a'}}", "Name the registry docker.io"),
        (BACKUP.replace("bucket", "endpoint: 'http://a', bucket"), "without TLS"),
        (BACKUP + "\naddons: {tas: {enabled: false}, prometheus: {enabled: false}}", "no alert fires"),
        (on("vsphere", "nodeDefaults: {machine: {addressPool: a}}"), "no DNS server"),
        (on("aws", vpc="vpc-00000000", subnets=["subnet-00000000"]), "Set provider.nodeCIDR to the network's range"),
    ],
)
def test_a_surprise_gets_one_warning(text, said):
    (found,) = findings(text)
    assert found.startswith("warning")
    assert said in found


@pytest.mark.parametrize(
    ("settings", "is_limited"),
    [
        ((), True),
        (("kubernetesVersion=v1.32.4",), False),
        (("kubernetesVersion=v1.32.4", "controlPlane.limitAnonymous=true"), True),
        (("controlPlane.apiServer.extraArgs={oidc-issuer-url: 'https://a.example.com', oidc-client-id: a}",), False),
    ],
)
def test_hardened_limits_anonymous_requests_where_it_can(new, settings, is_limited):
    repo = new("overlays: [hardened]", *(f"--set={setting}" for setting in settings))
    assert ("authentication-config" in flags_of(repo)) is is_limited


def test_a_limit_cannot_arrive_with_the_upgrade_that_allows_it(new):
    repo = new("kubernetesVersion: v1.31.4", commit=True)
    plan = repo.set("kubernetesVersion=v1.32.4", "controlPlane.limitAnonymous=true").json("plan", code=1)
    assert plan["changes"][0]["id"] == "limitAnonymous:true"


def test_one_api_server_can_take_a_key_in_one_step(new):
    plan = new(commit=True).set("controlPlane.encryption.secret={name: a, key: b}").json("plan")
    assert [change["certain"] for change in plan["changes"] if "encryption key" in change["effect"]] == [False]
    assert any("replace --filename -" in note for note in plan["notes"])


def test_the_first_hardened_keeps_its_machines_with_the_key_audit_and_loses_them_with_the_edition(new):
    repo = new("edition: 1\noverlays: [hardened]", commit=True)
    assert repo.set("controlPlane.audit.enabled=true").json("plan")["level"] == "none"
    assert "service-account-extend-token-expiration" not in flags_of(repo)
    assert repo.set("edition=2").json("plan")["level"] == "disruptive"
    assert flags_of(repo.render())["service-account-extend-token-expiration"] == "false"


def test_an_own_blueprints_key_of_the_same_name_keeps_its_meaning(new):
    repo = new()
    before = tree(repo.root / "rendered/management/cluster")
    repo.write("blueprint/schema.yaml", "cluster: {namespace: int()}\nnode: {users: str(required=False)}")
    own = """
        apiVersion: v1
        kind: ConfigMap
        metadata: {name: own, namespace: demo}
        data:
          a: {{ config.namespace | string }}
        """
    repo.write("blueprint/management/own.yaml.j2", own).set("namespace=7", "nodes.general.users=everyone").render()
    assert repo.one("ConfigMap", "own")["data"] == {"a": "7"}
    assert tree(repo.root / "rendered/management/cluster") == before
    assert "users" not in repo.machines.groups["general"].kubeadm


def test_an_older_copy_of_a_providers_template_is_named(new):
    repo = new(EXAMPLES / "aws.yaml").write("blueprint/providers/aws/cluster.yaml.j2", "region: eu-west-1")
    assert "cluster.yaml.j2 does not read this key" in repo.render().set("provider.tags.a=b").error()


def test_the_scripts_pass_shellcheck():
    scripts = [*BLUEPRINTS.glob("features/*/*.sh"), BLUEPRINTS / "addons/gitops-gen-backup/upload.sh"]
    done = subprocess.run([program("shellcheck"), "--shell=sh", *scripts], capture_output=True, text=True)
    assert (len(scripts), done.stdout) == (4, "")
