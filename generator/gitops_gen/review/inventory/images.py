"""The images that a cluster pulls, and where to copy each from."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from gitops_gen.model.build import Build, Deliverable
from gitops_gen.spec import Config
from gitops_gen.spec.addons import folders_of
from gitops_gen.support.kube.cluster_api import file_contents, kubeadm_spec
from gitops_gen.support.kube.images import Reference, images_in, images_in_file
from gitops_gen.support.kube.objects import Obj, dig, map_at

# In this template, an add-on or a provider lists the `images` that no object names, and says what stays `unknown`.
_TEMPLATE = "_images.yaml.j2"
_OF_KUBERNETES = ("kube-apiserver", "kube-controller-manager", "kube-proxy", "kube-scheduler")
_REGISTRY = "registry.k8s.io"


@dataclass
class Images:
    pulled: set[Reference] = field(default_factory=set)
    unread_charts: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def add(self, images: Any, unknown: str = "") -> None:
        self.pulled.update(map(Reference.parse, images))
        self.notes += [unknown] if unknown else []


def images_of(build: Build) -> Images:
    found, spec = Images(), build.spec
    _add_declared(found, build.config, [build.config.provider_folder], spec.context)
    for deliverable in build.deliverables:
        bodies = [manifest.body for manifest in deliverable.manifests]
        for body in bodies:
            _add_of_object(found, build.config, body)
        if addon := spec.addons.get(deliverable.name):
            context = spec.context | {"addon": addon.fields, "values": deliverable.values}
            objects = {"objects": _of_chart(deliverable)}
            _add_declared(found, build.config, folders_of(build.config, addon.name), context | objects)
        found.unread_charts += [deliverable.name] if deliverable.referenced_chart else []
    return found


def _of_chart(deliverable: Deliverable) -> list[Obj]:
    return [manifest.body for manifest in deliverable.manifests if manifest.from_chart]


def _add_declared(found: Images, config: Config, folders: list[str], context: dict[str, Any]) -> None:
    for template in filter(config.blueprint.has, (f"{folder}/{_TEMPLATE}" for folder in folders)):
        given = config.blueprint.map(template, context)
        found.add(given.get("images", ()), given.get("unknown", ""))


def _add_of_object(found: Images, config: Config, body: Obj) -> None:
    if body["kind"] in ("KubeadmControlPlaneTemplate", "KubeadmConfigTemplate"):
        found.add(image for text in file_contents(kubeadm_spec(body)).values() for image in images_in_file(text))
    else:
        found.add(images_in(body))
    if body["kind"] == "KubeadmControlPlaneTemplate":
        _add_of_kubeadm(found, config, map_at(kubeadm_spec(body), "clusterConfiguration"))


def _add_of_kubeadm(found: Images, config: Config, cluster: Obj) -> None:
    version, minor = config.version, f"{config.version.major}.{config.version.minor}"
    known = config.blueprint.mapping("kubeadm-images.yaml")
    registry = cluster.get("imageRepository") or _REGISTRY
    found.add(f"{registry}/{name}:{version}" for name in _OF_KUBERNETES)
    coredns = config.blueprint.mapping("coredns.yaml").text_at("kubeadm", minor)
    parts = [
        ("pause", {}, registry, known.text_at(minor, "pause")),
        ("coredns", map_at(cluster, "dns"), f"{registry}/coredns" if registry == _REGISTRY else registry, coredns),
    ]
    if not dig(cluster, "etcd", "external"):
        parts.append(("etcd", map_at(cluster, "etcd", "local"), registry, known.text_at(minor, "etcd")))
    for name, written, repository, tag in parts:
        if tag := written.get("imageTag") or tag:
            found.add([f"{written.get('imageRepository') or repository}/{name}:{tag}"])
    if not (since := known.text_at(minor, "since")) or version.patch < int(since):
        found.notes.append(
            f"kubeadm {version} may ask for other tags of etcd, CoreDNS and pause than gitops-gen knows. "
            "Run kubeadm config images list on a machine of that version."
        )


def copies(config: Config, images: set[Reference]) -> Iterator[tuple[str, str]]:
    """Yield each image's source, and its target in the mirror. skopeo takes a tag or a digest, but never both."""
    prefix = mirror_prefix(config)
    for image in sorted(images, key=str):
        source = image._replace(repository=image.repository.removeprefix(prefix))
        target = source._replace(repository=prefix + source.repository)
        by_digest = source._replace(tag="") if source.digest else source
        yield str(by_digest), str(target._replace(digest="") if target.tag else target)


def mirror_prefix(config: Config) -> str:
    mirror = config.keys["images"]["mirror"]
    return f"{mirror.rstrip('/')}/" if mirror else ""
