"""What each add-on of the catalogue takes from its cluster. test_upstream_charts.py shows that the charts read it."""

import pytest

from gitops_gen.support import yamlio
from gitops_gen.support.kube.objects import dig
from support import charts, variants
from support.catalogue import ADDRESSES, with_catalogue
from support.repo import URL

FLUX = "gitops.engine=flux"
ISSUER = "controlPlane.serviceAccountIssuer=https://oidc.example.com"
ROLE = "arn:aws:iam::111122223333:role/any"


def release(repo, addon):
    return repo.one("HelmRelease", addon)["spec"]


def values(repo, addon):
    return release(repo, addon)["values"]


def hop_limits(repo):
    path = ("spec", "template", "spec", "instanceMetadataOptions", "httpPutResponseHopLimit")
    templates = repo.objects("management", "AWSMachineTemplate")
    return {(one["metadata"]["name"].startswith("control-plane"), dig(one, *path)) for one in templates}


def versions(repo):
    return {one["name"]: one["version"] for one in repo.json("show", "addons")["addons"] if one["enabled"]}


@pytest.mark.parametrize("engine", ["argocd", "flux"])
@pytest.mark.parametrize("provider", ["aws", "azure", "docker", "gcp", "metal3", "openstack", "vsphere"])
def test_all_that_a_provider_offers_validates_with_no_warning(new, crds, provider, engine):
    report = with_catalogue(
        new, provider, f"gitops.engine={engine}", f"gitops.repoURL={URL}", "gitops.secretRef=null"
    ).json("validate")
    assert (report["problems"], report["warnings"]) == ([], [])


@pytest.mark.parametrize(
    ("provider", "driver"),
    [("aws", "ebs.csi.aws.com"), ("azure", "disk.csi.azure.com"), ("openstack", "cinder.csi.openstack.org")],
)
def test_csi_brings_a_default_class_of_its_driver(new, provider, driver):
    kept = variants.create(new, provider, "addons.csi.enabled=true").one("StorageClass")
    assert (kept["provisioner"], kept["volumeBindingMode"]) == (driver, "WaitForFirstConsumer")
    assert kept["metadata"]["annotations"]["storageclass.kubernetes.io/is-default-class"] == "true"


def test_on_aws_only_the_control_plane_lends_its_role_and_only_while_an_addon_needs_it(new):
    repo = variants.create(new, "aws", FLUX, ISSUER, "addons.csi.enabled=true")
    assert hop_limits(repo) == {(True, 2), (False, 1)}
    assert values(repo, "csi")["controller"]["nodeSelector"] == {"node-role.kubernetes.io/control-plane": ""}

    repo.set(f"addons.csi.identity.role={ROLE}").render()
    assert hop_limits(repo) == {(True, 1), (False, 1)}
    assert "nodeSelector" not in values(repo, "csi")["controller"]


def test_the_users_own_lists_keep_the_role_and_the_proxy(new):
    own = (
        "{env: [{name: TZ, value: UTC}, {name: AWS_REGION, value: us-west-2}], extraVolumes: [{name: a, emptyDir: {}}]}"
    )
    settings = (f"addons.external-dns={{identity: {{role: '{ROLE}'}}, values: {own}}}", "network.proxy.url=http://p:1")
    given = values(variants.create(new, "aws", FLUX, ISSUER, *settings), "external-dns")
    variables = {one["name"]: one["value"] for one in given["env"]}
    assert len(variables) == len(given["env"])
    wanted = {"TZ": "UTC", "AWS_REGION": "us-west-2", "AWS_ROLE_ARN": ROLE, "HTTPS_PROXY": "http://p:1"}
    assert wanted.items() <= variables.items()
    token, users = given["extraVolumes"]
    (source,), (mount,) = token["projected"]["sources"], given["extraVolumeMounts"]
    assert (users["name"], mount["name"], source["serviceAccountToken"]["audience"]) == (
        "a",
        token["name"],
        "sts.amazonaws.com",
    )
    assert variables["AWS_WEB_IDENTITY_TOKEN_FILE"] == f"{mount['mountPath']}/{source['serviceAccountToken']['path']}"


