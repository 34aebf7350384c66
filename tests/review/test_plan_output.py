"""What a plan says besides its level, and how it copes with git."""

import re

import pytest

from gitops_gen import __version__
from gitops_gen.support import yamlio
from support import charts
from support.repo import EXAMPLES, URL, Repo, git, run


def test_consequences_come_first_each_with_its_cause(new):
    repo = new(EXAMPLES / "aws.yaml", commit=True)
    repo.set("nodes.general.machine.instanceType=m6i.xlarge", "addons.prometheus.values.retention=7d")
    lines = repo.run("plan").stdout.splitlines()
    assert lines[:5] == [
        "Plan for prod-eu against HEAD, a prediction from git:",
        "",
        "disruptive   pool general: replaces 5 machines in 3 zones",
        "               instanceType m6i.large -> m6i.xlarge",
        "safe         add-on prometheus: restarts 1 Deployment",
    ]
    assert lines[lines.index("~ AWSMachineTemplate prod-eu/pool-general (management)") :] == [
        "~ AWSMachineTemplate prod-eu/pool-general (management)",
        "-   spec.template.spec.instanceType: m6i.large",
        "+   spec.template.spec.instanceType: m6i.xlarge",
        "~ Deployment monitoring/prometheus (workload)",
        '-   spec.template.spec.containers[prometheus].args: ["--storage.tsdb.retention.time=2d"]',
        '+   spec.template.spec.containers[prometheus].args: ["--storage.tsdb.retention.time=7d"]',
    ]
    assert [one["kind"] for one in repo.json("plan")["diff"]] == [
        "AWSMachineTemplate",
        "Deployment",
    ]  # and no ClusterClass


def test_a_payload_is_not_shown_twice_and_text_gets_a_line_diff(new):
    repo = new(None, "--delivery", "crs", commit=True).set("telemetry.metrics.health_metric.aggregate=min")
    assert {(one["cluster"], one["name"]) for one in repo.json("plan")["diff"]} == {("workload", "prometheus-adapter")}
    assert re.search(r"^\+ +metricsQuery: .*min by", repo.run("plan").stdout, re.MULTILINE)


def left_behind(repo):
    return {leftover["what"]: leftover["command"] for leftover in repo.json("plan")["leftBehind"]}


@pytest.mark.parametrize(
    ("delivery", "why"),
    [
        ("sync", None),
        ("crs", "a ClusterResourceSet never deletes an object"),
        ("helm", "install.sh never deletes what it applied with kubectl"),
    ],
)
def test_a_removed_policy_is_pruned_or_left_and_its_namespace_stays(new, delivery, why):
    repo = new(None, "--delivery", delivery, "--set", "telemetry.policies.healthy.namespace=ml", commit=True).set(
        "telemetry.policies.healthy=null"
    )
    command = "kubectl --kubeconfig demo.kubeconfig delete --namespace ml taspolicy.telemetry.intel.com/healthy"
    on_workload = {what: command for what, command in left_behind(repo).items() if "workload" in what}
    assert on_workload == (
        {f"The workload cluster keeps 1 custom resource, because {why}.": f"{command} --ignore-not-found"}
        if why
        else {}
    )


def test_argo_cd_leaves_an_owned_payload_and_flux_does_not(new):
    def after_removal(engine):
        return left_behind(
            new(None, "--delivery", "crs", "--engine", engine, folder=engine, commit=True).set("network.cni=none")
        )

    what = "The management cluster keeps 1 object, because Argo CD never prunes an object that has an owner."
    assert after_removal("argocd")[what] == "kubectl delete --namespace demo configmap/addon-kindnet --ignore-not-found"
    assert what not in after_removal("flux")


def test_the_old_engines_root_goes_first(new):
    what, command = next(iter(left_behind(new(commit=True).set("gitops.engine=flux")).items()))
    assert "stops the old engine" in what
    assert command.split()[4] == "application.argoproj.io/demo-root"


