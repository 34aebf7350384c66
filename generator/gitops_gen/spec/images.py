"""The choice of `machine.image` from `machine.images`, by the cluster's version and region."""

from __future__ import annotations

import re
from dataclasses import replace

from gitops_gen.errors import Problem
from gitops_gen.spec.schema.load import Schema
from gitops_gen.support.yamlio import Node


def choose(source: Node, schema: Schema) -> tuple[Node, list[Problem]]:
    """Return `source` with `machine.image` set in each entry of `nodes` that has `images`, and any problems.

    An entry that sets its own `image` keeps that image if it only inherits `images`.
    """
    nodes = source.get("nodes")
    if not (nodes and any(entry.get("machine", "images") for entry in nodes.items)):
        return source, []
    version = source.text_at("kubernetesVersion") or schema["cluster"]["kubernetesVersion"].kwargs["default"]
    region = source.text_at("provider", "region") or source.text_at("provider", "location")
    entries, problems = [], []
    for entry in nodes.items:
        machine = entry.get("machine") or entry
        images, image = machine.get("images"), machine.get("image")
        has_image = image is not None and not image.is_null
        if not (images and images.fields) or (image and has_image and _is_own(image) and not _is_own(images)):
            entries.append(entry)
            continue
        if image and has_image and _is_own(image) == _is_own(images):
            hint = "Remove one of the two keys, or set machine.image to null."
            problems.append(image.problem("machine.image and machine.images both give the image", hint))
        chosen = _entry_for(images, _plain(version), region)
        if isinstance(chosen, Problem):
            problems.append(chosen)
            chosen = Node.of(None, images.at, images.key)
        machine = replace(machine, value=machine.fields | {"image": chosen})
        entries.append(replace(entry, value=entry.fields | {"machine": machine}))
    return replace(source, value=source.fields | {"nodes": replace(nodes, value=entries)}), problems


def _is_own(node: Node) -> bool:
    return not node.key.startswith("nodeDefaults")


def _plain(version: str) -> str:
    return version.strip().lower().removeprefix("v")


def _entry_for(images: Node, version: str, region: str) -> Node | Problem:
    given = {_plain(key): node for key, node in images.fields.items() if not node.is_null}
    if wrong := next((key for key in given if not re.match(r"\d+\.\d+", key)), None):
        hint = r"Write the whole version, such as v1.34.3. With gitops-gen set, escape its dots: images.v1\.34\.3"
        return given[wrong].problem("this key is not a Kubernetes version", hint)
    if version not in given:
        return images.problem(
            f"there is no image for v{version}", f"Add the entry v{version}, with an image built for that version."
        )
    if not isinstance(given[version].value, dict):
        return given[version]
    if not region:
        return given[version].problem("this provider has no regions", "Give one image for this version.")
    found = given[version].get(region)
    return found or given[version].problem(f"there is no image for the region {region}", f"Add an entry for {region}.")
