"""The user's request: the layers of cluster.yaml, merged and checked, and what is derived from them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import cast

from gitops_gen.blueprint import Blueprint
from gitops_gen.errors import InputError, MissingKey, Problem, did_you_mean, raise_if_any
from gitops_gen.spec import defaults, formats, images, layers, list_keys, made_elsewhere, references, values_files
from gitops_gen.spec.config import Config
from gitops_gen.spec.keys import Keys
from gitops_gen.spec.schema import load_schema, read
from gitops_gen.spec.schema.load import taken_keys
from gitops_gen.spec.schema.read import read_without
from gitops_gen.support.discovery import rules_in
from gitops_gen.support.yamlio import Node

__all__ = ["API_VERSION", "Config", "check_format", "configure"]

API_VERSION = "gitops-gen/v1"

KeyRule = Callable[[Config], Iterable[Problem]]


def configure(written: Node, root: Path, edition: int, more_rules: Iterable[KeyRule] = ()) -> Config:
    """Return the configuration that `written` gives in the repository at `root`.

    Raise InputError with all of its problems if it has any. `edition` is the cluster's edition, which applies unless
    the settings name another.
    """
    check_format(written, "ClusterConfig")
    blueprint = layers.blueprint_of(root, written)
    source, overlays = layers.stack(written, root, blueprint, edition)
    provider = _known_provider(source, blueprint)
    origin = blueprint.origin_of(provider)
    if origin != "generated":
        raise_if_any(made_elsewhere.refused_keys(source, overlays, origin, root))
    source, problems = defaults.complete_nodes(source)
    schema, taken = load_schema(blueprint, provider), taken_keys(blueprint, provider)
    source, reference_problems = references.resolve(source, schema)
    raise_if_any(reference_problems)
    source, list_findings = list_keys.resolve(source, schema)
    source, image_problems = (source, []) if "images" in taken.get("machine", ()) else images.choose(source, schema)
    source, file_problems = (
        (source, []) if "valuesFiles" in taken.get("addon", ()) else values_files.resolve(source, root)
    )
    reading = read(schema, "cluster", source)
    problems += [*image_problems, *file_problems, *defaults.once_for_all_entries(reading.problems, source)]
    keys = read_without(taken, schema, "cluster", source) if taken else reading.data
    for data in (reading.data, keys) if taken else (keys,):
        defaults.fill(data, origin)
    config = Config(cast("Keys", keys), reading.data, source, root, blueprint, edition, overlays, (), not problems)
    # The rules run even if the schema found problems, so that the user sees every problem at once.
    rules = rules_in(f"{__name__}.rules") if origin == "generated" else made_elsewhere.RULES
    findings = (found for rule in (*rules, *more_rules) for found in rule(config))
    warnings = raise_if_any([*problems, *list_findings, *_without_echoes(findings, problems, reading.incomplete)])
    return replace(config, warnings=tuple(warnings))


def check_format(written: Node, kind: str) -> None:
    """Raise InputError for a file of another kind or a newer format, in which every key would look wrong."""
    version = written.text_at("apiVersion")
    if version.startswith("gitops-gen/v") and version != API_VERSION:
        message = f"this gitops-gen reads {API_VERSION}, but the file's format is {version}"
        raise InputError(written.problem(message, "Upgrade gitops-gen.", ("apiVersion",)))
    uses = {"Cluster": "new-cluster --from-kind", "ClusterConfig": "new-cluster --config", "Fleet": "fleet render"}
    if (found := written.text_at("kind")) != kind and found in uses:
        hint = f"To use a file of kind {found}, run: gitops-gen {uses[found]} FILE"
        raise InputError(written.problem(f"the kind must be {kind}, but is {found}", hint, ("kind",)))


def _known_provider(source: Node, blueprint: Blueprint) -> str:
    name, known = layers.provider_name(source), blueprint.subfolders("providers")
    if (provider := source.get("provider")) and provider.text:
        raise InputError(provider.problem("the value must be a map", f"Write: provider: {{name: {provider.text}}}"))
    if name not in known:
        raise InputError(
            source.problem(f"there is no provider called {name}", did_you_mean(name, known), ("provider", "name"))
        )
    formats.provider_facts(blueprint, name)  # a fault in provider.yaml is reported first, because it causes others
    return name


def _without_echoes(findings: Iterable[Problem], known: list[Problem], incomplete: list[str]) -> Iterator[Problem]:
    """Yield the findings, except those about a value that could not be read or about the map that lacks it."""
    places = {(problem.at, problem.key if isinstance(problem, MissingKey) else "") for problem in known}
    inside = tuple(f"{key}{separator}" for key in incomplete for separator in ".[")
    for found in findings:
        may_read_a_stand_in = f"{found.key}.".startswith(inside) and not isinstance(found, MissingKey)
        if not places & {(found.at, ""), (found.at, found.key)} and not may_read_a_stand_in:
            yield found
