"""Checks of an add-on's or a provider's files against `blueprints/formats.yaml`."""

from __future__ import annotations

import functools
import ipaddress
import re
from collections.abc import Iterable
from dataclasses import replace
from typing import Any, Literal, cast

from gitops_gen.blueprint.blueprint import Blueprint, Context
from gitops_gen.blueprint.engine import BUNDLED
from gitops_gen.errors import InputError, Location, Problem, raise_if_any
from gitops_gen.spec.keys import ProviderFacts
from gitops_gen.spec.schema import read
from gitops_gen.spec.schema.load import Schema, schema_of
from gitops_gen.support.yamlio import Node

Format = Literal["addon", "node", "finding", "neededSecret"]


@functools.cache
def formats() -> Schema:
    return schema_of([Blueprint.bundled().mapping("formats.yaml")])


@functools.lru_cache(maxsize=32)
def provider_facts(blueprint: Blueprint, provider: str) -> ProviderFacts:
    """Return the provider's `provider.yaml`, with a value for each key that its format lists."""
    name = f"providers/{provider}/provider.yaml"
    if not blueprint.has(name):
        hint = "Add the file, with at least apiVersion and kindPrefix."
        raise InputError(Problem(f"the provider {provider} has no such file", Location(f"blueprint/{name}"), hint=hint))
    reading = read(formats(), "facts", blueprint.mapping(name), allow_unknown_keys=True)
    raise_if_any(reading.problems)
    return cast("ProviderFacts", reading.data)


def is_own(blueprint: Blueprint, template: str) -> bool:
    """Return whether the template is the user's. Tests check the bundled templates, so a render need not."""
    return blueprint.has(template) and not blueprint.label(template).startswith(BUNDLED)


def check(blueprint: Blueprint, template: str, expected: Format, data: dict[str, Any]) -> None:
    """Raise InputError unless `data`, which the template gave, has the expected format."""
    if is_own(blueprint, template):
        fields = {key: Node.of(value, _place(blueprint, template, key), key) for key, value in data.items()}
        node = replace(Node.of({}, Location(blueprint.label(template))), value=fields)
        raise_if_any(read(formats(), expected, node, allow_unknown_keys=True).problems)


def check_nodes(blueprint: Blueprint, template: str, contexts: Iterable[Context]) -> None:
    """Check a provider's `node.yaml.j2` before a bundled template reads it, so that an error names the right file."""
    for context in contexts if is_own(blueprint, template) else ():
        check(blueprint, template, "node", blueprint.map(template, context))


def address_range(
    blueprint: Blueprint, template: str, key: str, text: Any
) -> ipaddress.IPv4Network | ipaddress.IPv6Network:
    """Return one value of a provider's `addresses.yaml.j2` as a network, or raise InputError."""
    try:
        return ipaddress.ip_network(str(text))
    except ValueError:
        message = f"{text} is neither an address nor the start of a range"
        hint = "Write an address, or a range such as 10.0.0.0/16."
        raise InputError(Problem(message, _place(blueprint, template, key), key, hint)) from None


def _place(blueprint: Blueprint, template: str, key: str) -> Location:
    """Return the template's location, with a line if exactly one line has `key`. Rendering loses line numbers."""
    pattern = re.compile(rf"(?:^|[\s{{]){re.escape(str(key))}:")
    lines = [number for number, line in enumerate(blueprint.source(template).split("\n"), 1) if pattern.search(line)]
    return Location(blueprint.label(template), lines[0] if len(lines) == 1 else 0)
