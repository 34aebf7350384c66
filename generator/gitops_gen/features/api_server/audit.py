"""`controlPlane.audit`: the API server's audit policy and its log."""

from __future__ import annotations

import os
from collections.abc import Iterator
from typing import Any

from gitops_gen.errors import Advice, InputError, Problem, raise_if_any
from gitops_gen.spec import Config
from gitops_gen.spec.machine_text import too_long_for_a_file
from gitops_gen.spec.schema import load_schema, read
from gitops_gen.support import paths, yamlio
from gitops_gen.support.kube.objects import Obj
from gitops_gen.support.yamlio import Node

_AUDIT = ("controlPlane", "audit")
_FLAG_OF_KEY = {
    "policy": "audit-policy-file",
    "maxAgeDays": "audit-log-maxage",
    "maxBackups": "audit-log-maxbackup",
    "maxSizeMB": "audit-log-maxsize",
}
_FILTERS = ("users", "userGroups", "verbs", "namespaces")


def template_names(config: Config) -> dict[str, Any]:
    own = _own_policy(config)
    return {"audit_policy": _text(own[1]) if own else config.blueprint.source("features/audit/policy.yaml")}


def _own_policy(config: Config) -> tuple[Node, Obj] | None:
    """Return the node and the data of the user's own audit policy, or None if no such policy is in use."""
    keys, node = config.keys["controlPlane"]["audit"], config.source.get(*_AUDIT, "policy")
    if not (keys and keys["enabled"] and keys["policy"] and node):
        return None
    if not isinstance(keys["policy"], str):
        return node, dict(keys["policy"])
    name = os.path.relpath(config.root / keys["policy"], config.root)
    if not (paths.is_inside(config.root, name) and (config.root / name).is_file()):
        hint = "Give the file's path from the folder of cluster.yaml, or write the policy here as a map."
        raise InputError(node.problem("there is no such file in the repository", hint))
    node = yamlio.read_mapping_file(config.root / name, name)
    reading = read(load_schema(config.blueprint, config.keys["provider"]["name"]), "gitops-gen.auditPolicy", node)
    raise_if_any(reading.problems)
    return node, reading.data


def _text(policy: Obj) -> str:
    def given(data: Any) -> Any:
        if isinstance(data, dict):
            return {key: given(value) for key, value in data.items() if value not in (None, [], {})}
        return [given(item) for item in data] if isinstance(data, list) else data

    return yamlio.dump(given(policy), sort=False)


def policy_is_usable(config: Config) -> Iterator[Problem]:
    try:
        own = _own_policy(config) if config.is_complete else None
    except InputError as error:
        yield from error.problems
        return
    if not own:
        return
    node, policy = own
    yield from too_long_for_a_file(
        config, (*_AUDIT, "policy"), _text(policy), "Join the rules that have the same level."
    )
    for index, rule in enumerate(policy["rules"]):
        if rule["nonResourceURLs"] and (rule["resources"] or rule["namespaces"]):
            message = "this rule has nonResourceURLs beside resources or namespaces, so the API server would not start"
            yield node.problem(message, "Split the rule into two rules.", ("rules", index))
        for number, entry in enumerate(rule["resources"]):
            path = ("rules", index, "resources", number)
            if entry["resourceNames"] and not entry["resources"]:
                yield node.problem(
                    "resourceNames needs resources, or the API server would not start",
                    "List the resources that have these names.",
                    path,
                )
            if "/" in entry["group"]:
                hint = f"Write the group without its version: {entry['group'].partition('/')[0]}"
                yield node.problem(
                    "this group includes a version, so the API server would not start", hint, (*path, "group")
                )
    if (leak := _rule_that_logs_secrets(policy["rules"])) is not None:
        hint = "Put the following rule before this one: {level: Metadata, resources: [{resources: [secrets]}]}"
        yield Advice(**vars(node.problem("this rule writes the data of Secrets to the log", hint, ("rules", leak))))


def _rule_that_logs_secrets(rules: list[Obj]) -> int | None:
    for index, rule in enumerate(rules):
        entries = [
            entry
            for entry in rule["resources"]
            if entry["group"] in ("", "*") and {"secrets", "*", "secrets/*"} & set(entry["resources"] or ["*"])
        ]
        if rule["nonResourceURLs"] or (rule["resources"] and not entries):
            continue
        if rule["level"].startswith("Request"):
            return index
        if not (any(rule[key] for key in _FILTERS) or (entries and all(one["resourceNames"] for one in entries))):
            return None
    return None


def keys_have_effect(config: Config) -> Iterator[Problem]:
    """Refuse a flag that would override an audit key that the user wrote. A flag may override a default."""
    keys, flags = config.keys["controlPlane"]["audit"], config.flags_of("apiServer")
    if not keys:
        return
    written = {key: flag for key, flag in _FLAG_OF_KEY.items() if config.is_written(*_AUDIT, key) and flag in flags}
    if not keys["enabled"]:
        written = {"enabled": "audit-policy-file"} if "audit-policy-file" in flags else {}
    for key, flag in written.items():
        if config.is_written("controlPlane", "apiServer", "extraArgs", flag):
            message = f"the API server's flag {flag} would override this key"
            hint = "Remove either the flag or this key."
        else:
            message = (
                "in the first edition, the overlay hardened has audit flags of its own, which would override this key"
            )
            hint = "Set edition: 2, which replaces the cluster's machines, or remove this key."
        yield config.problem((*_AUDIT, key), message, hint)


RULES = (policy_is_usable, keys_have_effect)
