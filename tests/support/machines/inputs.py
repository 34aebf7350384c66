"""The repository that boots, and the images that its cluster needs."""

import re
from pathlib import Path

from support.machines.debian import guest_system
from support.machines.kept import call
from support.repo import Repo, tree

FOLDER = Path(__file__).with_name("repo")
POOL = "general"
BUSYBOX = "docker.io/library/busybox:1.37.0"
# With these settings, a cluster that a test boots for itself is ready sooner.
NO_TELEMETRY = ("telemetry=null", *(f"addons.{name}.enabled=false" for name in ("tas", "prometheus", "node-exporter")))


def repository(parent, *settings, source=FOLDER):
    """It has `hardened`, and one setting of each kind. `settings` change it, as `--set` does."""
    key = call("ssh-keygen", "-y", "-f", guest_system() / "key").strip()
    settings = (f"nodes.{POOL}.users=[{{name: ops, sudo: true, groups: [adm], sshKeys: ['{key}']}}]", *settings)
    repo = Repo.create(parent, source / "cluster.yaml", *(f"--set={setting}" for setting in settings), commit=True)
    repo.write("patches/kustomization.yaml", (source / "patches/kustomization.yaml").read_text())
    return repo.render().commit()


def images_of(repo):
    """Those that its manifests and its README name, and one with a shell for the tests."""
    text = b"".join(tree(repo.root / "rendered").values()).decode() + repo.read("README.md")
    return {BUSYBOX, *re.findall(r'(?:\bimage:|--image) "?([\w.-]+/[\w./-]+:[\w.-]+)', text)}
