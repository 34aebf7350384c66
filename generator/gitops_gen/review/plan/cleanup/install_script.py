"""What a state's install.sh does, read from the script itself."""

from __future__ import annotations

import re

from gitops_gen.model.layout import INSTALL_SCRIPT, DeliverableKey
from gitops_gen.state.comparison import State
from gitops_gen.support.kube.objects import Identity


def applied_with_kubectl(state: State) -> set[Identity]:
    """Return the objects that the script applies before or after a release. Helm does not know them."""
    files = set(_first_arguments(state, "apply --filename"))
    return {m.identity for folder in state.snapshot.folders for m in folder.manifests if m.origin.file in files}


def released_deliverables(state: State) -> list[DeliverableKey]:
    """Return the deliverables that the script installs with Helm, in the script's order."""
    return [DeliverableKey("workload", name) for name in _first_arguments(state, "release")]


def _first_arguments(state: State, command: str) -> list[str]:
    """Return the first argument of each call of `command`. Names of files and add-ons hold no space or quote."""
    script = state.snapshot.files.get(INSTALL_SCRIPT, b"").decode(errors="replace")
    return re.findall(rf"^{command} '?([^\s']+)", script, re.MULTILINE)
