"""Rules against cells that would be empty or unusable, or that would take all of another cell's nodes."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import permutations

from gitops_gen.errors import Problem, did_you_mean
from gitops_gen.features.cells.members import covers, feature_terms
from gitops_gen.features.telemetry.policies import namespaces_of
from gitops_gen.spec.cluster import ClusterSpec
from gitops_gen.spec.config import Config
from gitops_gen.spec.defaults import MACHINE_ROLES
from gitops_gen.spec.keys import CellKeys, FeatureTestKeys
from gitops_gen.spec.schema.validators import for_message

# How many values each operator of node-feature-discovery takes; the others take one or more.
_VALUE_COUNTS = {
    **dict.fromkeys(("Exists", "DoesNotExist", "IsTrue", "IsFalse"), 0),
    **dict.fromkeys(("Gt", "Ge", "Lt", "Le"), 1),
    **dict.fromkeys(("GtLt", "GeLe"), 2),
}
_IN_WORDS = {None: "one or more values", 0: "no value", 1: "one value", 2: "two values"}
_SYSTEM_NAMESPACES = ("kube-node-lease", "kube-public", "kube-system")
_SWITCHES_OFF = (
    ("feature-gates", "MutatingAdmissionPolicy=false"),
    ("runtime-config", "admissionregistration.k8s.io/v1beta1=false"),
    ("disable-admission-plugins", "MutatingAdmissionPolicy"),
    ("disable-admission-plugins", "ValidatingAdmissionPolicy"),
)


def _shares(config: Config, cell: CellKeys) -> set[tuple[str, str | None]]:
    """Return the pairs of pool and zone from which the cell can take nodes."""
    return {
        (entry["name"], zone)
        for entry in config.keys["nodes"]
        if entry["role"] in MACHINE_ROLES
        for zone in (entry["zones"] if entry["role"] == "worker" and entry["zones"] else (None,))
        if covers(cell, entry["name"], entry["role"], zone)
    }


def cells_have_members(config: Config) -> Iterator[Problem]:
    pools = {entry["name"]: entry for entry in config.keys["nodes"] if entry["role"] in MACHINE_ROLES}
    for name, cell in config.keys["cells"].items():
        path = ("cells", name)
        if config.origin != "generated":  # There, a cell with no features has the nodes that the user labels.
            continue
        if not (cell["pools"] or cell["zones"] or feature_terms(cell["features"])):
            yield config.problem(
                path, "this cell does not say which nodes it has", "Give the cell pools, zones or features."
            )
        for index, pool in enumerate(cell["pools"]):
            at = (*path, "pools", index)
            if pool not in pools:
                yield config.problem(at, f"there is no pool called {pool}", did_you_mean(pool, pools))
            elif pools[pool]["role"] == "control-plane" and not config.keys["controlPlane"]["schedulable"]:
                yield config.problem(at, "the control plane runs no workloads", "Set controlPlane.schedulable: true")
            elif pools[pool]["role"] == "control-plane" and (cell["zones"] or cell["dedicated"]):
                yield config.problem(
                    at,
                    "a cell that is dedicated or has zones cannot include the control plane",
                    "Remove the control plane from the cell's pools.",
                )
        zones = {zone for _, zone in _shares(config, cell | {"zones": []}) if zone}
        for index, zone in enumerate(cell["zones"]):
            if zone not in zones and set(cell["pools"]) <= pools.keys():
                hint = did_you_mean(zone, zones) or "Set zones on a pool of workers."
                yield config.problem((*path, "zones", index), f"none of this cell's pools has the zone {zone}", hint)
        if cell["dedicated"] and not (cell["pools"] or cell["zones"]) and config.keys["controlPlane"]["schedulable"]:
            message = (
                "this dedicated cell could include the control-plane nodes, and its taint would keep the cluster's "
                "own add-ons off them"
            )
            yield config.problem((*path, "dedicated"), message, "List the cell's pools under pools.")


def expressions_are_complete(config: Config) -> Iterator[Problem]:
    for name, cell in config.keys["cells"].items():
        path = ("cells", name, "features")
        for index, device in enumerate(cell["features"]["pci"]):
            if not any(device.values()):
                yield config.problem((*path, "pci", index), "a PCI device needs vendor, device or class")
        for index, term in enumerate(cell["features"]["expressions"]):
            at = (*path, "expressions", index)
            tests = [((*at, "matchExpressions", key), test) for key, test in term["matchExpressions"].items()]
            if not (tests or term["matchName"]):
                yield config.problem(at, "an expression needs matchExpressions or matchName")
            for place, test in [*tests, ((*at, "matchName"), term["matchName"])]:
                if test and (fault := _fault_of(test)):
                    yield config.problem(place, *fault)


def _fault_of(test: FeatureTestKeys) -> tuple[str, str] | None:
    """Return why the test would make node-feature-discovery ignore the whole rule, and a hint; or else None."""
    operator, values = test["op"], test["value"]
    wanted = _VALUE_COUNTS.get(operator)
    if len(values) != wanted and not (wanted is None and values):
        return f"{operator} takes {_IN_WORDS[wanted]}, not {len(values)}", ""
    if wanted and not test["type"]:
        if odd := [value for value in values if not re.fullmatch("[-+]?[0-9]{1,18}", value)]:
            return (
                f"{operator} compares whole numbers, not {for_message(odd[0])}",
                "To compare versions, add type: version",
            )
        if wanted == 2 and int(values[0]) >= int(values[1]):
            return f"{operator} takes the lower bound first, then a higher one", ""
    return None


def namespaces_are_tenants(config: Config) -> Iterator[Problem]:
    for name, cell in config.keys["cells"].items():
        for index, namespace in enumerate(cell["namespaces"]):
            if namespace in _SYSTEM_NAMESPACES:
                message = f"cells never apply to the pods of {namespace}"
                yield config.problem(("cells", name, "namespaces", index), message, "Use another namespace.")


def admission_is_on(config: Config) -> Iterator[Problem]:
    if not config.keys["cells"] or config.version.minor < 34:
        return
    flags = config.flags_of("apiServer")
    for flag, off in _SWITCHES_OFF:
        if off in "".join(str(flags.get(flag, "")).split()).split(","):
            yield config.problem(
                ("controlPlane", "apiServer", "extraArgs", flag),
                f"cells cannot work with {off}",
                f"Remove {off} from this flag.",
            )


def policies_reach_their_cells(spec: ClusterSpec) -> Iterator[Problem]:
    config = spec.config
    policies = config.keys["telemetry"]["policies"]
    for name, cell in config.keys["cells"].items():
        path, policy = ("cells", name, "policy"), cell["policy"]
        if not policy:
            continue
        if "tas" not in spec.addons:
            yield config.problem(
                path,
                "TAS is off, so the pods of this cell would stay Pending",
                "Remove the cell's policy, or turn the add-on tas on.",
            )
        elif policy not in policies:
            yield config.problem(path, f"there is no policy called {policy}", did_you_mean(policy, policies))
        elif missing := sorted(set(cell["namespaces"]) - set(present := namespaces_of(policies[policy]))):
            message = f"TAS looks for a policy in the pod's namespace, and {policy} is not in {', '.join(missing)}"
            hint = f"Set telemetry.policies.{policy}.namespace: [{', '.join(sorted([*present, *missing]))}]"
            yield config.problem(path, message, hint)


def dedicated_cells_stand_apart(config: Config) -> Iterator[Problem]:
    cells = config.keys["cells"] if config.origin == "generated" else {}
    shares = {name: _shares(config, cell) for name, cell in cells.items()}
    for name, other in permutations(cells, 2):
        is_certain = cells[name]["dedicated"] and not feature_terms(cells[name]["features"])
        if is_certain and shares[other] and shares[other] <= shares[name]:
            message = (
                f"every node of the cell {other} is in this dedicated cell, so the pods of {other} could run nowhere"
            )
            yield config.problem(("cells", name, "dedicated"), message, "Give the two cells different pools or zones.")


RULES = (policies_reach_their_cells,)
KEY_RULES = (
    cells_have_members,
    expressions_are_complete,
    namespaces_are_tenants,
    admission_is_on,
    dedicated_cells_stand_apart,
)
