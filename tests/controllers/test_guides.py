"""The manual's commands that need a management cluster, run as they are written."""

import contextlib
import shlex

import pytest

from gitops_gen.review.rig import Rig
from gitops_gen.support.kube.objects import dig
from support.controllers import rolling
from support.controllers.argocd import ArgoCd
from support.controllers.binaries import controller
from support.controllers.cluster_api import ClusterApi
from support.controllers.server import name_of
from support.manual import script_in
from support.repo import git

pytestmark = [pytest.mark.controllers, pytest.mark.isolated("kubectl")]

FAILED, LOST = "guides/failed-upgrade.md", "guides/lost-management-cluster.md"
WRONG = "example.com/node:wrong"


def machines(api):
    return api.management.all("Machine", "demo")


def fail_an_upgrade(api, repo):
    """Return the commands that delete the Machine which never joins."""
    api.infrastructure.may_boot = lambda machine: rolling.image_of(api.infrastructure.management, machine) != WRONG
    repo.set("kubernetesVersion=v1.35.5", f"nodeDefaults.machine.image={WRONG}").render().commit()
    rolling.apply(api, repo)
    (stuck,) = api.rig.wait_for(
        "a new machine", lambda: [m for m in machines(api) if m["spec"]["version"] == "v1.35.5"]
    )
    assert not dig(stuck, "status", "nodeRef")
    return f"MACHINE={name_of(stuck)}\n" + script_in(FAILED, "Fix forward")


@contextlib.contextmanager
def reaching_the_control_plane(api):
    before = api.control_plane("demo")["spec"]["machineTemplate"]
    yield
    api.rig.wait_for("the new template", lambda: api.control_plane("demo")["spec"]["machineTemplate"] != before)


def test_a_failed_upgrade_is_fixed_forward(api, new):
    repo = rolling.start(api, new(rolling.CLUSTER, commit=True))
    delete_the_machine = fail_an_upgrade(api, repo)
    with reaching_the_control_plane(api):
        rolling.apply(api, repo.set("nodeDefaults.machine.image=example.com/node:v1.35.5").render())
    api.management.shell(delete_the_machine, repo.root)
    rolling.wait_for_sync(api, repo)
    found = [(machine["spec"]["version"], rolling.image_of(api.management, machine)) for machine in machines(api)]
    assert found == [("v1.35.5", "example.com/node:v1.35.5")] * 2


def test_a_failed_upgrade_is_rolled_back(api, new):
    repo = rolling.start(api, new(rolling.CLUSTER, commit=True))
    before = api.machines("demo")
    delete_the_machine = fail_an_upgrade(api, repo)
    git(repo.root, "checkout", "HEAD~1", "--", "cluster.yaml")
    repo.set("review.accept=[kubernetesVersion:v1.34.3]").render().run("plan")
    assert "version cannot be decreased" in rolling.apply(api, repo, check=False).stderr
    api.management.shell(script_in(FAILED, "Allow the lower version"), repo.root)
    with reaching_the_control_plane(api):
        rolling.apply(api, repo)
        api.management.shell(script_in(FAILED, "Take the control plane back"), repo.root)
    api.management.shell(delete_the_machine, repo.root)
    rolling.wait_for_sync(api, repo)
    assert [machine["spec"]["version"] for machine in machines(api)] == ["v1.34.3"] * 2
    assert api.machines("demo")["general"] == before["general"]


def clusterctl(api, heading, folder):
    """`clusterctl init` would have given the CRDs this label, by which `clusterctl move` finds the objects."""
    label = "kubectl get crd --output name | xargs -I % kubectl label --overwrite % clusterctl.cluster.x-k8s.io="
    env = f"export CLUSTERCTL_DISABLE_VERSIONCHECK=true PATH=$PATH:{shlex.quote(str(controller('clusterctl').parent))}"
    api.management.shell(f"{label}\n{env}\nBACKUP=backup\n{script_in(LOST, heading)}", folder)


def test_a_new_management_cluster_takes_the_machines_over(api, new, crds, tmp_path):
    repo = rolling.start(api, new(rolling.CLUSTER, commit=True))
    rolling.wait_for_sync(api, repo)
    for secret in repo.json("show", "secrets")["secrets"]:  # They exist, and lack only their labels.
        api.management.shell(secret["command"].splitlines()[-1], tmp_path)
    clusterctl(api, "Make a backup", tmp_path)
    api.management.merge(api.cluster("demo"), spec={"paused": True})
    with Rig() as rig:
        second = ClusterApi(rig, crds)
        second.infrastructure.workload = api.workload.for_another_thread()
        second.infrastructure.needs_cni, second.infrastructure.runs_static_pods = False, True
        try:
            second.start("Dev").collect_garbage()
            clusterctl(second, "Restore the backup", tmp_path)
            plan = repo.json("plan", "--live", "--kubeconfig", second.management.kubeconfig)
            assert [change for change in plan["changes"] if change["level"] != "safe"] == []
            rolling.apply(second, repo)
            rolling.wait_for_sync(second, repo)
            second.management.shell(script_in(LOST, "Give git the fields back"), repo.root)
            assert second.machines("demo") == api.machines("demo")
            rolling.apply(second, repo.set("nodes.general.replicas=2").render())
            rolling.wait_for_sync(second, repo)
            assert second.machines("demo")["general"] > api.machines("demo")["general"]
        finally:
            second.infrastructure.stopped.set()


def test_argocd_takes_the_tutorials_cluster_over(api, new, git_host):
    repo = rolling.start(api, new(rolling.CLUSTER, commit=True))
    rolling.wait_for_sync(api, repo)
    before, engine, url = api.machines("demo"), ArgoCd(api), f"{git_host.url}/demo"
    repo.set("gitops.engine=argocd", f"gitops.repoURL={url}")
    clean_up = [leftover["command"] for leftover in repo.json("plan")["leftBehind"]]
    repo.render().commit()
    login = "".join(f"{name}={shlex.quote(value)}\n" for name, value in (git_host.login | {"GIT_URL": url}).items())
    api.management.shell(login + script_in("tutorial.md", "Give Argo CD the repository"), repo.root)
    api.eventually("the sync", lambda: engine.behind(git(repo.root, "rev-parse", "HEAD")), 400)
    api.management.shell("\n".join(clean_up), repo.root)
    assert clean_up and api.management.all("ClusterResourceSet", "demo") == []
    assert all(map(api.workload.live, repo.objects("workload"))) and api.machines("demo") == before
