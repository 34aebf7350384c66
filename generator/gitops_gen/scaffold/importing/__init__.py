"""`import`, which creates a repository for a running cluster. The first sync changes no object's spec."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

from gitops_gen import scaffold
from gitops_gen.blueprint import Blueprint
from gitops_gen.controlplanes.imported import rotation, sizes
from gitops_gen.errors import InputError, Problem, raise_if_any
from gitops_gen.model.build import Manifest
from gitops_gen.model.file_names import file_names
from gitops_gen.model.generated import Generated
from gitops_gen.scaffold.importing.owners import Owner, as_written, owner_of
from gitops_gen.scaffold.importing.selection import Selection
from gitops_gen.spec import API_VERSION
from gitops_gen.state.diff import briefs
from gitops_gen.state.fields import without
from gitops_gen.support import paths, yamlio
from gitops_gen.support.kube.merge import without_nulls
from gitops_gen.support.kube.objects import dig, strings

_HEAD = "# The objects of this cluster are in imported/. This file has their version and the sizes of their pools.\n"
_SIZES = ("replicas", "topology.workers.machineDeployments.replicas", "topology.workers.machinePools.replicas")


@dataclass(frozen=True)
class Imported:
    created: scaffold.Created
    owners: list[Owner]
    hand_over: str  # the steps to take before the first sync, as the README has them


def create(selection: Selection, given: list[Manifest], request: scaffold.Request) -> Imported:
    """Create the repository of the selected objects. `given` are all the objects that were read."""
    selectors = [dig(one.body, "spec", "clusterSelector") for one in given]
    selected_by = {key for one in selectors for key in (*(dig(one, "matchLabels") or ()), *strings(one))}
    bodies, nodes = sizes.cut([as_written(one.body, selected_by) for one in selection.kept])
    written = [one.with_body(rotation.marked(body)) for one, body in zip(selection.kept, bodies, strict=True)]
    by_file = {f"{paths.IMPORTED}/{name}": manifest for name, manifest in file_names(written).items()}
    owners = sorted({owner for one in selection.kept if (owner := owner_of(one.body))})
    context = {"owners": owners, "left_out": [(str(name), why) for name, why in selection.left_out.items()]}
    request = replace(
        request,
        config_text=_HEAD + yamlio.dump(_settings(selection, nodes), sort=False),
        files={name: yamlio.dump_object(manifest.body) for name, manifest in by_file.items()},
        context={"imported": context},
        check=lambda generated: _check(selection, generated),
    )
    try:
        created = scaffold.create(request)
    except InputError as error:  # Nothing was written, so each problem must point at the user's input.
        raise InputError(*(_at_source(problem, by_file) for problem in error.problems)) from None
    build = created.generated.build
    steps = build.config.blueprint.text("made-elsewhere/hand-over.md.j2", build.spec.context | {"imported": context})
    return Imported(created, owners, steps)


def _settings(selection: Selection, nodes: list[dict[str, Any]]) -> dict[str, Any]:
    _, _, namespace, name = selection.cluster.identity
    provider = {"name": "imported", "infrastructure": _infrastructure(selection), "shared": selection.shared}
    return {
        "apiVersion": API_VERSION,
        "kind": "ClusterConfig",
        "name": name,
        "namespace": namespace,
        "kubernetesVersion": selection.version,
        "provider": {key: value for key, value in provider.items() if value},
        "nodes": nodes,
    }


def _infrastructure(selection: Selection) -> str:
    """Return the bundled provider whose machine template kind and apiVersion the cluster uses, or ""."""
    blueprint, kinds = Blueprint.bundled(), {(one.body["apiVersion"], one.body["kind"]) for one in selection.kept}
    for name in blueprint.subfolders("providers"):
        facts = blueprint.provider_facts(name)
        if (facts["apiVersion"], f"{facts['kindPrefix']}MachineTemplate") in kinds:
            return name
    return ""


def _check(selection: Selection, generated: Generated) -> None:
    """Raise InputError if the output would change an object's spec. It may lack only the autoscaler's replicas."""
    rendered = {one.identity: one.body for one in generated.build.manifests("management")}
    problems = []
    for source in selection.kept:
        before, after = (without_nulls(dig(body, "spec")) for body in (source.body, rendered.get(source.identity)))
        changes = briefs(without(before, _SIZES), without(after, _SIZES), "spec")
        changes += [one for one in briefs(before, after, "spec") if "replicas" in one and not one.endswith("(none)")]
        if changes:
            problems.append(
                source.problem(f"the first sync would change this object, so gitops-gen wrote nothing: {changes[0]}")
            )
    raise_if_any(problems)


def _at_source(problem: Problem, by_file: dict[str, Manifest]) -> Problem:
    source = by_file.get(problem.at.file) if problem.at else None
    return replace(problem, at=source.origin, key=problem.key or str(source.identity)) if source else problem
