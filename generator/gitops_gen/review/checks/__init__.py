"""Rules over the finished objects. Each module lists its `RULES`."""

from __future__ import annotations

from dataclasses import replace

from gitops_gen.errors import Problem
from gitops_gen.features import FEATURES
from gitops_gen.model.build import Manifest
from gitops_gen.review.checks import references, secrets
from gitops_gen.spec import Config
from gitops_gen.state.metadata import CLUSTER_API
from gitops_gen.state.subject import Subject
from gitops_gen.support.discovery import rules_in

_FOR_ANY_OBJECT = (references.objects_are_unique, *secrets.RULES)


def findings(subject: Subject, config: Config) -> list[Problem]:
    rules = [*rules_in(__name__), *(rule for feature in FEATURES for rule in feature.checks)]
    if config.origin != "imported":
        return [finding for rule in rules for finding in rule(subject)]
    # An imported cluster's machines already run, so most rules skip its Cluster API objects. `imported/` checks them.
    rest = replace(subject, management=[one for one in subject.management if not _is_machinery(one)])
    found = (rule(subject if rule in _FOR_ANY_OBJECT else rest) for rule in rules)
    return [finding for of_rule in found for finding in of_rule]


def _is_machinery(manifest: Manifest) -> bool:
    return manifest.identity.group.endswith(CLUSTER_API)
