"""The patches as blueprint templates see them."""

from __future__ import annotations

from collections import Counter
from typing import Any

from gitops_gen.features.static_pods.sources import read_patches
from gitops_gen.spec import Config
from gitops_gen.support import yamlio


def template_names(config: Config) -> dict[str, Any]:
    """Return the patches' file names and contents, as `static_pod_patches`.

    kubeadm applies the files in the order of their names. The number 000 is kept for the blueprint's own patch.
    """
    counts: Counter[str] = Counter()
    files = {}
    for patch in read_patches(config)[0]:
        counts[patch.target] += 1
        files[f"{patch.target}{counts[patch.target]:03}+{patch.type}.yaml"] = yamlio.dump(patch.node.plain())
    return {"static_pod_patches": files}
