"""The warning about a patch that replaces a whole list, and so drops items that the user may not know of."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator
from typing import Any

from gitops_gen.errors import Advice
from gitops_gen.render.patches.claims import Place, item_steps
from gitops_gen.render.patches.merge_keys import Lists
from gitops_gen.render.patches.patch import DIRECTIVE, Fields, Patch
from gitops_gen.support.kube.objects import Obj, dig, identity

_MOST_SHOWN = 5


def dropped(
    original: Obj, patched: Obj, patches: list[Patch], lists: Lists, matters: Callable[[Place], bool]
) -> Iterator[Advice]:
    """Yield a warning for each list from which a patch drops items. `matters` says which items to warn about."""
    found: dict[Fields, list[Any]] = {}
    for place, item in _lost(original, patched, ()):
        if matters(place):
            found.setdefault(tuple(step for step in place if not step.startswith("[")), []).append(item)
    for fields, items in found.items():
        if patch := next((one for one in reversed(patches) if _gives_whole(one, fields, lists)), None):
            message = (
                f"this patch replaces {'.'.join(fields[-2:]).removeprefix('spec.')}, and drops items that were in it"
            )
            shown = [f"The patch drops: {_short(item)}" for item in items[:_MOST_SHOWN]]
            shown += [f"It also drops {len(items) - _MOST_SHOWN} more."] if len(items) > _MOST_SHOWN else []
            hint = (
                "Repeat these items in the patch, "
                f"or add to the list with a JSON patch whose path ends in: /{fields[-1]}/-"
            )
            yield Advice(message, patch.problem(fields, "").at, str(identity(original)), "\n".join([*shown, hint]))


def _gives_whole(patch: Patch, fields: Fields, lists: Lists) -> bool:
    """Return whether the patch replaces the whole list.

    A null or a `remove` deletes on purpose, so it does not count.
    """
    given = patch.places.get(fields, []) if patch.is_merge and fields not in lists else []
    is_list = any(isinstance(value, list) for value in given) and not any(dig(one, DIRECTIVE) for one in given)
    return is_list or patch.replaces(fields)


def _lost(original: Any, patched: Any, place: Place) -> Iterator[tuple[Place, Any]]:
    if original == patched:
        return
    if isinstance(original, dict):
        for key, value in original.items():
            yield from _lost(value, dig(patched, key), (*place, key))
    elif isinstance(original, list):
        items = patched if isinstance(patched, list) else []
        after = dict(zip(item_steps(items), items, strict=True))
        for step, item in zip(item_steps(original), original, strict=True):
            if step.startswith("[=") and step in after:
                yield from _lost(item, after[step], (*place, step))
            elif not any(_holds(other, item) for other in items):
                yield (*place, step), item


def _holds(larger: Any, smaller: Any) -> bool:
    if isinstance(smaller, dict):
        return all(_holds(dig(larger, key), value) for key, value in smaller.items())
    if isinstance(smaller, list) and isinstance(larger, list):
        return all(any(_holds(other, item) for other in larger) for item in smaller)
    return bool(larger == smaller)


def _short(item: Any) -> str:
    text = dig(item, "name") or dig(item, "path") or (item if isinstance(item, str) else json.dumps(item))
    line = " ".join(str(text).split())
    return line if len(line) <= 160 else f"{line[:157]}..."
