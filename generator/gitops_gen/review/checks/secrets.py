"""Checks that no object puts a Secret's plain data or a private key in git."""

from __future__ import annotations

from collections.abc import Iterator

from gitops_gen.errors import Problem
from gitops_gen.state.subject import Subject
from gitops_gen.support.kube.objects import strings
from gitops_gen.support.kube.private_keys import ALTERNATIVES, holds_private_key


def secrets_hold_no_plain_data(subject: Subject) -> Iterator[Problem]:
    for manifest in [*subject.management, *subject.workload]:
        group, kind, namespace, name = manifest.identity
        if (group, kind) != ("", "Secret") or f"{namespace}/{name}" in subject.allowed_secrets:
            continue
        values = strings([manifest.body.get("data"), manifest.body.get("stringData")])
        if any(value and not (manifest.verbatim is not None and value.startswith("ENC[")) for value in values):
            hint = f"{ALTERNATIVES}\nIf nothing in the object is secret, add {namespace}/{name} to secrets.allow."
            yield manifest.problem("this Secret would put its plain data in git", hint)


def nothing_holds_a_private_key(subject: Subject) -> Iterator[Problem]:
    for manifest in [*subject.management, *subject.workload]:
        if holds_private_key(manifest.body):
            yield manifest.problem("this object would put a private key in git", ALTERNATIVES)


RULES = (secrets_hold_no_plain_data, nothing_holds_a_private_key)
