"""What an upgrade means for the patches of static pods."""

from __future__ import annotations

from collections.abc import Iterator

from gitops_gen.state.comparison import Comparison
from gitops_gen.state.findings import Note


def patches_are_rechecked(comparison: Comparison) -> Iterator[Note]:
    for entry in comparison.config.keys["controlPlane"]["patches"] if comparison.next_minor else ():
        name = entry if isinstance(entry, str) else entry["path"]
        yield Note(
            f"Check the patches in {name} again, because kubeadm {comparison.new.version} may write static pods that "
            "differ from those that the patches were made for."
        )


RULES = (patches_are_rechecked,)
