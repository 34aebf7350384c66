"""Output that a CRD takes, and with which a provider's cluster would still not start, change or keep a secret."""

import json
import os
import re
import subprocess

import pytest

from gitops_gen.review.rig.client import ApiError
from gitops_gen.support import yamlio
from gitops_gen.support.kube.objects import dig, identity, maps_at
from support.programs import program
from support.repo import EXAMPLES, PROJECT, URL, run
from support.settings import PROVIDERS, REQUIRED, configure, findings, on

IDENTITY = REQUIRED["azure"][0]["controlPlaneIdentity"] + "-workers"
ENDPOINT = "nodes: [{role: external-load-balancer, endpoint: api.example.com}]"
CAPACITY = "capacity.cluster-autoscaler.kubernetes.io/"


def spec_of(template):
    return template["spec"]["template"]["spec"]


def values_of(repo, addon):
    return repo.one("HelmRelease", addon)["spec"]["values"]


def worker(keys):
    return f"nodes: [{{role: worker, {keys}}}]"


def static_hosts(network="", more=""):
    data = f"{{networks: {{ipv4: [{{id: a, link: a, ipAddressFromIPPool: a, {network}}}]}}, {more}}}"
    return on("metal3", worker(f"machine: {{dataTemplate: {{networkData: {data}}}}}"))


def test_only_azure_workers_with_an_identity_get_the_providers_file(new):
    def given_the_file(repo):
        return [name for name, group in repo.machines.groups.items() if "-azure-json" in json.dumps(group.bootstrap)]

    pools = "nodes: [{name: a, role: worker}, {name: b, role: worker, machine: {spec: {identity: SystemAssigned}}}]"
    repo = new(on("azure", pools))
    assert given_the_file(repo) == ["control plane", "b"]

    repo.set(f"provider.workerIdentity={IDENTITY}", "nodes.b.machine.spec.identity=None").render()

    assert given_the_file(repo) == ["control plane", "a"]
    assert spec_of(repo.machines.groups["a"].machine)["userAssignedIdentities"] == [
        {"providerID": f"azure://{IDENTITY}"}
    ]


def test_an_image_of_a_community_gallery_is_not_given_as_an_id(new):
    repo = new(on("azure", "nodeDefaults: {machine: {image: /CommunityGalleries/g-1/Images/ubuntu/Versions/1.36.1}}"))
    gallery = {"gallery": "g-1", "name": "ubuntu", "version": "1.36.1"}
    assert spec_of(repo.machines.control_plane.machine)["image"] == {"computeGallery": gallery}
    repo.run("validate")


def test_a_variable_that_gains_an_optional_property_changes_no_machine(new):
    repo = new(on("aws"), commit=True)
    at = "/spec/variables/0/schema/openAPIV3Schema/properties/more"
    patch = "patches: [{target: {kind: ClusterClass}, patch: '[{op: add, path: %s, value: {type: string%s}}]'}]"
    assert repo.patch(patch % (at, "")).json("plan")["level"] == "safe"
    assert repo.patch(patch % (at, ", default: a")).json("plan")["level"] == "disruptive"


@pytest.mark.parametrize("provider", ["gcp", "azure"])
def test_kubeadm_waits_for_a_slow_load_balancer(new, provider):
    kubeadm = new(on(provider)).machines.control_plane.kubeadm
    waits = [kubeadm[f"{step}Configuration"]["timeouts"] for step in ("init", "join")]
    assert waits == [{"controlPlaneComponentHealthCheckSeconds": 1200}] * 2


