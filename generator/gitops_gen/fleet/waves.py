"""The values that one wave has and the next wave lacks."""

from __future__ import annotations

import fnmatch
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from gitops_gen.errors import InputError, Location, Problem, did_you_mean
from gitops_gen.fleet.definition import Fleet
from gitops_gen.spec import layers
from gitops_gen.spec.layers.lists import split_key
from gitops_gen.spec.layers.merge import entry_name
from gitops_gen.spec.layers.settings import Setting
from gitops_gen.support import yamlio
from gitops_gen.support.yamlio import Node

Path = tuple[str, ...]  # as in a `Setting`, an entry of `nodes` is identified by its name

_VERSIONS: tuple[Path, ...] = (
    ("kubernetesVersion",),
    *((*entry, "machine", key) for entry in (("nodeDefaults",), ("nodes", "*")) for key in ("image", "images")),
    ("addons", "*", "version"),
)


class Step(NamedTuple):
    path: Path
    before: Node | None
    after: Node | None

    @property
    def key(self) -> str:
        return ".".join(self.path)

    @property
    def setting(self) -> Setting:
        return Setting(self.path, self.after or Node.of(None, Location(""), self.key))

    def __str__(self) -> str:
        return f"{self.key} {_brief(self.before)} -> {_brief(self.after)}"


def _brief(node: Node | None) -> str:
    return "(none)" if node is None else node.text or " ".join(yamlio.dump(node).split())


def wave_before(fleet: Fleet, wave: str) -> str:
    if not fleet.waves:
        raise InputError(
            fleet.top.problem("this fleet has no waves", "List the fleet's groups in order, as in waves: [dev, prod]")
        )
    if wave not in fleet.waves:
        raise InputError(Problem(f"there is no wave called {wave}", key="--to", hint=did_you_mean(wave, fleet.waves)))
    if wave == fleet.waves[0]:
        hint = f"Edit groups.{wave} yourself, and then promote to the next wave."
        raise InputError(
            Problem(f"{wave} is the first wave, so there is no wave to promote from", key="--to", hint=hint)
        )
    return fleet.waves[fleet.waves.index(wave) - 1]


def steps(fleet: Fleet, source: str, target: str, keys: Sequence[str]) -> list[Step]:
    """Return the changes that give the wave `target` the values that the wave `source` has for `keys`.

    With no `keys`, compare the Kubernetes version, the machine images and the add-ons' versions.
    """
    theirs, ours = (values_in(_layer(fleet, wave)) for wave in (source, target))
    patterns = [Setting.parse(f"{key}=", "KEY").path for key in keys] or _VERSIONS
    for key, pattern in zip(keys, patterns, strict=False):
        if not any(_matches(path, pattern) for path in theirs | ours):
            known = {".".join(path[: len(pattern)]) for path in theirs}
            raise InputError(Problem(f"neither {source} nor {target} sets {key}", hint=did_you_mean(key, known)))
    found: dict[Path, Step] = {}
    for path, node in (theirs | ours).items():
        depth = next((len(pattern) for pattern in patterns if _matches(path, pattern)), 0)
        if not depth or is_same(theirs.get(path), ours.get(path)):
            continue
        # Remove the largest part that the source wave lacks, so that no partial entry stays.
        lacked = (
            path[:end] for end in range(depth, len(path) + 1) if not any(one[:end] == path[:end] for one in theirs)
        )
        if path in theirs:
            found[path] = Step(path, ours.get(path), theirs[path])
        elif part := next(lacked, None):
            found[part] = Step(part, node if part == path else Node("...", node.at), None)
    return list(found.values())


def is_same(one: Node | None, other: Node | None) -> bool:
    return (one and one.plain(str)) == (other and other.plain(str))


def _layer(fleet: Fleet, wave: str) -> Node:
    stack = (fleet.defaults, fleet.top.get("groups", wave))
    return layers.merge_all([Node({}, fleet.top.at), *(node for node in stack if node and node.fields)])


def _matches(path: Path, pattern: Path) -> bool:
    """Return whether `path` starts with `pattern`. The name of a list also matches its `KEY+` and `KEY-`."""
    pairs = zip(path, pattern, strict=False)
    return len(path) >= len(pattern) and all(
        step == wanted or fnmatch.fnmatchcase(split_key(step)[0], wanted) for step, wanted in pairs
    )


def values_in(layer: Node) -> dict[Path, Node]:
    """Return each scalar, list and empty map in `layer`, by its path. Nulls are left out."""
    return dict(_leaves(layer, ())) if layer.fields else {}


def _leaves(node: Node, path: Path) -> Iterator[tuple[Path, Node]]:
    if path == ("nodes",):
        children = {entry_name(entry): entry for entry in node.items}
    else:
        children = {
            key: child for key, child in node.fields.items() if (path[:1], len(path), key) != (("nodes",), 2, "name")
        }
    if not (children or node.is_null or path == ("nodes",)):
        yield path, node
    for key, child in children.items():
        yield from _leaves(child, (*path, key))
