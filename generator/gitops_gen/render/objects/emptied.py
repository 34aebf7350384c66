"""Folders that stay, empty, after their last object has gone.

An engine prunes only within a folder that it still syncs. Without the empty folder, removing one of two cells or
resources would delete it from the cluster, but removing the last one would not.
"""

from __future__ import annotations

from gitops_gen.engines import CONTROLLERS
from gitops_gen.features import FEATURES
from gitops_gen.model.build import RESOURCES, TEMPLATES, Build, Deliverable
from gitops_gen.model.delivered import Delivered
from gitops_gen.model.layout import SIDES, DeliverableKey

_KEPT = (
    *(DeliverableKey(side, RESOURCES) for side in SIDES),
    *(deliverable for feature in FEATURES for deliverable in feature.kept_empty),
)


def keep(build: Build, before: dict[DeliverableKey, Delivered]) -> Build:
    if build.config.keys["gitops"]["engine"] not in CONTROLLERS:
        return build
    for deliverable in _KEPT:
        if (was := before.get(deliverable)) and was.delivery == "sync" and not build.deliverable(*deliverable):
            needs = (TEMPLATES,) if deliverable.side == "management" else ()
            build = build.with_deliverable(
                Deliverable(deliverable.name, deliverable.side, depends_on=needs, namespace=was.namespace)
            )
    return build
