"""The entries of `nodes`."""

from __future__ import annotations

from collections.abc import Iterator

from gitops_gen.config.model import Config
from gitops_gen.errors import Problem


def names_are_unique(config: Config) -> Iterator[Problem]:
    seen = set()
    for index, entry in enumerate(config["nodes"]):
        if entry["name"] in seen:
            message = f"there is already an entry called {entry['name']}"
            yield config.problem(("nodes", index, "name"), message, "give each entry a name of its own")
        seen.add(entry["name"])


def etcd_keeps_quorum(config: Config) -> Iterator[Problem]:
    external = any(entry["role"] == "external-etcd" for entry in config["nodes"])
    for index, entry in enumerate(config["nodes"]):
        count, path = entry["replicas"], ("nodes", index, "replicas")
        if entry["role"] != "control-plane" or count is None:
            continue
        if count == 0:
            yield config.problem(path, "a cluster needs a control-plane node", "use 1, 3 or 5")
        elif count % 2 == 0 and not external:
            yield config.problem(path, f"{count} control-plane nodes cannot keep etcd's quorum", "use 1, 3 or 5")


RULES = (names_are_unique, etcd_keeps_quorum)
