"""The checks that the `validation` of a `provider.yaml` makes of a configuration."""

from __future__ import annotations

import re
from collections.abc import Iterator
from string import Template

from gitops_gen.errors import InputError, did_you_mean
from gitops_gen.spec import provider_networks, provider_pitfalls, provider_rules
from gitops_gen.spec.config import Config
from gitops_gen.spec.provider_rules import Finding, Key, entries, validation_of
from gitops_gen.support.yamlio import Node

NAMED = provider_rules.NAMED | provider_pitfalls.NAMED | provider_networks.NAMED


def findings(config: Config, provider: str) -> list[Finding]:
    """Return the first finding for each key."""
    validation = validation_of(config, provider)
    found = [
        finding
        for subject, key, value in _subjects(config)
        for demand in _listed(validation, subject)
        for finding in _unmet(config, demand, key, value)
    ]
    for name in _listed(validation, "rules"):
        if name.text not in NAMED:
            raise InputError(name.problem(f"there is no rule called {name.text}", did_you_mean(name.text, NAMED)))
        found += NAMED[name.text](config)
    first: dict[Key, Finding] = {}
    for finding in found:
        first.setdefault(finding.key, finding)
    return list(first.values())


def _listed(validation: Node, key: str) -> list[Node]:
    return validation.fields[key].items if key in validation.fields else []


def _subjects(config: Config) -> Iterator[tuple[str, Key, str]]:
    yield "name", ("name",), config.name
    for key, value in config.keys["provider"]["tags"].items():
        yield "tag", ("provider", "tags", key), f"{key}={value}"
    for index, entry in entries(config):
        yield from (("zone", ("nodes", index, "zones", n), zone) for n, zone in enumerate(entry["zones"]))
        yield from (("file", ("nodes", index, "files", n, "path"), f["path"]) for n, f in enumerate(entry["files"]))
        yield from (("label", ("nodes", index, "labels", label), label) for label in entry["labels"])


def _unmet(config: Config, demand: Node, key: Key, value: str) -> Iterator[Finding]:
    """Yield a finding if `value` does not meet the demand.

    In a demand's texts, `$KEY` is a setting of the provider. The message and the hint also have `$value` and `$room`.
    """
    settings = {name: "" if setting is None else str(setting) for name, setting in config.keys["provider"].items()}
    words = settings | {"value": value}
    is_met = not (reserved := demand.get("reserved")) or value != reserved.text
    if longest := demand.get("longest"):
        room = int(longest.text) - len(Template(demand.text_at("suffix")).safe_substitute(settings))
        words["room"] = str(room)
        is_met &= len(value) <= room
    if pattern := demand.get("pattern"):
        is_met &= _matches(pattern, value, settings)
    if not is_met:
        message, hint = (Template(demand.text_at(text)).safe_substitute(words) for text in ("message", "hint"))
        yield Finding(key, message, hint)


def _matches(pattern: Node, value: str, settings: dict[str, str]) -> bool:
    """Return whether `value` matches. Every value matches a pattern that refers to a setting that is not set."""
    template = Template(pattern.text)
    needed = {name: re.escape(settings[name]) for name in template.get_identifiers() if name in settings}
    try:
        return not all(needed.values()) or bool(re.fullmatch(template.safe_substitute(needed), value))
    except re.error as error:
        raise InputError(pattern.problem(f"this pattern is not a valid regular expression: {error.msg}")) from None
