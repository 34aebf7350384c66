"""The assembly of a schema from a blueprint's files."""

from __future__ import annotations

import functools
import re
from collections.abc import Iterable, Iterator
from typing import Any

from yamale import syntax
from yamale.validators import Include, Validator

from gitops_gen.blueprint import Blueprint
from gitops_gen.errors import InputError, did_you_mean
from gitops_gen.spec.layers import DEFAULT_PROVIDER
from gitops_gen.spec.schema.validators import OPTIONS, VALIDATORS, Choice
from gitops_gen.support.yamlio import Node

# Includes by name, each with a validator by key. `cluster` is the root.
Schema = dict[str, dict[str, Any]]


@functools.lru_cache(maxsize=32)
def load_schema(blueprint: Blueprint, provider: str) -> Schema:
    """Return the schema with the settings of `provider`. Includes of the same name are merged.

    The bundled files lie beneath a repository's copies of them, because a copy lacks the keys of later releases.
    """
    providers = blueprint.subfolders("providers")
    choice = Choice(*providers, default=DEFAULT_PROVIDER, description="Where the machines run.")
    names = [*blueprint.under("schema"), f"providers/{provider}/schema.yaml", "schema.yaml"]
    bundled = Blueprint.bundled()
    replaced = [bundled.mapping(name) for name in bundled.under("schema") if blueprint.path(name) != bundled.path(name)]
    return schema_of([*replaced, *map(blueprint.mapping, names)], {"provider": {"name": choice}, "machine": {}})


def taken_keys(blueprint: Blueprint, provider: str) -> Schema:
    """Return the bundled keys that are marked `added`, and that the user's blueprint defines for its own purpose."""
    bundled = Blueprint.bundled()
    if blueprint is bundled:
        return {}
    own = load_schema(blueprint, provider)
    ours = load_schema(bundled, provider if provider in bundled.subfolders("providers") else DEFAULT_PROVIDER)
    taken: Schema = {}
    for include, fields in ours.items():
        for key in fields.keys() & own.get(include, {}).keys():
            if "added" in fields[key].kwargs and "added" not in own[include][key].kwargs:
                taken.setdefault(include, {})[key] = fields[key]
    return taken


def schema_of(files: Iterable[Node], start: Schema | None = None) -> Schema:
    schema = start or {}
    entries: list[tuple[Node, Any]] = []
    for file in files:
        for include, definition in file.fields.items():
            if not isinstance(definition.value, dict):
                raise InputError(definition.problem("the value must be a map of keys to validators"))
            fields = schema.setdefault(include, {})
            for key, node in definition.value.items():
                fields[key] = _parse(node)
                entries.append((node, fields[key]))
    for node, validator in entries:
        for part in _parts(validator):
            _check(part, node, schema)
    return schema


def _parse(node: Node) -> Any:
    if not node.text:
        raise InputError(
            node.problem("the value must be a validator such as str()", "For a nested map, use include().")
        )
    try:
        return _parse_expression(node.text)
    except (SyntaxError, IndexError, ValueError):
        hint = f"The validators are: {', '.join(sorted(VALIDATORS))}"
        raise InputError(node.problem(f"{node.text} is not a valid validator", hint)) from None


@functools.cache
def _parse_expression(expression: str) -> Any:
    """Return the validator for an expression such as `str()`.

    Yamale documents only `make_schema`, which would write and read YAML for each expression. This function calls the
    undocumented parser instead, which is why the dependency on Yamale has an upper bound.
    """
    return syntax.parse(expression, VALIDATORS)


def _parts(validator: Any) -> Iterator[Any]:
    yield validator
    for argument in (*validator.args, *validator.kwargs.values()):
        if isinstance(argument, Validator):
            yield from _parts(argument)


def _check(validator: Any, node: Node, schema: Schema) -> None:
    """Raise InputError for a misspelt option, a missing include, or a bad default or pattern. Yamale reports none."""
    for option in validator.kwargs.keys() - OPTIONS - {"required", "none"}:
        raise InputError(
            node.problem(f"there is no option called {option}", did_you_mean(option, {*OPTIONS, "required"}))
        )
    if isinstance(validator, Include) and (name := validator.include_name) not in schema:
        raise InputError(node.problem(f"there is no include called {name}", did_you_mean(name, schema)))
    if "default" in validator.kwargs and not validator.is_valid(validator.kwargs["default"]):
        raise InputError(node.problem("the validator refuses its own default"))
    try:
        re.compile(validator.kwargs.get("pattern", ""))
    except (re.error, TypeError) as error:
        raise InputError(node.problem(f"the validator's pattern is not a valid regular expression: {error}")) from None