def test_new_privileges_and_images_are_pointed_out(new):
    repo = (
        new(commit=True)
        .set("podSecurity.enforce=privileged", "addons.prometheus.values.image.tag=v3.16.0")
        .patch("""
        patches:
          - patch: "{kind: Deployment, metadata: {name: prometheus}, spec: {template: {spec: {hostPID: true}}}}"
          - target: {kind: ClusterRole, name: prometheus}
            patch: "[{op: add, path: /rules/-, value: {apiGroups: [''], resources: [secrets], verbs: [get, list]}}]"
          - target: {kind: ClusterRoleBinding, name: tas}
            patch: "[{op: add, path: /subjects/-, value: {kind: Group, name: everyone}}]"
        """)
    )
    assert repo.json("plan")["notes"] == [
        "New privilege: ClusterRole prometheus may get/list secrets.",
        "New privilege: Group everyone gets ClusterRole tas through ClusterRoleBinding tas.",
        "New privilege: Deployment monitoring/prometheus gets hostPID.",
        "New privilege: Pod Security of the cluster loosens from baseline to privileged.",
        "New privilege: Pod Security of Namespace monitoring loosens from restricted to privileged.",
        "Deployment monitoring/prometheus gets the image quay.io/prometheus/prometheus:v3.16.0 in place of quay.io/prometheus/prometheus:v3.14.0.",
    ]


def test_an_image_that_stays_through_an_upgrade_is_pointed_out(new):
    image = "nodes.{}.machine.image=ami-0123456789abcdef{}".format
    repo = new(EXAMPLES / "aws.yaml", "--set", image("general", 0), "--set", image("gpu", 0), commit=True)
    assert repo.set(image("gpu", 1)).json("plan")["notes"] == []
    assert repo.set("kubernetesVersion=v1.34.4").json("plan")["notes"] == [
        "A pool cannot grow or be repaired while it waits for its upgrade. The control plane is upgraded first, and then these pools: general, gpu.",
        "Once v1.34.4 has synced, you cannot revert the upgrade: Cluster API refuses a lower version.",
        "The pool general keeps its image, and the kubelet comes from the image. Set machine.image to an image built for v1.34.4.",
    ]


@pytest.mark.parametrize(
    ("provider", "setting", "blocked"),
    [
        ("aws", "nodeCIDR=10.1.0.0/16", "network.vpc.cidrBlock:10.1.0.0/16"),
        ("aws", "zoneCount=4", "network.vpc.availabilityZoneUsageLimit:4"),
        ("gcp", "network=other", "network.name:other"),
        ("openstack", "nodeCIDR=10.7.0.0/20", "managedSubnets.cidr:10.7.0.0/20"),
    ],
)
def test_the_machines_network_cannot_change(new, provider, setting, blocked):
    repo = new(EXAMPLES / f"{provider}.yaml", commit=True).set(f"provider.{setting}")
    assert [change["id"] for change in repo.json("plan", code=1)["changes"] if "id" in change] == [blocked]


def test_static_pod_patches_are_to_be_rechecked_at_a_minor_upgrade(new):
    repo = (
        new("kubernetesVersion: v1.34.3", commit=True)
        .write("p/etcd.yaml", "spec: {priority: 1}")
        .set("controlPlane.patches=[p]")
        .render()
        .commit()
    )
    assert "Check the patches" not in str(repo.set("kubernetesVersion=v1.34.8").json("plan")["notes"])
    assert "Check the patches in p again, because kubeadm v1.35.0" in str(
        repo.set("kubernetesVersion=v1.35.0").json("plan")["notes"]
    )


def test_a_change_that_a_set_applies_once_is_pointed_out(new):
    repo = (
        charts.add_local(new(None, "--delivery", "crs", commit=True), charts.web_chart(hooks=False)).render().commit()
    )
    assert (
        "Job web/setup is applied only once, so this change will not reach the cluster. Make the same change there by hand."
        in repo.set("addons.web.values.size=2").json("plan")["notes"]
    )


def test_the_values_of_a_referenced_chart_show_in_every_mode(new):
    for flags in (["--engine", "argocd"], ["--engine", "flux"], ["--delivery", "helm"]):
        repo = new("network: {cni: cilium}", *flags, folder=flags[1], commit=True).set("addons.cilium.values.mtu=1400")
        assert "values changed" in repo.json("plan")["changes"][0]["causes"]
        assert re.search(r"^\+.*mtu: 1400", repo.run("plan").stdout, re.MULTILINE)