def test_vspheres_cloud_controller_gets_a_configuration_without_the_virtual_ip(new):
    repo = new(on("vsphere", "addons: {cloud-controller: {values: {config: {zone: k8s-zone}}}}"), "--engine", "flux")
    assert values_of(repo, "cloud-controller")["config"]["enabled"] is False
    assert yamlio.load(repo.one("ConfigMap", "cloud-config")["data"]["vsphere.conf"]) == {
        "global": {
            "port": 443,
            "thumbprint": REQUIRED["vsphere"][0]["thumbprint"],
            "secretName": "vsphere-cloud-secret",
            "secretNamespace": "kube-system",
        },
        "vcenter": {"vcenter.example.com": {"server": "vcenter.example.com", "datacenters": ["dc1"]}},
        "labels": {"zone": "k8s-zone"},
        "nodes": {f"exclude{side}NetworkSubnetCidr": "10.20.0.10/32" for side in ("Internal", "External")},
    }
    for values in ("{config: {enabled: false}}", "{config: {secret: {create: true}}}", "{config: 3}", "{config: null}"):
        repo.set("addons=null").set(f"addons.cloud-controller.values={values}").render()
        assert repo.objects("workload/cloud-controller", "ConfigMap") == []


@pytest.mark.parametrize("provider", ["metal3", "vsphere"])
def test_calico_takes_the_nodes_own_address_unless_the_user_chooses(new, provider):
    repo, path = new(on(provider), "--engine", "flux"), ("installation", "calicoNetwork", "nodeAddressAutodetectionV4")
    assert dig(values_of(repo, "calico"), *path) == {"kubernetes": "NodeInternalIP", "firstFound": False}
    repo.set(f"addons.calico.values.{'.'.join(path)}.interface=eno1").render()
    assert dig(values_of(repo, "calico"), *path) == {"interface": "eno1"}


@pytest.mark.parametrize(
    ("provider", "key", "name", "is_arm"),
    [
        ("aws", "instanceType", "m7g.large", True),
        ("aws", "instanceType", "g4dn.xlarge", False),
        ("gcp", "instanceType", "t2a-standard-4", True),
        ("azure", "vmSize", "Standard_D4pds_v5", True),
        ("azure", "vmSize", "Standard_D4ds_v5", False),
    ],
)
def test_the_autoscaler_learns_the_disk_type_and_architecture_of_an_empty_pool(new, provider, key, name, is_arm):
    machine = f"{{{key}: {name}, diskGiB: 80, capacity: {{cpu: 4, memory: 8Gi}}}}"
    repo = new(on(provider, worker(f"autoscale: {{min: 0, max: 2}}, machine: {machine}")))
    annotations = repo.machines.groups["worker"].entry["metadata"]["annotations"]
    assert annotations[CAPACITY + "ephemeral-disk"] == "80Gi"
    assert (
        annotations[CAPACITY + "labels"]
        == "kubernetes.io/arch=arm64," * is_arm + f"node.kubernetes.io/instance-type={name}"
    )


def test_a_vpc_from_a_pool_gets_no_range(new):
    repo = new(on("aws", spec={"network": {"vpc": {"ipamPool": {"name": "a"}}}}))
    assert spec_of(repo.machines.infrastructure)["network"]["vpc"].keys() == {"ipamPool", "availabilityZoneUsageLimit"}


def test_gcp_on_the_oldest_minor_gets_a_controller_that_leaves_the_network_to_the_cni():
    assert (
        configure(on("gcp", "kubernetesVersion: v1.31.9")).context["versions"].image("gcp-cloud-controller")
        == "v32.2.5"
    )


