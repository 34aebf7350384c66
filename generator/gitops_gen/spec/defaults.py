"""The defaults that depend on other values. The fixed defaults are in the schema."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import Any

from gitops_gen.errors import MissingKey, Problem, did_you_mean
from gitops_gen.spec.layers.merge import entry_name, merge_entry
from gitops_gen.support.yamlio import Node
from gitops_gen.support.yamlio.scalars import resolve

MACHINE_ROLES = ("control-plane", "worker")
# For each include of the schema, the optional keys that always have a value after `fill`.
FILLED = {
    "gitops": ("delivery",),
    "podSecurity": ("audit", "warn"),
    "node": ("name", "role"),
    "controlPlane": ("schedulable",),
}
_MACHINE_SETTING = re.compile(r"(?:nodes[^.]*(?:\.[^.]+)?|nodeDefaults)\.machine\.(\w+)")
_ENGINE_NAMESPACES = {"argocd": "argocd", "flux": "flux-system"}


def complete_nodes(source: Node) -> tuple[Node, list[Problem]]:
    """Drop disabled entries, add a control plane if there is none, and merge `nodeDefaults` under each entry."""
    nodes = source.get("nodes") or Node([], source.at, "nodes")
    if not (nodes.is_null or isinstance(nodes.value, list)):
        return source, []  # the schema reports the wrong type
    disabled = [entry for entry in nodes.items if resolve(entry.text_at("enabled").lower()) is False]
    entries = [entry for entry in nodes.items if entry not in disabled]
    problems = [
        entry.problem(
            f"there is no entry called {entry_name(entry)} to disable",
            did_you_mean(entry_name(entry), map(entry_name, entries)),
        )
        for entry in disabled
        if not entry.get("role")
    ]
    if not any(_role(entry) == "control-plane" for entry in entries):
        entries.append(Node.of({"role": "control-plane"}, nodes.at, "nodes.control-plane"))
    if defaults := source.get("nodeDefaults"):
        entries = [_inherit(defaults, entry) for entry in entries]
    return replace(source, value=source.fields | {"nodes": replace(nodes, value=entries)}), problems


def once_for_all_entries(problems: list[Problem], source: Node) -> list[Problem]:
    """Return `problems` with each missing machine setting reported only for the entries that make machines.

    A setting that no entry has is reported once, under `nodeDefaults`.
    """
    entries = (source.get("nodes") or Node([], source.at)).items
    makers = [entry for entry in entries if _role(entry) in MACHINE_ROLES]
    kept = []
    for problem in problems:
        setting = _MACHINE_SETTING.fullmatch(problem.key) if isinstance(problem, MissingKey) else None
        if setting is None:
            kept.append(problem)
        elif not any(_has_setting(entry, setting[1]) for entry in makers):
            shared = source.problem(problem.message, path=("nodeDefaults", "machine", setting[1]))
            kept.append(replace(problem, at=shared.at, key=shared.key))
        else:
            lacking = [entry for entry in makers if not _has_setting(entry, setting[1])]
            kept += [replace(problem, at=entry.at, key=f"{entry.key}.machine.{setting[1]}") for entry in lacking]
    return list(dict.fromkeys(kept))


def fill(data: dict[str, Any], origin: str) -> None:
    gitops, security, control_plane = data["gitops"], data["podSecurity"], data["controlPlane"]
    without_engine = "helm" if origin == "existing" else "crs"
    gitops["delivery"] = gitops["delivery"] or (without_engine if gitops["engine"] == "none" else "sync")
    gitops["namespace"] = gitops["namespace"] or _ENGINE_NAMESPACES.get(gitops["engine"])
    for mode in ("audit", "warn"):
        security[mode] = security[mode] or security["enforce"]
    for entry in data["nodes"]:
        entry["name"] = entry["name"] or entry["role"]
        is_unsized = entry["role"] in MACHINE_ROLES and entry["replicas"] is None and not entry["autoscale"]
        if is_unsized and origin == "generated":  # an imported pool with no size keeps its current size
            entry["replicas"] = 1
    if control_plane["schedulable"] is None:
        control_plane["schedulable"] = not any(entry["role"] == "worker" for entry in data["nodes"])


def _has_setting(entry: Node, key: str) -> bool:
    value = entry.get("machine", key)
    return value is not None and not value.is_null


def _role(entry: Node) -> str:
    return entry.text_at("role").lower()


def _inherit(defaults: Node, entry: Node) -> Node:
    if _role(entry).startswith("external-"):
        return entry
    skipped = ("role", "name", "enabled", *(["autoscale"] if _role(entry) == "control-plane" else []))
    fields = {key: node for key, node in defaults.fields.items() if key not in skipped}
    return merge_entry(replace(defaults, value=fields), entry)
