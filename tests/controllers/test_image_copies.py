"""skopeo and crane fill a mirror from what `show images` prints, with the guide's script."""

import os
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest

from support import network
from support.controllers.authority import Authority
from support.controllers.binaries import controller
from support.manual import script_in
from support.registry import start_registry

pytestmark = [pytest.mark.controllers, pytest.mark.isolated]

MIRROR = "harbor.example.com/mirror"
DOCKER_HUB = ("index.docker.io", "registry-1.docker.io")
# One registry on loopback answers for all of these.
HOSTS = ("harbor.example.com", "example.com", "registry.k8s.io", "quay.io", "ghcr.io", *DOCKER_HUB)
SKOPEO = 'skopeo copy --all "docker://$source" "docker://$target"    # or: '
POD = "{apiVersion: v1, kind: Pod, metadata: {name: app, namespace: default}, spec: {containers: [%s]}}"


@pytest.fixture
def shell(rig, tmp_path):
    authority = Authority(tmp_path / "authority", *(f"DNS:{host}" for host in HOSTS))
    network.resolve(tmp_path, dict.fromkeys(HOSTS, "127.0.0.1"))
    start_registry(rig, tmp_path, authority=authority)
    policy = tmp_path / ".config/containers/policy.json"  # skopeo starts only with one
    policy.parent.mkdir(parents=True)
    policy.write_text('{"default": [{"type": "insecureAcceptAnything"}]}')
    folders = (controller("skopeo").parent, controller("crane").parent, Path(sys.executable).parent, os.environ["PATH"])
    cache = os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")
    env = {
        "PATH": ":".join(map(str, folders)),
        "HOME": tmp_path,
        "XDG_CACHE_HOME": cache,
        "SSL_CERT_FILE": authority.ca,
    }

    def run(script, folder=tmp_path):
        done = subprocess.run(["sh", "-ec", script], cwd=folder, env=os.environ | env, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout.strip()

    return run


@pytest.mark.parametrize("copier", ["skopeo", "crane"])
def test_each_image_that_the_cluster_pulls_is_then_in_the_mirror(new, shell, tmp_path, copier):
    def publish(reference):
        """An image that differs from each other one, and its digest."""
        with tarfile.open(tmp_path / "layer.tar", "w") as layer:
            layer.addfile(tarfile.TarInfo(reference))
        return shell(f"crane append --new_layer layer.tar --new_tag {reference}").partition("@")[2]

    repo = new("kubernetesVersion: v1.34.3")
    digests = {image: publish(image) for image in repo.json("show", "images")["images"]}
    assert len(digests) > 10
    pinned = publish("example.com/app:1")
    digests |= {f"example.com/app:1@{pinned}": pinned, f"example.com/app@{pinned}": pinned}
    containers = (f"{{name: c{n}, image: '{MIRROR}/{image}'}}" for n, image in enumerate(list(digests)[-2:]))
    repo.write("resources/workload/app.yaml", POD % ", ".join(containers)).set(f"images.mirror={MIRROR}").render()

    script = script_in("guides/air-gapped.md", "Copy the images")
    assert SKOPEO in script
    shell(script if copier == "skopeo" else script.replace(SKOPEO, ""), repo.root)
    arrived = [shell(f"crane digest {image}") for image in repo.json("show", "images")["images"] if MIRROR in image]
    assert sorted(arrived) == sorted(digests.values())
