"""The checks for what two clusters of one fleet must not share: names of objects, and virtual IPs."""

from __future__ import annotations

import bisect
from collections import defaultdict
from collections.abc import Iterator

from gitops_gen.errors import Advice, Problem
from gitops_gen.fleet.definition import Fleet, Member, settings_of
from gitops_gen.fleet.runner import run
from gitops_gen.fleet.tasks import Task
from gitops_gen.model.layout import BOOTSTRAP, GITOPS
from gitops_gen.state import Snapshot
from gitops_gen.support.kube.objects import Identity


def colliding_names(fleet: Fleet, task: Task, jobs: int | None) -> Iterator[Problem]:
    """Yield a problem for each cluster that has an engine object with the same name as another cluster's.

    These objects are called CLUSTER-PART, so two clusters can collide only if one's name starts with the other's.
    """
    by_name = {member.name: member for member in fleet.members}
    names = sorted(by_name)

    def has_longer(name: str) -> bool:
        place = bisect.bisect(names, f"{name}-")
        return any(other.startswith(f"{name}-") for other in names[place : place + 1])

    taken = _engine_objects(task, jobs, [by_name[name] for name in names if has_longer(name)])
    starts = {one.name[:end] for found in taken.values() for one in found for end in _ends_of_words(one.name)}
    taken |= _engine_objects(task, jobs, [by_name[name] for name in sorted(starts & by_name.keys() - taken.keys())])
    owners: dict[Identity, str] = {}
    entries = dict(zip(by_name, fleet.top.fields["clusters"].items, strict=True))
    for name, found in sorted(taken.items()):
        if shared := [one for one in found if owners.setdefault(one, name) != name]:
            message = f"the clusters {owners[shared[0]]} and {name} would both have the {shared[0]}"
            yield entries[name].problem(message, "Rename the newer cluster, or the add-on.", ("name",))


def _ends_of_words(name: str) -> list[int]:
    return [place for place, symbol in enumerate(f"{name}-") if symbol == "-"]


def _engine_objects(task: Task, jobs: int | None, members: list[Member]) -> dict[str, list[Identity]]:
    """Return the namespaced engine objects of each cluster that shares the management cluster's engine.

    A cluster that cannot be generated has none. Its error is reported later, when the command's own task runs.
    """
    sharing = [member for member in members if not _runs_its_own_engine(member)]
    return {
        result.name: [
            manifest.identity
            for folder in Snapshot.of(result.files).folders
            if f"{folder.path}/".startswith((f"{BOOTSTRAP}/", f"{GITOPS}/"))
            for manifest in folder.manifests
            if manifest.identity.namespace
        ]
        for result in (run(task, sharing, jobs) if sharing else ())
    }


def _runs_its_own_engine(member: Member) -> bool:
    written = settings_of(member)
    return written.text_at("provider", "name") == "existing" and not written.text_at("provider", "secretRef")


def shared_addresses(fleet: Fleet) -> Iterator[Problem]:
    """Yield a warning for each virtual IP that several clusters have.

    Separate sites may share one, so it is no error.
    """
    users = defaultdict(list)
    for member in fleet.members:
        if (node := settings_of(member).get("provider", "virtualIP")) and node.text:
            users[node.text].append((member.name, node))
    for address, ((first, _), *others) in users.items():
        if others:
            names = ", ".join([first, *(name for name, _ in others[:9])]) + " and more" * (len(others) > 9)
            hint = "Give each cluster its own provider.virtualIP, unless their networks are separate."
            yield Advice(**vars(others[0][1].problem(f"these clusters have the virtual IP {address}: {names}", hint)))
