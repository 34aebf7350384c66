"""For each edit in `plan`'s table that changes a Cluster API object, and for its reversal: what the controllers do."""

import shutil

import pytest

from support import edits
from support.controllers.cluster_api import LAYERS
from support.controllers.trial import Trial
from support.objects import any_fields
from support.repo import Repo, git

pytestmark = [pytest.mark.controllers, pytest.mark.isolated]

LEVELS = ["safe", "disruptive", "destructive", "blocked"]
SIDE_BY_SIDE = 8
PARTS = 4
LOWER, FIXED, ETCD = (
    "version cannot be decreased",
    "cannot be modified",
    "cannot change between external and local etcd",
)
REFUSALS = {
    "patch downgrade": LOWER,
    "minor downgrade": LOWER,
    "accepted downgrade": LOWER,
    "skipped minor": "version cannot be increased",
    "undo skipped minor": LOWER,
    "provider": "cannot be changed",
    "etcd mode": ETCD,
    "certificates folder": FIXED,
    "kubeadm's endpoint": FIXED,
    "class patch that cannot apply": "failed to apply patches",
}
# `plan` is not certain of these, and says that they may be refused.
MAY_BE_REFUSED = {"second upgrade during a hold": "version cannot be changed"}
# `plan` blocks these for the very reason that Cluster API itself does not.
ADMITTED_BUT_HARMFUL = {
    *("pod range", "Service range", "etcd prefix", "another external etcd"),
    *("encryption at rest dropped", "encryption by a static-pod patch dropped", "encryption key swapped"),
    *("encryption in one step", "encryption is prepared", "a new key in one step", "the key encryption goes"),
    *("encryption key added", "plain deployment's machine template edited"),
}
# `plan` is not certain of these, because git does not show whether a change is waiting. Here none is.
NOTHING_WAITS = {"end of a pause", "end of OnDelete", "undo pause", "undo hold with no upgrade"}
LEFT_OUT = {
    "plain control plane": "it belongs to no Cluster",
    "field with no rule in a plain deployment": "its field is in no CRD",
    "undo class patch that cannot apply": "a cluster with that patch never starts",
    "undo kubeadm's endpoint": "a cluster with that endpoint never starts",
}


def copy_of(repo, folder):
    return Repo(shutil.copytree(repo.root, folder))


def histories(base, edit, folder, *, undo):
    """The edit or its reversal, with the outcome that `plan` gives, and the repositories that lead up to it."""
    given = edit.prepare(copy_of(base, folder / "given"))
    edited = edit.apply(copy_of(given, folder / "edited")).render()
    if undo:
        undone = copy_of(edited.commit(), folder / "undone")
        inputs = [name for name in ("cluster.yaml", *(edit.files or ())) if (given.root / name).exists()]
        git(undone.root, "checkout", "HEAD~1", "--", *inputs)
        for name in (edit.files or {}).keys() - inputs:
            (undone.root / name).unlink()
        edit = edit._replace(name=f"undo {edit.name}").as_planned(undone.json("plan", code=None))
        history = [edited, undone.render()]
    else:
        history = [given, edited]
    start = history[0].one("Cluster")
    needs_a_past = start["spec"].get("paused") or (
        not undo and edit.given and edit.given.settings and "defer-upgrade" in str(start)
    )
    return edit, [base, *history] if needs_a_past else history


def trials(api, base, folder, part, undo):
    for number, row in enumerate(edits.EDITS):
        if number % PARTS == part and not row.example:
            edit, history = histories(base, row, folder / str(number), undo=undo)
            is_left_out = any(name in edit.name for name in LEFT_OUT)
            is_same_cluster = all(repo.machines.name == "demo" for repo in history)
            if is_same_cluster and not is_left_out and layers(history[-1]) != layers(history[-2]):
                yield Trial(api, edit, history, f"edit-{number}")


def layers(repo):
    return [repo.objects(f"management/{layer}") for layer in LAYERS if layer != "crs"]


def is_as_predicted(edit, seen):
    row = edit.name.removeprefix("undo ")
    if edit.name in MAY_BE_REFUSED:
        return MAY_BE_REFUSED[edit.name] in seen.refusal
    if edit.name in REFUSALS:
        return edit.level == "blocked" and REFUSALS[edit.name] in seen.refusal
    if edit.level == "blocked":
        return not seen.refusal if row in ADMITTED_BUT_HARMFUL else REFUSALS.get(row, LOWER) in seen.refusal
    if edit.name in NOTHING_WAITS:
        return not edit.certain and seen.level == "safe"
    count = {"safe": seen.added, "disruptive": seen.disrupted, "destructive": seen.lost}[edit.level]
    is_no_worse = count <= edit.machines and LEVELS.index(seen.level) <= LEVELS.index(edit.level)
    # For an autoscaled pool, plan counts the most machines that it may have by then.
    is_upper_bound = "burst" in edit.replaced or any("burst" in s or "autoscale" in s for s in edit.settings)
    # Such a level stands for a loss in the workload cluster, or for what plan cannot work out.
    is_not_of_machines = edit.level != "safe" and not (edit.machines and (edit.certain or edit.replaced))
    is_right = (
        is_no_worse if is_upper_bound or is_not_of_machines else (seen.level, count) == (edit.level, edit.machines)
    )
    return is_right and seen.replaced == set(edit.replaced)


def machine_pool_definitions():
    """The docker provider's machine pools are in no released CRD, and Cluster API needs only their names."""
    kinds = ("DevMachinePool", "DevMachinePoolTemplate")
    return [any_fields("infrastructure.cluster.x-k8s.io", kind, "v1beta2") for kind in kinds]


@pytest.mark.parametrize("part", range(PARTS))
@pytest.mark.parametrize("undo", [False, True], ids=["edit", "undo"])
def test_controllers_do_what_plan_predicts(api, new, tmp_path, part, undo):
    api.infrastructure.needs_cni = False
    api.management.install(machine_pool_definitions())
    api.start("Dev", "AWS").start_webhooks("docker")
    found = list(trials(api, edits.create(new), tmp_path, part, undo))
    assert found
    wrong = {}
    for start in range(0, len(found), SIDE_BY_SIDE):
        batch = found[start : start + SIDE_BY_SIDE]
        with api.infrastructure.fresh_start():
            for trial in batch:
                trial.create()
            for trial in batch:
                trial.wait(lambda trial=trial: not trial.has_begun())
        for trial in batch:
            trial.change()
        for trial in batch:
            edit, seen = trial.edit, trial.observe()
            trial.pause()
            is_right = is_as_predicted(edit, seen)
            print(
                f"{'ok' if is_right else 'WRONG'} {edit.name}: plan has {edit.level} {edit.machines} {edit.replaced}, and {seen}",
                flush=True,
            )
            wrong |= {} if is_right else {edit.name: seen}
    assert wrong == {}