@pytest.mark.parametrize(
    ("provider", "addon", "keys"),
    [
        ("aws", "csi", ["AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"]),
        ("aws", "cert-manager", ["AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"]),
        ("azure", "csi", ["cloud-config"]),
        ("azure", "external-dns", ["azure.json"]),
        ("gcp", "external-dns", ["credentials.json"]),
        ("gcp", "external-secrets", ["credentials.json"]),
        ("openstack", "csi", ["cloud.conf"]),
    ],
)
def test_a_secret_for_an_identity_reaches_the_chart_and_is_listed(new, provider, addon, keys):
    repo = variants.create(new, provider, FLUX, f"addons.{addon}.identity.secretRef=my-login")
    assert "my-login" in yamlio.dump(values(repo, addon))
    (listed,) = (one for one in repo.json("show", "secrets")["secrets"] if one["name"] == "my-login")
    namespace = release(repo, addon)["targetNamespace"]
    assert (listed["cluster"], listed["namespace"], listed["keys"]) == ("workload", namespace, keys)


def test_resources_wait_for_webhooks_and_for_no_pod_that_may_need_one_of_them(new):
    repo = with_catalogue(new, "vsphere", FLUX)
    needs = {
        one["metadata"]["name"]: {needed["name"] for needed in one["spec"].get("dependsOn", [])}
        for one in repo.objects("gitops", "Kustomization")
    }
    hooked = {"cert-manager", "external-secrets", "metallb"}
    assert {f"{name}.release" for name in (*hooked, "envoy-gateway", "kube-prometheus-stack")} <= needs["resources"]
    assert "envoy-gateway.release" in needs["cert-manager"] & needs["gitops-gen-gateway-class"]
    offered = [
        one["name"] for one in repo.json("show", "addons")["addons"] if one["origin"] == "catalogue" and one["enabled"]
    ]
    assert {name for name in offered if not release(repo, name)["install"]["disableWait"]} == hooked

    script = repo.set("gitops.delivery=helm").render().read("rendered/helm/install.sh")
    assert {line.split()[1] for line in script.splitlines() if "--wait" in line} == hooked


def test_flux_waits_for_the_deployments_of_a_vendored_webhook(new):
    deployment = "{apiVersion: apps/v1, kind: Deployment, metadata: {name: webhook}, spec: {}}"
    described = "{apiVersion: v2, name: cert-manager, version: v1.21.1}"
    with charts.serving() as server:
        server.name, server.charts = (
            "cert-manager",
            {"v1.21.1": {"Chart.yaml": described, "templates/a.yaml": deployment}},
        )
        repo = new(f"gitops: {{engine: flux}}\naddons: {{cert-manager: {{repo: '{server.url}'}}}}")
        repo.run("vendor")
    assert repo.one("Kustomization", "cert-manager")["spec"]["healthChecks"] == [
        {"apiVersion": "apps/v1", "kind": "Deployment", "name": "webhook", "namespace": "cert-manager"}
    ]


def test_pools_decide_the_tolerations_and_the_trust_in_kubelets(new):
    repo = new("""
        provider: {name: aws, region: eu-west-1}
        gitops: {engine: flux}
        nodeDefaults: {machine: {instanceType: m6i.large}}
        nodes:
          - {name: general, role: worker, replicas: 2}
          - {name: batch, role: worker, taints: [batch=yes:NoSchedule]}
          - {name: gpu, role: worker, taints: [accelerator=yes:NoSchedule], machine: {instanceType: g5.xlarge}}
        addons: {gpu-operator: {enabled: true}, metrics-server: {values: {args: [--v=2]}}}
    """)
    tolerated = [one["key"] for one in values(repo, "gpu-operator")["daemonsets"]["tolerations"]]
    assert tolerated == ["nvidia.com/gpu", "accelerator"]
    assert "node-feature-discovery" in versions(repo)
    server = values(repo, "metrics-server")
    assert (server.get("tolerations"), server["args"]) == (None, ["--kubelet-insecure-tls", "--v=2"])

    repo.set("nodes.general.replicas=0", "nodeDefaults.kubelet.serverTLSBootstrap=true").render()
    server = values(repo, "metrics-server")
    assert (server["tolerations"][0]["key"], server["args"]) == ("node-role.kubernetes.io/control-plane", ["--v=2"])


