"""The check of a repository's own `defaults.yaml`, which replaces the whole bundled file."""

from __future__ import annotations

from collections.abc import Iterator

from gitops_gen.blueprint import Blueprint
from gitops_gen.errors import Advice, Location, Problem
from gitops_gen.spec import formats
from gitops_gen.spec.config import Config
from gitops_gen.support.yamlio import Node


def own_defaults_keep_ours(config: Config) -> Iterator[Problem]:
    """Warn of bundled defaults that the user's file drops. A setting that any layer gives or nulls does not count."""
    for name in ("defaults.yaml", f"{config.provider_folder}/defaults.yaml"):
        if not formats.is_own(config.blueprint, name):
            continue
        lost = list(_missing(Blueprint.bundled().mapping(name), config.source))
        if config.flags_of("apiServer").get("tls-min-version") == "VersionTLS13":  # TLS 1.3 has no cipher setting
            lost = [key for key in lost if not key.endswith(".tls-cipher-suites")]
        if lost:
            yield Advice(
                f"this file replaces the bundled one, and so drops: {', '.join(lost)}",
                Location(config.blueprint.label(name)),
                hint=f"Copy each setting from gitops-gen's blueprints/{name}, or set it to null to drop it on purpose.",
            )


def _missing(ours: Node, merged: Node | None) -> Iterator[str]:
    if merged and merged.is_null and not merged.is_blank:
        return
    if not ours.fields and (merged is None or merged.is_blank):
        yield from filter(None, [ours.key])
    for key, child in ours.fields.items():
        yield from _missing(child, merged and merged.get(key))


RULES = (own_defaults_keep_ours,)
