"""The check that the settings hold no private key, because cluster.yaml is committed too."""

from __future__ import annotations

from collections.abc import Iterator

from gitops_gen.errors import Problem
from gitops_gen.spec.config import Config
from gitops_gen.support.kube.private_keys import ALTERNATIVES, SHORTEST_KEY, holds_private_key
from gitops_gen.support.yamlio import Node


def settings_hold_no_private_key(config: Config) -> Iterator[Problem]:
    pending: list[Node] = [config.source]
    while pending:
        node = pending.pop()
        pending += [*node.fields.values(), *node.items]
        if isinstance(node.value, str) and len(node.value) >= SHORTEST_KEY and holds_private_key(node.value):
            yield node.problem("this would put a private key in git", ALTERNATIVES)


RULES = (settings_hold_no_private_key,)
