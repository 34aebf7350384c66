"""For each edit in `plan`'s table that changes a Cluster API object: what the controllers really do."""

import shutil
from typing import NamedTuple

import pytest

from gitops_gen.kube.objects import dig
from gitops_gen.snapshot.machines import CONTROL_PLANE
from support import edits
from support.controllers import model
from support.controllers.cluster_api import group_of
from support.controllers.server import condition, name_of
from support.repo import Repo

pytestmark = [pytest.mark.controllers, pytest.mark.isolated]

LEVELS = ["safe", "disruptive", "destructive", "blocked"]
SIDE_BY_SIDE = 8
ALL_POOLS_AT_ONCE = {"topology.cluster.x-k8s.io/upgrade-concurrency": "10"}
REFUSALS = {
    "patch downgrade": "version cannot be decreased",
    "minor downgrade": "version cannot be decreased",
    "skipped minor": "version cannot be increased",
    "provider": "cannot be changed",
    "etcd mode": "cannot change between external and local etcd",
    "certificates folder": "cannot be modified",
}
# `plan` blocks these for the very reason that nothing else does.
ADMITTED_BUT_HARMFUL = {"pod range", "Service range"}


class Seen(NamedTuple):
    refusal: str = ""
    replaced: frozenset = frozenset()  # pools
    lost: int = 0  # machines whose MachineDeployment is deleted
    disrupted: int = 0  # machines that are replaced or scaled away
    added: int = 0

    @property
    def level(self):
        signs = {"blocked": self.refusal, "destructive": self.lost, "disruptive": self.disrupted, "safe": True}
        return next(level for level, sign in signs.items() if sign)


class Trial:
    """One cluster, in a namespace of its own. It gets no workers, unless an upgrade has to wait for it."""

    def __init__(self, api, edit, repo, namespace):
        self.api, self.edit, self.repo, self.namespace = api, edit, repo, namespace
        self.is_upgrade = any(setting.startswith("kubernetesVersion=") for setting in edit.settings)
        self.before, self.first_sets, self.refusals = {}, {}, []

    def create(self, base):
        if not self.is_upgrade:
            self.api.withhold_workers(self.namespace)
        self.api.trust("demo", self.namespace)
        assert self.api.apply(base, namespace=self.namespace) == []

    def has_begun(self):
        return any(dig(machine, "spec", "bootstrap", "dataSecretName") for machine in self.plane_machines())

    def change(self, base):
        self.wait(lambda: model.differences(self.api, self.namespace, base.machines) or not self.plane_machines())
        if self.is_upgrade:
            self.wait(lambda: self.api.unsettled(self.namespace))
            self.api.management.merge(self.api.cluster(self.namespace), metadata={"annotations": ALL_POOLS_AT_ONCE})
        assert self.outdated() == []
        self.before, self.first_sets = self.sizes(), self.machine_sets()
        self.refusals = self.api.apply(self.repo, tries=4, namespace=self.namespace)
        if self.is_upgrade and not self.refusals:
            self.finish_the_control_planes_upgrade()

    def observe(self):
        if self.refusals:
            return Seen("\n".join(self.refusals))
        machines = self.repo.machines
        self.wait(lambda: not self.stall() and model.differences(self.api, self.namespace, machines))
        if stall := self.stall():
            return Seen(stall)
        before, after, rolled = self.before, self.sizes(), self.rolled()
        kept = before.keys() & after.keys()
        return Seen(
            replaced=frozenset(machines.groups[name].pool for name in rolled),
            lost=sum(before[name] for name in before.keys() - kept),
            disrupted=sum(before[name] if name in rolled else max(before[name] - after[name], 0) for name in kept),
            added=sum(max(size - before.get(name, 0), 0) for name, size in after.items()),
        )

    def finish_the_control_planes_upgrade(self):
        """It cannot roll without etcd, so its outdated machine is deleted for it."""
        self.wait(lambda: not self.outdated())
        assert self.rolled() == {CONTROL_PLANE}, "workers wait for the control plane"
        for machine in self.outdated():
            self.api.management.delete(machine)

    def stall(self):
        """A webhook's refusal of something that the topology controller makes."""
        message = condition(self.api.cluster(self.namespace), "TopologyReconciled").get("message", "")
        return message if "denied the request" in message else ""

    def rolled(self):
        fresh = {group for name, group in self.machine_sets().items() if name not in self.first_sets}
        plane = {CONTROL_PLANE} if self.is_upgrade or self.outdated() else set()
        return fresh & self.before.keys() | plane

    def machine_sets(self):
        return {name_of(obj): group_of(obj) for obj in self.api.management.all("MachineSet", self.namespace)}

    def plane_machines(self):
        machines = self.api.management.all("Machine", self.namespace)
        return [obj for obj in machines if group_of(obj) == CONTROL_PLANE and condition(obj, "UpToDate")]

    def outdated(self):
        return [obj for obj in self.plane_machines() if condition(obj, "UpToDate")["status"] == "False"]

    def sizes(self):
        groups = self.api.deployments(self.namespace) | {CONTROL_PLANE: self.api.control_plane(self.namespace)}
        return {name: obj["spec"]["replicas"] for name, obj in groups.items()}

    def wait(self, complaints):
        self.api.eventually(self.edit.name, complaints)

    def pause(self):
        self.api.management.merge(self.api.cluster(self.namespace), spec={"paused": True})


