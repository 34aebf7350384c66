"""The check of the user's scheduler extenders, which gitops-gen combines with its own scheduler configuration."""

from __future__ import annotations

from collections.abc import Iterator

from gitops_gen.errors import Problem
from gitops_gen.spec.config import Config


def extenders_are_a_list_of_maps(config: Config) -> Iterator[Problem]:
    path = ("controlPlane", "scheduler", "configuration", "extenders")
    extenders = config.keys["controlPlane"]["scheduler"]["configuration"].get("extenders") or []
    hint = "Write each extender as an item, such as: - urlPrefix: https://extender.example.com"
    if not isinstance(extenders, list):
        yield config.problem(path, "the value must be a list", hint)
        return
    for index, extender in enumerate(extenders):
        if not isinstance(extender, dict):
            yield config.problem((*path, index), "an extender must be a map", hint)


RULES = (extenders_are_a_list_of_maps,)
