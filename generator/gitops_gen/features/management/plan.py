"""Plan rules for what the Cluster API operator does, or refuses to do, when a provider changes."""

from __future__ import annotations

from collections.abc import Iterator

from gitops_gen.state.comparison import Comparison
from gitops_gen.state.findings import Change, Level, Note
from gitops_gen.support.kube.objects import dig
from gitops_gen.support.kube.version import Version


def providers_move_up(comparison: Comparison) -> Iterator[Change | Note]:
    for (_, name), old, new in comparison.altered:
        if name.group != "operator.cluster.x-k8s.io" or not (old and new):
            continue
        before, after = (str(dig(side.body, "spec", "version")) for side in (old, new))
        if Version.of_cluster(after) < Version.of_cluster(before):
            effect = "cannot be downgraded, because the Cluster API operator refuses an older version"
            causes = [f"version {before} -> {after}"]
            yield Change(Level.BLOCKED, str(name), effect, 0, causes, f"provider:{name.name}:{after}")
        elif old.body["spec"] != new.body["spec"]:
            yield Note(
                f"The Cluster API operator deletes the controller of the {name.kind} {name.name} and installs it "
                "again. The provider's CRDs and clusters stay, but no change reaches those clusters meanwhile."
            )


RULES = (providers_move_up,)