GPU = "autoscale: {min: 0, max: 2}, machine: {instanceType: g5.xlarge%s}"
VPC = {"network": {"vpc": {"id": "vpc-1"}}}
VNET = {"cidrBlocks": ["172.20.0.0/16"]}
SUBNETS = [
    {"name": role, "role": role, "cidrBlocks": [f"172.20.{n}.0/24"]} for n, role in enumerate(("control-plane", "node"))
]
PRIVATE = {"apiServerLB": {"type": "Internal"}}
HOSTS = "nodes: [{role: control-plane, preKubeadmCommands: [echo 127.0.0.1 api >>/etc/hosts]}]"
ROUTE = "routes: [{network: 0.0.0.0, prefix: 0, gateway: {fromIPPool: a}}]"
OLD = "kubernetesVersion: v1.33.2\n"
FINDINGS = [
    (
        on("aws", worker(GPU % "")),
        "warning: nodes[0].autoscale.min: the autoscaler cannot tell that g5.xlarge has GPUs",
    ),
    (on("aws", worker(GPU % ", capacity: {cpu: 4, memory: 16Gi, gpus: 1}")), None),
    (on("aws", ENDPOINT), "warning: nodes[0].endpoint: the aws provider fails"),
    (
        on("aws", ENDPOINT, spec={"controlPlaneLoadBalancer": {"name": "a"}}),
        "provider.spec.controlPlaneLoadBalancer.name: ",
    ),
    (on("aws", ENDPOINT, spec={"controlPlaneLoadBalancer": {"name": "a", "loadBalancerType": "nlb"}}), None),
    (on("aws", "network: {pods: 10.0.0.0/16}", spec=VPC), "warning: provider.spec.network.vpc.id: the range"),
    (on("aws", "network: {pods: 10.0.0.0/16}", spec=VPC, nodeCIDR="10.0.0.0/16"), "network.pods: 10.0.0.0/16 overlaps"),
    (
        on("aws", spec={"network": {"vpc": {"cidrBlock": "192.168.0.0/20"}}}),
        "network.pods: 192.168.0.0/16 overlaps provider.spec",
    ),
    (on("aws", spec={"network": {"vpc": {"cidrBlock": "none"}, "subnets": 3}}), None),
    (
        on("openstack", "network: {pods: 10.6.0.0/16}", spec={"network": {"id": "a"}}),
        "warning: provider.spec.network: the range",
    ),
    (
        on("azure", "nodeDefaults: {machine: {spec: {identity: None}}}"),
        "warning: nodeDefaults.machine.spec.identity: without",
    ),
    (
        on("azure", spec={"resourceGroup": "a"}),
        "provider.spec.resourceGroup: an AzureClusterTemplate has no such field",
    ),
    (
        on("azure", spec={"networkSpec": {"vnet": VNET}}),
        "provider.spec.networkSpec.vnet.cidrBlocks: the subnet 10.0.0.0/16 is outside",
    ),
    (on("azure", spec={"networkSpec": {"vnet": VNET, "subnets": SUBNETS}}), None),
    (
        on("azure", spec={"networkSpec": {"subnets": SUBNETS[:1]}}),
        "provider.spec.networkSpec.subnets[0].cidrBlocks[0]: the subnet",
    ),
    (
        on(
            "azure",
            "network: {pods: 172.20.1.0/24, cni: none}\ncontrolPlane: {controllerManager: {extraArgs: {node-cidr-mask-size: 26}}}",
            spec={"networkSpec": {"vnet": VNET, "subnets": SUBNETS}},
        ),
        "network.pods: 172.20.1.0/24 overlaps",
    ),
    (on("azure", spec={"networkSpec": PRIVATE}), "warning: provider.spec.networkSpec.apiServerLB.type: behind"),
    (
        on("azure", loadBalancer="public", spec={"networkSpec": PRIVATE}),
        "warning: provider.spec.networkSpec.apiServerLB.type: behind",
    ),
    (on("azure", HOSTS, spec={"networkSpec": PRIVATE | {"controlPlaneOutboundLB": {}}}), None),
    (
        on("gcp", spec={"loadBalancer": {"loadBalancerType": "Internal"}}),
        "warning: provider.spec.loadBalancer.loadBalancerType: ",
    ),
    (
        on("gcp", worker("machine: {instanceType: n4-standard-4}")),
        "warning: nodes[0].machine.instanceType: Compute Engine",
    ),
    (on("gcp", worker("machine: {instanceType: n4-standard-4, diskType: hyperdisk-balanced}")), None),
    (
        on("gcp", OLD + "network: {cni: cilium}\nnodeDefaults: {machine: {instanceType: t2a-standard-4}}"),
        "warning: nodeDefaults.machine.instanceType: the cloud controller",
    ),
    (
        static_hosts(more="services: {dns: [10.0.0.53]}"),
        "warning: nodes[0].machine.dataTemplate.networkData.networks: these hosts get no default route",
    ),
    (static_hosts(ROUTE), "warning: nodes[0].machine.dataTemplate.networkData: these hosts get no DNS"),
    (static_hosts(ROUTE, "services: {dnsFromIPPool: a}"), None),
    (on("aws", OLD), None),
    (
        on("aws", OLD + "edition: 1"),
        "warning: kubernetesVersion: calico v3.32.1 is tested only on Kubernetes 1.34 and later",
    ),
    (on("aws", OLD + "addons: {calico: {version: v3.31.0}}"), None),
]