def test_an_upgrade_of_the_tool_shows_what_it_would_replace(new):
    repo = new(commit=True)
    template = "rendered/management/templates/kubeadmconfigtemplate-pool-general.yaml"
    repo.write(template, repo.read(template).replace("<0%", "<1%"))
    repo.write("gitops-gen.lock", yamlio.dump(repo.load("gitops-gen.lock") | {"tool": "0.0.1"})).commit()
    plan = repo.json("plan")
    assert (plan["level"], plan["changes"][0]["machines"]) == ("disruptive", 3)
    assert plan["notes"] == [
        f"The base was rendered by gitops-gen 0.0.1, so this plan includes the upgrade to {__version__}."
    ]


def test_users_text_cannot_break_out_of_markdown_or_steer_a_terminal(new):
    text = "a|b ``` <img src=x> @everyone\\n# h\\e[2J"
    repo = new(commit=True).set(
        f'controlPlane.scheduler.extraArgs.v="{text}"',
        "controlPlane.apiServer.extraArgs.v='`|` <b>'",
        "review.accept=['<b>*x*']",
    )
    markdown = repo.run("plan", "--format", "markdown").stdout
    row = next(line for line in markdown.splitlines() if line.startswith("| **disruptive**"))
    assert len(re.findall(r"(?<!\\)\|", row)) == 5
    assert "`` apiServer.extraArgs[v] (none) -> `\\|` <b> ``" in row
    assert "The entry \\<b\\>\\*x\\* of review.accept" in markdown
    assert markdown.count("\n````") == 2  # the fence is longer than any run inside
    assert "\x1b" not in markdown + repo.run("plan").stdout


def test_markdown_fits_a_comment(new):
    def config_map(letter):
        return yamlio.dump(
            {
                "apiVersion": "v1",
                "kind": "ConfigMap",
                "metadata": {"name": "a"},
                "data": {f"k{n}": letter * 70 for n in range(2000)},
            }
        )

    repo = new(commit=True).write("resources/workload/a.yaml", config_map("a")).render().commit()
    markdown = repo.write("resources/workload/a.yaml", config_map("é")).run("plan", "--format", "markdown").stdout
    assert 50_000 < len(markdown.encode()) < 65_536
    assert markdown.endswith("run `gitops-gen plan`.\n```\n\n</details>\n")


def test_before_the_first_commit(new):
    repo = new()
    assert "is not in a git repository" in repo.error("plan")
    git(repo.root, "init", "--quiet")
    assert repo.json("plan")["changes"] == [
        {
            "level": "safe",
            "subject": "cluster demo",
            "effect": "creates 4 machines",
            "machines": 4,
            "causes": ["nothing is rendered in the base"],
            "certain": True,
        }
    ]


def test_an_unknown_ref_and_a_shallow_clone(new, tmp_path):
    repo = new(commit=True).set("nodes.general.replicas=4").render().commit()
    assert repo.json("plan", "--base", "HEAD~1")["changes"][0]["effect"] == "adds 1 machine"
    assert (
        repo.error("plan", "--base", "--output=x")
        == "git knows no commit --output=x\n  Check the name, or run: git fetch"
    )
    git(tmp_path, "clone", "--quiet", "--depth", "1", f"file://{repo.root}", "shallow")
    shallow = Repo(tmp_path / "shallow")
    assert shallow.json("plan")["level"] == "none"
    assert (
        shallow.error("plan", "--base", "HEAD~1")
        == "git knows no commit HEAD~1\n  This clone is shallow. Run: git fetch --unshallow"
    )


def test_a_repository_in_a_subfolder(tmp_path):
    git(tmp_path, "init", "--quiet")
    for name in ("a", "b"):
        run("new-cluster", name, "--output", tmp_path / "my clusters" / name, "--repo-url", URL)
    Repo(tmp_path).commit()
    assert Repo(tmp_path / "my clusters/a").set("nodes.general.replicas=1").json("plan")["changes"][0]["machines"] == 2
    assert Repo(tmp_path / "my clusters/b").json("plan")["level"] == "none"


def test_an_application_is_disarmed_before_it_is_deleted(new):
    commands = left_behind(new("network: {cni: cilium}", commit=True).set("addons.cilium.delivery=helm")).values()
    (command,) = (command for command in commands if "demo-cilium" in command)
    assert re.fullmatch(
        r".*kubectl patch .*skip-reconcile.* && kubectl delete --namespace argocd application.argoproj.io/demo-cilium .*",
        command,
    )
