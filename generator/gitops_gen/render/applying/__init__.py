"""Preparing objects for a server-side apply on every sync. Helm, by contrast, writes an object only when it changes."""

from __future__ import annotations

from gitops_gen.model.build import Build
from gitops_gen.render.applying import duplicates, owned_fields, replicas

__all__ = ["prepare"]


def prepare(build: Build) -> Build:
    return replicas.leave_to_autoscalers(owned_fields.leave_out(duplicates.resolve(build)))
