"""A ClusterClass of the cluster's own, with a kubeadm control plane, from the blueprint's `management/` templates."""

from __future__ import annotations

from gitops_gen.controlplanes import hashing, machine_setup, retired
from gitops_gen.errors import InputError, Problem
from gitops_gen.model import templates
from gitops_gen.model.build import CLASS, CLUSTER, LAYERS, TEMPLATES, Build, Deliverable, Manifest
from gitops_gen.model.history import History
from gitops_gen.model.lock import Retired
from gitops_gen.spec import Config
from gitops_gen.spec.cluster import ClusterSpec

_LAYER_OF_KIND = {"ClusterClass": CLASS, "Cluster": CLUSTER}


class KubeadmClass:
    def retired_pools(self, config: Config, history: History, drop: bool) -> Retired:
        return retired.find(config, history, drop=drop)

    def deliverables(self, spec: ClusterSpec) -> tuple[Deliverable, ...]:
        """Return the three layers, which must be applied one after the other."""
        blueprint = spec.config.blueprint
        names = [*blueprint.templates("management"), *blueprint.templates(f"{spec.config.provider_folder}/management")]
        layers: dict[str, list[Manifest]] = {name: [] for name in LAYERS}
        for manifest in machine_setup.add_features(spec, templates.manifests(blueprint, names, spec.context)):
            layers[_LAYER_OF_KIND.get(manifest.body["kind"], TEMPLATES)].append(manifest)
        for kind, layer in _LAYER_OF_KIND.items():
            if len(layers[layer]) != 1:
                raise InputError(
                    Problem(f"the blueprint must render exactly one {kind}, but renders {len(layers[layer])}")
                )
        return tuple(
            Deliverable(name, "management", tuple(layers[name]), depends_on=LAYERS[:place][-1:])
            for place, name in enumerate(LAYERS)
        )

    def finish(self, build: Build, retired_pools: Retired) -> tuple[Build, str]:
        hashed = hashing.name_templates(build)
        return retired.keep(hashed, retired_pools), hashing.machines_digest(hashed)
