"""The rule for a template's map that loses its last field.

Server-side apply turns such a map into a null, which the template's CRD refuses.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from gitops_gen.state.comparison import Comparison
from gitops_gen.state.diff import briefs
from gitops_gen.state.fields import with_defaults
from gitops_gen.state.findings import Change, Level
from gitops_gen.support.kube.objects import Obj, dig

_AROUND_THE_SPEC = ("machine template", "template")


def maps_keep_a_field(comparison: Comparison) -> Iterator[Change]:
    if comparison.is_another_provider:
        return
    old, new = (dig(side.infrastructure, "spec", "template", "spec") for side in (comparison.old, comparison.new))
    pairs: list[tuple[str, Any, Any, Obj]] = [("infrastructure", old, new, {})]
    refilled = with_defaults(
        {}, comparison.config.provider_facts["machineDefaults"]
    )  # the provider's webhook adds these
    pairs += [
        (pool.name, was.content.get(part), now.content.get(part), refilled if part == "machine" else {})
        for pool in comparison.pools
        for was, now in pool.kept
        for part in ("machine", "kubeadm")
    ]
    pairs += [
        (pool.name, dig(was.content, *_AROUND_THE_SPEC), dig(now.content, *_AROUND_THE_SPEC), {})
        for pool in comparison.pools
        for was, now in pool.kept
    ]
    found = {
        (subject, path): lost
        for subject, before, after, filled in pairs
        for path, lost in _emptied(before, after, "")
        if dig(filled, *path.split(".")) is None
    }
    for (subject, path), lost in found.items():
        effect = (
            f"cannot lose the last field of {path}, because Cluster API's topology controller would stall; "
            f"keep one field of {path}, set to its default value"
        )
        yield Change(Level.BLOCKED, subject, effect, 0, briefs(lost, {}, path), f"emptied:{path}")


def _emptied(before: Any, after: Any, path: str) -> Iterator[tuple[str, Any]]:
    if isinstance(before, dict) and isinstance(after, dict) and before != after:
        if path and not after:
            yield path, before
        for key in after:
            yield from _emptied(before.get(key), after[key], f"{path}.{key}".lstrip("."))


RULES = (maps_keep_a_field,)
