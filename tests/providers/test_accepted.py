"""Each provider's output, judged by a real kube-apiserver with that provider's CRDs and by real kubeadm."""

import re

import pytest

from gitops_gen.blueprint import Blueprint
from gitops_gen.review.report import Report
from gitops_gen.review.rig import Rig
from gitops_gen.review.rig.kubeadm import Machine
from gitops_gen.review.verify.sync import Sync
from gitops_gen.support import yamlio
from gitops_gen.support.kube.cluster_api import file_contents
from gitops_gen.support.kube.objects import dig
from support.repo import EXAMPLES
from support.settings import PROVIDERS, on

pytestmark = pytest.mark.xdist_group("providers")

ENDPOINT = "{role: external-load-balancer, endpoint: 'api.example.com:443'}"
ETCD = "{role: external-etcd, endpoints: ['https://etcd.example.com:2379']}"
# Between them, these and the examples take every optional key and every branch of a provider's templates.
VARIANTS = {
    "docker": on(
        "docker",
        f"nodes: [{ENDPOINT}, {ETCD}, {{role: worker, zones: [a], machine: {{mounts: [{{hostPath: /a, containerPath: /b}}]}}}}]",
    ),
    "aws": on(
        "aws",
        f"""
        network: {{cni: none}}
        nodes: [{ENDPOINT}, {{role: worker, machine: {{spot: true, image: ami-0123456789abcdef0, instanceProfile: own}}}}]
        """,
        identity={"name": "prod"},
        sshKeyName="platform",
    ),
    "gcp": on(
        "gcp",
        "nodeDefaults: {machine: {serviceAccount: nodes@my-project.iam.gserviceaccount.com, diskType: pd-balanced}}",
        network="shared",
        subnet="nodes",
        credentials="gcp",
    ),
    "azure": on(
        "azure",
        "nodes: [{role: worker, machine: {spot: true, image: /subscriptions/s/images/i}}]",
        identityNamespace="identities",
    ),
    "vsphere": on(
        "vsphere",
        "nodes: [{role: control-plane, zones: [a], machine: {folder: f}}, {role: worker, autoscale: {min: 0, max: 2}}]",
        identity={"name": "vcenter"},
        virtualIPInterface="eth0",
    ),
    "openstack": on("openstack", f"network: {{cni: none}}\nnodes: [{ENDPOINT}]", sshKeyName="platform"),
    "metal3": on("metal3", f"nodes: [{ENDPOINT}, {{role: control-plane, zones: [a]}}]", virtualIP=None),
}


@pytest.fixture(scope="module")
def server():
    with Rig() as rig:
        yield rig.api_server()


def accept(repo, server, crds):
    report = Report([])
    Sync(server, crds, report).apply(repo.snapshot, "management", ["argocd", "flux-system"])
    assert (report.problems, report.unchecked) == ([], [])
    assert report.checked == len(repo.snapshot.subject.management)
    machines = repo.machines
    # The provider sees neither template as it is, but the object that Cluster API makes of it and the class's patches.
    for template in (machines.infrastructure, *(group.machine for group in machines.groups.values())):
        kind, group = template["kind"].removesuffix("Template"), template["apiVersion"].partition("/")[0]
        if not server.serves(template["apiVersion"], kind):
            server.install([crds[group, kind]])
        made = {
            "apiVersion": template["apiVersion"],
            "kind": kind,
            "metadata": {"name": "made", "namespace": machines.name},
        }
        server.apply(made | {"spec": template["spec"]["template"]["spec"]}, dry_run=True)
        assert "set-by-the-cluster" not in str(template)
    for path, text in file_contents(machines.control_plane.kubeadm).items():
        if path.startswith("/etc/kubernetes/manifests/"):
            server.create(yamlio.load(text), dry_run=True)


def run_kubeadm(machines, folder):
    for number, group in enumerate({group.pool: group for group in machines.groups.values()}.values()):
        Machine(machines, group, folder / str(number)).validate()


@pytest.mark.parametrize("provider", PROVIDERS)
def test_example_under_both_engines(provider, new, server, crds, tmp_path):
    made = []
    for engine in ("argocd", "flux"):
        flags = ["--engine", engine, "--set", "gitops.secretRef=null"] if engine == "argocd" else ["--engine", engine]
        repo = new(EXAMPLES / f"{provider}.yaml", *flags, folder=engine)
        accept(repo, server, crds)
        made.append(repo.machines)
    argocd, flux = ([group.kubeadm for group in machines.groups.values()] for machines in made)
    assert argocd == flux
    run_kubeadm(made[0], tmp_path)
    command = Machine(made[0], made[0].control_plane, tmp_path / "0").static_pods()["kube-controller-manager"]["spec"][
        "containers"
    ][0]["command"]
    assert ("--cloud-provider=external" in command) == (provider not in ("docker", "metal3"))
    assert "--allocate-node-cidrs=true" in command


@pytest.mark.parametrize("provider", PROVIDERS)
def test_optional_settings_and_a_mirror(provider, new, server, crds, tmp_path):
    repo = new(
        VARIANTS[provider],
        "--set",
        f"name=other-{provider}",
        "--set",
        "images.mirror=mirror.example.com",
        "--engine",
        "flux",
    )
    accept(repo, server, crds)
    run_kubeadm(repo.machines, tmp_path)
    text = "".join(path.read_text() for path in (repo.root / "rendered").rglob("*.yaml"))
    registries = re.findall(r"(\S*)\b(?:docker\.io|ghcr\.io|quay\.io|registry\.k8s\.io|mcr\.microsoft\.com)", text)
    assert {prefix.lstrip("\"'") for prefix in registries} == {"mirror.example.com/"}
    if provider == "gcp":  # the one cloud controller whose chart is ours
        report = Report([])
        sync = Sync(server, crds, report)
        sync.apply(repo.snapshot, "workload", [])
        sync.admit_pods(repo.snapshot.subject.workload, [])
        assert report.problems == []
        assert repo.one("ConfigMap", "gcp-cloud-controller")["data"]["cloud.conf"].splitlines() == [
            "[global]",
            "multizone = true",
            'network-name = "shared"',
            'node-tags = "other-gcp"',
            'project-id = "my-project"',
            'subnetwork-name = "nodes"',
        ]


@pytest.mark.parametrize("provider", PROVIDERS)
def test_facts_name_fields_that_exist(provider, crds):
    facts = Blueprint.bundled().provider_facts(provider)
    group, version = facts["apiVersion"].split("/")

    def schema_of(kind, *path):
        (served,) = (
            one for one in crds[group, facts["kindPrefix"] + kind]["spec"]["versions"] if one["name"] == version
        )
        schema = dig(served, "schema", "openAPIV3Schema")
        for name in path:
            schema = dig(dig(schema, "items") or schema, "properties", name)
        return schema

    assert facts["immutable"]
    assert [
        path
        for path in facts["immutable"]
        if not schema_of("ClusterTemplate", "spec", "template", "spec", *path.split("."))
        and not schema_of("Cluster", "spec", *path.split("."))
    ] == []
    assert (
        schema_of("MachineTemplate", *facts["image"]["path"].split("/")[1:])["type"] == facts["image"]["schema"]["type"]
    )
    reports = schema_of("MachineTemplate", "status", "capacity") is not None
    assert facts.get("reportsCapacity", False) == (reports or provider == "vsphere")
