"""What an upgrade means for cells."""

from __future__ import annotations

from collections.abc import Iterator

from gitops_gen.state.comparison import Comparison
from gitops_gen.state.findings import Note


def flags_wait_for_the_version(comparison: Comparison) -> Iterator[Note]:
    if comparison.config.keys["cells"] and comparison.next_minor == 34:
        yield Note(
            "The API server's flags for cells need Kubernetes 1.34, but the ClusterClass with those flags syncs "
            "before the Cluster with the new version. Set spec.paused on the Cluster until both have synced."
        )


RULES = (flags_wait_for_the_version,)
