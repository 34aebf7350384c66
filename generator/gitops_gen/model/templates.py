"""Rendering blueprint templates into manifests."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from gitops_gen.blueprint import Blueprint
from gitops_gen.errors import InputError, Location, Problem
from gitops_gen.model.build import Manifest
from gitops_gen.support.kube.merge import merge_objects
from gitops_gen.support.kube.objects import Identity, identity, malformed


def manifests(blueprint: Blueprint, names: Iterable[str], context: dict[str, Any]) -> tuple[Manifest, ...]:
    """Return the objects of these templates. A repeated object is merged into its first occurrence."""
    found: dict[Identity, Manifest] = {}
    for name in names:
        at = Location(blueprint.label(name))
        for body in blueprint.documents(name, context):
            if reason := malformed(body):
                raise InputError(
                    Problem(f"this template renders a document that is not a Kubernetes object: {reason}", at)
                )
            if first := found.get(identity(body)):
                found[identity(body)] = first.with_body(merge_objects(first.body, body))
            else:
                found[identity(body)] = Manifest(body, at)
    return tuple(found.values())