@pytest.mark.parametrize(("text", "start"), FINDINGS, ids=range(len(FINDINGS)))
def test_findings(text, start):
    assert [found[: len(start or found)] for found in findings(text)] == ([start] if start else [])


def test_user_data_must_fit(new):
    def files(count):
        return "nodes.control-plane.files=" + json.dumps(
            [{"path": f"/f{n}", "content": "x" * 6999 + "\n"} for n in range(count)]
        )

    repo = new(on("openstack", "nodes: [{role: control-plane}]"))
    assert repo.set(files(3)).run("render").stderr == ""
    assert "may not fit in the 49,149 bytes" in repo.set(files(6)).run("render").stderr
    assert re.match(r"(error: )?cluster.yaml:\d+:\d+: nodes\[0\].files: .* do not fit", repo.set(files(8)).error())


def lacking(schema, data, path):
    """The required fields that are not written. kubectl's own validation applies no default."""
    if isinstance(data, list):
        for item in data:
            yield from lacking(schema.get("items", {}), item, path)
    elif isinstance(data, dict):
        yield from (f"{path}.{key}" for key in schema.get("required", []) if key not in data)
        for key, value in data.items():
            below = dig(schema, "properties", key) or schema.get("additionalProperties")
            yield from lacking(below if isinstance(below, dict) else {}, value, f"{path}.{key}")


@pytest.mark.parametrize("engine", ["argocd", "flux"])
@pytest.mark.parametrize("provider", PROVIDERS)
def test_an_example_has_no_warning_and_writes_every_required_field(new, crds, provider, engine):
    flags = ["--set", "gitops.secretRef=null"] if engine == "argocd" else []
    repo = new(EXAMPLES / f"{provider}.yaml", "--engine", engine, *flags)
    assert repo.run("render").stderr == ""
    patched = [repo.machines.infrastructure, *(group.machine for group in repo.machines.groups.values())]
    found = []
    for body in (one for one in (*repo.objects(), *patched) if identity(one)[:2] in crds):
        versions = {one["name"]: one for one in maps_at(crds[identity(body)[:2]], "spec", "versions")}
        found += lacking(
            versions[body["apiVersion"].partition("/")[2]]["schema"]["openAPIV3Schema"], body, body["kind"]
        )
    assert found == []


@pytest.mark.parametrize(
    "setting", ["images.mirror=mirror.example.com", "nodeDefaults.machine.mounts=[{hostPath: /a, containerPath: /b}]"]
)
def test_docker_can_lose_a_setting(new, setting):
    repo = new(worker("replicas: 2"), "--set", setting)
    subprocess.run(["git", "init", "--quiet"], cwd=repo.root, check=True)
    repo.commit().set(f"{setting.partition('=')[0]}=null")

    assert repo.json("plan")["level"] == "disruptive"

    repo.render("--upgrade").run("render", "--check")
    templates = [repo.machines.infrastructure, *(group.machine for group in repo.machines.groups.values())]
    assert [spec_of(one)["backend"]["docker"] for one in templates] == [
        {"loadBalancer": {"imageRepository": "docker.io/kindest"}},
        {},
        {},
    ]


def test_a_docker_setting_that_was_never_committed_leaves_no_trace(new):
    repo = new(worker("replicas: 2"), commit=True)
    repo.set("images.mirror=mirror.example.com").render().set("images.mirror=null").render()
    assert repo.json("plan")["changes"] == []