def edited_copies(base, level, folder):
    for number, edit in enumerate(edits.EDITS):
        if edit.level == level:
            repo = edit.apply(Repo(shutil.copytree(base.root, folder / f"edit-{number}"))).render()
            same_cluster = name_of(repo.one("Cluster")) == "demo"
            if same_cluster and layers(repo) != layers(base):
                yield edit, repo, f"edit-{number}"


def layers(repo):
    return [repo.objects(f"management/{layer}") for layer in ("templates", "class", "cluster")]


def misprediction(trial, seen):
    edit = trial.edit
    if edit.level == "blocked":
        is_right = not seen.refusal if edit.name in ADMITTED_BUT_HARMFUL else REFUSALS[edit.name] in seen.refusal
        return None if is_right else seen
    count = {"safe": seen.added, "disruptive": seen.disrupted, "destructive": seen.lost}[edit.level]
    if involves_the_autoscaler(trial):  # plan counts the most that it may have made by then
        is_right = count <= edit.machines and LEVELS.index(seen.level) <= LEVELS.index(edit.level)
    elif edit.level == "destructive" and not edit.machines:  # what is lost is in the workload cluster
        is_right = not (seen.refusal or seen.lost)
    else:
        is_right = (seen.level, count) == (edit.level, edit.machines)
    return None if is_right and seen.replaced == set(edit.replaced) else seen


def involves_the_autoscaler(trial):
    return "burst" in trial.edit.replaced or any("burst" in s or "autoscale" in s for s in trial.edit.settings)


@pytest.mark.parametrize("level", LEVELS)
def test_controllers_do_what_plan_predicts(api, new, tmp_path, level):
    api.infrastructure.needs_cni = False
    api.start("Dev", "AWS")
    base = edits.create(new)
    trials = [Trial(api, *copy) for copy in edited_copies(base, level, tmp_path)]
    assert trials
    wrong = {}
    for start in range(0, len(trials), SIDE_BY_SIDE):
        batch = trials[start : start + SIDE_BY_SIDE]
        with api.infrastructure.fresh_start():
            for trial in batch:
                trial.create(base)
            for trial in batch:
                trial.wait(lambda trial=trial: not trial.has_begun())
        for trial in batch:
            trial.change(base)
        for trial in batch:
            seen = trial.observe()
            trial.pause()
            print(f"{trial.edit.name}: plan has {trial.edit.machines}, and {seen}", flush=True)
            wrong[trial.edit.name] = misprediction(trial, seen)
    assert {name: seen for name, seen in wrong.items() if seen} == {}
