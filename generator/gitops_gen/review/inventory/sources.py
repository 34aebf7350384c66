"""The search for newer tags of the folders that a cluster takes from git."""

from __future__ import annotations

import re
from dataclasses import dataclass

from gitops_gen.errors import HostError, Problem
from gitops_gen.spec.layers.git_sources import git_sources
from gitops_gen.support.charts.versions import is_lower
from gitops_gen.support.programs import git_remote
from gitops_gen.support.yamlio import Node

_VERSIONED = re.compile(r"(.*?)(\d+(?:\.\d+){0,2}(-[-.\w]+)?)", re.ASCII)


@dataclass(frozen=True)
class SourceAge:
    git: str
    path: str
    ref: str
    latest: str | None
    outdated: bool


def source_ages(written: Node) -> tuple[list[SourceAge], list[Problem]]:
    """Return the age of each git source, and a problem for each repository that does not answer."""
    found, problems, tags = [], list[Problem](), dict[str, list[str]]()
    for source in git_sources(written):
        try:
            tags[source.git] = tags.get(source.git) or git_remote.tags(source.git)
        except HostError as error:
            problems += (source.node.problem(one.message, one.hint) for one in error.problems)
        latest = _newest(source.ref, tags[source.git]) if source.git in tags else None
        found.append(SourceAge(source.git, source.path, source.ref, latest, latest not in (None, source.ref)))
    return found, problems


def _newest(ref: str, tags: list[str]) -> str | None:
    """Return the newest release whose tag starts as `ref` does, since one repository can number several things."""
    if not (newest := _VERSIONED.fullmatch(ref)):
        return None
    for tag in filter(None, map(_VERSIONED.fullmatch, tags)):
        if tag[1] == newest[1] and not tag[3] and is_lower(newest[2], tag[2]):
            newest = tag
    return newest[0]
