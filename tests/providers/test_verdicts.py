"""`plan` agrees with what the providers' webhooks and Cluster API did when each field of a template changed."""

import json
from dataclasses import replace

import pytest

from gitops_gen import pipeline
from gitops_gen.review.plan import compare
from gitops_gen.state.fields import as_list
from gitops_gen.state.findings import Level
from gitops_gen.state.refusals import refusals_in
from gitops_gen.support import yamlio
from gitops_gen.support.kube.objects import map_at
from support import verdicts
from support.controllers.field_values import is_leaf, schemas_of
from support.repo import EXAMPLES

# A pool or two would only make each plan slower.
NO_POOLS = ("rendered/workload/", "rendered/gitops/", "rendered/bootstrap/")
# The recorded steps that `plan` is held to.
STEPS = {"aws": 274, "azure": 363, "docker": 47, "gcp": 134, "metal3": 53, "openstack": 590, "vsphere": 192}
# No cluster of ours starts with these: openstack's image is a patch of the class, and azure's webhook refuses the other.
IN_NO_CLUSTER = ("image.imageRef", "cloudProviderConfigOverrides.rateLimits")


def disagreement(verdict, plan):
    is_blocked = plan.level == Level.BLOCKED
    if verdict in (verdicts.STALLS, verdicts.REFUSED):
        return not is_blocked
    replaces = any(one.subject == "control plane" and one.effect.startswith("replaces") for one in plan.changes)
    return is_blocked or replaces != (verdict == verdicts.ROLLS)


@pytest.mark.parametrize("provider", verdicts.PROVIDERS)
def test_plan_blocks_what_was_refused_and_names_what_rolled(new, provider):
    repo = new(EXAMPLES / f"{provider}.yaml")
    generated, templates = pipeline.generate(repo.root), verdicts.templates_in(repo)
    files = {name: text for name, text in generated.files.items() if not name.startswith(NO_POOLS)}
    files["gitops-gen.lock"] = replace(generated.lock, files={}).text().encode()  # most of the time goes to reading
    bodies = {name: yamlio.load(text) for name, text in files.items() if "/management/templates/" in name}
    wrong, tried = [], 0
    for field in verdicts.recorded(provider):
        template = templates[field.of]
        (name,) = (name for name, body in bodies.items() if body == template)
        states = [files | {name: json.dumps(template | {"spec": spec}).encode()} for spec in field.specs(template)]
        for old, now, verdict in field.steps():
            # `plan` may block more of the cluster than a webhook does, such as a field that is read only once.
            if verdict != verdicts.UNREACHABLE and (
                field.of == "machine" or verdict in (verdicts.STALLS, verdicts.REFUSED)
            ):
                plan, tried = compare(states[old], states[now], generated.build.config, "HEAD"), tried + 1
                if disagreement(verdict, plan):
                    said = [one.effect for one in plan.changes]
                    wrong.append(
                        f"{field.of} {field.path}: {field.values[old]} -> {field.values[now]} {verdict}: {said}"
                    )
    assert not wrong, "\n".join(wrong)
    assert tried == STEPS[provider]


@pytest.mark.parametrize("provider", verdicts.PROVIDERS)
def test_each_listed_refusal_was_seen_and_none_fits_what_was_admitted(new, provider):
    repo = new(EXAMPLES / f"{provider}.yaml")
    facts, templates = pipeline.generate(repo.root).build.config.provider_facts, verdicts.templates_in(repo)
    seen, wrong = set(), []
    for field in verdicts.recorded(provider):
        specs = field.specs(templates[field.of])
        for _, now, verdict in field.steps():
            found = refusals_in(
                map_at(specs[now], "template", "spec"), facts[f"{field.of}Refusals"], repo.machines.name
            )
            if verdict in (verdicts.STALLS, verdicts.REFUSED):
                seen |= {(field.of, one.path, one.reason) for one in found}
            elif verdict != verdicts.UNREACHABLE:
                wrong += [(field.path, field.values[now], one) for one in found]
    listed = {
        (of, path, rule["reason"])
        for of in templates
        for rule in facts[f"{of}Refusals"]
        for path in as_list(rule["path"])
    }
    assert (wrong, listed - seen) == ([], set())


@pytest.mark.parametrize("provider", verdicts.PROVIDERS)
def test_each_field_of_the_crds_has_a_verdict(new, crds, provider):
    templates = verdicts.templates_in(new(EXAMPLES / f"{provider}.yaml"))
    leaves = {
        (of, path)
        for of, template in templates.items()
        for path, (schema, _) in schemas_of(crds, template).items()
        if is_leaf(schema)
    }
    fields = [field for field in verdicts.recorded(provider) if field.path]
    assert {(field.of, field.path) for field in fields} == leaves
    tried = {(one.of, one.path) for one in fields for *_, verdict in one.steps() if verdict != verdicts.UNREACHABLE}
    assert [path for _, path in leaves - tried if not path.startswith(IN_NO_CLUSTER)] == []
