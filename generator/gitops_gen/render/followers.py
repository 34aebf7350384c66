"""Keeping the cloud controller and the autoscaler at the old minor until the control plane has the new one."""

from __future__ import annotations

from dataclasses import replace

from gitops_gen.model.build import CLUSTER
from gitops_gen.model.history import History
from gitops_gen.model.layout import folder_of
from gitops_gen.spec import Config
from gitops_gen.spec.cluster import ClusterSpec
from gitops_gen.spec.versions import FOLLOWERS
from gitops_gen.support import yamlio
from gitops_gen.support.kube.objects import dig
from gitops_gen.support.kube.version import OLDEST_KUBERNETES, Version


def held_back(config: Config, history: History) -> Config:
    """Return `config` with the minor at which to keep these add-ons, if they must stay behind the control plane.

    They lag by one minor at most, because Cluster API starts an upgrade only when the previous one has ended.
    """
    if config.origin == "existing" or not any(key.name in FOLLOWERS for key in history.lock.units):
        return config
    reached = config.keys["upgrade"]["reached"]
    known = max(history.lock.follows or _minor_of_output(history), Version.parse(reached).minor if reached else 0)
    # Cluster API refuses any larger step, so a cluster that takes one cannot be running yet.
    lags = 0 < config.version.minor - known <= 2 and config.version.minor > OLDEST_KUBERNETES.minor
    return replace(config, lagging_minor=config.version.minor - 1) if lags else config


def followed_minor(spec: ClusterSpec) -> int:
    """Return the minor that these add-ons follow, to record in the lock. Return 0 if the cluster has neither add-on."""
    return spec.config.lagging_minor or spec.config.version.minor if spec.addons.keys() & set(FOLLOWERS) else 0


def _minor_of_output(history: History) -> int:
    """Return the minor of the Cluster in the last output, or 0. It is needed when the lock records no minor."""
    copies = history.copies((f"{folder_of('management', CLUSTER)}/cluster-",))
    objects = (obj for copy in copies for content in copy.values() if content for obj in yamlio.load_all(content))
    return next(
        (Version.of_cluster(str(one)).minor for obj in objects if (one := dig(obj, "spec", "topology", "version"))), 0
    )
