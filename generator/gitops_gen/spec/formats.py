"""Checking the files of an add-on or a provider against `blueprints/formats.yaml`."""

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
    """The provider's `provider.yaml`, with a value for each key that we know."""
    name = f"providers/{provider}/provider.yaml"
    if not blueprint.has(name):
        hint = "add it, with at least apiVersion and kindPrefix"
        raise InputError(Problem(f"the provider {provider} has no such file", Location(f"blueprint/{name}"), hint=hint))
    reading = read(formats(), "facts", blueprint.mapping(name), allow_unknown_keys=True)
    raise_if_any(reading.problems)
    return cast("ProviderFacts", reading.data)


def is_own(blueprint: Blueprint, template: str) -> bool:
    """What our own templates give is checked by our tests, and need not be checked in each render."""
    return blueprint.has(template) and not blueprint.label(template).startswith(BUNDLED)


def check(blueprint: Blueprint, template: str, expected: Format, data: dict[str, Any]) -> None:
    """Refuse `data`, which the template gave, unless it has the expected format."""
    if is_own(blueprint, template):
        fields = {key: Node.of(value, _place(blueprint, template, key), key) for key, value in data.items()}
        node = replace(Node.of({}, Location(blueprint.label(template))), value=fields)
        raise_if_any(read(formats(), expected, node, allow_unknown_keys=True).problems)


def check_nodes(blueprint: Blueprint, template: str, contexts: Iterable[Context]) -> None:
    """Check a provider's `node.yaml.j2` before our templates read it, or the error would name one of those."""
    for context in contexts if is_own(blueprint, template) else ():
        check(blueprint, template, "node", blueprint.map(template, context))


def address_range(
    blueprint: Blueprint, template: str, key: str, text: Any
) -> ipaddress.IPv4Network | ipaddress.IPv6Network:
    """One value of a provider's `addresses.yaml.j2`."""
    try:
        return ipaddress.ip_network(str(text))
    except ValueError:
        message, hint = f"{text} is neither an address nor the start of a range", "for example: 10.0.0.0/16"
        raise InputError(Problem(message, _place(blueprint, template, key), key, hint)) from None


def _place(blueprint: Blueprint, template: str, key: str) -> Location:
    """The line of the template that has this key, if only one has. Rendering keeps no lines."""
    pattern = re.compile(rf"(?:^|[\s{{]){re.escape(str(key))}:")
    lines = [number for number, line in enumerate(blueprint.source(template).split("\n"), 1) if pattern.search(line)]
    return Location(blueprint.label(template), lines[0] if len(lines) == 1 else 0)
