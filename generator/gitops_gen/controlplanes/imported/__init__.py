"""A cluster whose Cluster API objects are the user's files in `imported/`."""

from __future__ import annotations

from gitops_gen.controlplanes.imported import files, rotation, sizes
from gitops_gen.errors import raise_if_any
from gitops_gen.model.build import CLASS, CLUSTER, LAYERS, TEMPLATES, Build, Deliverable, Manifest
from gitops_gen.model.history import History
from gitops_gen.model.lock import Retired
from gitops_gen.spec import Config
from gitops_gen.spec.cluster import ClusterSpec
from gitops_gen.support.kube.cluster_api import CLUSTER_LABEL
from gitops_gen.support.kube.objects import labels_of, with_metadata
from gitops_gen.support.kube.templates import is_template


class Imported:
    def retired_pools(self, _config: Config, _history: History, _drop: bool) -> Retired:
        """Return no pools, because a removed pool leaves its class and its templates in the user's files."""
        return {}

    def deliverables(self, spec: ClusterSpec) -> tuple[Deliverable, ...]:
        layers: dict[str, list[Manifest]] = {name: [] for name in LAYERS}
        for manifest in sizes.restore(spec.config, files.read(spec.config)):
            layers[_layer_of(manifest)].append(_selectable(manifest, spec))
        names = tuple(name for name in LAYERS if layers[name])
        return tuple(
            Deliverable(name, "management", tuple(layers[name]), depends_on=names[:place][-1:])
            for place, name in enumerate(names)
        )

    def finish(self, build: Build, _retired_pools: Retired) -> tuple[Build, str]:
        build = build.with_warnings(raise_if_any([*files.missing_templates(build), *sizes.findings(build)]))
        return rotation.rotate(build)


def _layer_of(manifest: Manifest) -> str:
    if is_template(manifest.body) or not manifest.identity.group.endswith("cluster.x-k8s.io"):
        return TEMPLATES
    return CLASS if manifest.identity.kind == "ClusterClass" else CLUSTER


def _selectable(manifest: Manifest, spec: ClusterSpec) -> Manifest:
    """Return the manifest, with the label that the rendered ClusterResourceSets select if it is the Cluster."""
    deliveries = [spec.config.keys["gitops"]["delivery"], *(addon.delivery for addon in spec.addons.values())]
    if manifest.identity.kind != "Cluster" or "crs" not in deliveries:
        return manifest
    labels = labels_of(manifest.body) | {CLUSTER_LABEL: spec.config.name}
    return manifest.with_body(with_metadata(manifest.body, labels=labels))
