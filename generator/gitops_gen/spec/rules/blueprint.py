"""The rules that a provider or a repository's own blueprint brings."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from gitops_gen.blueprint import Blueprint
from gitops_gen.errors import REQUIRED, MissingKey, Problem
from gitops_gen.spec import formats, provider_validation
from gitops_gen.spec.config import Config
from gitops_gen.support.yamlio.node import KeyPath


def provider_accepts_the_settings(config: Config) -> Iterator[Problem]:
    """Yield the findings of the provider's `validation`, unless the provider has a bundled `checks.yaml.j2`.

    That template gives the same findings, so that a user who replaces the template replaces the findings too.
    """
    if not Blueprint.bundled().has(f"{config.provider_folder}/checks.yaml.j2"):
        for finding in provider_validation.findings(config, config.keys["provider"]["name"]):
            yield _problem(config, finding._asdict())


def blueprint_checks_pass(config: Config) -> Iterator[Problem]:
    """Yield the findings of each `checks.yaml.j2`. A finding has `key`, `message`, `hint` and `warning`."""
    context = config.template_context | {
        "provider_findings": lambda name: [one._asdict() for one in provider_validation.findings(config, name)],
        "rule_findings": lambda name: [one._asdict() for one in provider_validation.NAMED[name](config)],
    }
    for name in ("checks.yaml.j2", f"{config.provider_folder}/checks.yaml.j2"):
        # A bundled template only passes on what gitops-gen's rules find, so it can run even if a value is bad.
        if config.blueprint.has(name) and (config.is_complete or not formats.is_own(config.blueprint, name)):
            yield from findings_of(config, name, context)


def findings_of(config: Config, template: str, context: dict[str, Any], below: KeyPath = ()) -> Iterator[Problem]:
    """Yield the findings that the template gives. Their keys are relative to `below`."""
    for finding in config.blueprint.document(template, context):
        fields = finding if isinstance(finding, dict) else {"message": finding}
        formats.check(config.blueprint, template, "finding", fields)
        yield _problem(config, fields, below)


def _problem(config: Config, fields: dict[str, Any], below: KeyPath = ()) -> Problem:
    report = config.advice if fields.get("warning") else config.problem
    key = fields.get("key", [])
    path = key if isinstance(key, list | tuple) else str(key).split(".")
    problem = report((*below, *path), str(fields.get("message")), str(fields.get("hint", "")))
    # A template marks a missing key with the message REQUIRED, and `new-cluster` then asks for the key.
    return MissingKey(**vars(problem)) if problem.message == REQUIRED and not fields.get("warning") else problem


RULES = (provider_accepts_the_settings, blueprint_checks_pass)
