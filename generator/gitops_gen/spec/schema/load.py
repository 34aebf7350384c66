"""Putting a schema together from a blueprint's files."""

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
    """The schema with the settings of `provider`. Includes of the same name add up.

    Our own files lie beneath a repository's copies of them, which lack the keys of later releases.
    """
    providers = blueprint.subfolders("providers")
    choice = Choice(*providers, default=DEFAULT_PROVIDER, description="Where the machines run.")
    names = [*blueprint.under("schema"), f"providers/{provider}/schema.yaml", "schema.yaml"]
    bundled = Blueprint.bundled()
    replaced = [bundled.mapping(name) for name in bundled.under("schema") if blueprint.path(name) != bundled.path(name)]
    return schema_of([*replaced, *map(blueprint.mapping, names)], {"provider": {"name": choice}, "machine": {}})


def taken_keys(blueprint: Blueprint, provider: str) -> Schema:
    """Our keys that are marked `added`, where the repository's own blueprint has its own key of the same name."""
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
                raise InputError(definition.problem("expected a map of keys to validators"))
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
        raise InputError(node.problem("expected a validator such as str()", "for a nested map, use include()"))
    try:
        return _parse_expression(node.text)
    except (SyntaxError, IndexError, ValueError):
        hint = f"the validators are: {', '.join(sorted(VALIDATORS))}"
        raise InputError(node.problem(f"{node.text} is not a valid validator", hint)) from None


@functools.cache
def _parse_expression(expression: str) -> Any:
    """Yamale's manual names only `make_schema`, which would write and read YAML for each one. Hence its upper bound."""
    return syntax.parse(expression, VALIDATORS)


def _parts(validator: Any) -> Iterator[Any]:
    yield validator
    for argument in (*validator.args, *validator.kwargs.values()):
        if isinstance(argument, Validator):
            yield from _parts(argument)


def _check(validator: Any, node: Node, schema: Schema) -> None:
    """Yamale accepts misspelt options and missing includes in silence."""
    for option in validator.kwargs.keys() - OPTIONS - {"required", "none"}:
        raise InputError(node.problem(f"unknown option {option}", did_you_mean(option, {*OPTIONS, "required"})))
    if isinstance(validator, Include) and (name := validator.include_name) not in schema:
        raise InputError(node.problem(f"there is no include called {name}", did_you_mean(name, schema)))
    if "default" in validator.kwargs and not validator.is_valid(validator.kwargs["default"]):
        raise InputError(node.problem("its default is not a valid value"))
    try:
        re.compile(validator.kwargs.get("pattern", ""))
    except (re.error, TypeError) as error:
        raise InputError(node.problem(f"its pattern is not a regular expression: {error}")) from None
