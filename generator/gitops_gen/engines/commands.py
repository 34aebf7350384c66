"""kubectl commands that remove objects. Each is one line for a POSIX shell, and accepts objects that are gone."""

from __future__ import annotations

import itertools
import shlex
from collections.abc import Iterable, Iterator

from gitops_gen.support.kube.objects import CALLBACK_KINDS, Identity
from gitops_gen.support.kube.order import apply_order

# The API server calls a Service for these, so they must go before the pods behind that Service.


def delete(kubectl: list[str], objects: Iterable[Identity]) -> str:
    """Return a command that deletes the objects in the reverse order of applying, with one call for each namespace."""
    ordered = sorted(objects, key=apply_order, reverse=True)
    ordered.sort(key=lambda one: (one.kind not in CALLBACK_KINDS, not one.namespace, one.namespace))
    return " && ".join(
        shlex.join([*kubectl, "delete", *where, *names, "--ignore-not-found"]) for where, names in _batches(ordered)
    )


def patch(kubectl: list[str], objects: list[Identity], merged: str) -> str:
    """Return a command that applies the merge patch `merged` to those of the objects that exist.

    `kubectl patch` fails for a missing object, so the command lists the objects first. If the listing fails, the
    commands after it must not run.
    """
    commands = []
    for where, names in _batches(objects):
        look = shlex.join([*kubectl, "get", *where, *names, "--ignore-not-found", "--output", "name"])
        change = shlex.join([*kubectl, "patch", *where, "NAME", "--type", "merge", "--patch", merged])
        commands.append(f'found=$({look}) && echo "$found" | xargs -I NAME {change}')
    return " && ".join(commands)


def _batches(objects: list[Identity]) -> Iterator[tuple[list[str], list[str]]]:
    """Yield the namespace flag and the names for each run of objects in one namespace."""
    for namespace, batch in itertools.groupby(objects, key=lambda one: one.namespace):
        names = [f"{one.kind.lower()}.{one.group}".rstrip(".") + f"/{one.name}" for one in batch]
        yield ["--namespace", namespace] if namespace else [], names
