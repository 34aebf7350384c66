"""The Cluster API objects, in the three layers that must be applied one after the other."""

from __future__ import annotations

from typing import Any

from gitops_gen.config import Config
from gitops_gen.errors import InputError, Problem
from gitops_gen.objects import templates
from gitops_gen.objects.model import CLASS, CLUSTER, LAYERS, TEMPLATES, Unit

_LAYER_OF_KIND = {"ClusterClass": CLASS, "Cluster": CLUSTER}


def units(config: Config, context: dict[str, Any]) -> list[Unit]:
    blueprint = config.blueprint
    names = [*blueprint.templates("management"), *blueprint.templates(f"{context['provider_folder']}/management")]
    layers = {name: Unit(name, "management", depends_on=LAYERS[:n][-1:]) for n, name in enumerate(LAYERS)}
    for manifest in templates.manifests(blueprint, names, context):
        layers[_LAYER_OF_KIND.get(manifest.body["kind"], TEMPLATES)].manifests.append(manifest)
    for kind, layer in _LAYER_OF_KIND.items():
        if len(layers[layer].manifests) != 1:
            raise InputError(Problem(f"the blueprint must give one {kind}, and gives {len(layers[layer].manifests)}"))
    return list(layers.values())
