"""`identity`: how an add-on signs in to the cloud. catalogue/_signing-in.yaml.j2 gives it to the pods."""

from __future__ import annotations

from collections.abc import Iterator

from gitops_gen.errors import Problem
from gitops_gen.features.catalogue.rules import chosen
from gitops_gen.spec.cluster import ClusterSpec


def identities_can_be_used(spec: ClusterSpec) -> Iterator[Problem]:
    config = spec.config
    has_issuer = config.keys["controlPlane"]["serviceAccountIssuer"]
    for name, written in config.keys["addons"].items():
        if not (identity := written["identity"]) or not (addon := spec.addons.get(name)):
            continue
        path, given = ("addons", name, "identity"), [key for key, value in identity.items() if value]
        taken = addon.fields.get("identities", ())
        if not addon.is_from_catalogue:
            hint = "Remove this key, and give the login through the chart's own values."
            yield config.problem(path, "only an add-on of the catalogue takes an identity", hint)
        elif len(given) != 1:
            yield config.problem(path, "an identity needs exactly one of secretRef and role", "Set one of the two.")
        elif not taken:
            hint = "Remove this key, and give any login through the chart's values or the add-on's own objects."
            yield config.problem(path, f"{name} takes no identity on this cluster", hint)
        elif given[0] not in taken:
            message = "a role works only where both the machines and the service are on aws"
            yield config.problem((*path, given[0]), message, "Name a Secret in identity.secretRef.")
        elif identity["role"] and not (has_issuer or "service-account-issuer" in config.flags_of("apiServer")):
            message = "AWS cannot check this cluster's tokens, because their issuer has no public address"
            hint = (
                "Set controlPlane.serviceAccountIssuer to a public URL, and publish the issuer's discovery document "
                "and keys there."
            )
            yield config.problem((*path, "role"), message, hint)


def role_is_not_lent_to_workloads(spec: ClusterSpec) -> Iterator[Problem]:
    config = spec.config
    if config.keys["provider"]["name"] == "aws" and config.keys["controlPlane"]["schedulable"]:
        for addon in (addon for addon in chosen(spec) if addon.fields.get("usesMachineIdentity")):
            message = "this add-on uses the control plane's IAM role, which every pod on those machines can then use"
            yield config.advice(("addons", addon.name), message, "Give the add-on identity.role or identity.secretRef.")


RULES = (identities_can_be_used, role_is_not_lent_to_workloads)
