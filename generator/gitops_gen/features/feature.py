"""What a feature can add to the pipeline."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from gitops_gen.errors import Problem
from gitops_gen.model.layout import DeliverableKey
from gitops_gen.spec import Config, KeyRule
from gitops_gen.spec.cluster import ClusterSpec
from gitops_gen.spec.topology import Topology
from gitops_gen.state.comparison import Comparison
from gitops_gen.state.findings import Change, Note
from gitops_gen.state.subject import Subject

SpecRule = Callable[[ClusterSpec], Iterable[Problem]]


@dataclass(frozen=True)
class Feature:
    """The parts that one feature adds to the pipeline. Each is optional, and they run in the order of the fields."""

    key_rules: tuple[KeyRule, ...] = ()  # rules that need only the keys
    topology: Callable[[Topology, Config], Topology] | None = None
    context: Callable[[Config], dict[str, Any]] | None = None  # more names for blueprint templates
    context_needs: Mapping[str, str] = field(default_factory=dict)  # a name is empty while its add-on is off
    rules: tuple[SpecRule, ...] = ()  # rules that need to know which add-ons are on
    file_rules: tuple[SpecRule, ...] = ()  # rules on the repository's other files, which `show` does not run
    kept_empty: tuple[DeliverableKey, ...] = ()  # add-ons that stay synced once off, so their last object is pruned
    checks: tuple[Callable[[Subject], Iterable[Problem]], ...] = ()  # checks of the finished objects
    plan_rules: tuple[Callable[[Comparison], Iterable[Change | Note]], ...] = ()
    in_users_namespaces: tuple[DeliverableKey, ...] = ()  # add-ons whose namespaces no clean-up may delete
