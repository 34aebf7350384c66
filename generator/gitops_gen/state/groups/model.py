"""Machines that are made alike and change together, however they are declared."""

from __future__ import annotations

import enum
from dataclasses import dataclass, field
from typing import Any

from gitops_gen.spec.topology import Range
from gitops_gen.support.kube.objects import Obj


class Wait(enum.Enum):
    """Why Cluster API does not replace a group's machines yet."""

    PAUSED = "the pause"
    HELD = "the hold"
    ON_DELETE = "the OnDelete strategy"


@dataclass(frozen=True)
class Group:
    """A group of like machines. Each declared field goes into one attribute, and `unread` takes the rest."""

    key: tuple[str, ...]  # a new key is a new group, and Cluster API deletes the old machines
    pool: str  # the pool's name in a plan. The groups of one pool are reported together
    size: Range
    autoscale: Range | None = None
    zone: str | None = None
    version: str = ""
    content: Obj = field(default_factory=dict)  # the machines are replaced when this changes
    templates: Obj = field(default_factory=dict)  # the specs of templates that Cluster API compares by name only
    computed: Any = None  # the class patches that were not evaluated, with their inputs
    flaws: tuple[str, ...] = ()
    replace_after: Any = None
    wait: Wait | None = None
    settings: Obj = field(default_factory=dict)  # fields that change in place on existing machines
    unread: Obj = field(default_factory=dict)
    kubeadm: Obj | None = None  # set only for a control plane
    is_machine_pool: bool = False  # its provider, and not Cluster API, decides what a change does
