"""A check for values that have the type that a provider's CRD asks for, but that the provider refuses in a template."""

from __future__ import annotations

from collections.abc import Iterator

from gitops_gen.errors import Problem
from gitops_gen.state.refusals import refusals_in
from gitops_gen.state.subject import Subject
from gitops_gen.support.kube.objects import map_at


def provider_admits_templates(subject: Subject) -> Iterator[Problem]:
    """Warn of each refused field. It is not an error, because another version of the provider may admit the field."""
    if subject.spec is None:
        return
    config = subject.spec.config
    facts, provider = config.provider_facts, config.keys["provider"]["name"]
    for kind, rules, key in (
        ("Cluster", facts["clusterRefusals"], "provider.spec"),
        ("Machine", facts["machineRefusals"], "the pool's machine.spec"),
    ):
        for manifest in subject.cluster_api(f"{facts['kindPrefix']}{kind}Template"):
            spec = map_at(manifest.body, "spec", "template", "spec")
            for path, reason, _ in refusals_in(spec, rules, manifest.identity.namespace):
                yield manifest.advice(
                    f"the {provider} provider refuses {path} in this {kind.lower()} template, because {reason}",
                    f"Correct the field in {key}, or in the patch that sets it.",
                )


RULES = (provider_admits_templates,)
