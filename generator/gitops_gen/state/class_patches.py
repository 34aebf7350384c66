"""A template after the patches of its ClusterClass."""

from __future__ import annotations

import copy
import fnmatch
import re
from typing import Any, NamedTuple

from gitops_gen.support.kube.objects import Obj, dig, map_at, maps_at, pointer_steps, texts_at

# Two keys that a patched template can gain.
COMPUTED = "computed by a ClusterClass patch"  # each operation that was not evaluated, with its condition and inputs
FLAWS = "flaws"  # why the topology controller would stop at this template
_CANNOT = "cannot"
_IF_SET = re.compile(r"\{\{ *if \.(\w+) *\}\}true\{\{ *end *\}\}")
_ALL_BUILTINS = re.compile(r"builtin(\.\w+)?(?![.\w])")
_ALL_VARIABLES = re.compile(r"[\s({][.$][\s)}]")


class Place(NamedTuple):
    """Where a class uses a template: a key of a selector's `matchResources` and, for workers, their class."""

    role: str
    worker_class: str = ""


def patched(template: Obj, patches: list[Obj], place: Place, variables: Obj, builtins: Obj) -> Obj:
    """Return the template after the class's patches.

    Go templates and extensions are not run. They are kept under `COMPUTED` with their inputs, so that a change shows.
    """
    result = dict(template)
    for patch in patches:
        condition = str(patch.get("enabledIf", ""))
        simple = _IF_SET.fullmatch(condition)
        if simple and not variables.get(simple[1]):
            continue
        if "external" in patch:
            result.setdefault(COMPUTED, []).append([patch["external"], condition, variables])
        selected = (d for d in maps_at(patch, "definitions") if _selects(d.get("selector"), template, place))
        for operation in (operation for definition in selected for operation in maps_at(definition, "jsonPatches")):
            source = map_at(operation, "valueFrom")
            variable = str(source.get("variable", ""))
            if (condition and not simple) or "template" in source or variable.startswith("builtin") or "[" in variable:
                inputs = _inputs(f"{condition} {source}", variables, builtins)
                result.setdefault(COMPUTED, []).append([operation, condition, inputs])
            elif not _apply(
                result, operation, dig(variables, *variable.split(".")) if source else operation.get("value")
            ):
                verb = "may fail to" if COMPUTED in result else _CANNOT  # an earlier operation may make the path
                flaw = f"the patch {patch.get('name')} {verb} {operation.get('op')} {operation.get('path')}"
                result.setdefault(FLAWS, []).append(flaw)
    return result


def failing_patch(flaw: str) -> str:
    """Return the name of the flaw's patch if that patch certainly fails, and otherwise an empty string."""
    return match[1] if (match := re.match(f"the patch (.*?) {_CANNOT} ", flaw)) else ""


def _inputs(text: str, variables: Obj, builtins: Obj) -> Obj:
    """Return the values that a Go template may read."""
    reads_all = bool(_ALL_VARIABLES.search(text))
    inputs = {key: value for key, value in variables.items() if reads_all or key in text}
    if "builtin" in text:
        inputs["builtin"] = {key: value for key, value in builtins.items() if key in text or _ALL_BUILTINS.search(text)}
    return inputs


def _selects(selector: Any, template: Obj, place: Place) -> bool:
    if (dig(selector, "apiVersion"), dig(selector, "kind")) != (template["apiVersion"], template["kind"]):
        return False
    if not place.worker_class:
        return bool(dig(selector, "matchResources", place.role))
    names = texts_at(selector, "matchResources", place.role, "names")
    return any(fnmatch.fnmatchcase(place.worker_class, name) for name in names)


def _apply(target: Any, operation: Obj, value: Any) -> bool:
    """Apply a JSON patch operation to `target`, and return whether it worked."""
    op = operation.get("op")
    if op not in ("add", "replace", "remove") or ("valueFrom" in operation and value is None):
        return False
    try:
        *parents, last = pointer_steps(str(operation.get("path")))
        for step in parents:
            key = int(step) if isinstance(target, list) else step
            target[key] = target = copy.copy(target[key])  # the rest stays shared with the unpatched template
        if isinstance(target, list):
            target.insert(len(target) if last == "-" else int(last), value)
            return True
        if op != "add":
            del target[last]
        if op != "remove":
            target[last] = value
    except (LookupError, TypeError, ValueError):
        return False
    return True
