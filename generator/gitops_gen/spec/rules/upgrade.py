"""Checks of the keys under `upgrade`."""

from __future__ import annotations

from collections.abc import Iterator

from gitops_gen.errors import Problem, did_you_mean
from gitops_gen.spec.config import Config
from gitops_gen.spec.layers.merge import entry_name, layers_of
from gitops_gen.support.kube.version import Version


def lists_name_pools(config: Config) -> Iterator[Problem]:
    """Check that `order` and `hold` name pools of workers. A disabled pool passes, so one list can serve a fleet."""
    roles = {entry["name"]: entry["role"] for entry in config.keys["nodes"]}
    written = filter(None, (layer.get("nodes") for layer in layers_of(config.source)))
    known = {*roles, *(entry_name(entry) for nodes in written for entry in nodes.items)}
    for key, names in (("order", config.keys["upgrade"]["order"]), ("hold", config.keys["upgrade"]["hold"])):
        for index, name in enumerate(names):
            path = ("upgrade", key, index)
            if roles.get(name) == "control-plane":
                yield config.problem(path, "the control plane is always upgraded first", "List only pools of workers.")
            elif name not in known or roles.get(name, "worker") != "worker":
                pools = [pool for pool, role in roles.items() if role == "worker"]
                yield config.problem(path, f"there is no pool called {name}", did_you_mean(name, pools))
            elif name in names[:index]:
                yield config.problem(path, f"the pool {name} is listed twice", "Remove one of the two entries.")


def reached_is_not_ahead(config: Config) -> Iterator[Problem]:
    if (reached := config.keys["upgrade"]["reached"]) and Version.parse(reached) > config.version:
        message = f"the control plane cannot have reached {reached}, because kubernetesVersion is {config.version}"
        yield config.problem(
            ("upgrade", "reached"), message, "Raise kubernetesVersion first, and let that change sync."
        )


RULES = (lists_name_pools, reached_is_not_ahead)