@pytest.mark.parametrize(
    ("settings", "wanted"),
    [
        (["kubernetesVersion=v1.31.14"], {"cert-manager": "v1.19.6", "calico": "v3.30.7", "descheduler": "0.31.0"}),
        (
            ["kubernetesVersion=v1.34.3"],
            {"cert-manager": "v1.21.1", "calico": "v3.32.1", "calico-crds": "v3.32.1", "descheduler": "0.34.0"},
        ),
        (
            ["kubernetesVersion=v1.37.0"],
            {"cert-manager": "v1.21.1", "calico": "v3.32.1", "calico-crds": "v3.32.1", "descheduler": "0.36.0"},
        ),
        (
            ["kubernetesVersion=v1.31.14", "edition=1"],
            {"cert-manager": "v1.19.6", "calico": "v3.32.1", "calico-crds": "v3.32.1", "descheduler": "0.36.0"},
        ),
        (
            ["kubernetesVersion=v1.32.13", "addons.calico.version=v3.32.0"],
            {"cert-manager": "v1.20.3", "calico": "v3.32.0", "calico-crds": "v3.32.0", "descheduler": "0.32.2"},
        ),
    ],
)
def test_versions_follow_the_minor_but_a_running_cni_is_not_downgraded(new, settings, wanted):
    keys = "gitops: {engine: flux}\nnetwork: {cni: calico}\naddons: {cert-manager: {}, descheduler: {enabled: true}}"
    repo = new(keys, *(f"--set={setting}" for setting in settings))
    remote = {one["addon"]: one["version"] for one in repo.json("show", "charts")["charts"]}
    assert remote == wanted
    assert values(repo, "calico")["manageCRDs"] == ("calico-crds" not in wanted)


def test_an_own_table_of_versions_wins_on_every_minor(new):
    repo = new("kubernetesVersion: v1.31.14\naddons: {cert-manager: {}}")
    assert (
        versions(repo.write("blueprint/versions.yaml", "charts: {cert-manager: v1.22.0}"))["cert-manager"] == "v1.22.0"
    )


@pytest.mark.parametrize("name", ["csi", "envoy-gateway", "gpu-operator", "kube-prometheus-stack", "metallb"])
@pytest.mark.parametrize("owner", ["chart", "blueprint"])
def test_an_own_addon_of_such_a_name_renders_as_one_of_any_other_name(new, name, owner):
    def output(name):
        repo = new("gitops: {engine: flux}", folder=name)
        chart = "{chart: mine, repo: 'https://charts.example.com', version: 1.0.0}"
        if owner == "chart":
            repo.set(f"addons.{name}={chart}")
        else:
            repo.write(f"blueprint/addons/{name}/addon.yaml.j2", chart).set(f"addons.{name}.enabled=true")
        return sorted(yamlio.dump(one).replace(name, "NAME") for one in repo.render().objects())

    assert output(name) == output("anything")


def test_plan_is_not_calm_when_the_driver_of_the_volumes_goes(new):
    repo = new(
        "provider: {name: docker}\naddons: {csi: {chart: driver, repo: 'oci://example.com/a', version: 1.0.0, namespace: kube-system}}",
        commit=True,
    )
    plan = repo.set("addons.csi.enabled=false").json("plan")
    assert plan["level"] == "disruptive"
    said = "volumes can no longer be created"
    assert any(said in cause for change in plan["changes"] for cause in change["causes"])


@pytest.mark.parametrize(
    ("addresses", "said"),
    [
        ("192.168.7.0/24", "overlaps the range of pods"),
        ("10.127.255.250-10.128.0.1", "overlaps the range of Services"),
        ("10.20.0.5 - 10.20.0.15", "overlaps the address of the API server"),
        ("10.20.0.99-10.20.0.50", "cannot read"),
        ("10.20.0.50", "cannot read"),
    ],
)
def test_metallb_gets_only_addresses_that_are_free(new, addresses, said):
    repo = variants.create(new, "vsphere", "addons.metallb.enabled=true", "provider.virtualIP=10.20.0.10")
    assert "MetalLB has no addresses" in repo.run("render").stderr
    refusal = repo.write("resources/workload/pool.yaml", ADDRESSES.replace("ADDRESSES", addresses)).error()
    assert refusal.startswith("resources/workload/pool.yaml:1")
    assert said in refusal
    repo.write("resources/workload/pool.yaml", ADDRESSES.replace("ADDRESSES", "10.20.0.11-10.20.0.15, 'fd00::/120'"))
    assert repo.run("render").stderr == ""