def test_the_server_takes_the_docker_cluster_without_the_mirror(new, rig, crds):
    """Cluster API applies the new content to its existing copy of a template, as a dry run."""
    repo, server = new(worker("replicas: 1"), "--set", "images.mirror=mirror.example.com"), rig.api_server()
    server.install([crds["infrastructure.cluster.x-k8s.io", "DevClusterTemplate"]])
    named = {"metadata": {"name": "copy", "namespace": "default"}}

    server.apply(repo.machines.infrastructure | named)
    copy = repo.set("images=null").render().machines.infrastructure | named

    with pytest.raises(ApiError, match="must be of type object"):
        server.apply(copy | {"spec": {"template": {"spec": {"backend": {"docker": {}}}}}}, dry_run=True)
    assert server.apply(copy, dry_run=True)["spec"] == copy["spec"]


def test_gcps_readme_lets_only_the_dry_run_of_cluster_api_past_the_webhook(new, rig, crds, tmp_path):
    repo, server = new(on("gcp"), commit=True), rig.api_server()
    (command,) = re.findall(r"```sh\n(kubectl patch validatingwebhook.*?)```", repo.read("README.md"), re.DOTALL)
    assert command in (PROJECT / "docs/reference/providers.md").read_text()
    group = "infrastructure.cluster.x-k8s.io"
    server.install([crds[group, "GCPMachineTemplate"]])
    template = repo.machines.control_plane.machine | {"metadata": {"name": "copy", "namespace": "default"}}
    marked = template | {"metadata": template["metadata"] | {"annotations": {"topology.cluster.x-k8s.io/dry-run": ""}}}
    webhook = {
        "name": f"validation.gcpmachinetemplate.{group}",
        "admissionReviewVersions": ["v1"],
        "sideEffects": "None",
        "clientConfig": {"url": f"https://127.0.0.1:{server.port}/no-webhook"},  # so each request that reaches it fails
        "rules": [{"apiGroups": [group], "apiVersions": ["*"], "resources": ["*"], "operations": ["CREATE", "UPDATE"]}],
    }
    head = {"apiVersion": "admissionregistration.k8s.io/v1", "kind": "ValidatingWebhookConfiguration"}
    server.apply(head | {"metadata": {"name": "capg-validating-webhook-configuration"}, "webhooks": [webhook]})

    def passes(body, dry_run=True):
        try:
            return bool(server.apply(body, dry_run=dry_run))
        except ApiError as error:
            return "failed calling webhook" not in str(error)

    rig.wait_for("the webhook", lambda: not passes(marked) or None)
    (tmp_path / "kubeconfig").write_text(json.dumps(server.kubeconfig()))
    environment = os.environ | {"KUBECONFIG": str(tmp_path / "kubeconfig"), "KUBECTL": str(program("kubectl"))}
    subprocess.run(["sh", "-c", command.replace("kubectl", '"$KUBECTL"', 1)], env=environment, check=True)

    rig.wait_for("the condition", lambda: passes(marked) or None)
    assert (passes(template), passes(marked, dry_run=False)) == (False, False)


def test_plan_recalls_gcps_webhook_when_a_machine_template_changes(new):
    repo = new(on("gcp", worker("replicas: 2")), commit=True)
    assert "webhook" not in str(repo.set("nodes.worker.replicas=3").json("plan")["notes"])
    assert "webhook" in str(repo.set("nodes.worker.machine.diskGiB=60").json("plan")["notes"])


def test_a_fleet_warns_of_an_old_autoscaler_beside_a_newer_provider(tmp_path):
    def member(name, provider, version):
        keys = yamlio.load(on(provider, worker("autoscale: {min: 1, max: 2}")))
        return keys | {"name": name, "kubernetesVersion": version, "gitops": {"repoURL": f"{URL}/{name}"}}

    clusters = [
        member("old", "openstack", "v1.34.3"),
        member("new", "openstack", "v1.35.2"),
        member("b", "aws", "v1.34.3"),
    ]
    (tmp_path / "fleet.yaml").write_text(
        yamlio.dump({"apiVersion": "gitops-gen/v1", "kind": "Fleet", "clusters": clusters})
    )
    said = run("fleet", "render", tmp_path / "fleet.yaml", "--output", tmp_path / "out", "--no-git").stderr
    warning = r"before Kubernetes 1.35 .*\n  Upgrade (\w+), .*\n  To accept this warning, add warn:fleet:"
    assert re.findall(warning, said) == ["old"]
